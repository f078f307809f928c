//! `specialise`, `narrow` and `offsets`, which apply what a launch has proved.

use crate::testing::Case;
use expect_test::expect;

const STORE: &str = "fn k(it: NdItem, n: u64, out: &mut [u64]) {
    let i = global_id(0);
    if overflows(i + n) { fault(0); }
    let j = i + n;
    if !(j < len(out)) { fault(1); }
    out[j] = local_size(0) + has_ptx();
}";

#[test]
fn what_the_launch_and_the_device_settle_is_written_in() {
    Case::new("specialise", STORE).on("nvidia").with("out", 13).becomes(expect![[r#"
        #[group_size(4, 1, 1)]
        fn k(it: NdItem, n: u64, out: &mut [u64]) {
            let i = global_id(0);
            let t1 = n;
            if false {
            }
            let j = exact(i + n);
            if !(j < len(out)) {
            }
            out[j] = 4 + 1;
        }
    "#]]);
}

#[test]
fn a_check_that_the_launch_needs_stays() {
    Case::new("specialise", STORE).with("out", 12).keeps("fault(1");
    Case::new("specialise", STORE).with("n", u64::MAX.into()).keeps("fault(0");
}

#[test]
fn a_temporary_that_a_removed_fault_protected_becomes_mutable() {
    let text = "fn k(it: Item, n: u64, x: &[u64], out: &mut [u64]) {
        'a: {
            if n < 100 { let v = x[0]; break 'a; }
            fault(0);
        }
        out[global_id(0)] = v;
    }";
    Case::new("specialise", text).gains(&["let mut v"]);
}

const INDICES: &str = "fn k(it: Item, n: u64, x: &[u64], out: &mut [u64]) {
    let i = global_id(0);
    let j = (i * n) / 5;
    let stored = x[i];
    out[i] = j + stored;
    out[i + 8] = j;
}";

#[test]
fn values_that_fit_are_computed_in_32_bits() {
    Case::new("narrow", INDICES).becomes(expect![[r#"
        fn k(it: Item, n: u64, x: &[u64], out: &mut [u64]) {
            let i = global_id(0) as i32;
            let j = ((exact(i * (n as i32)) as u32) / 5u32) as i32;
            let stored = x[i];
            out[i] = ((j as u32) as u64) + stored;
            out[exact(i + 8i32)] = (j as u32) as u64;
        }
    "#]]);
}

#[test]
fn values_that_may_not_fit_stay_wide() {
    Case::new("narrow", INDICES).with("n", 1 << 31).keeps("let j = (((i as u32) as u64) * ");
    Case::new("narrow", INDICES).on("pocl").stays();
}

fn nest(outer_hint: &str, inner_hint: &str) -> String {
    format!(
        "fn k(it: Item, x: &[u32], out: &mut [u32]) {{
            let mut row = 0i32;
            let mut sum = 0u32;
            'a: {{ {outer_hint} loop {{
                if !(row < 3i32) {{ break 'a; }}
                let mut k = 0i32;
                'b: {{ {inner_hint} loop {{
                    if !(k < 4i32) {{ break 'b; }}
                    sum = sum + x[exact(row + k)];
                    k = exact(k + 1i32);
                }} }}
                row = exact(row + 1i32);
            }} }}
            out[global_id(0)] = sum;
        }}"
    )
}

#[test]
fn offsets_in_an_unrolled_inner_loop_are_widened() {
    Case::new("offsets", &nest("", "#[unroll]")).gains(&["row as i64", "k as i64"]);
}

#[test]
fn other_indices_stay_narrow() {
    Case::new("offsets", &nest("", "")).stays();
    Case::new("offsets", &nest("#[unroll]", "#[unroll]")).stays();
    Case::new("offsets", &nest("", "#[unroll]")).on("pocl").stays();
}
