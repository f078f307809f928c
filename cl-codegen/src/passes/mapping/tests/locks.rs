//! No pass stops an item that holds a lock. The interpreter would find the next item waiting for ever.

use crate::testing::{Case, counted_loop};

/// Each element starts as 3, which here means that the lock is free.
const TAKE: &str = "'taken: { loop { let old = atomic(Swap, lock[0], 1u32); if old == 3u32 { break 'taken; } } }";
const GIVE: &str = "let held = atomic(Swap, lock[0], 3u32);";

/// A loop that lanes could share, with something before and after it.
fn around_loop(before: &str, after: &str) -> Case {
    let text = counted_loop("n", "sum = sum + (x[i + k] * y[k]);")
        .replace("n_: u64", "lock: &mut [u32], n_: u64")
        .replace("let mut k", &format!("{before} let mut k"))
        .replace("out[i] = sum", &format!("{after} out[i] = sum"));
    Case::new("items", &text).on("pocl").items(69)
}

fn in_groups(pass: &'static str, body: &str) -> Case {
    let text = format!(
        "#[group_size(4, 1, 1)]
        fn k(it: NdItem, n_: u64, lock: &mut [u32], x: &[u64], out: &mut [u64], tile: Local<[u32; 1]>) {{
            let i = global_id(0);
            let n = n_;
            {body}
        }}"
    );
    Case::new(pass, &text).on("pocl")
}

/// Runs `work` for each `k` below `n`.
fn rounds(work: &str) -> String {
    format!("let mut k = 0; 'a: {{ loop {{ if !(k < n) {{ break 'a; }} {work} k = exact(k + 1); }} }}")
}

/// Adds to `lock[1]` by a compare-exchange. After a failure, it runs `otherwise`.
fn adding(otherwise: &str) -> String {
    format!(
        "let mut seen = atomic(Load, lock[1]);
        'added: {{ loop {{
            let found = atomic(CompareExchange, lock[1], seen, seen + 1u32);
            if found == seen {{ break 'added; }}
            {otherwise}
        }} }}"
    )
}

#[test]
fn no_lock_is_held_across_a_loop_in_lockstep() {
    around_loop(TAKE, GIVE).lacks(&["merged"]);
    around_loop("", &format!("{TAKE} {GIVE}")).gains(&["merged"]);
    around_loop("let count = atomic(Add, lock[1], 1u32);", "").gains(&["merged"]);
}

#[test]
fn a_ticket_is_not_drawn_before_a_loop_in_lockstep() {
    let draw = "let ticket = atomic(Load, lock[1]);";
    let wait = "'turn: { loop { let now = atomic(Load, lock[1]); if now == ticket { break 'turn; } } }
        let done = atomic(Add, lock[1], 1u32);";
    around_loop(draw, wait).lacks(&["merged"]);
}

#[test]
fn a_retry_with_the_value_that_was_found_waits_for_nobody() {
    around_loop(&adding("seen = found;"), "").gains(&["merged"]);
    around_loop(&adding("seen = 3u32;"), "").lacks(&["merged"]);
    around_loop(&adding(""), "").lacks(&["merged"]);
}

#[test]
fn a_loop_that_only_counts_waits_for_nobody() {
    let counting = |work: &str| {
        format!(
            "let mut j = 0;
            'b: {{ loop {{ if !(j < m) {{ break 'b; }} let old = atomic(Max, lock[0], 3u32); {work} j = exact(j + 1); }} }}"
        )
    };
    around_loop(&counting("sum = sum + (old as f32);"), "").gains(&["merged"]);
    around_loop(&counting("if old == 3u32 { break 'b; }"), "").lacks(&["merged"]);
}

#[test]
fn a_variable_that_lanes_could_share_may_change_under_a_lock() {
    around_loop("", &format!("{TAKE} sum = sum + (k as f32); k = k * 3; {GIVE}")).gains(&["merged"]);

    let under_lock = format!("let mut k = n; barrier(0); {TAKE} out[i] = k; k = k * 3; {GIVE} out[i + 8] = k;");
    in_groups("groups", &under_lock).gains(&["merged"]);
    let under_local_lock = format!("tile[0] = 3u32; {}", under_lock.replace("lock[", "tile["));
    in_groups("groups", &under_local_lock).gains(&["merged"]);
}

#[test]
fn a_kernel_becomes_resumable_if_its_skeleton_passes_through_a_lock() {
    let give_too = GIVE.replace("held", "held_too");
    let bodies = [
        rounds(&format!("barrier(0); {TAKE} if k == 2 {{ {GIVE} break 'a; }} out[i] = k; {give_too}")),
        format!("if 99 < x[i] {{ fault(1); }} {TAKE} let m = x[0]; {GIVE} if m < 9 {{ barrier(0); }} out[i] = m;"),
        format!("{TAKE} if n < 4 {{ {GIVE} barrier(0); }} else {{ {give_too} }} out[i] = 1;"),
        format!(
            "{TAKE} {} {give_too}",
            rounds(&format!("{GIVE} barrier(0); {}", TAKE.replace("old", "old_too").replace("taken", "again")))
        ),
    ];
    for body in bodies {
        in_groups("converge", &body).gains(&["paused_at"]);
    }
}

#[test]
fn a_work_item_resumes_in_the_branch_that_it_took() {
    let branch =
        "let mut c = n < 4; if c { c = false; barrier(0); out[i] = 1; } else { c = true; barrier(1); out[i] = 2; }";
    let body = format!("{TAKE} if n == 0 {{ {GIVE} barrier(2); }} else {{ {} }} {branch}", GIVE.replace("held", "too"));
    in_groups("converge", &body).gains(&["taken_2 = c"]);
}

#[test]
fn a_kernel_whose_skeleton_stays_clear_of_its_atomics_is_not_made_resumable() {
    let after = "let last = atomic(Add, lock[1], 1u32);";
    let between_barriers = rounds(&format!("barrier(0); {TAKE} out[i] = k; {GIVE} barrier(1);"));
    in_groups("converge", &format!("{between_barriers} {after}")).lacks(&["paused_at"]);
    let without_waiting = rounds(&format!("barrier(0); {}", adding("seen = found;")));
    in_groups("converge", &format!("{without_waiting} {after}")).lacks(&["paused_at"]);
}
