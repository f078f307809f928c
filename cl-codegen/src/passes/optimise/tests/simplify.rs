//! `simplify`, which must remove a check only if it cannot fail.

use crate::testing::Case;
use expect_test::expect;

/// A kernel with a check that `index` is below `bound`, after some other statements.
fn checked(before: &str, index: &str, bound: &str) -> Case {
    let text = format!(
        "fn k(it: Item, n: u64, d: i32, x: &[u64], out: &mut [u64]) {{
            let i = global_id(0);
            {before}
            let index = {index};
            if !(index < {bound}) {{ fault(0, index); }}
            out[i] = index;
        }}"
    );
    Case::new("simplify", &text)
}

fn keeps_check(before: &str, index: &str, bound: &str) {
    checked(before, index, bound).keeps("fault(0");
}

fn loses_check(before: &str, index: &str, bound: &str) {
    checked(before, index, bound).lacks(&["fault(0"]);
}

#[test]
fn copies_constants_and_repeated_values_fold() {
    let text = "fn k(it: Item, x: &[u64], out: &mut [u64]) {
        let i = global_id(0);
        let two = 1 + 1;
        let a = x[i] & 3;
        if !(a < 4) { fault(0); }
        out[i] = (x[i] & 3) + two;
    }";
    Case::new("simplify", text).becomes(expect![[r#"
        fn k(it: Item, x: &[u64], out: &mut [u64]) {
            let i = global_id(0);
            let two = 2;
            let t1 = x[i];
            let a = t1 & 3;
            let t2 = true;
            let t3 = false;
            let t4 = t1;
            let t5 = a;
            out[i] = exact(a + 2);
        }
    "#]]);
}

#[test]
fn a_load_of_writable_memory_is_repeated() {
    let text = "fn k(it: Item, out: &mut [u64]) {
        let a = out[0];
        out[0] = 100;
        let b = out[0];
        if a < 11 { if !(b < 11) { fault(0); } }
    }";
    Case::new("simplify", text).stays();
}

#[test]
fn ranges_decide_checks() {
    loses_check("", "x[i] & 7", "8");
    keeps_check("", "x[i] & 8", "8");
    loses_check("", "min(x[i], 5)", "6");
    keeps_check("", "min(x[i], 5)", "5");
    loses_check("", "(x[i] as u8) as u64", "256");
    keeps_check("", "(x[i] as i8) as u64", "256");
}

#[test]
fn earlier_branches_decide_checks() {
    loses_check("if !(x[i] < n) { return; }", "x[i]", "n");
    keeps_check("if n < x[i] { return; }", "x[i]", "n");
    loses_check("if !((x[i] < 5) & (i < 3)) { return; }", "x[i] + i", "7");
    keeps_check("if !((x[i] < 5) | (i < 3)) { return; }", "x[i]", "5");
    loses_check("if n == 0 { return; }", "x[i] % n", "n");
    loses_check("if (d < 0i32) | (9i32 < d) { return; }", "d as u64", "10");
    keeps_check("if 9i32 < d { return; }", "d as u64", "10");
}

#[test]
fn only_what_holds_on_every_path_survives_a_join() {
    loses_check("let mut v = 1; if i < 3 { v = 4; }", "v", "5");
    keeps_check("let mut v = 1; if i < 3 { v = 5; }", "v", "5");
    keeps_check("'a: { if i < 3 { break 'a; } if !(x[i] < 5) { return; } }", "x[i]", "5");
}

#[test]
fn terms_cancel_unless_they_may_wrap() {
    let small = "let a = x[i] & 255; let b = (x[i + 1] & 255) + 1;";
    loses_check(small, "a * b", "((a + 1) * b)");
    keeps_check("let a = x[i];", "a", "(a + 1)");
}

#[test]
fn a_loop_keeps_only_the_bound_that_its_variable_moves_away_from() {
    let looped = |start: &str, step: &str| {
        format!(
            "let mut v = {start}; let mut k = 0; 'a: {{ loop {{ if !(k < n) {{ break 'a; }} v = {step}; k = k + 1; }} }}"
        )
    };
    loses_check(&looped("9", "v >> 1u32"), "v", "10");
    keeps_check(&looped("9", "exact(v + 1)"), "v", "10");
    keeps_check(&looped("9", "v - 3"), "v", "10");
    keeps_check(&looped("0.0f32", "v + 3.0f32"), "v as u64", "10");
}

#[test]
fn a_counter_takes_no_values_between_its_steps() {
    let text = |step: u32| {
        format!(
            "fn k(it: Item, out: &mut [u64]) {{
                let mut k = 0;
                loop {{
                    if !(k < 16) {{ return; }}
                    if !((k + 3) < 16) {{ fault(0); }}
                    k = exact(k + {step});
                }}
            }}"
        )
    };
    Case::new("simplify", &text(4)).lacks(&["fault(0"]);
    Case::new("simplify", &text(2)).keeps("fault(0");
}

#[test]
fn a_float_that_is_computed_again_may_differ() {
    let text = "fn k(it: Item, argument: f32) {
        let a = argument;
        let i = global_id(0);
        if i < 3 {
            if !(((a * a) as u64) < 50) { return; }
        } else {
            if !(((a * a) as u64) < 40) { return; }
        }
        if !(((a * a) as u64) < 50) { fault(0); }
    }";
    Case::new("simplify", text).keeps("fault(0");
}

#[test]
fn conditions_that_share_their_parts_take_no_time() {
    let conjunctions: String = (2..200).map(|at| format!("let c{at} = c{} & c{};", at - 2, at - 1)).collect();
    loses_check(&format!("let c0 = x[i] < 5; let c1 = i < 7; {conjunctions} if !c199 {{ return; }}"), "x[i]", "5");
}
