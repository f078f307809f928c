//! `scalarise`, `select_elements`, `hoist_fields`, `sink_stores` and `dead_code`.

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

fn using_array(declaration: &str, work: &str) -> String {
    format!("fn k(it: Item, x: &[f32], out: &mut [f32]) {{ let i = global_id(0); let a: {declaration}; {work} }}")
}

#[test]
fn any_array_becomes_variables_if_all_its_indices_are_constants() {
    let text = using_array("[[f32; 4]; 2]", "a[0][3] = x[i]; a[1][0] = x[0]; out[i] = a[0][3] - a[1][0];");
    Case::new("scalarise", &text).lacks(&["a["]);
    Case::new("scalarise", &using_array("[f32; 2]", "a[0] = x[i]; a[1] = x[0]; out[i] = a[i & 1];")).stays();
}

#[test]
fn a_few_computed_indices_become_selections() {
    let work = "a[0] = x[0]; a[1] = x[1]; a[2] = x[2]; a[i % 3] = x[i]; out[i] = a[(i + 1) % 3] + a[0];";
    let text = using_array("[f32; 3]", work);
    Case::new("select_elements", &text).then("scalarise").lacks(&["a["]);
    Case::new("select_elements", &text).on("cpu").stays();
}

#[test]
fn many_computed_indices_or_many_candidates_stay() {
    let counting = "a[i & 7] = x[i]; a[i & 7] = a[i & 7] + x[0]; out[i] = a[i & 7];";
    Case::new("select_elements", &using_array("[f32; 8]", counting)).stays();
    let mostly_fixed = format!("{} out[i] = a[i & 1];", "a[0] = x[0]; a[1] = x[1];".repeat(9));
    Case::new("select_elements", &using_array("[f32; 9]", &mostly_fixed)).stays();
}

fn reading_pairs(access: &str, work: &str) -> String {
    format!("fn k(it: Item, pairs: {access}[[u32; 2]], out: &mut [u32]) {{ let i = global_id(0); {work} }}")
}

#[test]
fn a_field_is_loaded_with_the_first_of_its_element() {
    let work = "let a = pairs[i][0]; if a < 5u32 { let b = pairs[i][1]; out[i] = b; }";
    Case::new("hoist_fields", &reading_pairs("&", work)).keeps("let b = pairs[i][1];\n    if");
    Case::new("hoist_fields", &reading_pairs("&mut ", work)).stays();
    for other in [
        "let a = pairs[i][0]; if a < 5u32 { let b = pairs[a][1]; out[i] = b; }",
        "if i < 3 { let a = pairs[i][0]; out[i] = a; } else { let b = pairs[i][1]; out[i] = b; }",
    ] {
        Case::new("hoist_fields", &reading_pairs("&", other)).stays();
    }
}

#[test]
fn vector_code_has_one_store_behind_a_branch() {
    let sinking = |otherwise: &str| {
        let text = format!(
            "fn k(it: Item, x: &[u32], out: &mut [u32], log: &mut [u32]) {{
                let i = global_id(0);
                if x[i] < 5u32 {{ out[i] = 1u32; }} else {{ {otherwise} }}
            }}"
        );
        Case::new("choose_simd", &text).then("sink_stores")
    };
    sinking("out[i + 8] = x[i];").with_vectors().gains(&["out[at] = value;"]);
    sinking("out[i + 8] = x[i];").stays();
    sinking("log[i] = x[i];").with_vectors().stays();
    sinking("out[i] = 2u32; let again = out[i];").with_vectors().stays();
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
