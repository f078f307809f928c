//! The columns of `items`, with their usual paths.

use crate::testing::Case;

/// `work` has the ids `x` and `y`, the index `i`, the width `w` and the height `h`.
fn plane(work: &str) -> Case {
    let text = format!(
        "fn k(it: Item, t: &[u64], weights: &[u64], out: &mut [u64]) {{
            let x = global_id(0);
            let y = global_id(1);
            let w = global_size(0);
            let h = global_size(1);
            let i = (y * w) + x;
            let mut sum = t[i];
            {work}
            out[i] = sum;
        }}"
    );
    Case::new("items", &text).items(5).rows(27)
}

const NORTH: &str = "if 0 < y { sum = sum + t[i - w]; }";
const SOUTH: &str = "if (y + 1) < h { sum = sum + t[i + w]; }";

#[test]
fn a_stencil_runs_in_columns_that_grow_with_the_shared_loads() {
    plane(NORTH).gains(&["#[merged(1, 4, 1)]"]);
    plane(&format!("{NORTH} {SOUTH}")).gains(&["#[merged(1, 8, 1)]"]);
    plane("sum = sum + (t[(min(y + 1, h - 1) * w) + x] * weights[0]);").gains(&["#[merged(1, 4, 1)]"]);
}

#[test]
fn a_column_of_any_height_ends_with_the_range() {
    for rows in 13..=25 {
        plane(&format!("{NORTH} {SOUTH}")).rows(rows).gains(&["#[merged(1, 8, 1)]"]);
    }
}

#[test]
fn the_usual_path_has_no_tests_of_the_border() {
    plane(NORTH).keeps("0 < y_2;\n        sum_2 = sum_2 + t[i_2 - w_2];\n        out[i_2] = sum_2;");
}

#[test]
fn a_wrong_guess_changes_no_result() {
    let guesses = [
        "if y < 9 { return; }",
        "if 13 < y { sum = 7; }",
        "'a: { if x == 3 { break 'a; } if t[i] < 5 { break 'a; } sum = sum + 1; }",
        "let mut flag = 0 < x; if t[i] < 5 { flag = false; } if flag { sum = 1; }",
        "let mut flag = 0 < x; 'a: { if t[i] < 5 { break 'a; } flag = 3 < y; } if flag { sum = 1; }",
        "if ((x + y) & 1) == 0 { sum = 0; }",
    ];
    for guess in guesses {
        plane(&format!("{NORTH} {guess}")).gains(&["#[merged(1, 4, 1)]"]);
    }
}

#[test]
fn other_kernels_get_no_columns() {
    let lacks_columns = |case: Case| case.lacks(&["merged"]);
    lacks_columns(plane("if 0 < x { sum = sum + t[i - 1]; }"));
    lacks_columns(plane("sum = sum + weights[x];"));
    lacks_columns(plane(&format!("if t[i] < 5 {{ {NORTH} }}")));
    lacks_columns(plane(&format!("{NORTH} if 99 < sum {{ fault(0); }}")));
    lacks_columns(plane(NORTH).rows(12));
    lacks_columns(plane(NORTH).on("pocl"));
    plane(NORTH).items(40).rows(3).lacks(&["merged(1"]);
}

#[test]
fn a_transposition_runs_in_short_columns() {
    plane("sum = sum + t[(x * h) + y];").gains(&["#[merged(1, 4, 1)]", "#[transposes]"]);
    plane("sum = sum + t[(x * h) + ((h - 1) - y)];").gains(&["#[merged(1, 4, 1)]", "#[transposes]"]);
    let with_sine = || plane("sum = sum + (sin(t[(x * h) + y] as f32) as u64);");
    with_sine().gains(&["#[transposes]"]);
    with_sine().lacks(&["merged(1"]);
}

#[test]
fn other_distant_neighbours_are_no_transposition() {
    let is_none = |case: Case| case.lacks(&["merged(1", "transposes"]);
    is_none(plane("sum = sum + weights[y];"));
    is_none(plane("sum = sum + t[x * h];"));
    is_none(plane("sum = sum + t[t[i] & 3];"));
    is_none(plane("sum = sum + t[(x * h) + y];").rows(12));
    is_none(plane("sum = sum + t[(x * h) + y];").on("pocl"));
}
