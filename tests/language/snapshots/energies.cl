// `energies`, from tests/language/snapshots.rs:17
#pragma OPENCL FP_CONTRACT OFF

typedef struct {
    float f_re;
    float f_im;
} S_Complex;
typedef char layout_of_S_Complex[sizeof(S_Complex) == 8 ? 1 : -1];
typedef char layout_of_S_Complex_f_im[__builtin_offsetof(S_Complex, f_im) == 4 ? 1 : -1];

typedef struct {
    S_Complex f_data[40];
} S_GaborFeature;
typedef char layout_of_S_GaborFeature[sizeof(S_GaborFeature) == 320 ? 1 : -1];

typedef S_GaborFeature E_GaborFeature __attribute__((aligned(16)));

static void fault2(global ulong* record, uint site, ulong value0, ulong value1)
{
    if (atomic_cmpxchg((volatile global uint*)record, 0u, site + 1u) != 0u) return;
    record[1] = get_global_id(0);
    record[2] = get_global_id(1);
    record[3] = get_global_id(2);
    record[4] = value0;
    record[5] = value1;
}

kernel void k_energies(
    float v_gain,
    global const E_GaborFeature* restrict base_features,
    ulong offset_features,
    ulong len_features,
    global float* restrict base_out,
    ulong offset_out,
    ulong len_out,
    ulong extent0,
    global ulong* faults,
    uint fault_at)
{
    global const E_GaborFeature* v_features = base_features + offset_features;
    global float* v_out = base_out + offset_out;
    if ((ulong)get_global_id(0) >= extent0) return;
    ulong v_i = (ulong)get_global_id(0);
    if (v_i >= len_features) {
        fault2(faults + fault_at, 0, len_features, v_i); // line 19
        return;
    }
    float v_total = -0.0f;
    for (ulong v2_i = 0UL; v2_i < 40UL; v2_i = v2_i + 1UL) {
        float t1 = v_features[v_i].f_data[v2_i].f_re;
        float t2 = v_features[v_i].f_data[v2_i].f_im;
        v_total = v_total + (t1 * t1 + t2 * t2);
    }
    if (v_i >= len_out) {
        fault2(faults + fault_at, 1, len_out, v_i); // line 19
        return;
    }
    v_out[v_i] = v_gain * v_total;
}
