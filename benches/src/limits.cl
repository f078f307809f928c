kernel void copy(global const float4 *restrict in, global float4 *restrict out) {
    size_t i = get_global_id(0);
    out[i] = in[i];
}

// The inputs are not negative, so nothing is written; the compiler cannot know that.
kernel void read(global const float4 *restrict in, global float4 *restrict out) {
    size_t i = get_global_id(0), n = get_global_size(0);
    float4 sum = (in[i] + in[i + n]) + (in[i + 2 * n] + in[i + 3 * n]);
    if (sum.x + sum.y + sum.z + sum.w < 0.0f) out[i] = sum;
}

// 512 rounds of 8 independent chains, each 16 lanes wide.
kernel void multiply_add(global const float16 *restrict in, global float16 *restrict out) {
    size_t i = get_global_id(0);
    float factor = in[0].s0, term = in[0].s1;
    float16 chains[8];
    #pragma unroll
    for (int k = 0; k < 8; k++) chains[k] = in[i + k];
    #pragma unroll 2
    for (int round = 0; round < 512; round++) {
        #pragma unroll
        for (int k = 0; k < 8; k++) chains[k] = chains[k] * factor + term;
    }
    out[i] = chains[0] + chains[1] + chains[2] + chains[3] + chains[4] + chains[5] + chains[6] + chains[7];
}
