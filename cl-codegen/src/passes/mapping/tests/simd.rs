//! `choose_simd` and `simd`. Each case is interpreted lane by lane, so what idle lanes do is checked too.

use crate::testing::{Case, counted_loop};

const VECTOR_CODE: &str = "#[group_size(8, 1, 1)]";

fn passes(text: &str) -> Case {
    Case::new("choose_simd", text).then("items").then("simd")
}

/// Thirteen items, so that the second vector has idle lanes.
fn forced(work: &str) -> Case {
    let text = format!(
        "fn k(it: Item, n_: u64, x: &[u64], out: &mut [u64]) {{
            let i = global_id(0);
            let n = n_;
            let mut v = x[i];
            {work}
            out[i] = v;
        }}"
    );
    passes(&text).with_vectors().items(13)
}

#[test]
fn lanes_may_take_any_way() {
    for work in [
        "if v < 5 { v = v + 1; } else { v = x[v]; }",
        "if v < 5 { if i < n { return; } v = 7; }",
        "'a: { if v < 3 { break 'a; } v = v * 2; if n < 4 { break 'a; } v = v + 1; }",
        "'a: { loop { if v < 2 { break 'a; } v = v - 2; if v == 5 { return; } } }",
        "'a: { loop { 'b: { loop { if 20 < v { break 'a; } v = v + 3; if (v & 1) == 0 { break 'b; } } } v = v + n; } }",
        "if !(v < n) { fault(0, v); } v = x[v];",
        "if !(n < 3) { fault(0, n); }",
    ] {
        forced(work).gains(&[VECTOR_CODE]);
    }
}

#[test]
fn idle_lanes_do_nothing_undefined() {
    for work in [
        "if 0 < v { v = 100 / v; }",
        "if 4 < v { v = exact(v - 5); }",
        "if 4 < i { v = x[exact(i - 5)]; }",
        "if i + 150 < len(x) { v = x[i + 150]; }",
        "if 99 < v { v = x[n + 1000] / (n - 5); }",
        "let a: [u64; 3]; a[0] = 1; a[1] = 2; a[2] = 3; if v < 3 { a[v] = i; a[0] = a[v] + 1; } v = a[i % 3];",
    ] {
        forced(work).gains(&[VECTOR_CODE]);
    }
}

#[test]
fn a_counter_stays_uniform_unless_it_outlives_its_loop() {
    let search = "let mut k = 0; 'a: { loop { if !(k < n) { break 'a; } if x[k] < v { break 'a; } k = exact(k + 1); v = v + 1; } }";
    forced(search).keeps("k = exact(k + 1);");
    forced(&format!("{search} v = k;")).keeps("k = select(active, k + 1, k);");
}

#[test]
fn an_index_that_is_often_consecutive_is_tested_for_that() {
    forced("v = x[min(i + 1, 11)];").gains(&["shuffle("]);
    forced("v = x[i / 4];").gains(&["shuffle("]);
    forced("v = x[i + 1];").lacks(&["shuffle("]);
    forced("v = x[v];").lacks(&["shuffle("]);
    forced("let mut row = 0; if i < n { row = 20; } v = x[row + i];").gains(&["shuffle("]);
    forced("let mut row = 0; if v < n { row = 20; } v = x[row + i];").lacks(&["shuffle("]);
}

#[test]
fn printing_and_waiting_rule_vectors_out() {
    forced("report(0, v);").lacks(&[VECTOR_CODE]);
    let lock = "'a: { loop { let old = atomic(Swap, out[100], 77); if !(old == 77) { break 'a; } } } let was = atomic(Swap, out[100], 0);";
    forced(lock).lacks(&[VECTOR_CODE]);
}

#[test]
fn vectors_must_pay() {
    let on_pocl = |work: &str| passes(&counted_loop("n", work)).on("pocl").items(24);
    on_pocl("sum = sum * sum + x[i + k];").gains(&["#[group_size(16, 1, 1)]"]);
    on_pocl("sum = x[(i * i + k) & 127] + y[(i * i) & 63];").items(16).lacks(&["ballot"]);
    on_pocl("sum = sum * sum + x[i + k];").items(7).lacks(&["ballot"]);
    on_pocl(&"sum = sum * sum + x[i + k];".repeat(170)).lacks(&["ballot"]);
    on_pocl("sum = sum * sum + x[i + k];").on("cpu").lacks(&["ballot"]);
}
