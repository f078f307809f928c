//! `items`, with its interleaving and its lanes, and `group_shape`.

use crate::testing::{Case, counted_loop};
use expect_test::expect;

const COPY: &str = "fn k(it: Item, x: &[u64], out: &mut [u64]) {
    let i = global_id(0);
    out[i] = x[i];
}";

#[test]
fn work_items_beyond_the_range_return() {
    Case::new("items", COPY).items(7).becomes(expect![[r#"
        fn k(it: Item, x: &[u64], out: &mut [u64]) {
            if !(global_id(0) < global_size(0)) { return; }
            let i = global_id(0);
            out[i] = x[i];
        }
    "#]]);
}

#[test]
fn groups_that_divide_the_range_need_no_test() {
    Case::new("items", COPY).items(48).stays();
    Case::new("items", &COPY.replace("Item", "NdItem")).stays();
}

#[test]
fn a_gpu_interleaves_the_items_of_a_stream() {
    Case::new("items", COPY).items(69).becomes(expect![[r#"
        #[merged(2, 1, 1)]
        fn k(it: Item, x: &[u64], out: &mut [u64]) {
            let t1 = group_id(0);
            let t2 = local_size(0);
            let t3 = local_id(0);
            let t4 = exact(exact(t1 * exact(t2 * 2)) + t3);
            let t5 = exact(t4 + t2);
            if t5 < global_size(0) {
                let i = t4;
                let i_2 = t5;
                let t6 = x[i];
                let t7 = x[i_2];
                out[i] = t6;
                out[i_2] = t7;
            } else {
                if !(t4 < global_size(0)) { return; }
                let i_3 = t4;
                out[i_3] = x[i_3];
            }
        }
    "#]]);
}

#[test]
fn an_interleaved_item_returns_alone() {
    let text = COPY.replace("out[i]", "if x[i] < 5 { return; } out[i]");
    Case::new("items", &text).items(69).gains(&["#[merged(2, 1, 1)]"]);
}

#[test]
fn items_that_report_or_are_few_are_not_interleaved() {
    Case::new("items", COPY).items(63).lacks(&["merged"]);
    Case::new("items", COPY).on("pocl").items(69).lacks(&["merged"]);
    for more in ["if 9 < x[i] { fault(0); }", "report(0);", "let old = atomic(Add, out[100], 1);"] {
        Case::new("items", &COPY.replace("out[i]", &format!("{more} out[i]"))).items(69).lacks(&["merged"]);
    }
}

const WINDOW: &str = "sum = sum + (x[i + k] * y[k]);";

fn on_cpu(text: &str) -> Case {
    Case::new("items", text).on("pocl").items(69)
}

#[test]
fn a_cpu_runs_neighbours_through_a_loop_in_lanes() {
    on_cpu(&counted_loop("n", WINDOW)).becomes(expect![[r#"
        #[group_size(1, 1, 1)]
        #[merged(16, 1, 1)]
        fn k(it: Item, n_: u64, m_: u64, x: &[f32], y: &[f32], out: &mut [f32]) {
            let all_sum: [f32; 16];
            let t1 = exact(global_id(0) * 16);
            let t2 = min(exact(global_size(0) - t1), 16);
            let n = n_;
            let m = m_;
            let mut k = 0;
            let mut lane_x = 0;
            'a: {
                loop {
                    if !(lane_x < t2) { break 'a; }
                    let mut sum = all_sum[lane_x];
                    sum = 0.0f32;
                    all_sum[lane_x] = sum;
                    lane_x = exact(lane_x + 1);
                }
            }
            'b: {
                loop {
                    if !(k < n) { break 'b; }
                    let t3 = y[k];
                    let mut lane_x_2 = 0;
                    'c: {
                        #[vectorise(16)] loop {
                            if !(lane_x_2 < t2) { break 'c; }
                            let i = exact(t1 + lane_x_2);
                            let mut sum_2 = all_sum[lane_x_2];
                            sum_2 = sum_2 + (x[i + k] * t3);
                            all_sum[lane_x_2] = sum_2;
                            lane_x_2 = exact(lane_x_2 + 1);
                        }
                    }
                    k = exact(k + 1);
                }
            }
            let mut lane_x_3 = 0;
            'd: {
                loop {
                    if !(lane_x_3 < t2) { break 'd; }
                    let i_2 = exact(t1 + lane_x_3);
                    let mut sum_3 = all_sum[lane_x_3];
                    out[i_2] = sum_3;
                    lane_x_3 = exact(lane_x_3 + 1);
                }
            }
        }
    "#]]);
}

#[test]
fn a_gpu_runs_pairs_through_a_loop_with_shared_loads() {
    Case::new("items", &counted_loop("n", WINDOW)).items(69).gains(&["#[merged(2, 1, 1)]", "all_sum"]);
    Case::new("items", &counted_loop("n", "sum = sum + x[i + k];")).items(69).lacks(&["merged"]);
}

#[test]
fn a_branch_that_all_lanes_share_stays_outside_the_loop_over_them() {
    let branch = |condition: &str| on_cpu(&counted_loop("n", &format!("{WINDOW} if {condition} {{ sum = -sum; }}")));
    branch("k == 2").keeps("if t4 {\n                let mut lane_x");
    branch("i == 2").keeps("if i == 2 {\n                        sum_2 = -sum_2;");
}

#[test]
fn lanes_wait_for_the_slowest_in_a_loop_of_arithmetic() {
    on_cpu(&counted_loop("i", "sum = (sum * 0.5f32) + 1.0f32;")).gains(&["#[merged(16, 1, 1)]", "anyone"]);
}

#[test]
fn a_fault_after_the_loop_names_its_item() {
    let text = counted_loop("n", WINDOW).replace("out[i] = sum", "if i == 40 { fault(0, i); } out[i] = sum");
    on_cpu(&text).gains(&["#[merged(16, 1, 1)]", "report(0"]);
}

#[test]
fn items_that_part_ways_or_lie_far_apart_get_no_lanes() {
    on_cpu(&counted_loop("i", WINDOW)).lacks(&["merged"]);
    on_cpu(&counted_loop("n", &format!("if 9.0f32 < x[i] {{ fault(0); }} {WINDOW}"))).lacks(&["merged"]);
    on_cpu(&counted_loop("n", WINDOW).replace("let mut k", "if i == 3 { return; } let mut k")).lacks(&["merged"]);
    on_cpu(&counted_loop("n", "sum = sum + x[((i * 8) + k) & 127];")).lacks(&["merged"]);
}

#[test]
fn nvidia_gets_wide_groups_for_a_long_row_that_loops() {
    let case = |text: &str| Case::new("group_shape", text).on("nvidia").items(64);
    let looping = counted_loop("n", WINDOW);
    case(&looping).gains(&["#[group_size(16, 1, 1)]"]);
    case(&looping).on("gpu").stays();
    case(&looping).items(48).stays();
    case(COPY).stays();
    case(&counted_loop("n", "let a: [f32; 8]; a[k & 7] = x[k];")).stays();
}

#[test]
fn nvidia_gets_small_groups_for_items_that_search() {
    let case = |end: &str, work: &str| Case::new("group_shape", &counted_loop(end, work)).on("nvidia").items(64);
    case("n", "if x[i + k] < 2.0f32 { break 'a; }").gains(&["#[uneven_items]"]);
    case("n", "if x[k] < 2.0f32 { break 'a; }").lacks(&["uneven"]);
    case("n", "if 99.0f32 < x[i + k] { fault(0); }").lacks(&["uneven"]);
    case("i", WINDOW).lacks(&["uneven"]);
}

#[test]
fn many_shared_loads_pay_for_pairs_in_a_longer_loop() {
    let distance = |at: &str| format!("sum = sum + ((x[own] - y[{at}]) * 3.0f32);");
    let shared = ["k", "k + 1", "k + 2", "k + 3"].map(distance).concat();
    let case = |work: &str| {
        Case::new("items", &counted_loop("n", work).replace("let mut sum", "let own = (i * 8) & 127; let mut sum"))
            .items(69)
    };
    case(&shared).gains(&["#[merged(2, 1, 1)]"]);
    case(&format!("sum = sum + y[k]; {}", "sum = (sum * sum) - 1.0f32;".repeat(12))).lacks(&["merged"]);
}

#[test]
fn items_with_a_fence_keep_work_items_of_their_own() {
    let case = |fence: &str| Case::new("items", &COPY.replacen("out[", &format!("{fence} out["), 1)).items(64);
    case("").gains(&["merged"]);
    case("fence(AcqRel);").lacks(&["merged"]);
}
