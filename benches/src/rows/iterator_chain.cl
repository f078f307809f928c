kernel void excesses(global const float *restrict signal, global const float *restrict pattern, int length,
                     global float *restrict out) {
    size_t i = get_global_id(0);
    global const float *window = signal + i;
    float sum = 0.0f;
    for (int k = 0; k < length; k++) {
        float gap = window[k] - pattern[k];
        if (gap > 0.0f) sum += gap * gap;
    }
    out[i] = sum;
}
