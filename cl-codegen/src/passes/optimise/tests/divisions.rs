//! `batch_loads` and `reciprocals`.

use crate::testing::{Case, counted_loop};
use expect_test::expect;

const QUOTIENT: &str = "sum = sum + (1.0f32 / x[k]);";
const IN_BATCHES: &str = "#[unroll(1)]";

fn batched(end: &str, work: &str) -> Case {
    Case::new("batch_loads", &counted_loop(end, work)).on("nvidia").items(32)
}

#[test]
fn the_loads_of_a_batch_come_before_its_divisions() {
    batched("2", QUOTIENT).becomes(expect![[r#"
        fn k(it: Item, n_: u64, m_: u64, x: &[f32], y: &[f32], out: &mut [f32]) {
            let i = global_id(0);
            let n = n_;
            let m = m_;
            let mut sum = 0.0f32;
            let mut k = 0;
            'a: {
                #[unroll(1)] loop {
                    if !(k < 1) { break 'a; }
                    let loaded = x[exact(k + 0)];
                    let loaded_2 = x[exact(k + 1)];
                    sum = sum + (1.0f32 / loaded);
                    sum = sum + (1.0f32 / loaded_2);
                    k = exact(k + 2);
                }
            }
            'b: {
                loop {
                    if !(k < 2) { break 'b; }
                    sum = sum + (1.0f32 / x[k]);
                    k = exact(k + 1);
                }
            }
            out[i] = sum;
        }
    "#]]);
}

#[test]
fn the_first_loop_takes_what_the_batches_leave() {
    for end in [0, 6, 7, 8, 9, 15, 16, 17] {
        batched("n", QUOTIENT).with("n_", end).gains(&["k = exact(k + 8);"]);
    }
    batched("i", QUOTIENT).gains(&["k = exact(k + 4);"]);
}

#[test]
fn a_load_stays_behind_what_decides_its_index() {
    let steered = [
        "let mut j = k; if 2.0f32 < sum { j = 0; } sum = sum + y[j];",
        "let j = min(sum as u64, 9); sum = sum + y[j];",
        "if k < m { sum = sum + y[(m - 1) - k]; }",
    ];
    for work in steered {
        batched("n", &format!("sum = sum + (1.0f32 / (x[k] + 1.0f32)); {work}")).with("n_", 19).gains(&[IN_BATCHES]);
    }
}

#[test]
fn other_loops_get_no_batches() {
    batched("n", QUOTIENT).on("gpu").stays();
    batched("n", "sum = sum + x[k];").stays();
    batched("n", "sum = sum + (1.0f32 / x[i]);").stays();
    for obstacle in ["out[i] = sum;", "if 3.0f32 < sum { break 'a; }", "if m < k { fault(0); }"] {
        batched("n", &format!("{obstacle} {QUOTIENT}")).stays();
    }
}

fn divided_by(other: &str) -> Case {
    let choice = format!("let mut d = 4.0f32; if k < m {{ d = {other}; }} sum = sum + (x[k] / d);");
    Case::new("reciprocals", &counted_loop("n", &choice)).with("n_", 9)
}

#[test]
fn a_choice_of_powers_of_two_needs_no_division() {
    divided_by("-0.5f32").gains(&["reciprocal = 0.25f32;", "reciprocal = -2.0f32;", "x[k] * reciprocal"]);
    for other in ["3.0f32", "0.0f32", "y[k]", "d * d"] {
        divided_by(other).stays();
    }
}
