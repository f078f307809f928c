//! `unroll_for_wide` and `merge_wide`.

use crate::testing::{Case, counted_loop};
use expect_test::expect;

fn pairs(body: &str) -> Case {
    let text = format!(
        "fn k(it: Item, x: &[u64], out: &mut [u64]) {{
            let i = global_id(0);
            if !(i < global_size(0)) {{ return; }}
            let at = 2 * i;
            {body}
        }}"
    );
    Case::new("merge_wide", &text)
}

const SWAP: &str = "let a = x[at]; let b = x[at + 1]; out[at + 1] = a; out[at] = b;";

#[test]
fn neighbours_are_loaded_and_stored_together() {
    pairs(SWAP).becomes(expect![[r#"
        fn k(it: Item, x: &[u64], out: &mut [u64]) {
            let lanes: [u64; 2];
            let lanes_2: [u64; 2];
            let i = global_id(0);
            if !(i < global_size(0)) { return; }
            let at = 2 * i;
            wide_load(lanes, x[at]);
            let a = lanes[0];
            let t1 = at + 1;
            let b = lanes[1];
            let t2 = at + 1;
            lanes_2[1] = a;
            lanes_2[0] = b;
            wide_store(out[at], lanes_2);
        }
    "#]]);
}

#[test]
fn unaligned_neighbours_stay_apart() {
    pairs(SWAP).offset(1).stays();
    pairs(SWAP).on("pocl").stays();
    pairs("out[at] = x[at + 1] + x[at + 2];").stays();
    pairs("out[at] = x[i] + x[i + 1];").stays();
}

#[test]
fn nothing_merges_across_a_way_out() {
    pairs("let a = x[at]; if !((at + 1) < len(x)) { fault(0); } out[at] = a + x[at + 1];").stays();
    pairs("out[at] = 1; if x[i] < 5 { return; } out[at + 1] = 2;").stays();
}

#[test]
fn nothing_merges_across_an_access_that_may_be_the_same() {
    pairs("out[at] = 1; let a = out[at]; out[at + 1] = a;").stays();
    pairs("let a = out[at]; out[at + 1] = 7; out[at + 16] = a + out[at + 1];").stays();
    pairs("let a = out[at]; out[at | x[0]] = 7; out[at + 32] = a + out[at + 1];").stays();
}

const ROW: &str = "sum = sum + x[(4 * i) + k];";

#[test]
fn a_short_loop_is_unrolled_where_that_merges_its_loads() {
    Case::new("unroll_for_wide", &counted_loop("4", ROW)).becomes(expect![[r#"
        fn k(it: Item, n_: u64, m_: u64, x: &[f32], y: &[f32], out: &mut [f32]) {
            let i = global_id(0);
            let mut sum = 0.0f32;
            let t1 = 4 * i;
            sum = 0.0f32 + x[t1];
            sum = sum + x[t1 + 1];
            sum = sum + x[t1 + 2];
            sum = sum + x[t1 + 3];
            out[i] = sum;
        }
    "#]]);
}

#[test]
fn a_loop_that_would_gain_nothing_stays() {
    Case::new("unroll_for_wide", &counted_loop("3", ROW)).stays();
    Case::new("unroll_for_wide", &counted_loop("n", ROW)).stays();
    Case::new("unroll_for_wide", &counted_loop("4", "sum = sum + x[i + k];")).stays();
    Case::new("unroll_for_wide", &counted_loop("4", &format!("{ROW} if 9.0f32 < sum {{ break 'a; }}"))).stays();
}
