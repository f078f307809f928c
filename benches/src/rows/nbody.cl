#define SOFTENING 0.01f

#ifdef __FAST_RELAXED_MATH__
#define INVERSE_ROOT(x) rsqrt(x)
#else
#define INVERSE_ROOT(x) (1.0f / sqrt(x))
#endif

// A body is its position and then its mass.
kernel void accelerate(int n, global const float4 *restrict bodies, global float *restrict out) {
    int i = get_global_id(0);
    float3 position = bodies[i].xyz, total = 0.0f;
    for (int j = 0; j < n; j++) {
        float4 body = bodies[j];
        float3 offset = body.xyz - position;
        float closeness = INVERSE_ROOT(offset.x * offset.x + offset.y * offset.y + offset.z * offset.z + SOFTENING);
        total += offset * (body.w * closeness * closeness * closeness);
    }
    vstore3(total, i, out);
}
