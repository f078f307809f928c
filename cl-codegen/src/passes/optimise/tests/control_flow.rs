//! `structure`, `flatten_loops` and `merge_branches`.

use crate::testing::Case;
use expect_test::expect;

#[test]
fn jumps_become_branches() {
    let text = "fn k(it: Item, x: &[u32], out: &mut [u32]) {
        let i = global_id(0);
        'a: {
            if x[i] < 4u32 { out[i] = 1u32; break 'a; }
            out[i] = 2u32;
        }
        'b: {
            if x[i] == 3u32 { break 'b; }
            out[i + 8] = 3u32;
        }
        out[i + 16] = 4u32;
    }";
    Case::new("structure", text).becomes(expect![[r#"
        fn k(it: Item, x: &[u32], out: &mut [u32]) {
            let i = global_id(0);
            if x[i] < 4u32 {
                out[i] = 1u32;
            } else {
                out[i] = 2u32;
            }
            if !(x[i] == 3u32) {
                out[i + 8] = 3u32;
            }
            out[i + 16] = 4u32;
        }
    "#]]);
}

#[test]
fn an_early_exit_comes_first_and_has_no_else() {
    let text = "fn k(it: Item, out: &mut [u32]) {
        let i = global_id(0);
        if i < len(out) { out[i] = 1u32; } else { fault(0); }
    }";
    Case::new("structure", text).becomes(expect![[r#"
        fn k(it: Item, out: &mut [u32]) {
            let i = global_id(0);
            if !(i < len(out)) { fault(0); }
            out[i] = 1u32;
        }
    "#]]);
}

#[test]
fn a_loop_keeps_its_label_and_a_jump_past_work_stays() {
    let text = "fn k(it: Item, n: u64, x: &[u32], out: &mut [u32]) {
        let i = global_id(0);
        let mut k = 0;
        'a: { loop { if !(k < n) { break 'a; } k = k + 1; } }
        let is_small = x[i] < 6u32;
        'b: {
            if is_small {
                if x[k] < 3u32 { break 'b; }
                out[i] = 1u32;
            }
            out[i + 8] = 2u32;
        }
        out[i + 16] = 3u32;
    }";
    Case::new("structure", text).stays();
}

/// Sums the elements above 4, as a `filter` does. `before` starts the outer loop, and `hint` is for the inner one.
fn filter(before: &str, hint: &str) -> String {
    format!(
        "fn k(it: NdItem, n: u64, x: &[u32], out: &mut [u32]) {{
            let mut k = 0;
            let mut sum = 0u32;
            'done: {{ loop {{
                {before}
                'found: {{ {hint} loop {{
                    if !(k < n) {{ break 'done; }}
                    k = k + 1;
                    if 4u32 < x[k] {{ break 'found; }}
                }} }}
                sum = sum + x[k];
            }} }}
            out[global_id(0)] = sum;
        }}"
    )
}

#[test]
fn a_search_merges_into_the_loop_that_it_starts() {
    Case::new("flatten_loops", &filter("", "")).becomes(expect![[r#"
        fn k(it: NdItem, n: u64, x: &[u32], out: &mut [u32]) {
            let mut k = 0;
            let mut sum = 0u32;
            'a: {
                loop {
                    if !(k < n) { break 'a; }
                    k = k + 1;
                    if !!(4u32 < x[k]) {
                        sum = sum + x[k];
                    }
                }
            }
            out[global_id(0)] = sum;
        }
    "#]]);
}

#[test]
fn other_inner_loops_stay() {
    Case::new("flatten_loops", &filter("sum = sum * 3u32;", "")).stays();
    Case::new("flatten_loops", &filter("", "#[unroll(2)]")).stays();
    Case::new("flatten_loops", &filter("", "").replace("sum = sum + x[k];", "barrier(0);")).stays();
}

#[test]
fn small_branches_merge() {
    let text = "fn k(it: Item, out: &mut [u64]) {
        let i = global_id(0);
        let mut v = 0;
        if 4 < i { let d = exact(i - 4); v = d; } else { v = 7; }
        if i == 1 { return; }
        if i == 2 { return; }
        if 3 < i { if v < 2 { out[i] = v; } }
    }";
    Case::new("merge_branches", text).becomes(expect![[r#"
        fn k(it: Item, out: &mut [u64]) {
            let i = global_id(0);
            let mut v = 0;
            let t1 = 4 < i;
            let d = i - 4;
            v = select(t1, d, 7);
            if (i == 1) | (i == 2) { return; }
            if (3 < i) & (v < 2) {
                out[i] = v;
            }
        }
    "#]]);
}

#[test]
fn what_needs_its_branch_stays_behind_it() {
    for guarded in ["x[i]", "100 / i", "exact((i as i32) * 1000i32) as u64"] {
        let text = format!(
            "fn k(it: Item, x: &[u64], out: &mut [u64]) {{
                let i = global_id(0);
                let mut v = 0;
                if 0 < i {{ let a = {guarded}; v = a; }} else {{ v = 7; }}
                if 1 < i {{ if ({guarded}) < 9 {{ out[i] = v; }} }}
                if i == 0 {{ return; }}
                if ({guarded}) == 3 {{ return; }}
                out[i + 8] = v;
            }}"
        );
        Case::new("merge_branches", &text).stays();
    }
}

fn with_two_exits(first: &str, second: &str) -> Case {
    let text = format!(
        "fn k(it: Item, x: &[u64], out: &mut [u64]) {{
            let i = global_id(0);
            let mut v = 0;
            let mut w = 9;
            let mut early = i < 2;
            'a: {{
                if early {{ {first} }}
                if i < 5 {{ {second} }}
                v = x[i];
            }}
            out[i] = v + (w * 100);
        }}"
    );
    Case::new("merge_branches", &text)
}

#[test]
fn two_exits_that_set_results_become_one() {
    with_two_exits("v = i; w = 1; break 'a;", "v = 7; break 'a;").gains(&[
        "if early | (i < 5) {",
        "v = select(early, i, 7);",
        "w = select(early, 1, w);",
    ]);
}

#[test]
fn exits_stay_apart_if_they_do_more_or_go_elsewhere() {
    for first in ["v = 1; return;", "v = x[i]; break 'a;", "w = 3; v = w; break 'a;", "early = false; break 'a;"] {
        with_two_exits(first, "v = 7; break 'a;").stays();
    }
}
