//! `versions`, with its guards and its speculation.

use crate::testing::{Case, counted_loop};
use expect_test::expect;

fn versions(work: &str) -> Case {
    Case::new("versions", &counted_loop("n", work))
}

/// It checks an index that comes from the data.
const GATHER: &str = "let j = x[k & 1] as u64; if !(j < len(y)) { fault(0, j); } sum = sum + y[j];";

#[test]
fn a_check_of_the_counter_becomes_a_guard() {
    let work = "let j = i + k; if !(j < len(x)) { fault(0, j); } out[i] = x[j];";
    versions(work).on("pocl").becomes(expect![[r#"
        fn k(it: Item, n_: u64, m_: u64, x: &[f32], y: &[f32], out: &mut [f32]) {
            let i = global_id(0);
            let n = n_;
            let m = m_;
            let mut sum = 0.0f32;
            let mut k = 0;
            let t1 = len(x);
            let t2 = i + (n as u64);
            let t3 = k < 0;
            let t4 = t2 < i;
            let t5 = t1 < t2;
            let t6 = (t3 | t4) | t5;
            let mut checked = t6;
            if t6 {
            } else {
                'a: {
                    loop {
                        if !(k < n) { break 'a; }
                        let j = i + k;
                        let t7 = !(j < len(x));
                        out[i] = x[j];
                        k = exact(k + 1);
                    }
                }
            }
            if checked {
                'b: {
                    loop {
                        if !(k < n) { break 'b; }
                        let j_2 = i + k;
                        if !(j_2 < len(x)) { fault(0, j_2); }
                        out[i] = x[j_2];
                        k = exact(k + 1);
                    }
                }
            }
            out[i] = sum;
        }
    "#]]);
}

#[test]
fn the_guard_is_exact_at_the_edge_and_sees_a_sum_that_wraps() {
    let work = "let j = m + k; if !(j < len(x)) { fault(0, j); } out[i] = x[j];";
    for (m, len) in [(5, 10), (5, 9), (u64::MAX.into(), 10), (i128::from(u64::MAX) - 4, 10)] {
        versions(work).with("m_", m).with("x", len).gains(&["checked"]);
    }
}

#[test]
fn a_gpu_runs_past_a_check_on_data() {
    versions(GATHER).with("y", 4).becomes(expect![[r#"
        fn k(it: Item, n_: u64, m_: u64, x: &[f32], y: &[f32], out: &mut [f32]) {
            let i = global_id(0);
            let n = n_;
            let m = m_;
            let mut sum = 0.0f32;
            let mut k = 0;
            let t1 = len(y);
            let t2 = 12 < ((n - k) as u64);
            let t3 = n - 1;
            let t4 = len(x) as u64;
            let t5 = len(y) as u64;
            let t6 = (len(x) as u64) - 1;
            let t7 = 4294967295 < t6;
            let t8 = t6 as u32;
            let t9 = (len(y) as u64) - 1;
            let t10 = 4294967295 < t9;
            let t11 = t9 as u32;
            let t12 = 2147483646 < k;
            let t13 = 2147483646 < n;
            let mut k_2 = k as i32;
            let t14 = n as i32;
            let t15 = t12 | t13;
            let t16 = ((t2 | t7) | t10) | t15;
            let mut checked = t16;
            if t16 {
            } else {
                let t17 = sum;
                let t18 = k;
                let t19 = k_2;
                'a: {
                    loop {
                        if !(k_2 < t14) { break 'a; }
                        let t20 = (k_2 as u32) as u64;
                        let j = x[min((t20 & 1) as u32, t8)] as u64;
                        checked = checked | !(j < len(y));
                        sum = sum + y[min(j as u32, t11)];
                        k = exact(t20 + 1);
                        k_2 = exact(k_2 + 1i32);
                    }
                }
                if checked {
                    sum = t17;
                    k = t18;
                    k_2 = t19;
                }
            }
            if checked {
                'b: {
                    loop {
                        if !(k < n) { break 'b; }
                        let j_2 = x[k & 1] as u64;
                        if !(j_2 < len(y)) { fault(0, j_2); }
                        sum = sum + y[j_2];
                        k = exact(k + 1);
                    }
                }
            }
            out[i] = sum;
        }
    "#]]);
}

#[test]
fn a_loop_that_does_more_than_read_is_not_speculated() {
    versions(GATHER).on("pocl").stays();
    versions(&format!("{GATHER} out[i] = sum;")).stays();
    versions(&format!("{GATHER} sum = sum + ((100 / j) as f32);")).stays();
    versions(&format!("{GATHER} if j == 7 {{ break 'a; }}")).stays();
    versions(&format!("{GATHER} report(1);")).stays();
}

#[test]
fn a_speculated_loop_clamps_an_index_that_it_hands_on() {
    let carrying = |first: &str| {
        let text = counted_loop("n", &format!("{first} {GATHER} last = j;"));
        Case::new("versions", &text.replace("let mut k", "let mut last = 0; let mut k"))
    };
    carrying("sum = sum + (exact(last + 1) as f32);").with("y", 4).gains(&["sum + ((last + 1) as f32)"]);
    carrying("sum = sum + y[last];").with("y", 4).gains(&["y[min(last as u32, "]);
    carrying("if k < last { sum = sum + y[k + 1]; }").with("y", 5).gains(&[" + 1) as u32, "]);
}

#[test]
fn a_check_on_a_computed_float_gets_no_guard() {
    let work = "let j = ((m as f32) * 0.5f32) as u64; if !(j < len(x)) { fault(0, j); } out[i] = x[j];";
    versions(work).stays();
}

#[test]
fn a_check_that_keeps_the_counter_from_wrapping_still_ends_the_loop() {
    let text = "fn k(it: Item, end: u8, x: &[f32], out: &mut [f32]) {
        let n = end;
        let mut k = 0u8;
        let mut sum = 0.0f32;
        'a: { loop {
            if !(k < n) { break 'a; }
            if 250u8 < k { fault(0); }
            sum = sum + x[0];
            k = exact(k + 4u8);
        } }
        out[global_id(0)] = sum;
    }";
    // From 244 the loop is short enough to be speculated.
    let case = |end| Case::new("versions", &text.replace("k = 0u8", "k = 244u8")).with("end", end);
    case(255).gains(&["checked = checked | "]);
    case(252).gains(&["checked = checked | "]);
}

#[test]
fn a_gpu_counts_the_fast_version_in_32_bits_where_its_bounds_fit() {
    let from_m = |work: &str| counted_loop("n", work).replace("let mut k = 0;", "let mut k = m;");
    let checked = from_m("if !(k < len(x)) { fault(0, k); } out[i] = x[k] + (k as f32);");
    let is_short = ["exact(k_2 + 1i32)"];
    for start in [0, (1 << 31) + 1, (1 << 32) + 1] {
        Case::new("versions", &checked).with("m_", start).gains(&is_short);
    }
    let beyond_32_bits = from_m("if !(m < n) { fault(0); } out[i] = (k & 7) as f32;");
    Case::new("versions", &beyond_32_bits).with("m_", (1 << 31) - 3).with("n_", (1 << 31) + 2).gains(&is_short);
    Case::new("versions", &checked).on("pocl").lacks(&["i32"]);
    Case::new("versions", &checked.replace("out[i] = sum", "out[i] = k as f32")).with("m_", 2).gains(&is_short);
}

/// Only the check, which always fails in the first iteration, keeps the load inside `x`.
fn before_a_failing_check(index: &str) -> Case {
    let work = format!("sum = sum + x[{index}]; let j = (y[0] as u64) + 100; if !(j < len(y)) {{ fault(0, j); }}");
    versions(&work).with("x", 4).with("y", 4).with("m_", 2)
}

#[test]
fn a_linear_index_is_tested_before_a_speculated_loop() {
    let wraps_back_inside = ["k * 9223372036854775809", "((k * 129) as u8) as u64"];
    for index in
        ["k", "exact(k + m)", "3 - k", "exact(k * m)", "(k as i32) + 1i32", "m"].iter().chain(&wraps_back_inside)
    {
        for end in [1, 2, 3, 4, 5, 9] {
            before_a_failing_check(index).with("n_", end).gains(&["checked = checked | "]);
            before_a_failing_check(index).with("n_", end).lacks(&["min("]);
        }
    }
}

#[test]
fn any_other_index_in_a_speculated_loop_is_clamped() {
    for index in ["k * k", "k ^ 1", "k / 2"] {
        before_a_failing_check(index).with("n_", 11).gains(&["x[min("]);
    }
}

#[test]
fn the_last_index_of_a_speculated_loop_follows_its_stride() {
    let text = counted_loop("n", "sum = sum + x[k + 1]; if y[k] < 0.0f32 { fault(0); }");
    for end in 0..9 {
        let case = Case::new("versions", &text.replace("exact(k + 1)", "exact(k + 3)"));
        case.with("n_", end).with("x", 8).gains(&["% 3"]);
    }
}
