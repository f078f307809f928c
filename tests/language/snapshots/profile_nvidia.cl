// `stream`, from tests/language/profiles.rs:10
#pragma OPENCL FP_CONTRACT OFF

kernel void k_stream(
    float v_a,
    global const float* restrict v_x,
    global float* restrict v_y,
    ulong extent0)
{
    ulong t1 = (ulong)get_local_size(0);
    ulong t2 = (ulong)get_group_id(0) * (t1 * 4UL) + (ulong)get_local_id(0);
    ulong t3 = t2 + t1;
    ulong t4 = t3 + t1;
    ulong t5 = t4 + t1;
    if (t5 < extent0) {
        int v_i = (int)t2;
        int v2_i = (int)t3;
        int v3_i = (int)t4;
        int v4_i = (int)t5;
        float t6 = v_y[v2_i] + v_a * v_x[v2_i];
        float t7 = v_y[v3_i] + v_a * v_x[v3_i];
        float t8 = v_y[v4_i] + v_a * v_x[v4_i];
        v_y[v_i] = v_y[v_i] + v_a * v_x[v_i];
        v_y[v2_i] = t6;
        v_y[v3_i] = t7;
        v_y[v4_i] = t8;
    } else {
        if (t2 >= extent0) return;
        int v5_i = (int)t2;
        v_y[v5_i] = v_y[v5_i] + v_a * v_x[v5_i];
        if (t3 >= extent0) return;
        int v6_i = (int)t3;
        v_y[v6_i] = v_y[v6_i] + v_a * v_x[v6_i];
        if (t4 >= extent0) return;
        int v7_i = (int)t4;
        v_y[v7_i] = v_y[v7_i] + v_a * v_x[v7_i];
    }
}

// `smooth`, from tests/language/profiles.rs:16

kernel void k_smooth(
    global const float* restrict v_weights,
    global const float* restrict v_x,
    global float* restrict v_y,
    ulong extent0)
{
    float v_lanes[4];
    float v2_lanes[4];
    float v3_lanes[4];
    float v4_lanes[4];
    ulong t1 = (ulong)get_local_size(0);
    ulong t2 = (ulong)get_group_id(0) * (t1 * 4UL) + (ulong)get_local_id(0);
    ulong t3 = t2 + t1;
    ulong t4 = t3 + t1;
    ulong t5 = t4 + t1;
    if (t5 < extent0) {
        int v_i = (int)t2;
        int v2_i = (int)t3;
        int v3_i = (int)t4;
        int v4_i = (int)t5;
        { float4 wide = *(global const float4*)&v_weights[0]; v_lanes[0] = wide.s0; v_lanes[1] = wide.s1; v_lanes[2] = wide.s2; v_lanes[3] = wide.s3; }
        float t6 = v_lanes[2] * v_x[v_i + 2];
        float t7 = v_lanes[2] * v_x[v2_i + 2];
        float t8 = v_lanes[2] * v_x[v3_i + 2];
        float t9 = v_lanes[2] * v_x[v4_i + 2];
        float t10 = v_lanes[3] * v_x[v_i + 3];
        float t11 = v_weights[3] * v_x[v2_i + 3];
        float t12 = v_weights[3] * v_x[v3_i + 3];
        float t13 = v_weights[3] * v_x[v4_i + 3];
        float t14 = v_weights[4] * v_x[v_i + 4];
        float t15 = v_weights[4] * v_x[v2_i + 4];
        float t16 = v_weights[4] * v_x[v3_i + 4];
        float t17 = v_weights[4] * v_x[v4_i + 4];
        float t18 = 0.0f + v_lanes[0] * v_x[v_i] + v_lanes[1] * v_x[v_i + 1] + t6 + t10 + t14;
        float t19 = 0.0f + v_lanes[0] * v_x[v2_i] + v_lanes[1] * v_x[v2_i + 1] + t7 + t11 + t15;
        float t20 = 0.0f + v_lanes[0] * v_x[v3_i] + v_lanes[1] * v_x[v3_i + 1] + t8 + t12 + t16;
        float t21 = 0.0f + v_lanes[0] * v_x[v4_i] + v_lanes[1] * v_x[v4_i + 1] + t9 + t13 + t17;
        v_y[v_i] = native_sqrt(t18);
        v_y[v2_i] = native_sqrt(t19);
        v_y[v3_i] = native_sqrt(t20);
        v_y[v4_i] = native_sqrt(t21);
    } else {
        if (t2 >= extent0) return;
        int v5_i = (int)t2;
        { float4 wide = *(global const float4*)&v_weights[0]; v2_lanes[0] = wide.s0; v2_lanes[1] = wide.s1; v2_lanes[2] = wide.s2; v2_lanes[3] = wide.s3; }
        float t22 = v2_lanes[2] * v_x[v5_i + 2];
        float t23 = v2_lanes[3] * v_x[v5_i + 3];
        float t24 = v_weights[4] * v_x[v5_i + 4];
        float t25 = 0.0f + v2_lanes[0] * v_x[v5_i] + v2_lanes[1] * v_x[v5_i + 1] + t22 + t23 + t24;
        v_y[v5_i] = native_sqrt(t25);
        if (t3 >= extent0) return;
        int v6_i = (int)t3;
        { float4 wide = *(global const float4*)&v_weights[0]; v3_lanes[0] = wide.s0; v3_lanes[1] = wide.s1; v3_lanes[2] = wide.s2; v3_lanes[3] = wide.s3; }
        float t26 = v3_lanes[2] * v_x[v6_i + 2];
        float t27 = v3_lanes[3] * v_x[v6_i + 3];
        float t28 = v_weights[4] * v_x[v6_i + 4];
        float t29 = 0.0f + v3_lanes[0] * v_x[v6_i] + v3_lanes[1] * v_x[v6_i + 1] + t26 + t27 + t28;
        v_y[v6_i] = native_sqrt(t29);
        if (t4 >= extent0) return;
        int v7_i = (int)t4;
        { float4 wide = *(global const float4*)&v_weights[0]; v4_lanes[0] = wide.s0; v4_lanes[1] = wide.s1; v4_lanes[2] = wide.s2; v4_lanes[3] = wide.s3; }
        float t30 = v4_lanes[2] * v_x[v7_i + 2];
        float t31 = v4_lanes[3] * v_x[v7_i + 3];
        float t32 = v_weights[4] * v_x[v7_i + 4];
        float t33 = 0.0f + v4_lanes[0] * v_x[v7_i] + v4_lanes[1] * v_x[v7_i + 1] + t30 + t31 + t32;
        v_y[v7_i] = native_sqrt(t33);
    }
}

// `gather`, from tests/language/profiles.rs:26
#pragma OPENCL FP_CONTRACT OFF

typedef struct {
    float f_re;
    float f_im;
} S_Complex;
typedef char layout_of_S_Complex[sizeof(S_Complex) == 8 ? 1 : -1];
typedef char layout_of_S_Complex_f_im[__builtin_offsetof(S_Complex, f_im) == 4 ? 1 : -1];

typedef S_Complex E_Complex __attribute__((aligned(8)));

static void fault2(global ulong* record, uint site, ulong value0, ulong value1)
{
    if (atomic_cmpxchg((volatile global uint*)record, 0u, site + 1u) != 0u) return;
    record[1] = get_global_id(0);
    record[2] = get_global_id(1);
    record[3] = get_global_id(2);
    record[4] = value0;
    record[5] = value1;
}

__attribute__((reqd_work_group_size(512, 1, 1)))
kernel void k_gather(
    ulong v_count,
    global const uint* restrict v_from,
    ulong len_from,
    global const E_Complex* restrict v_x,
    ulong len_x,
    global float* restrict v_y,
    global ulong* faults,
    uint fault_at)
{
    int t1 = (int)len_x;
    int v2_count = (int)v_count;
    float v_sum = 0.0f;
    int v_i = 0;
    ulong t2 = (ulong)len_from;
    ulong t3 = (ulong)len_x - 1UL;
    uint t4 = (uint)t3;
    bool t5 = (ulong)(int)((uint)v2_count - (uint)v_i) > 1048576UL || (ulong)v_i >= t2 || (ulong)(int)((uint)v2_count - (uint)1) >= t2;
    bool t6 = t5 || t3 > 4294967295UL;
    bool v_checked = t6;
    if (!t6) {
        float t7 = v_sum;
        int t8 = v_i;
        #pragma unroll 8
        for (; v_i < v2_count; v_i = v_i + 1) {
            ulong t9 = (ulong)v_from[v_i];
            v_checked = v_checked || t9 >= (ulong)(uint)t1;
            uint t10 = min((uint)t9, t4);
            float t11 = ((global const float2*)&v_x[t10])[0].s0;
            float t12 = ((global const float2*)&v_x[t10])[0].s1;
            v_sum = v_sum + (t11 * t11 + t12 * t12);
        }
        if (v_checked) {
            v_sum = t7;
            v_i = t8;
        }
    }
    if (v_checked) {
        for (; v_i < v2_count; v_i = v_i + 1) {
            ulong t13 = (ulong)v_from[v_i];
            if (t13 >= (ulong)(uint)t1) {
                fault2(faults + fault_at, 3, t1, t13); // line 29
                return;
            }
            float t14 = ((global const float2*)&v_x[t13])[0].s0;
            float t15 = ((global const float2*)&v_x[t13])[0].s1;
            v_sum = v_sum + (t14 * t14 + t15 * t15);
        }
    }
    v_y[(int)(ulong)get_global_id(0)] = v_sum;
}

// `quads`, from tests/language/profiles.rs:35
#pragma OPENCL FP_CONTRACT OFF

typedef struct {
    uint f_bits;
} S_Atomic;
typedef char layout_of_S_Atomic[sizeof(S_Atomic) == 4 ? 1 : -1];

static uint shuffle_lanes(uint x, uint lane)
{
    uint got;
    __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, 0xffffffff;" : "=r"(got) : "r"(x), "r"(lane));
    return got;
}

static uint add_global_f32(volatile global uint* at, uint x)
{
    float old;
    __asm__ volatile("atom.global.add.f32 %0, [%1], %2;" : "=f"(old) : "l"((ulong)at), "f"(as_float(x)) : "memory");
    return as_uint(old);
}

__attribute__((reqd_work_group_size(64, 1, 1)))
kernel void k_quads(
    global const float* restrict v_x,
    global S_Atomic* v_total)
{
    local float v_tile[64] __attribute__((aligned(16)));
    float v_lanes[4];
    int t1 = (int)(ulong)get_local_id(0);
    int v_start = 4 * (int)(ulong)get_global_id(0);
    { float4 wide = *(global const float4*)&v_x[v_start]; v_lanes[0] = wide.s0; v_lanes[1] = wide.s1; v_lanes[2] = wide.s2; v_lanes[3] = wide.s3; }
    int t2 = v_start + 1;
    int t3 = v_start + 2;
    int t4 = v_start + 3;
    v_tile[t1] = -0.0f + v_lanes[0] + v_lanes[1] + v_lanes[2] + v_lanes[3];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    float t5 = v_tile[63 - t1];
    uint t6 = shuffle_lanes(as_uint(t5), 0u);
    float t7 = as_float(t6);
    if (t1 == 0) {
        if (fabs(t7) >= 1e-30f) {
            uint t8 = add_global_f32((volatile global uint*)&v_total[0].f_bits, as_uint(t7));
            return;
        }
        uint t9 = *(volatile global uint*)&v_total[0].f_bits;
        float v_old = as_float(t9);
        float v2_old = v_old;
        for (;;) {
            float v_self = v2_old + t7;
            uint t10 = as_uint(v_self);
            uint t11 = as_uint(v2_old);
            if (t10 == t11) return;
            uint t12 = atomic_cmpxchg((volatile global uint*)&v_total[0].f_bits, t11, t10);
            float v3_old = as_float(t12);
            if (as_uint(v3_old) == t11) return;
            v2_old = v3_old;
        }
    }
}
