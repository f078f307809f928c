//! What `simplify` and the proofs learn from tables, flags, remainders and earlier iterations.

use crate::testing::{Case, counted_loop};

fn kernel(work: &str) -> String {
    format!(
        "fn k(it: Item, n_: u64, x: &[u64], f: &[f32], out: &mut [u64], g: &mut [f32]) {{
            const TABLE: [u64; 3] = [4, 9, 2];
            let i = global_id(0);
            let n = n_;
            {work}
        }}"
    )
}

#[test]
fn a_table_gives_its_elements_and_their_range() {
    Case::new("simplify", &kernel("out[i] = TABLE[1];")).gains(&["out[i] = 9;"]);
    let checked = |bound: u32| kernel(&format!("if !(TABLE[i % 3] < {bound}) {{ fault(0); }}"));
    Case::new("simplify", &checked(10)).lacks(&["fault"]);
    Case::new("simplify", &checked(9)).keeps("fault");
}

#[test]
fn a_flag_brings_back_what_held_where_it_was_set() {
    let flagged = |setting: &str, test: &str| {
        let work = format!("let v = x[i]; let mut ok = false; {setting} if {test} {{ if !(v < 5) {{ fault(0); }} }}");
        Case::new("simplify", &kernel(&work))
    };
    flagged("if v < 5 { ok = true; }", "ok").lacks(&["fault"]);
    flagged("if i < n { ok = v < 5; }", "ok").lacks(&["fault"]);
    flagged("if v < 5 { ok = true; }", "!ok").keeps("fault");
    flagged("if v < 6 { ok = true; }", "ok").keeps("fault");
    flagged("if v < 5 { ok = true; } else { ok = i < n; }", "ok").keeps("fault");
}

#[test]
fn only_a_power_of_two_has_an_exact_inverse() {
    let dividing = |divisor: &str| Case::new("simplify", &kernel(&format!("g[i] = f[i] / {divisor};")));
    dividing("8.0f32").gains(&["* 0.125f32"]);
    dividing("3.0f32").keeps("/ 3.0f32");
    dividing("1.7014118e38f32").keeps(" / ");
}

#[test]
fn a_proof_goes_back_to_the_coordinates_of_an_index() {
    let guarded = |least: u32| {
        let work = format!("let at = i * 3 + 1; if {least} < i {{ if !(at - 4 < len(x)) {{ fault(0); }} }}");
        Case::new("specialise", &kernel(&work))
    };
    guarded(0).lacks(&["fault"]);
    guarded(0).with("x", 18).keeps("fault");
}

#[test]
fn a_remainder_that_wraps_once_is_a_subtraction() {
    let wrapping = |n: i128| Case::new("specialise", &kernel("out[i] = (i + 3) % n;")).with("n_", n);
    wrapping(6).lacks(&["%"]);
    wrapping(5).keeps("%");
}

#[test]
fn a_proof_bounds_what_a_loop_hands_on() {
    let work = "if !(at < len(x)) { fault(0); } sum = sum + x[at]; at = (at * 7 + 1) % m;";
    let text = counted_loop("n", work).replace("let mut k = 0;", "let mut at = 0; let mut k = 0;");
    Case::new("specialise", &text).with("m_", 160).lacks(&["fault"]);
    Case::new("specialise", &text).with("m_", 161).keeps("fault");
}
