kernel void convolve(int width, int height, constant float *restrict weights, global const float *restrict image,
                     global float *restrict out) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    float sum = 0.0f;
#pragma unroll
    for (int dy = -2; dy <= 2; dy++) {
        int row = dy < 0 ? max(y + dy, 0) : dy > 0 ? min(y + dy, height - 1) : y;
#pragma unroll
        for (int dx = -2; dx <= 2; dx++) {
            int column = dx < 0 ? max(x + dx, 0) : dx > 0 ? min(x + dx, width - 1) : x;
            sum += weights[(dy + 2) * 5 + dx + 2] * image[row * width + column];
        }
    }
    out[y * width + x] = sum;
}
