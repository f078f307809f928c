// `stream`, from tests/language/profiles.rs:10
#pragma OPENCL FP_CONTRACT OFF

kernel void k_stream(
    float v_a,
    global const float* restrict v_x,
    global float* restrict v_y)
{
    ulong v_i = (ulong)get_global_id(0);
    v_y[v_i] = v_y[v_i] + v_a * v_x[v_i];
}

// `smooth`, from tests/language/profiles.rs:16

kernel void k_smooth(
    global const float* restrict v_weights,
    ulong len_weights,
    global const float* restrict v_x,
    global float* restrict v_y)
{
    ulong v_i = (ulong)get_global_id(0);
    float v_sum = 0.0f;
    for (ulong v_k = 0UL; v_k < len_weights; v_k = v_k + 1UL) {
        v_sum = v_sum + v_weights[v_k] * v_x[v_i + v_k];
    }
    v_y[v_i] = sqrt(v_sum);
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

kernel void k_gather(
    ulong v_count,
    global const uint* restrict v_from,
    global const E_Complex* restrict v_x,
    ulong len_x,
    global float* restrict v_y,
    global ulong* faults,
    uint fault_at)
{
    float v_sum = 0.0f;
    for (ulong v_i = 0UL; v_i < v_count; v_i = v_i + 1UL) {
        ulong t1 = (ulong)v_from[v_i];
        if (t1 >= len_x) {
            fault2(faults + fault_at, 3, len_x, t1); // line 29
            return;
        }
        float t2 = v_x[t1].f_re;
        float t3 = v_x[t1].f_im;
        v_sum = v_sum + (t2 * t2 + t3 * t3);
    }
    v_y[(ulong)get_global_id(0)] = v_sum;
}

// `quads`, from tests/language/profiles.rs:35
#pragma OPENCL FP_CONTRACT OFF

typedef struct {
    uint f_bits;
} S_Atomic;
typedef char layout_of_S_Atomic[sizeof(S_Atomic) == 4 ? 1 : -1];

__attribute__((reqd_work_group_size(64, 1, 1)))
kernel void k_quads(
    global const float* restrict v_x,
    global S_Atomic* v_total,
    local float* v_scratch)
{
    local float v_tile[64] __attribute__((aligned(16)));
    ulong t1 = (ulong)get_local_id(0);
    ulong v_start = 4UL * (ulong)get_global_id(0);
    float v2_total = -0.0f;
    for (ulong v_i = 0UL; v_i < 4UL; v_i = v_i + 1UL) {
        v2_total = v2_total + v_x[v_start + v_i];
    }
    v_tile[t1] = v2_total;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    v_scratch[t1] = v_tile[63UL - t1];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    float t2 = v_scratch[t1 / 32UL * 32UL];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (t1 == 0UL) {
        uint t3 = atomic_add((volatile global uint*)&v_total[0].f_bits, 0u);
        float v_old = as_float(t3);
        float v2_old = v_old;
        for (;;) {
            float v_self = v2_old + t2;
            uint t4 = as_uint(v_self);
            uint t5 = as_uint(v2_old);
            if (t4 == t5) return;
            uint t6 = atomic_cmpxchg((volatile global uint*)&v_total[0].f_bits, t5, t4);
            float v3_old = as_float(t6);
            if (as_uint(v3_old) == t5) return;
            v2_old = v3_old;
        }
    }
}
