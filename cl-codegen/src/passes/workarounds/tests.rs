//! For each pass, where it fires and where it must not.

use crate::testing::Case;
use expect_test::expect;

fn on_pocl(pass: &'static str, body: &str) -> Case {
    let text = format!("fn k(it: NdItem, n: u64, x: &[u64], out: &mut [u64]) {{ let i = global_id(0); {body} }}");
    Case::new(pass, &text).on("pocl")
}

fn repeated(work: &str) -> String {
    format!("let mut k = 0; loop {{ if !(k < n) {{ return; }} {work} k = k + 1; }}")
}

const STORE: &str = "if x[i] < 5 { out[i] = 7; }";

#[test]
fn an_iteration_with_a_barrier_ends_in_one() {
    on_pocl("back_edges", &repeated(&format!("barrier(0); {STORE}"))).becomes(expect![[r#"
        fn k(it: NdItem, n: u64, x: &[u64], out: &mut [u64]) {
            let i = global_id(0);
            let mut k = 0;
            loop {
                if !(k < n) { return; }
                barrier(0);
                if x[i] < 5 {
                    out[i] = 7;
                }
                barrier();
                k = k + 1;
            }
        }
    "#]]);
}

#[test]
fn other_loops_and_other_drivers_get_no_barrier() {
    on_pocl("back_edges", &repeated(&format!("{STORE} barrier(0);"))).stays();
    on_pocl("back_edges", &repeated(STORE)).stays();
    on_pocl("back_edges", &repeated(&format!("barrier(0); {STORE}"))).on("cpu").stays();
}

#[test]
fn a_branch_with_a_barrier_ends_in_one() {
    on_pocl("joins", &format!("if 0 < n {{ barrier(0); {STORE} }}")).becomes(expect![[r#"
        fn k(it: NdItem, n: u64, x: &[u64], out: &mut [u64]) {
            let i = global_id(0);
            if 0 < n {
                barrier(0);
                if x[i] < 5 {
                    out[i] = 7;
                }
                barrier();
            }
        }
    "#]]);
}

#[test]
fn so_does_a_kernel_that_the_group_can_leave_early() {
    on_pocl("joins", &format!("if n == 0 {{ return; }} barrier(0); if i == 3 {{ fault(1); }} {STORE}")).becomes(
        expect![[r#"
            fn k(it: NdItem, n: u64, x: &[u64], out: &mut [u64]) {
                let i = global_id(0);
                if n == 0 { return; }
                barrier(0);
                'a: {
                    if i == 3 {
                        report(1);
                        break 'a;
                    }
                    if x[i] < 5 {
                        out[i] = 7;
                    }
                }
                barrier();
            }
        "#]],
    );
}

#[test]
fn other_joins_and_other_drivers_get_no_barrier() {
    on_pocl("joins", &format!("if 0 < n {{ {STORE} barrier(0); }}")).stays();
    on_pocl("joins", &format!("barrier(0); {STORE}")).stays();
    on_pocl("joins", &format!("if 0 < n {{ barrier(0); {STORE} }}")).on("cpu").stays();
}

fn on_nvidia(body: &str) -> Case {
    let text = format!("fn k(it: Item, n: u64, x: &[u64], out: &mut [u64]) {{ let i = global_id(0); {body} }}");
    Case::new("carries", &text).on("nvidia")
}

const CARRY_TEST: &str = "let sum = n + i; if sum < i { out[i] = sum; }";

#[test]
fn an_exact_sum_is_a_sum_to_the_driver() {
    on_nvidia(&CARRY_TEST.replace("n + i", "exact(n + i)")).gains(&[">> 63u32"]);
}

#[test]
fn a_sum_is_not_compared_with_its_own_term() {
    on_nvidia(CARRY_TEST).becomes(expect![[r#"
        fn k(it: Item, n: u64, x: &[u64], out: &mut [u64]) {
            let i = global_id(0);
            let sum = n + i;
            let t1 = sum ^ 18446744073709551615;
            if (((t1 & i) | ((t1 | i) & (sum - i))) >> 63u32) == 1 {
                out[i] = sum;
            }
        }
    "#]]);
}

#[test]
fn other_comparisons_and_other_drivers_keep_theirs() {
    on_nvidia("let sum = n + i; if sum < x[i] { out[i] = sum; }").stays();
    on_nvidia(CARRY_TEST).on("gpu").stays();
}
