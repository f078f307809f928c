//! `attempts`.

use crate::testing::Case;

const DONE: &str = "let done = true;";
const NOT_DONE: &str = "let done = false;";

fn copying(to: &str, from: &str, count: &str) -> Case {
    let text = format!(
        "fn k(it: NdItem, x: &[u32], out: &mut [u32], tile: Local<[u32; 64]>) {{
            if !(63 < len(x)) {{ return; }}
            let lane = local_id(0);
            let to = {to};
            let from = {from};
            let done = copy_async(0, tile[to], x[from], {count});
            if done {{ barrier(0); }}
        }}"
    );
    Case::new("attempts", &text).on("nvidia").items(4).in_groups_of(4).with("x", 64)
}

#[test]
fn a_copy_goes_in_the_largest_pieces_that_both_ends_allow() {
    copying("lane * 4", "lane * 8", "4").gains(&[DONE, "copy_async(16,"]);
    copying("lane * 6", "lane * 8", "4").gains(&[DONE, "copy_async(8,"]);
    copying("lane * 4", "lane * 5", "4").gains(&[DONE, "copy_async(4,"]);
    copying("lane * 4", "lane * 4", "3").gains(&[DONE, "copy_async(4,"]);
    copying("lane * 4", "lane * 4", "4").offset(1).gains(&[DONE, "copy_async(4,"]);
}

#[test]
fn a_copy_needs_a_short_constant_length_and_the_instruction() {
    copying("lane * 4", "lane * 4", "lane").gains(&[NOT_DONE]);
    copying("lane * 4", "lane * 4", "0").gains(&[NOT_DONE]);
    copying("lane * 0", "lane * 0", "17").gains(&[NOT_DONE]);
    copying("lane * 4", "lane * 4", "4").on("pocl").gains(&[NOT_DONE]);
}

/// `place` is the stride, the column and the row.
fn loading(group: usize, condition: &str, first: usize, place: &str) -> Case {
    let text = format!(
        "#[group_size({group}, 1, 1)] fn k(it: NdItem, out: &mut [u32], tile: Local<[u16; 2048]>) {{
            let lane = local_id(0);
            let eights = lane * 8;
            let words: [u32; 4];
            if {condition} {{
                let done = load_fragment(true, words, tile[{first}], {place});
            }}
        }}"
    );
    Case::new("attempts", &text).on("nvidia").items(group).in_groups_of(group)
}

#[test]
fn a_whole_sub_group_loads_a_fragment_with_aligned_rows() {
    loading(32, "true", 8, "40, 8, 3").gains(&[DONE]);
    loading(32, "true", 4, "40, 8, 3").gains(&[NOT_DONE]);
    loading(32, "true", 8, "36, 8, 3").gains(&[NOT_DONE]);
    loading(32, "true", 8, "40, 4, 3").gains(&[NOT_DONE]);
    loading(32, "true", 8, "40, eights, 3").gains(&[NOT_DONE]);
    loading(32, "true", 8, "40, 8, lane").gains(&[NOT_DONE]);
    loading(32, "lane < 16", 8, "40, 8, 3").gains(&[NOT_DONE]);
    loading(48, "true", 8, "40, 8, 3").gains(&[NOT_DONE]);
}
