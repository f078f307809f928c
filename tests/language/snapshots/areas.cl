// `areas`, from tests/language/snapshots.rs:30
#pragma OPENCL FP_CONTRACT OFF

typedef union {
    uchar tag;
    struct { uchar pad0[4]; float f_0; uchar pad8[4]; } as1_Circle;
    struct { uchar pad0[4]; float f_width; float f_height; } as2_Rect;
} S_Shape;
typedef char layout_of_S_Shape[sizeof(S_Shape) == 12 ? 1 : -1];
typedef char layout_of_S_Shape_as1_Circle_f_0[__builtin_offsetof(S_Shape, as1_Circle.f_0) == 4 ? 1 : -1];
typedef char layout_of_S_Shape_as2_Rect_f_width[__builtin_offsetof(S_Shape, as2_Rect.f_width) == 4 ? 1 : -1];
typedef char layout_of_S_Shape_as2_Rect_f_height[__builtin_offsetof(S_Shape, as2_Rect.f_height) == 8 ? 1 : -1];

typedef union {
    uchar tag;
    struct { uchar pad0[4]; float f_0; } as1_Some;
} S_Option;
typedef char layout_of_S_Option[sizeof(S_Option) == 8 ? 1 : -1];
typedef char layout_of_S_Option_as1_Some_f_0[__builtin_offsetof(S_Option, as1_Some.f_0) == 4 ? 1 : -1];

typedef S_Option E_Option __attribute__((aligned(8)));

static void fault2(global ulong* record, uint site, ulong value0, ulong value1)
{
    if (atomic_cmpxchg((volatile global uint*)record, 0u, site + 1u) != 0u) return;
    record[1] = get_global_id(0);
    record[2] = get_global_id(1);
    record[3] = get_global_id(2);
    record[4] = value0;
    record[5] = value1;
}

kernel void k_areas(
    global const S_Shape* restrict base_shapes,
    ulong offset_shapes,
    ulong len_shapes,
    global E_Option* restrict base_out,
    ulong offset_out,
    ulong len_out,
    ulong extent0,
    global ulong* faults,
    uint fault_at)
{
    global const S_Shape* v_shapes = base_shapes + offset_shapes;
    global E_Option* v_out = base_out + offset_out;
    if ((ulong)get_global_id(0) >= extent0) return;
    ulong v_i = (ulong)get_global_id(0);
    if (v_i >= len_shapes) {
        fault2(faults + fault_at, 0, len_shapes, v_i); // line 32
        return;
    }
    uint t1 = min((uint)v_shapes[v_i].tag, 2u);
    uint v_result_tag = 0;
    float v_result = 0;
    if (t1 == 0u) {
        v_result_tag = 0u;
    } else if (t1 == 1u) {
        float v_radius = v_shapes[v_i].as1_Circle.f_0;
        v_result_tag = 1u;
        v_result = 3.1415927f * v_radius * v_radius;
    } else {
        float v_width = v_shapes[v_i].as2_Rect.f_width;
        float v_height = v_shapes[v_i].as2_Rect.f_height;
        v_result_tag = 1u;
        v_result = v_width * v_height;
    }
    if (v_i >= len_out) {
        fault2(faults + fault_at, 1, len_out, v_i); // line 32
        return;
    }
    v_out[v_i].tag = (uchar)v_result_tag;
    if (v_result_tag == 1u) {
        v_out[v_i].as1_Some.f_0 = v_result;
    }
}
