constant int CX[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
constant int CY[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
constant int BACK[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};

kernel void advance(int n, float omega, global const float *restrict x, global float *restrict y) {
    int column = get_global_id(0), row = get_global_id(1);
    if (column >= n || row >= n) return;
    int cells = n * n, i = row * n + column;
    float f[9], density = -0.0f, ux = -0.0f, uy = -0.0f;
#pragma unroll
    for (int q = 0; q < 9; q++) {
        bool at_wall = (CX[q] > 0 && column == 0) | (CX[q] < 0 && column == n - 1) | (CY[q] > 0 && row == 0) |
                       (CY[q] < 0 && row == n - 1);
        f[q] = x[i + (at_wall ? BACK[q] * cells : q * cells - CY[q] * n - CX[q])];
        density += f[q];
        ux += along(CX[q], f[q]);
        uy += along(CY[q], f[q]);
    }
    ux /= density;
    uy /= density;
    float kinetic = 1.5f * (ux * ux + uy * uy);
#pragma unroll
    for (int q = 0; q < 9; q++) {
        float weight = q == 0 ? 4.0f / 9.0f : q < 5 ? 1.0f / 9.0f : 1.0f / 36.0f;
        float cu = along(CX[q], ux) + along(CY[q], uy);
        float equilibrium = weight * density * (1.0f + 3.0f * cu + 4.5f * cu * cu - kinetic);
        y[q * cells + i] = f[q] + omega * (equilibrium - f[q]);
    }
}
