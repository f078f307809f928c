//! `groups`.

use crate::testing::Case;
use expect_test::expect;

fn groups(body: &str) -> Case {
    let text = format!(
        "#[group_size(4, 1, 1)] fn k(it: NdItem, x: &[u64], out: &mut [u64], tile: Local<[u64; 4]>) {{
            let i = global_id(0);
            let lane = local_id(0);
            {body}
        }}"
    );
    Case::new("groups", &text).on("pocl")
}

const REVERSE: &str = "let own = x[i]; tile[lane] = own; barrier(0); out[i] = own + tile[3 - lane];";

#[test]
fn a_group_becomes_loops_over_its_items() {
    groups(REVERSE).becomes(expect![[r#"
        #[group_size(1, 1, 1)]
        #[merged(4, 1, 1)]
        fn k(it: NdItem, x: &[u64], out: &mut [u64], tile: Local<[u64; 4]>) {
            let all_own: [u64; 4];
            let t1 = exact(group_id(0) * 4);
            let mut lane_x = 0;
            'a: {
                loop {
                    if !(lane_x < 4) { break 'a; }
                    let i = exact(t1 + lane_x);
                    let lane = lane_x;
                    let mut own = all_own[lane_x];
                    own = x[i];
                    tile[lane] = own;
                    all_own[lane_x] = own;
                    lane_x = exact(lane_x + 1);
                }
            }
            let mut lane_x_2 = 0;
            'b: {
                loop {
                    if !(lane_x_2 < 4) { break 'b; }
                    let i_2 = exact(t1 + lane_x_2);
                    let lane_2 = lane_x_2;
                    let mut own_2 = all_own[lane_x_2];
                    out[i_2] = own_2 + tile[3 - lane_2];
                    lane_x_2 = exact(lane_x_2 + 1);
                }
            }
        }
    "#]]);
}

#[test]
fn each_item_keeps_its_private_array() {
    groups("let a: [u64; 2]; a[0] = i; a[1] = 7; barrier(0); out[i] = a[lane & 1];").gains(&["[[u64; 2]; 4]"]);
}

#[test]
fn only_local_atomics_become_plain() {
    let count = "tile[lane] = 0; barrier(0); let a = atomic(Add, tile[0], x[i]); barrier(1);";
    groups(&format!("{count} out[i] = tile[0];")).lacks(&["atomic"]);
    groups(&format!("{count} let b = atomic(Max, out[0], tile[0]);")).keeps("atomic(Max");
}

#[test]
fn an_index_is_not_rematerialised_as_exact_without_its_guard() {
    let body = "let low = lane < 2; if low { let at = exact(1 - lane); } barrier(0); if low { out[i] = at; }";
    groups(body).gains(&["let at = 1 - "]);
}

#[test]
fn pocl_gets_no_barrier_under_any_tuning() {
    groups(REVERSE).tuned_as("gpu").lacks(&["barrier"]);
}

#[test]
fn other_groups_are_left_to_the_driver() {
    groups(REVERSE).on("cpu").stays();
    groups("out[i] = x[i];").stays();
    groups("let huge: [u64; 200000]; huge[0] = i; barrier(0); out[i] = huge[0];").stays();
}

#[test]
fn a_group_that_shuffles_keeps_its_work_items() {
    let on_nvidia = |body| groups(body).on("nvidia").tuned_as("pocl");
    on_nvidia(REVERSE).gains(&["merged"]);
    on_nvidia("before_shuffle(0); let got = shuffle(i as u32, 1u32); out[i] = got as u64;").stays();
    on_nvidia("before_shuffle(0); let got = ballot(i as u32); out[i] = got as u64;").stays();
}

fn with_reducer(work: &str) -> Case {
    let text = format!(
        "#[skips_excess_items] fn k(it: Item, n_: u64, x: &[u64], out: &mut [u64], shares: Scratch<[u64]>) {{
            let lane = local_id(0);
            let i = group_id(0) * local_size(0) + lane;
            let n = n_;
            let mut total = 0;
            let mut count = 0;
            if i < global_size(0) {{
                let mut k = 0;
                'a: {{ loop {{
                    if !(k < n) {{ break 'a; }}
                    {work}
                    count = count + 1;
                    k = exact(k + 1);
                }} }}
            }}
            shares[lane] = total;
            barrier(0);
            if lane == 0 {{ out[group_id(0)] = shares[0] + shares[local_size(0) - 1]; }}
        }}"
    );
    Case::new("groups", &text).on("pocl").items(70).in_groups_of(16)
}

#[test]
fn full_groups_of_a_reducers_kernel_share_its_loops() {
    with_reducer("total = total + x[i + k] * count;").gains(&["if all_inside", "#[vectorise(16)]"]);
    with_reducer("total = total + x[x[i + k]];").lacks(&["all_inside"]);
}
