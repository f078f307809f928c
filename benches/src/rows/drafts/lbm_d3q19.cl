constant int CX[19] = {0, 1, -1, 0, 0, 0, 0, 1, -1, 1, -1, 0, 0, 1, -1, 1, -1, 0, 0};
constant int CY[19] = {0, 0, 0, 1, -1, 0, 0, 1, -1, 0, 0, 1, -1, -1, 1, 0, 0, 1, -1};
constant int CZ[19] = {0, 0, 0, 0, 0, 1, -1, 0, 0, 1, -1, 1, -1, 0, 0, -1, 1, -1, 1};

static inline bool enters(int step, int at, int n) { return step > 0 ? at == 0 : step < 0 ? at == n - 1 : false; }

kernel void advance(int n, float omega, global const float *restrict now, global float *restrict next) {
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    int cells = n * n * n, i = (z * n + y) * n + x;
    float f[19], density = -0.0f, ux = -0.0f, uy = -0.0f, uz = -0.0f;
#pragma unroll
    for (int q = 0; q < 19; q++) {
        bool at_wall = enters(CX[q], x, n) | enters(CY[q], y, n) | enters(CZ[q], z, n);
        int opposite = q % 2 ? q + 1 : q - 1;
        f[q] = now[i + (at_wall ? opposite * cells : q * cells - (CZ[q] * n + CY[q]) * n - CX[q])];
        density += f[q];
        ux += along(CX[q], f[q]);
        uy += along(CY[q], f[q]);
        uz += along(CZ[q], f[q]);
    }
    ux /= density;
    uy /= density;
    uz /= density;
    float kinetic = 1.5f * (ux * ux + uy * uy + uz * uz);
#pragma unroll
    for (int q = 0; q < 19; q++) {
        float weight = q == 0 ? 1.0f / 3.0f : q < 7 ? 1.0f / 18.0f : 1.0f / 36.0f;
        float cu = along(CX[q], ux) + along(CY[q], uy) + along(CZ[q], uz);
        float equilibrium = weight * density * (1.0f + 3.0f * cu + 4.5f * cu * cu - kinetic);
        next[q * cells + i] = f[q] + omega * (equilibrium - f[q]);
    }
}
