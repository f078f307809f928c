kernel void naive(int n, global const float *restrict a, global const float *restrict b, global float *restrict c) {
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0.0f;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

#define TILE 128
#define SIDE 16
#define DEPTH 16
#define BLOCK (TILE / SIDE)
#define SPREAD(item, index) ((index) / 4 * (4 * SIDE) + (item) * 4 + (index) % 4)

kernel __attribute__((reqd_work_group_size(SIDE, SIDE, 1)))
void tiled(int n, global const float *restrict a, global const float *restrict b, global float *restrict c) {
    local float a_tile[DEPTH][TILE + 4] __attribute__((aligned(16)));
    local float b_tile[DEPTH][TILE] __attribute__((aligned(16)));
    int x = get_local_id(0), y = get_local_id(1);
    int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
    float sums[BLOCK][BLOCK] = {{0.0f}};
    for (int start = 0; start < n; start += DEPTH) {
        #pragma unroll
        for (int i = 0; i < BLOCK; i++) {
            a_tile[x][y + i * SIDE] = a[(top + y + i * SIDE) * n + start + x];
            b_tile[y][x + i * SIDE] = b[(start + y) * n + left + x + i * SIDE];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        #pragma unroll
        for (int k = 0; k < DEPTH; k++) {
            #pragma unroll
            for (int i = 0; i < BLOCK; i++) {
                #pragma unroll
                for (int j = 0; j < BLOCK; j++) sums[i][j] += a_tile[k][SPREAD(y, i)] * b_tile[k][SPREAD(x, j)];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    #pragma unroll
    for (int i = 0; i < BLOCK; i++) {
        #pragma unroll
        for (int j = 0; j < BLOCK; j++) c[(top + SPREAD(y, i)) * n + left + SPREAD(x, j)] = sums[i][j];
    }
}
