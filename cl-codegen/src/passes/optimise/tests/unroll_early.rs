//! `unroll_early`.

use crate::testing::{Case, counted_loop};

const GATHERING: &str = "sum = sum + x[i + k];";
const FILLING: &str = "a[k] = x[k]; sum = sum + a[k];";

fn unrolling(end: &str, work: &str) -> Case {
    let text = counted_loop(end, work).replace("let i =", "let a: [f32; 100]; let i =");
    Case::new("unroll_early", &text)
}

#[test]
fn a_short_loop_is_written_out() {
    unrolling("0", GATHERING).lacks(&["loop"]);
    unrolling("8", GATHERING).lacks(&["loop"]);
    unrolling("9", GATHERING).keeps("loop");
    unrolling("n", GATHERING).keeps("loop");
}

#[test]
fn a_loop_over_a_small_array_may_be_longer() {
    unrolling("64", FILLING).lacks(&["loop", "a[k]"]);
    unrolling("65", FILLING).keeps("loop");
}

#[test]
fn exits_and_checks_stay_in_each_copy() {
    let work = "if !(k < len(x)) { fault(0, k); } if x[k] < 2.0f32 { break 'a; } sum = sum + x[k];";
    unrolling("5", work).lacks(&["loop"]);
}

#[test]
fn an_inner_loop_may_end_at_the_outer_counter() {
    let work =
        "a[k] = x[k]; let mut j = 0; 'b: { loop { if !(j < k) { break 'b; } sum = sum + a[j]; j = exact(j + 1); } }";
    unrolling("12", work).lacks(&["loop"]);
}

#[test]
fn a_loop_around_one_that_stays_is_not_copied() {
    let work = "let mut j = 0; 'b: { loop { if !(j < n) { break 'b; } sum = sum + x[j]; j = exact(j + 1); } }";
    unrolling("3", work).keeps("k < 3");
}

#[test]
fn a_temporary_of_the_last_iteration_outlives_the_loop() {
    let text = "fn k(it: Item, x: &[u32], out: &mut [u32]) {
        let mut k = 0;
        'a: { loop { let v = x[k]; if v < 1u32 { break 'a; } if !(k < 3) { break 'a; } k = exact(k + 1); } }
        out[global_id(0)] = v;
    }";
    Case::new("unroll_early", text).lacks(&["loop"]);
}

#[test]
fn groups_keep_their_loops() {
    Case::new("unroll_early", &counted_loop("3", GATHERING).replace("Item", "NdItem")).stays();
}
