//! The accuracy of a `Reducer` that adds floats. Sizes are small, for the simulator; `scale` has the large ones.

use crate::support::*;
use cl_runtime::prelude::*;
use cl_runtime::reduce::{Max, Sum};

/// Enough groups to need partial sums, of which the last is not full.
const MANY_GROUPS: usize = 300;

#[track_caller]
pub fn assert_close(found: impl Into<f64>, exact: f64, tolerance: f64) {
    let found = found.into();
    assert!((found / exact - 1.0).abs() < tolerance, "{found} is not {exact}");
}

#[kernel]
pub fn repeat<T: DeviceFloat>(_: Item, value: T, times: usize, mut total: Reducer<T, Sum>) {
    for _ in 0..times {
        total.combine(value);
    }
}

#[kernel]
pub fn once_in_groups<T: DeviceFloat>(_: NdItem, value: T, mut total: Reducer<T, Sum>) {
    total.combine(value);
}

#[kernel]
fn add_all(_: Item, values: &[f32], mut total: Reducer<f32, Sum>) {
    for value in values {
        total.combine(*value);
    }
}

#[kernel(fast_math)]
fn add_all_fast(_: Item, values: &[f32], mut total: Reducer<f32, Sum>) {
    for value in values {
        total.combine(*value);
    }
}

#[kernel]
fn add_one_each(it: NdItem, values: &[f32], mut total: Reducer<f32, Sum>) {
    total.combine(values[it.global_id(0)]);
}

/// The sums that one work-item makes, with exact floats and with `fast_math`.
fn sums_by_one_item(queue: &Queue, values: &[f32]) -> [f32; 2] {
    let values = queue.buffer(values).unwrap();
    let mut exact = queue.zeroed(1).unwrap();
    let mut fast = queue.zeroed(1).unwrap();
    queue.parallel_for(1, add_all(&values, &mut exact)).unwrap();
    queue.parallel_for(1, add_all_fast(&values, &mut fast)).unwrap();
    [exact.get(0).unwrap(), fast.get(0).unwrap()]
}

#[test]
fn many_groups_do_not_drift() {
    let queue = queue();
    let range = NdRange::new(3000, 1);
    let mut narrow = queue.zeroed(1).unwrap();
    queue.parallel_for(range, once_in_groups(0.1f32, &mut narrow)).unwrap();
    assert_close(narrow.get(0).unwrap(), 3000.0 * f64::from(0.1f32), 2e-6);
    let mut wide = queue.zeroed(1).unwrap();
    queue.parallel_for(range, once_in_groups(0.1f64, &mut wide)).unwrap();
    assert_close(wide.get(0).unwrap(), 300.0, 4e-15);
}

#[test]
fn a_long_loop_does_not_drift() {
    let queue = queue();
    let mut total = queue.zeroed(1).unwrap();
    queue.parallel_for(2, repeat(0.1f64, 5000, &mut total)).unwrap();
    assert_close(total.get(0).unwrap(), 1000.0, 4e-15);
}

#[test]
fn small_values_count_after_a_large_one_even_with_fast_math() {
    // Even 64 of them together are less than half of the large one's last bit.
    let mut values = vec![1.0 / 128.0; 12_801];
    values[0] = 2f32.powi(24);
    for sum in sums_by_one_item(&queue(), &values) {
        assert!((sum - values[0] - 100.0).abs() <= 2.0, "{sum}");
    }
}

#[test]
fn small_shares_count_beside_a_large_target() {
    let queue = queue();
    let mut total = queue.buffer(&[16_777_216.0f32]).unwrap();
    queue.parallel_for(NdRange::new(MANY_GROUPS, 1), once_in_groups(0.5, &mut total)).unwrap();
    assert_eq!(total.get(0).unwrap(), 16_777_366.0);
}

#[test]
fn infinities_and_nan_come_out_as_from_a_loop() {
    let queue = queue();
    let infinity = f32::INFINITY;
    let most = f32::MAX;
    let cases =
        [[infinity, 1.0], [-infinity, 1.0], [infinity, -infinity], [f32::NAN, 1.0], [most, most], [-most, -most]];
    for [first, second] in cases {
        let mut values = vec![1.0; MANY_GROUPS];
        values[3] = first;
        values[100] = second;
        let mut by_groups = queue.zeroed(1).unwrap();
        let on_device = queue.buffer(&values).unwrap();
        queue.parallel_for(NdRange::new(MANY_GROUPS, 1), add_one_each(&on_device, &mut by_groups)).unwrap();
        let [exact, fast] = sums_by_one_item(&queue, &values);
        let found = [exact, fast, by_groups.get(0).unwrap()];
        assert_eq!(found.map(|sum| sum.to_string()), [first + second; 3].map(|sum| sum.to_string()));
    }
}

#[test]
fn a_sum_that_has_overflowed_stays_infinite() {
    for sign in [1.0, -1.0] {
        let values = [vec![sign * 1e36; 400], vec![sign * -1e36; 1000]].concat();
        let [exact, _] = sums_by_one_item(&queue(), &values);
        assert_eq!(exact, sign * f32::INFINITY);
    }
}

#[derive(KernelParam)]
struct Tallies<'a> {
    items: Reducer<'a, f32, Sum>,
    columns: Reducer<'a, f32, Sum>,
    last_row: Reducer<'a, u32, Max>,
    rows: Reducer<'a, f64, Sum>,
}

#[kernel]
fn tally(it: NdItem, mut tallies: Tallies<'_>) {
    let [x, y, _] = it.global_ids();
    tallies.items.combine(1.0);
    tallies.columns.combine(x as f32);
    it.barrier();
    tallies.last_row.combine(y as u32);
    tallies.rows.combine(y as f64);
}

#[test]
fn several_reducers_take_each_value_once_and_write_only_their_targets() {
    let queue = queue();
    // The most groups that add straight to a target, one more, and groups with a short last sub-group.
    let shapes = [([16, 8, 2], [1, 1, 1]), ([1, 257, 1], [1, 1, 1]), ([14, 9, 5], [2, 1, 1]), ([14, 10, 2], [7, 5, 2])];
    for (global, local) in shapes {
        let mut narrow = queue.buffer(&[7.0f32; 4]).unwrap();
        let mut last_row = queue.zeroed(1).unwrap();
        let mut rows = queue.buffer(&[0.5]).unwrap();
        {
            let (mut front, mut back) = narrow.split_at_mut(2).unwrap();
            let items = &mut front.slice_mut(1..).unwrap();
            let columns = &mut back.slice_mut(..1).unwrap();
            let tallies = TalliesArgs { items, columns, last_row: &mut last_row, rows: &mut rows };
            queue.parallel_for(NdRange::new(global, local), tally(tallies)).unwrap();
        }
        let count: usize = global.iter().product();
        let [sum_of_x, sum_of_y, _] = global.map(|extent| count * (extent - 1) / 2);
        assert_eq!(narrow.to_vec().unwrap(), [7.0, 7.0 + count as f32, 7.0 + sum_of_x as f32, 7.0]);
        assert_eq!(last_row.get(0).unwrap() as usize, global[1] - 1);
        assert_eq!(rows.get(0).unwrap(), 0.5 + sum_of_y as f64);
    }
}

#[test]
fn a_fault_marks_the_target_and_leaves_nothing_for_the_next_launch() {
    let queue = queue();
    let whole = 3 * MANY_GROUPS;
    // The first item of one more group has a value, and the other two fault.
    let mut values = queue.filled(whole + 1, 1.0).unwrap();
    values.set(whole, 0.0).unwrap();
    let mut spoiled = queue.zeroed(1).unwrap();
    let event = queue.parallel_for(NdRange::new(whole + 3, 3), add_one_each(&values, &mut spoiled)).unwrap();
    let mut total = queue.zeroed(1).unwrap();
    queue.parallel_for(NdRange::new(whole, 3), add_one_each(&values, &mut total)).unwrap();

    assert_eq!(total.get(0).unwrap(), whole as f32);
    refused(event.wait(), &["out of bounds"]);
    refused(spoiled.get(0), &["out of bounds"]);
    refused(queue.finish(), &["out of bounds"]);
    queue.finish().unwrap();
    assert!(spoiled.take_fault().unwrap().is_some());
    assert_eq!(spoiled.get(0).unwrap(), whole as f32);
}

#[test]
fn a_target_must_be_one_element() {
    let queue = queue();
    for len in [0, 2] {
        let mut total = queue.zeroed(len).unwrap();
        refused(queue.parallel_for(1, repeat(1.0f64, 1, &mut total)), &["`total` is one element"]);
    }
}

#[test]
fn threads_that_share_a_queue_keep_their_sums_apart() {
    let queue = queue();
    let add_repeatedly = |value: f32| {
        let mut total = queue.zeroed(1).unwrap();
        for _ in 0..5 {
            queue.parallel_for(NdRange::new(MANY_GROUPS, 1), once_in_groups(value, &mut total)).unwrap();
        }
        assert_eq!(total.get(0).unwrap(), 5.0 * MANY_GROUPS as f32 * value);
    };
    std::thread::scope(|scope| {
        scope.spawn(|| add_repeatedly(1.0));
        scope.spawn(|| add_repeatedly(1024.0));
    });
}

#[test]
fn an_f32_sum_needs_no_optional_feature() {
    let source = repeat::source::<f32>().unwrap();
    assert!(source.contains("atomic_cmpxchg") && !source.contains("EXTENSION"), "{source}");
}
