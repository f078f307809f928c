// `escape_times`, from tests/language/snapshots.rs:54
#pragma OPENCL FP_CONTRACT OFF
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef struct {
    double f_re;
    double f_im;
} S_Complex;
typedef char layout_of_S_Complex[sizeof(S_Complex) == 16 ? 1 : -1];
typedef char layout_of_S_Complex_f_im[__builtin_offsetof(S_Complex, f_im) == 8 ? 1 : -1];

typedef S_Complex E_Complex __attribute__((aligned(16)));

static void fault2(global ulong* record, uint site, ulong value0, ulong value1)
{
    if (atomic_cmpxchg((volatile global uint*)record, 0u, site + 1u) != 0u) return;
    record[1] = get_global_id(0);
    record[2] = get_global_id(1);
    record[3] = get_global_id(2);
    record[4] = value0;
    record[5] = value1;
}

kernel void k_escape_times(
    uchar v_limit,
    global const E_Complex* restrict base_points,
    ulong offset_points,
    ulong len_points,
    global uchar* restrict base_times,
    ulong offset_times,
    ulong len_times,
    ulong extent0,
    global ulong* faults,
    uint fault_at)
{
    global const E_Complex* v_points = base_points + offset_points;
    global uchar* v_times = base_times + offset_times;
    if ((ulong)get_global_id(0) >= extent0) return;
    ulong v_i = (ulong)get_global_id(0);
    double v_z_re = 0.0;
    double v_z_im = 0.0;
    for (uchar v_time = 0; v_time < v_limit; v_time = (uchar)(v_time + 1)) {
        if (v_i >= len_points) {
            fault2(faults + fault_at, 0, len_points, v_i); // line 58
            return;
        }
        double t1 = v_z_re * v_z_re - v_z_im * v_z_im + ((global const double2*)&v_points[v_i])[0].s0;
        double t2 = v_z_re * v_z_im + v_z_im * v_z_re + ((global const double2*)&v_points[v_i])[0].s1;
        v_z_re = t1;
        v_z_im = t2;
        if (t1 * t1 + t2 * t2 > 4.0 && v_time > 1) {
            if (v_i >= len_times) {
                fault2(faults + fault_at, 1, len_times, v_i); // line 60
                return;
            }
            v_times[v_i] = v_time;
            return;
        }
    }
}
