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
    float t1 = ((global const float4*)&v_features[v_i])[0].s0;
    float t2 = ((global const float4*)&v_features[v_i])[0].s1;
    float t3 = ((global const float4*)&v_features[v_i])[0].s2;
    float t4 = ((global const float4*)&v_features[v_i])[0].s3;
    float t5 = ((global const float4*)&v_features[v_i])[1].s0;
    float t6 = ((global const float4*)&v_features[v_i])[1].s1;
    float t7 = -0.0f + (t1 * t1 + t2 * t2) + (t3 * t3 + t4 * t4) + (t5 * t5 + t6 * t6);
    float t8 = ((global const float4*)&v_features[v_i])[1].s2;
    float t9 = ((global const float4*)&v_features[v_i])[1].s3;
    float t10 = ((global const float4*)&v_features[v_i])[2].s0;
    float t11 = ((global const float4*)&v_features[v_i])[2].s1;
    float t12 = ((global const float4*)&v_features[v_i])[2].s2;
    float t13 = ((global const float4*)&v_features[v_i])[2].s3;
    float t14 = t7 + (t8 * t8 + t9 * t9) + (t10 * t10 + t11 * t11) + (t12 * t12 + t13 * t13);
    float t15 = ((global const float4*)&v_features[v_i])[3].s0;
    float t16 = ((global const float4*)&v_features[v_i])[3].s1;
    float t17 = ((global const float4*)&v_features[v_i])[3].s2;
    float t18 = ((global const float4*)&v_features[v_i])[3].s3;
    float t19 = ((global const float4*)&v_features[v_i])[4].s0;
    float t20 = ((global const float4*)&v_features[v_i])[4].s1;
    float t21 = t14 + (t15 * t15 + t16 * t16) + (t17 * t17 + t18 * t18) + (t19 * t19 + t20 * t20);
    float t22 = ((global const float4*)&v_features[v_i])[4].s2;
    float t23 = ((global const float4*)&v_features[v_i])[4].s3;
    float t24 = ((global const float4*)&v_features[v_i])[5].s0;
    float t25 = ((global const float4*)&v_features[v_i])[5].s1;
    float t26 = ((global const float4*)&v_features[v_i])[5].s2;
    float t27 = ((global const float4*)&v_features[v_i])[5].s3;
    float t28 = t21 + (t22 * t22 + t23 * t23) + (t24 * t24 + t25 * t25) + (t26 * t26 + t27 * t27);
    float t29 = ((global const float4*)&v_features[v_i])[6].s0;
    float t30 = ((global const float4*)&v_features[v_i])[6].s1;
    float t31 = ((global const float4*)&v_features[v_i])[6].s2;
    float t32 = ((global const float4*)&v_features[v_i])[6].s3;
    float t33 = ((global const float4*)&v_features[v_i])[7].s0;
    float t34 = ((global const float4*)&v_features[v_i])[7].s1;
    float t35 = t28 + (t29 * t29 + t30 * t30) + (t31 * t31 + t32 * t32) + (t33 * t33 + t34 * t34);
    float t36 = ((global const float4*)&v_features[v_i])[7].s2;
    float t37 = ((global const float4*)&v_features[v_i])[7].s3;
    float t38 = ((global const float4*)&v_features[v_i])[8].s0;
    float t39 = ((global const float4*)&v_features[v_i])[8].s1;
    float t40 = ((global const float4*)&v_features[v_i])[8].s2;
    float t41 = ((global const float4*)&v_features[v_i])[8].s3;
    float t42 = t35 + (t36 * t36 + t37 * t37) + (t38 * t38 + t39 * t39) + (t40 * t40 + t41 * t41);
    float t43 = ((global const float4*)&v_features[v_i])[9].s0;
    float t44 = ((global const float4*)&v_features[v_i])[9].s1;
    float t45 = ((global const float4*)&v_features[v_i])[9].s2;
    float t46 = ((global const float4*)&v_features[v_i])[9].s3;
    float t47 = ((global const float4*)&v_features[v_i])[10].s0;
    float t48 = ((global const float4*)&v_features[v_i])[10].s1;
    float t49 = t42 + (t43 * t43 + t44 * t44) + (t45 * t45 + t46 * t46) + (t47 * t47 + t48 * t48);
    float t50 = ((global const float4*)&v_features[v_i])[10].s2;
    float t51 = ((global const float4*)&v_features[v_i])[10].s3;
    float t52 = ((global const float4*)&v_features[v_i])[11].s0;
    float t53 = ((global const float4*)&v_features[v_i])[11].s1;
    float t54 = ((global const float4*)&v_features[v_i])[11].s2;
    float t55 = ((global const float4*)&v_features[v_i])[11].s3;
    float t56 = t49 + (t50 * t50 + t51 * t51) + (t52 * t52 + t53 * t53) + (t54 * t54 + t55 * t55);
    float t57 = ((global const float4*)&v_features[v_i])[12].s0;
    float t58 = ((global const float4*)&v_features[v_i])[12].s1;
    float t59 = ((global const float4*)&v_features[v_i])[12].s2;
    float t60 = ((global const float4*)&v_features[v_i])[12].s3;
    float t61 = ((global const float4*)&v_features[v_i])[13].s0;
    float t62 = ((global const float4*)&v_features[v_i])[13].s1;
    float t63 = t56 + (t57 * t57 + t58 * t58) + (t59 * t59 + t60 * t60) + (t61 * t61 + t62 * t62);
    float t64 = ((global const float4*)&v_features[v_i])[13].s2;
    float t65 = ((global const float4*)&v_features[v_i])[13].s3;
    float t66 = ((global const float4*)&v_features[v_i])[14].s0;
    float t67 = ((global const float4*)&v_features[v_i])[14].s1;
    float t68 = ((global const float4*)&v_features[v_i])[14].s2;
    float t69 = ((global const float4*)&v_features[v_i])[14].s3;
    float t70 = t63 + (t64 * t64 + t65 * t65) + (t66 * t66 + t67 * t67) + (t68 * t68 + t69 * t69);
    float t71 = ((global const float4*)&v_features[v_i])[15].s0;
    float t72 = ((global const float4*)&v_features[v_i])[15].s1;
    float t73 = ((global const float4*)&v_features[v_i])[15].s2;
    float t74 = ((global const float4*)&v_features[v_i])[15].s3;
    float t75 = ((global const float4*)&v_features[v_i])[16].s0;
    float t76 = ((global const float4*)&v_features[v_i])[16].s1;
    float t77 = t70 + (t71 * t71 + t72 * t72) + (t73 * t73 + t74 * t74) + (t75 * t75 + t76 * t76);
    float t78 = ((global const float4*)&v_features[v_i])[16].s2;
    float t79 = ((global const float4*)&v_features[v_i])[16].s3;
    float t80 = ((global const float4*)&v_features[v_i])[17].s0;
    float t81 = ((global const float4*)&v_features[v_i])[17].s1;
    float t82 = ((global const float4*)&v_features[v_i])[17].s2;
    float t83 = ((global const float4*)&v_features[v_i])[17].s3;
    float t84 = t77 + (t78 * t78 + t79 * t79) + (t80 * t80 + t81 * t81) + (t82 * t82 + t83 * t83);
    float t85 = ((global const float4*)&v_features[v_i])[18].s0;
    float t86 = ((global const float4*)&v_features[v_i])[18].s1;
    float t87 = ((global const float4*)&v_features[v_i])[18].s2;
    float t88 = ((global const float4*)&v_features[v_i])[18].s3;
    float t89 = ((global const float4*)&v_features[v_i])[19].s0;
    float t90 = ((global const float4*)&v_features[v_i])[19].s1;
    float t91 = t84 + (t85 * t85 + t86 * t86) + (t87 * t87 + t88 * t88) + (t89 * t89 + t90 * t90);
    float t92 = ((global const float4*)&v_features[v_i])[19].s2;
    float t93 = ((global const float4*)&v_features[v_i])[19].s3;
    if (v_i >= len_out) {
        fault2(faults + fault_at, 1, len_out, v_i); // line 19
        return;
    }
    v_out[v_i] = v_gain * (t91 + (t92 * t92 + t93 * t93));
}
