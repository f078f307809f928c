#define STREAM(name, T, value) \
    kernel void name(float scalar, global const T *restrict a, global const T *restrict b, global T *restrict out) { \
        size_t i = get_global_id(0); \
        out[i] = value; \
    }
#define SCALAR_AND_VECTOR(name, value) STREAM(name, float, value) STREAM(name##4, float4, value)

SCALAR_AND_VECTOR(copy, a[i])
SCALAR_AND_VECTOR(mul, scalar * a[i])
SCALAR_AND_VECTOR(add, a[i] + b[i])
SCALAR_AND_VECTOR(triad, a[i] + scalar * b[i])
