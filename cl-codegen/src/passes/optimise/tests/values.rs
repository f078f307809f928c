//! `scalarise` and `dead_code`.

use crate::testing::Case;
use expect_test::expect;

#[test]
fn coordinates_become_variables() {
    let text = "fn k(it: Item, out: &mut [u64]) {
        let at: [u64; 2];
        at[0] = global_id(0);
        at[1] = 7;
        out[at[0]] = at[1];
    }";
    Case::new("scalarise", text).becomes(expect![[r#"
        fn k(it: Item, out: &mut [u64]) {
            let mut at = global_id(0);
            let mut at_2 = 7;
            out[at] = at_2;
        }
    "#]]);
}

#[test]
fn other_arrays_stay_arrays() {
    for (ty, zero, index) in
        [("[u32; 2]", "0u32", "global_id(0) & 1"), ("[u32; 4]", "0u32", "1"), ("[f32; 2]", "0.0f32", "1")]
    {
        let text = format!(
            "fn k(it: Item, out: &mut [u32]) {{
                let a: {ty};
                a[0] = {zero};
                a[1] = {zero};
                out[global_id(0)] = a[{index}] as u32;
            }}"
        );
        Case::new("scalarise", &text).stays();
    }
}

#[test]
fn unused_values_go_with_their_arrays_and_branches() {
    let text = "fn k(it: Item, x: &[u32], out: &mut [u32]) {
        let unread: [u32; 2];
        let a = x[0];
        let b = x[1];
        let mut count = 0u32;
        if b < 3u32 {
            unread[0] = b;
            count = count + 1u32;
        }
        out[global_id(0)] = a;
    }";
    Case::new("dead_code", text).becomes(expect![[r#"
        fn k(it: Item, x: &[u32], out: &mut [u32]) {
            let a = x[0];
            out[global_id(0)] = a;
        }
    "#]]);
}

#[test]
fn effects_stay_though_nothing_reads_their_results() {
    let text = "fn k(it: NdItem, x: &[u32], out: &mut [u32], tile: Local<[u32; 4]>) {
        let a: [u32; 2];
        let old = atomic(Add, out[0], 1u32);
        a[0] = x[0];
        tile[local_id(0)] = a[0];
        report(0, x[1]);
        barrier(1);
        if x[2] < 1u32 { fault(2); }
        'a: { loop { if x[3] < 100u32 { break 'a; } } }
    }";
    Case::new("dead_code", text).stays();
}
