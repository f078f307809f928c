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

__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void k_smooth(
    global const float* restrict v_weights,
    ulong len_weights,
    global const float* restrict v_x,
    global float* restrict v_y)
{
    if (get_local_id(0) >= get_local_size(0)) return;
    float v_all_sum[64];
    ulong t1 = (ulong)get_global_id(0) * 64UL;
    ulong v_k = 0UL;
    for (ulong v_lane_x = 0UL; v_lane_x < 64UL; v_lane_x = v_lane_x + 1UL) {
        float v_sum = v_all_sum[v_lane_x];
        v_sum = 0.0f;
        v_all_sum[v_lane_x] = v_sum;
    }
    for (; v_k < len_weights; v_k = v_k + 1UL) {
        float t2 = v_weights[v_k];
        #pragma clang loop vectorize_width(16)
        for (ulong v2_lane_x = 0UL; v2_lane_x < 64UL; v2_lane_x = v2_lane_x + 1UL) {
            ulong v_i = t1 + v2_lane_x;
            float v2_sum = v_all_sum[v2_lane_x];
            v2_sum = v2_sum + t2 * v_x[v_i + v_k];
            v_all_sum[v2_lane_x] = v2_sum;
        }
    }
    for (ulong v3_lane_x = 0UL; v3_lane_x < 64UL; v3_lane_x = v3_lane_x + 1UL) {
        ulong v2_i = t1 + v3_lane_x;
        float v3_sum = v_all_sum[v3_lane_x];
        v_y[v2_i] = sqrt(v3_sum);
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

kernel void k_gather(
    ulong v_count,
    global const uint* restrict v_from,
    global const E_Complex* restrict v_x,
    ulong len_x,
    global float* restrict v_y,
    global ulong* faults,
    uint fault_at)
{
    if (get_local_id(0) >= get_local_size(0)) return;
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

__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void k_quads(
    global const float* restrict v_x,
    global S_Atomic* v_total,
    local float* v_tile,
    local float* v_scratch)
{
    if (get_local_id(0) >= get_local_size(0)) return;
    float v_all_total[64];
    float v_all_values[64];
    ulong t1 = (ulong)get_group_id(0) * 64UL;
    ulong v_i = 0UL;
    for (ulong v_lane_x = 0UL; v_lane_x < 64UL; v_lane_x = v_lane_x + 1UL) {
        float v2_total = v_all_total[v_lane_x];
        v2_total = -0.0f;
        v_all_total[v_lane_x] = v2_total;
    }
    for (; v_i < 4UL; v_i = v_i + 1UL) {
        #pragma clang loop vectorize_width(16)
        for (ulong v2_lane_x = 0UL; v2_lane_x < 64UL; v2_lane_x = v2_lane_x + 1UL) {
            ulong v_start = 4UL * (t1 + v2_lane_x);
            float v3_total = v_all_total[v2_lane_x];
            v3_total = v3_total + v_x[v_start + v_i];
            v_all_total[v2_lane_x] = v3_total;
        }
    }
    for (ulong v3_lane_x = 0UL; v3_lane_x < 64UL; v3_lane_x = v3_lane_x + 1UL) {
        float v4_total = v_all_total[v3_lane_x];
        v_tile[v3_lane_x] = v4_total;
    }
    for (ulong v4_lane_x = 0UL; v4_lane_x < 64UL; v4_lane_x = v4_lane_x + 1UL) {
        ulong t2 = v4_lane_x;
        v_scratch[t2] = v_tile[63UL - t2];
    }
    for (ulong v5_lane_x = 0UL; v5_lane_x < 64UL; v5_lane_x = v5_lane_x + 1UL) {
        ulong t3 = v5_lane_x / 32UL * 32UL;
        float t4 = v_all_values[v5_lane_x];
        t4 = v_scratch[t3];
        v_all_values[v5_lane_x] = t4;
    }
    for (ulong v6_lane_x = 0UL; v6_lane_x < 64UL; v6_lane_x = v6_lane_x + 1UL) {
        ulong t5 = v6_lane_x;
        float t6 = v_all_values[v6_lane_x];
        bool t7 = t5 == 0UL;
        if (t7) {
            uint t8 = atomic_add((volatile global uint*)&v_total[0].f_bits, 0u);
            float v_old = as_float(t8);
            for (;;) {
                __atomic_signal_fence(__ATOMIC_SEQ_CST);
                float v_self = v_old + t6;
                uint t9 = as_uint(v_self);
                uint t10 = as_uint(v_old);
                if (t9 == t10) break;
                uint t11 = atomic_cmpxchg((volatile global uint*)&v_total[0].f_bits, t10, t9);
                float v_found = as_float(t11);
                if (as_uint(v_found) == t10) break;
                v_old = v_found;
            }
        }
    }
}
