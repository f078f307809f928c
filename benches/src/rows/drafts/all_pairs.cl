#define SOFTENING 0.01f

kernel void potentials(int n, global const float *restrict x, global const float *restrict y,
                       global const int *restrict kind, global const float *restrict coefficients,
                       global float *restrict out) {
    int i = get_global_id(0);
    if (i >= n) return;
    float here_x = x[i], here_y = y[i], sum = 0.0f;
#pragma unroll 8
    for (int j = 0; j < n; j++) {
        float dx = x[j] - here_x, dy = y[j] - here_y;
        sum += coefficients[kind[j]] / (dx * dx + dy * dy + SOFTENING);
    }
    out[i] = sum;
}
