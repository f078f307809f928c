typedef struct { float x, y, charge; } Particle;

static inline void add_atomically(global float *total, float value) {
#if defined(cl_nv_pragma_unroll) || defined(__NV_CL_C_VERSION)
    asm volatile("red.global.add.f32 [%0], %1;" : : "l"(total), "f"(value) : "memory");
#else
    // It compares bits, so it goes round again only if another item has got through.
    volatile global uint *bits = (volatile global uint *)total;
    uint seen = *bits, expected;
    do {
        expected = seen;
        seen = atomic_cmpxchg(bits, expected, as_uint(as_float(expected) + value));
    } while (seen != expected);
#endif
}

kernel void deposit(int width, global const Particle *restrict particles, global float *restrict density) {
    Particle particle = particles[(int)get_global_id(0)];
    int left = (int)particle.x, bottom = (int)particle.y;
    float fx = particle.x - left, fy = particle.y - bottom;
    global float *node = density + (bottom * width + left);
    add_atomically(node, particle.charge * (1.0f - fx) * (1.0f - fy));
    add_atomically(node + 1, particle.charge * fx * (1.0f - fy));
    add_atomically(node + width, particle.charge * (1.0f - fx) * fy);
    add_atomically(node + width + 1, particle.charge * fx * fy);
}
