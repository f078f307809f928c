#define N 6

typedef struct __attribute__((aligned(16))) { float at[N][N]; } Matrix;
typedef struct __attribute__((aligned(8))) { float at[N]; } Column;

// Rows are exchanged by selects, so every index is a constant and the matrix stays in registers. Each loop has constant
// bounds, so that it unrolls whether or not the loop around it has.
kernel void solve(global const Matrix *restrict matrices, global const Column *restrict sides,
                  global Column *restrict solutions) {
    int i = get_global_id(0);
    float a[N][N + 1], x[N];
#pragma unroll
    for (int row = 0; row < N; row++) {
#pragma unroll
        for (int column = 0; column < N; column++) a[row][column] = matrices[i].at[row][column];
        a[row][N] = sides[i].at[row];
    }
#pragma unroll
    for (int k = 0; k < N - 1; k++) {
        int pivot = k;
        float largest = fabs(a[k][k]);
#pragma unroll
        for (int row = 1; row < N; row++) {
            if (row <= k) continue;
            bool larger = fabs(a[row][k]) > largest;
            pivot = larger ? row : pivot;
            largest = larger ? fabs(a[row][k]) : largest;
        }
#pragma unroll
        for (int row = 1; row < N; row++) {
#pragma unroll
            for (int column = 0; column <= N; column++) {
                if (row <= k || column < k) continue;
                float upper = a[k][column], lower = a[row][column];
                a[k][column] = row == pivot ? lower : upper;
                a[row][column] = row == pivot ? upper : lower;
            }
        }
#pragma unroll
        for (int row = 1; row < N; row++) {
            if (row <= k) continue;
            float factor = a[row][k] / a[k][k];
#pragma unroll
            for (int column = 1; column <= N; column++) {
                if (column > k) a[row][column] -= factor * a[k][column];
            }
        }
    }
#pragma unroll
    for (int row = N - 1; row >= 0; row--) {
        float known = -0.0f;
#pragma unroll
        for (int column = 1; column < N; column++) {
            if (column > row) known += a[row][column] * x[column];
        }
        x[row] = (a[row][N] - known) / a[row][row];
    }
#pragma unroll
    for (int row = 0; row < N; row++) solutions[i].at[row] = x[row];
}
