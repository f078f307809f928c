// `group_sums`, from tests/language/snapshots.rs:40
#pragma OPENCL FP_CONTRACT OFF

static bool add_overflows_u64(ulong a, ulong b)
{
    ulong r = (ulong)((ulong)a + (ulong)b);
    return r < a;
}

static void fault2(global ulong* record, uint site, ulong value0, ulong value1)
{
    if (atomic_cmpxchg((volatile global uint*)record, 0u, site + 1u) != 0u) return;
    record[1] = get_global_id(0);
    record[2] = get_global_id(1);
    record[3] = get_global_id(2);
    record[4] = value0;
    record[5] = value1;
}

kernel void k_group_sums(
    global const float* restrict base_values,
    ulong offset_values,
    ulong len_values,
    global float* base_sums,
    ulong offset_sums,
    ulong len_sums,
    global ulong* faults,
    uint fault_at)
{
    global const float* v_values = base_values + offset_values;
    global float* v_sums = base_sums + offset_sums;
    local float v_tile[64] __attribute__((aligned(16)));
    uint v_state = 0u;
    ulong v_lane = (ulong)get_local_id(0);
    ulong t1 = (ulong)get_global_size(0);
    ulong t2 = (ulong)get_group_id(0);
    float v_sum = 0.0f;
    ulong v_i_inner_start = (ulong)get_global_id(0);
    for (;;) {
        ulong v_i = v_i_inner_start;
        if (v_i_inner_start >= len_values) break;
        v_i_inner_start = add_overflows_u64(v_i_inner_start, t1) ? 18446744073709551615UL : v_i_inner_start + t1;
        v_sum = v_sum + v_values[v_i];
    }
    bool t3 = v_lane >= 64UL;
    if (t3) {
        fault2(faults + fault_at, 2, 64UL, v_lane); // line 46
        v_state = 4294967295u;
        goto end1;
    }
    v_tile[v_lane] = v_sum;
end1:;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (v_state == 0u && v_lane == 0UL) {
        float v_total = -0.0f;
        for (ulong v2_i = 0UL; v2_i < 64UL; v2_i = v2_i + 1UL) {
            v_total = v_total + v_tile[v2_i];
        }
        if (t2 >= len_sums) {
            fault2(faults + fault_at, 7, len_sums, t2); // line 49
            return;
        }
        v_sums[t2] = v_total;
    }
}
