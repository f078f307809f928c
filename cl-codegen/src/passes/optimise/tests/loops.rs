//! `counters`, `peel`, `unroll`, `unroll_short_loops` and `vectorise`.

use crate::testing::{Case, counted_loop};
use expect_test::expect;

const ITERATOR: &str = "fn k(it: Item, n: u64, out: &mut [u64]) {
    let mut count = 0;
    let mut k = 0;
    'a: { loop {
        let at = k;
        if !(k < n) { break 'a; }
        let next = exact(k + 1);
        k = next;
        let number = count;
        let next_count = exact(count + 1);
        count = next_count;
        out[at] = number;
    } }
    out[9] = 7;
}";

#[test]
fn steps_move_to_the_end_and_equal_counters_merge() {
    Case::new("counters", ITERATOR).becomes(expect![[r#"
        fn k(it: Item, n: u64, out: &mut [u64]) {
            let mut number = 0;
            let mut at = 0;
            'a: {
                loop {
                    let at_2 = at;
                    if !(at < n) { break 'a; }
                    let next = exact(at + 1);
                    let number_2 = at;
                    let next_count = exact(at + 1);
                    out[at_2] = number_2;
                    at = exact(at + 1);
                }
            }
            out[9] = 7;
        }
    "#]]);
}

#[test]
fn counters_with_other_starts_stay_apart() {
    Case::new("counters", &ITERATOR.replace("count = 0", "count = 1")).gains(&["number = exact(number + 1)"]);
}

#[test]
fn a_counter_that_is_read_after_its_step_stays() {
    Case::new("counters", &ITERATOR.replace("out[9] = 7", "out[9] = k + count")).stays();
    Case::new("counters", &ITERATOR.replace("out[at] = number", "out[k] = count")).stays();
}

#[test]
fn a_loop_with_an_invariant_check_loses_its_first_iteration() {
    let work = "if !(m < len(x)) { fault(0); } sum = sum + x[m];";
    Case::new("peel", &counted_loop("n", work)).becomes(expect![[r#"
        fn k(it: Item, n_: u64, m_: u64, x: &[f32], y: &[f32], out: &mut [f32]) {
            let i = global_id(0);
            let n = n_;
            let m = m_;
            let mut sum = 0.0f32;
            let mut k = 0;
            'a: {
                if !(k < n) { break 'a; }
                if !(m < len(x)) { fault(0); }
                sum = sum + x[m];
                k = exact(k + 1);
                'b: {
                    loop {
                        if !(k < n) { break 'b; }
                        if !(m < len(x)) { fault(0); }
                        sum = sum + x[m];
                        k = exact(k + 1);
                    }
                }
            }
            out[i] = sum;
        }
    "#]]);
}

#[test]
fn a_check_that_changes_or_may_be_skipped_is_no_reason_to_peel() {
    for work in [
        "if !(k < len(x)) { fault(0); }",
        "if k == 2 { if !(m < len(x)) { fault(0); } }",
        "if !(out[0] < 100.0f32) { fault(0); }",
    ] {
        Case::new("peel", &counted_loop("n", work)).stays();
    }
}

const OVER_ARRAY: &str = "let a: [f32; 8]; a[k] = x[k]; sum = sum + a[k];";

#[test]
fn a_gpu_unrolls_a_loop_over_a_small_array() {
    Case::new("unroll", &counted_loop("8", OVER_ARRAY)).gains(&["#[unroll] loop"]);
}

#[test]
fn other_loops_stay_rolled() {
    Case::new("unroll", &counted_loop("8", OVER_ARRAY)).on("pocl").stays();
    Case::new("unroll", &counted_loop("n", OVER_ARRAY)).stays();
    Case::new("unroll", &counted_loop("8", &OVER_ARRAY.replace("; 8]", "; 200]"))).stays();
    Case::new("unroll", &counted_loop("8", &OVER_ARRAY.replace("a[k]", "a[0]"))).stays();
}

#[test]
fn a_cpu_keeps_a_huge_loop_rolled() {
    let unrolled =
        |copies: usize| counted_loop("64", &"sum = sum + 1.0f32;".repeat(copies)).replace("loop", "#[unroll] loop");
    Case::new("unroll", &unrolled(40)).on("pocl").gains(&["#[unroll(1)]"]);
    Case::new("unroll", &unrolled(20)).on("pocl").stays();
    Case::new("unroll", &unrolled(40)).stays();
}

const READS: &str = "sum = sum + x[k];";

#[test]
fn nvidia_unrolls_a_short_loop_that_only_reads() {
    Case::new("unroll_short_loops", &counted_loop("n", READS)).on("nvidia").items(32).gains(&["#[unroll(8)]"]);
}

#[test]
fn a_longer_loop_gets_fewer_copies() {
    let text = counted_loop("n", "sum = sum + sin(x[k]) * cos(y[k]);");
    Case::new("unroll_short_loops", &text).on("nvidia").items(32).gains(&["#[unroll(4)]"]);
}

#[test]
fn other_loops_are_left_to_the_driver() {
    let case = |end: &str, work: &str| Case::new("unroll_short_loops", &counted_loop(end, work)).on("nvidia").items(32);
    case("n", READS).on("gpu").stays();
    case("n", READS).items(15).stays();
    case("i", READS).stays();
    case("5", READS).stays();
    case("n", "out[i] = x[k];").stays();
    case("n", &"sum = sum + sin(x[k]);".repeat(5)).stays();
    case("n", "if sum < 0.0f32 { break 'a; }").stays();
}

fn alone(end: &str, work: &str) -> Case {
    Case::new("vectorise", &format!("#[group_size(1, 1, 1)] {}", counted_loop(end, work))).on("pocl")
}

const LANES: &str = "let at = exact(i + k); out[at] = out[at] + x[k];";

#[test]
fn a_cpu_runs_a_short_loop_over_floats_as_one_vector() {
    alone("8", LANES).gains(&["#[one_vector(8)]"]);
    alone("8", "out[k] = x[min(i, 5) + k];").gains(&["#[one_vector(8)]"]);
}

#[test]
fn iterations_that_depend_on_each_other_are_no_vector() {
    alone("8", "sum = sum + x[k]; out[k] = sum;").stays();
    alone("8", "out[0] = out[0] + x[k];").stays();
    alone("8", "out[k + 1] = out[k];").stays();
    alone("7", LANES).stays();
    alone("8", LANES).on("gpu").stays();
    Case::new("vectorise", &counted_loop("8", LANES)).on("pocl").stays();
}

#[test]
fn a_short_loop_that_would_gather_is_no_vector() {
    alone("8", "let at = exact(k * 3); out[k] = out[k] + x[at];").stays();
    alone("8", "out[k] = x[min(k, 5)];").stays();
}

/// The loop has a total of integers, `count`, which is stored afterwards.
fn counting(work: &str) -> Case {
    let text = counted_loop("n", work)
        .replace("let mut k = 0;", "let mut count = 0u32; let mut k = 0;")
        .replace("out[i] = sum;", "out[i] = sum + (count as f32);");
    Case::new("vectorise", &format!("#[group_size(1, 1, 1)] {text}")).on("pocl")
}

#[test]
fn a_cpu_runs_a_long_loop_as_vectors() {
    alone("n", LANES).gains(&["#[vectorise(16)]"]);
    alone("100", "out[k] = x[k] / y[i];").gains(&["#[vectorise(16)]"]);
    counting("count = count + ((x[k] < 0.5f32) as u32);").gains(&["#[vectorise(16)]"]);
    counting("let mut bit = 0u32; if x[k] < sum { bit = 1u32; } count = count | bit;").gains(&["#[vectorise(16)]"]);
}

#[test]
fn a_long_loop_passes_on_nothing_but_a_total_of_integers() {
    alone("n", "sum = sum + x[k];").stays();
    alone("n", "sum = x[k];").stays();
    alone("n", "out[k + 1] = out[k];").stays();
    alone("n", "out[k] = out[i];").stays();
    alone("n", "out[k] = x[k]; out[k + 1] = y[k];").stays();
    counting("count = count + (x[k] as u32); out[k] = count as f32;").stays();
    counting("count = count * 3u32 + (x[k] as u32);").stays();
    counting("if x[k] < sum { count = count + 1u32; }").stays();
}

#[test]
fn a_long_loop_needs_instructions_that_vectors_have() {
    alone("n", "out[k] = sin(x[k]);").stays();
    alone("n", "out[k] = x[k * 9];").stays();
    alone("n", "if x[k] < sum { out[k] = sum; }").stays();
    alone("n", "if x[k] < sum { break 'a; } out[k] = sum;").stays();
    alone("32", LANES).stays();
    alone("n", LANES).on("gpu").stays();
}
