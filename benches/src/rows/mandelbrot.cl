#define MAX_ITERATIONS 256

kernel void mandelbrot(float left, float top, float pitch, global uint *restrict out) {
    int x = get_global_id(0), y = get_global_id(1);
    float c_re = left + x * pitch, c_im = top + y * pitch, re = 0.0f, im = 0.0f;
    uint iterations = 0;
    while (iterations < MAX_ITERATIONS && re * re + im * im <= 4.0f) {
        float next_re = re * re - im * im + c_re;
        im = 2.0f * re * im + c_im;
        re = next_re;
        iterations++;
    }
    out[y * get_global_size(0) + x] = iterations;
}
