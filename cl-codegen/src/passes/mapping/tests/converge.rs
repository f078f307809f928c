//! `converge`. The interpreter refuses its result unless all work-items reach every barrier.

use crate::testing::Case;
use expect_test::expect;

fn converge(body: &str) -> Case {
    let text = format!(
        "fn k(it: NdItem, n: u64, x: &[u64], out: &mut [u64], tile: Local<[u64; 4]>) {{
            let i = global_id(0);
            let lane = local_id(0);
            {body}
        }}"
    );
    Case::new("converge", &text)
}

#[test]
fn a_work_item_that_returns_still_passes_the_barrier() {
    converge("if !(i < n) { return; } tile[lane] = 7; barrier(0); out[i] = tile[0];").becomes(expect![[r#"
        fn k(it: NdItem, n: u64, x: &[u64], out: &mut [u64], tile: Local<[u64; 4]>) {
            let mut state = 0u32;
            let i = global_id(0);
            let lane = local_id(0);
            let t1 = !(i < n);
            'a: {
                if t1 {
                    state = 4294967295u32;
                    break 'a;
                }
                tile[lane] = 7;
            }
            barrier(0);
            if state == 0u32 {
                out[i] = tile[0];
            }
        }
    "#]]);
}

#[test]
fn a_kernel_without_barriers_stays() {
    converge("if !(i < n) { return; } out[i] = 7;").stays();
}

#[test]
fn uniform_control_flow_needs_no_guard() {
    let body = "let mut k = 0;
        'a: { loop { if !(k < n) { break 'a; } tile[lane] = k; barrier(0); out[i] = tile[0]; barrier(1); k = k + 1; } }
        if 9 < x[i] { fault(2); }";
    converge(body).lacks(&["state ==", "votes", "report"]);
}

#[test]
fn a_loop_ends_once_all_have_faulted() {
    converge("let mut at = i; loop { barrier(0); if !(at < len(out)) { fault(1); } out[at] = 1; at = at + 8; }")
        .gains(&["votes", "report(1)"]);
}

#[test]
fn the_skeleton_neither_loads_nor_divides_once_all_have_faulted() {
    converge("if !(n < len(x)) { fault(0); } if x[n] < 9 { barrier(1); } out[i] = 1;").with("x", 5).gains(&["votes"]);
    converge("if n == 0 { fault(0); } if (9 / n) < 9 { barrier(1); } out[i] = 1;").with("n", 0).gains(&["votes"]);
}

#[test]
fn a_barrier_that_only_some_reach_is_a_fault() {
    converge("if lane < n { barrier(0); } else { barrier(1); } out[i] = 1;").with("n", 2).gains(&["report(0)"]);
    converge("if lane == 1 { return; } collective(0); out[i] = 1;").gains(&["report(0)"]);
}

#[test]
fn work_items_that_jump_together_wake_up_again() {
    converge("if (i / 4) == 0 { barrier(0); out[i] = 1; } out[i + 8] = 2;").gains(&["votes"]);
}

#[test]
fn those_who_avoid_a_branch_that_ends_the_kernel_are_excused() {
    converge("if lane == 1 { barrier(0); out[i] = 1; return; } out[i] = 2;").lacks(&["report(0)"]);
    let faults_first = "if lane == 1 { barrier(0); return; } if lane < 9 { fault(1); } barrier(2); out[i] = 2;";
    converge(faults_first).gains(&["report(1)"]);
    converge("if lane == 1 { barrier(0); out[i] = 1; } out[i + 8] = 2;").gains(&["report(0)"]);
}

#[test]
fn a_last_loop_that_all_leave_together_needs_no_vote() {
    let looping = |end: &str| {
        let work = "if lane < k { out[i] = k; } barrier(0);";
        converge(&format!("let mut k = 0; loop {{ if !(k < {end}) {{ return; }} {work} k = exact(k + 1); }}"))
    };
    looping("n").lacks(&["votes"]);
    looping("lane").gains(&["votes"]);
}
