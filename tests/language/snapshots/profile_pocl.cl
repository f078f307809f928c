// `stream`, from tests/language/profiles.rs:10
#pragma OPENCL FP_CONTRACT OFF

__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void k_stream(
    float v_a,
    global const float* restrict v_x,
    global float* restrict v_y,
    ulong extent0)
{
    if (get_local_id(0) >= get_local_size(0)) return;
    ulong t1 = (ulong)get_group_id(0) * 512UL;
    ulong t2 = t1 + min(extent0 - t1, 512UL);
    #pragma unroll 1
    for (ulong v_first = t1; v_first < t2; v_first = v_first + 16UL) {
        ulong t3 = v_first;
        int t4 = (int)t3;
        ulong t5 = (ulong)t4;
        ulong16 t6 = ((ulong16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
        ulong16 t7 = ((ulong16)(t5)) + t6;
        float16 t8 = vload16(0, &v_x[t5 + 0UL]);
        float16 t9 = ((float16)(v_a)) * t8;
        ulong t10 = (ulong)t4;
        ulong16 t11 = ((ulong16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
        ulong16 t12 = ((ulong16)(t10)) + t11;
        float16 t13 = vload16(0, &v_y[t10 + 0UL]);
        float16 t14 = t13 + t9;
        ulong t15 = (ulong)t4;
        ulong16 t16 = ((ulong16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
        ulong16 t17 = ((ulong16)(t15)) + t16;
        vstore16(t14, 0, &v_y[t15 + 0UL]);
    }
}

// `smooth`, from tests/language/profiles.rs:16

__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void k_smooth(
    global const float* restrict v_weights,
    ulong len_weights,
    global const float* restrict v_x,
    global float* restrict v_y,
    ulong extent0)
{
    if (get_local_id(0) >= get_local_size(0)) return;
    ulong t1 = (ulong)get_group_id(0) * 64UL;
    ulong t2 = t1 + min(extent0 - t1, 64UL);
    #pragma unroll 1
    #pragma clang loop vectorize(disable)
    for (ulong v_first = t1; v_first < t2; v_first = v_first + 16UL) {
        ulong t3 = v_first;
        int t4 = (int)len_weights;
        int t5 = (int)t3;
        float16 v_sum = ((float16)(0.0f));
        for (int v_k = 0; v_k < t4; v_k = v_k + 1) {
            ulong t6 = (ulong)(int)((uint)t5 + (uint)v_k);
            ulong16 t7 = ((ulong16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
            ulong16 t8 = ((ulong16)(t6)) + t7;
            float16 t9 = vload16(0, &v_x[t6 + 0UL]);
            float t10 = v_weights[v_k];
            float16 t11 = ((float16)(t10)) * t9;
            float16 t12 = v_sum + t11;
            v_sum = t12;
        }
        float16 t13 = sqrt(v_sum);
        ulong t14 = (ulong)t5;
        ulong16 t15 = ((ulong16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
        ulong16 t16 = ((ulong16)(t14)) + t15;
        vstore16(t13, 0, &v_y[t14 + 0UL]);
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

static void fault2_of_item(global ulong* record, uint site, ulong value0, ulong value1, ulong value2, ulong value3, ulong value4)
{
    if (atomic_cmpxchg((volatile global uint*)record, 0u, site + 1u) != 0u) return;
    record[1] = value0;
    record[2] = value1;
    record[3] = value2;
    record[4] = value3;
    record[5] = value4;
}

static uint lane_bits(int16 mask)
{
    #ifdef __AVX__
    return __builtin_ia32_movmskps256(as_float8(mask.lo)) | __builtin_ia32_movmskps256(as_float8(mask.hi)) << 8;
    #else
    return (mask.s0 & 1) | (mask.s1 & 2) | (mask.s2 & 4) | (mask.s3 & 8) | (mask.s4 & 16) | (mask.s5 & 32) | (mask.s6 & 64) | (mask.s7 & 128) | (mask.s8 & 256) | (mask.s9 & 512) | (mask.sa & 1024) | (mask.sb & 2048) | (mask.sc & 4096) | (mask.sd & 8192) | (mask.se & 16384) | (mask.sf & 32768);
    #endif
}

__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void k_gather(
    ulong v_count,
    global const uint* restrict v_from,
    global const E_Complex* restrict v_x,
    ulong len_x,
    global float* restrict v_y,
    ulong extent0,
    global ulong* faults,
    uint fault_at)
{
    if (get_local_id(0) >= get_local_size(0)) return;
    ulong t1 = (ulong)get_group_id(0) * 64UL;
    ulong t2 = t1 + min(extent0 - t1, 64UL);
    #pragma unroll 1
    for (ulong v_first = t1; v_first < t2; v_first = v_first + 16UL) {
        ulong16 t3 = ((ulong16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
        ulong t4 = v_first;
        ulong16 t5 = ((ulong16)(v_first)) + t3;
        int t6 = (int)len_x;
        int v2_count = (int)v_count;
        float v_sum = 0.0f;
        for (int v_i = 0; v_i < v2_count; v_i = v_i + 1) {
            ulong t7 = (ulong)v_from[v_i];
            if (t7 >= (ulong)(uint)t6) {
                ulong t8 = (ulong)get_global_id(1);
                ulong t9 = (ulong)get_global_id(2);
                for (uint lanes = lane_bits(((int16)(-(int)(true)))); lanes != 0u; lanes &= lanes - 1u) {
                    uint lane = popcount(~lanes & (lanes - 1u));
                    fault2_of_item(faults + fault_at, 3, t5[lane], t8, t9, t6, t7); // line 29
                }
                goto end1;
            }
            float t10 = v_x[t7].f_re;
            float t11 = v_x[t7].f_im;
            v_sum = v_sum + (t10 * t10 + t11 * t11);
        }
        ulong t12 = (ulong)(int)t4;
        ulong16 t13 = ((ulong16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
        ulong16 t14 = ((ulong16)(t12)) + t13;
        vstore16(((float16)(v_sum)), 0, &v_y[t12 + 0UL]);
    end1:;
    }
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
            uint t8 = *(volatile global uint*)&v_total[0].f_bits;
            float v_old = as_float(t8);
            float v2_old = v_old;
            for (;;) {
                __atomic_signal_fence(__ATOMIC_SEQ_CST);
                float v_self = v2_old + t6;
                uint t9 = as_uint(v_self);
                uint t10 = as_uint(v2_old);
                if (t9 == t10) break;
                uint t11 = atomic_cmpxchg((volatile global uint*)&v_total[0].f_bits, t10, t9);
                float v3_old = as_float(t11);
                if (as_uint(v3_old) == t10) break;
                v2_old = v3_old;
            }
        }
    }
}
