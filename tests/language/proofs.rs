//! Checks that a launch proves away must be gone, and no fault may go with them.

// The indexing is what these tests are about.
#![allow(clippy::needless_range_loop)]

use crate::support::{fault_of, queue};
use cl_runtime::Launch;
use cl_runtime::prelude::*;

fn ramp(len: usize) -> Vec<f32> {
    (0..len).map(|i| (i % 97) as f32 - 40.0).collect()
}

/// Runs a launch on the device and on the host executor, and compares the outputs, or the lines of the faults.
#[track_caller]
fn same_as_host(
    items: usize,
    input: &[f32],
    len: usize,
    launch: impl for<'k> Fn(&'k Slice<f32>, &'k mut Slice<f32>) -> Launch<'k, Item>,
) -> bool {
    let [found, expected] = [queue(), Queue::host()].map(|queue| {
        let (input, mut out) = (queue.buffer(input).unwrap(), queue.zeroed(len).unwrap());
        queue.parallel_for(items, launch(&input, &mut out)).unwrap();
        out.to_vec().map_err(|error| fault_of(error).line())
    });
    assert_eq!(found, expected);
    found.is_ok()
}

#[kernel]
fn row_excess(it: Item, width: usize, rows: &[f32], out: &mut [f32]) {
    let i = it.global_id(0);
    let row = &rows[i * width..(i + 1) * width];
    for (k, (a, b)) in row.iter().zip(&rows[..width]).enumerate().filter(|(_, (a, b))| a > b) {
        out[i] += (a - b) * row[k];
    }
}

#[test]
fn checks_return_as_soon_as_a_launch_needs_them() {
    for (items, width, rows, out, fits) in
        [(5, 3, 15, 5, true), (5, 3, 14, 5, false), (5, 3, 15, 4, false), (5, 4, 20, 5, true), (5, 5, 24, 5, false)]
    {
        assert_eq!(same_as_host(items, &ramp(rows), out, |rows, out| row_excess(width, rows, out)), fits);
    }
}

#[kernel]
fn shifted(it: Item, by: i32, values: &[f32], out: &mut [f32]) {
    let i = it.global_id(0);
    out[i] = values[(i as i32 + by) as usize];
}

#[test]
fn a_proof_stretched_over_changing_arguments_stops_at_the_edge() {
    let fitting = (-2..14)
        .chain((-2..14).rev())
        .filter(|by| same_as_host(6, &ramp(16), 6, |values, out| shifted(*by, values, out)));
    assert_eq!(fitting.count(), 22);
}

#[test]
fn large_launches_run_each_item_once() {
    // Oclgrind interprets every item, so it gets only the smaller sizes.
    let sizes = if queue().device().name().contains("Oclgrind") {
        &[1 << 16][..]
    } else {
        &[1 << 16, 1 << 20, (1 << 20) + 1029]
    };
    for &n in sizes {
        assert!(same_as_host(n, &ramp(n + 1), n + 5, |values, out| shifted(1, values, out)));
        assert!(same_as_host(n, &ramp(2 * n), n, |rows, out| row_excess(2, rows, out)));
        let queue = queue();
        let (values, mut out) = (queue.buffer(&ramp(n + 3)).unwrap(), queue.zeroed(n).unwrap());
        queue.parallel_for(n, shifted(1, &values.slice(2..).unwrap(), &mut out)).unwrap();
        assert_eq!(out.to_vec().unwrap(), ramp(n + 3)[3..]);
    }
}

#[kernel]
fn sparse_rows(it: Item, starts: &[u32], columns: &[u32], x: &[f32], y: &mut [f32]) {
    let (row, mut sum) = (it.global_id(0), 0.5);
    for k in starts[row] as usize..starts[row + 1] as usize {
        sum += x[columns[k] as usize];
    }
    y[row] = sum;
}

#[test]
fn a_loop_with_checks_on_data_raises_the_first_fault() {
    let queue = queue();
    let run = |starts: &[u32], columns: &[u32], x: &[f32]| {
        let (starts, columns) = (queue.buffer(starts).unwrap(), queue.buffer(columns).unwrap());
        let (x, mut y) = (queue.buffer(x).unwrap(), queue.zeroed(2).unwrap());
        queue.parallel_for(2, sparse_rows(&starts, &columns, &x, &mut y)).unwrap();
        y.to_vec().map_err(|error| fault_of(error).message().to_owned())
    };
    let outside = |len, index: u32| Err(format!("index out of bounds: the len is {len} but the index is {index}"));
    assert_eq!(run(&[0, 1, 3], &[1, 0, 1], &[2.0, 4.0]), Ok(vec![4.5, 6.5]));
    assert_eq!(run(&[3, 0, 0], &[1, 0, 1], &[]), Ok(vec![0.5, 0.5]));
    assert_eq!(run(&[0, 0, 3], &[1, u32::MAX, 7], &[2.0, 4.0]), outside(2, u32::MAX));
    assert_eq!(run(&[0, 1, u32::MAX], &[1, 0, 1], &[2.0, 4.0]), outside(3, 3));
    assert_eq!(run(&[0, 0, 1], &[0], &[]), outside(0, 0));
}

#[kernel]
fn repeats_checks(it: Item, turns: usize, chosen: &[usize], table: &[u32], out: &mut [u32]) {
    let i = it.global_id(0);
    for k in 0..turns {
        out[k] = 1;
        out[k] += table[chosen[i]];
    }
}

#[kernel]
fn window_from_data(it: Item, turns: usize, chosen: &[usize], table: &[u32], out: &mut [u32]) {
    let (start, rare) = (chosen[it.global_id(0)], chosen[1]);
    for k in 0..turns {
        out[k] = table[start.wrapping_add(k)];
        if k == 2 {
            out[k] += table[rare];
        }
    }
}

#[test]
fn a_check_that_leaves_its_loop_fails_when_it_would_have() {
    type Kernel = for<'k> fn(usize, &'k Slice<usize>, &'k Slice<u32>, &'k mut Slice<u32>) -> Launch<'k, Item>;
    let queue = queue();
    let run = |kernel: Kernel, turns, chosen: [usize; 2], len| {
        let (chosen, table) = (queue.buffer(&chosen).unwrap(), queue.buffer(&[10, 20, 30, 40]).unwrap());
        let mut out = queue.zeroed(len).unwrap();
        queue.parallel_for(1, kernel(turns, &chosen, &table, &mut out)).unwrap();
        let fault = out.take_fault().unwrap().map(|fault| fault.message().to_owned());
        (out.to_vec().unwrap(), fault)
    };
    let outside = |len, index: usize| Some(format!("index out of bounds: the len is {len} but the index is {index}"));

    let repeats: Kernel = |turns, chosen, table, out| repeats_checks(turns, chosen, table, out);
    assert_eq!(run(repeats, 3, [1, 0], 3), (vec![21; 3], None));
    assert_eq!(run(repeats, 0, [9, 0], 3), (vec![0; 3], None));
    assert_eq!(run(repeats, 3, [9, 0], 3), (vec![1, 0, 0], outside(4, 9)));
    assert_eq!(run(repeats, 3, [9, 0], 0), (vec![], outside(0, 0)));
    assert_eq!(run(repeats, 3, [1, 0], 2), (vec![21; 2], outside(2, 2)));

    let window: Kernel = |turns, chosen, table, out| window_from_data(turns, chosen, table, out);
    assert_eq!(run(window, 3, [1, 0], 3), (vec![20, 30, 50], None));
    assert_eq!(run(window, 2, [2, 9], 3), (vec![30, 40, 0], None));
    assert_eq!(run(window, 0, [9, 9], 3), (vec![0; 3], None));
    assert_eq!(run(window, 3, [1, 9], 3), (vec![20, 30, 40], outside(4, 9)));
    assert_eq!(run(window, 3, [2, 0], 3), (vec![30, 40, 0], outside(4, 4)));
    assert_eq!(run(window, 3, [usize::MAX, 0], 3), (vec![0; 3], outside(4, usize::MAX)));
}

#[kernel]
fn gradient(it: Item, from: View<f32, 3>, mut to: ViewMut<f32, 3>) {
    let here: [usize; 3] = it.global_ids();
    let mut next = here.map(|at| at + 1);
    next[1] -= 1;
    to[here] = from[next] - from[std::array::from_fn(|axis| it.global_id(axis))];
}

#[test]
fn proofs_follow_coordinates_through_arrays() {
    let (queue, shape, values) = (queue(), [3, 2, 4], ramp(24));
    let (from, mut to) = (queue.buffer(&values).unwrap(), queue.zeroed(24).unwrap());
    let launch = gradient(from.shaped(shape), to.shaped_mut(shape));
    let explanation = launch.explain([2, 2, 3]).unwrap();
    assert_eq!(explanation.remaining().count(), 0, "{explanation}");
    assert!(launch.explain([2, 2]).is_err());
    queue.parallel_for([2, 2, 3], launch).unwrap();
    let expected: Vec<_> = (0..24).map(|i| if i % 3 < 2 && i < 18 { 7.0 } else { 0.0 }).collect();
    assert_eq!(to.to_vec().unwrap(), expected);
    queue.parallel_for([2, 2, 4], gradient(from.shaped(shape), to.shaped_mut(shape))).unwrap();
    let fault = fault_of(to.to_vec().unwrap_err());
    assert_eq!(fault.message(), "index out of bounds: the len of axis 2 is 4 but the index is 4");
}

const NEIGHBOURS: [(isize, f32); 2] = [(-2, 0.5), (1, 4.0)];

#[kernel]
fn weigh_neighbours(it: Item, values: &[f32], out: &mut [f32]) {
    let i = it.global_id(0);
    for (offset, weight) in NEIGHBOURS {
        out[i] += weight * values[(i + 2).wrapping_add_signed(offset)];
    }
    for offset in -1..=1 {
        out[i] += values[(i + 2).wrapping_add_signed(offset)];
    }
    'outer: for step in &[3, 0, 1] {
        for mut at in [0, 1] {
            at *= step;
            match (values[i + at] as i32).rem_euclid(7) {
                0 => continue,
                1 => continue 'outer,
                2 => break,
                3 => break 'outer,
                4 => return,
                _ => out[i] += at as f32 + 100.0,
            }
        }
        out[i] *= 2.0;
    }
    out[i] += 0.25;
}

#[test]
fn proofs_follow_signed_offsets_and_tables_of_them() {
    let queue = queue();
    let (values, mut out) = (queue.buffer(&ramp(23)).unwrap(), queue.zeroed(20).unwrap());
    let explanation = weigh_neighbours(&values, &mut out).explain(20).unwrap();
    assert_eq!(explanation.remaining().count(), 0, "{explanation}");
    for (len, fits) in [(23, true), (22, false)] {
        assert_eq!(same_as_host(20, &ramp(len), 20, weigh_neighbours), fits);
    }
}

const COSTLY_LINE: u32 = line!() + 3;
#[kernel]
fn costly(it: Item, kinds: &[u32], weights: &[f32], out: &mut [f32]) {
    let first = weights[kinds[0] as usize];
    let mut totals = [first; 200];
    for kind in kinds {
        totals[*kind as usize] += 1.0;
        println!("{kind}");
    }
    out[it.global_id(0)] = totals[it.global_id(0)];
}

#[test]
fn explain_starts_with_what_costs_most() {
    let queue = queue();
    let (kinds, weights, mut out) = (queue.zeroed(4).unwrap(), queue.zeroed(4).unwrap(), queue.zeroed(99).unwrap());
    let text = costly(&kinds, &weights, &mut out).explain(99).unwrap().to_string();
    let index = "\"index out of bounds: the len is _ but the index is _\"";
    let in_memory = "stays in memory: it has an index that is not a constant";
    let small = "the range is too small, or too short along dimension 0";
    let expected = [
        format!("{}:{}:9: {index} stays in a loop: it tests values read from `kinds`", file!(), COSTLY_LINE + 3),
        format!("{}:{}:13: on a GPU, the array `totals` {in_memory}", file!(), COSTLY_LINE + 1),
        format!("{}:{}:4: on PoCL, the items of `costly` do not become vectors: {small}", file!(), COSTLY_LINE - 1),
        format!("{}:{COSTLY_LINE}:17: {index} stays: it tests values read from `kinds`", file!()),
        "Checks that are gone: 0 for every launch, and 3 for these sizes and arguments".into(),
    ];
    assert_eq!(Vec::from_iter(text.lines()), expected);
    let text = costly(&kinds, &weights, &mut out).explain(999).unwrap().to_string();
    assert!(text.contains("do not become vectors: the kernel prints"), "{text}");
}

#[kernel]
fn look_up_twice(it: Item, values: &[f32], out: &mut [f32]) {
    const PLACES: [usize; 3] = [5, 0, 900];
    let scaled: [f32; 200] = std::array::from_fn(|k| values[0] * k as f32);
    out[it.global_id(0)] = scaled[PLACES[it.global_id(0) % 3]];
}

#[test]
fn explain_uses_no_name_but_the_users() {
    let queue = queue();
    let (values, mut out) = (queue.zeroed(1).unwrap(), queue.zeroed(9).unwrap());
    let text = look_up_twice(&values, &mut out).explain(9).unwrap().to_string();
    assert!(text.contains("the array `scaled` stays") && text.contains("read from a constant array"), "{text}");
    assert!(!text.contains("temporary"), "{text}");
}

#[test]
fn explain_says_what_stays() {
    let queue = queue();
    let (rows, mut out) = (queue.buffer(&ramp(15)).unwrap(), queue.zeroed(5).unwrap());
    let explanation = row_excess(3, &rows, &mut out).explain(5).unwrap();
    assert_eq!(explanation.remaining().count(), 0, "{explanation}");
    let explanation = row_excess(4, &rows, &mut out).explain(5).unwrap();
    assert!(
        explanation.to_string().contains("\"range end index _ out of range for slice of length _\" stays"),
        "{explanation}"
    );
}

#[kernel]
fn mark_track(it: Item, steps: u32, speeds: &[f32], cells: &mut [u32]) {
    let speed = speeds[it.global_id(0)];
    let mut position = 0.5f32;
    for step in 0..steps {
        cells[position as usize] = 1;
        if speed > 0.0 {
            position += speed;
        }
        cells[position as usize] = 2 + step;
    }
}

#[test]
fn an_index_from_a_float_that_changes_stays_checked() {
    let queue = queue();
    for (speed, fits, expected) in
        [(1.0, true, [0, 1, 1, 3, 0, 0]), (2.0, false, [0, 1, 0, 1, 0, 0]), (1e15, false, [0, 1, 0, 0, 0, 0])]
    {
        let mut whole = queue.zeroed(6).unwrap();
        let mut cells = whole.slice_mut(1..4).unwrap();
        let event = queue.parallel_for(1, mark_track(2, &queue.buffer(&[speed]).unwrap(), &mut cells)).unwrap();
        assert_eq!(event.wait().is_ok(), fits);
        whole.take_fault().unwrap();
        assert_eq!(whole.to_vec().unwrap(), expected);
    }
}

#[kernel]
fn grow_again(it: Item, rounds: u32, limit: f32, values: &[f32], out: &mut [f32]) {
    let i = it.global_id(0);
    let mut value = values[i].abs();
    for _ in 0..rounds {
        value /= 4.0;
    }
    if value < limit && (value as u64) < 50 {
        for _ in 0..rounds {
            value *= 4096.0;
        }
        assert!(value < limit);
        out[i] = (value as u64 / 7) as f32;
    }
}

#[test]
fn what_a_float_was_says_nothing_of_what_it_is() {
    for (limit, holds) in [(1e20, true), (100.0, false)] {
        assert_eq!(same_as_host(4, &ramp(4), 4, |values, out| grow_again(3, limit, values, out)), holds);
    }
}

#[kernel]
fn gather_at_offset(it: Item, count: usize, offset: usize, indices: &[u32], table: &[f32], out: &mut [f32]) {
    let mut sum = 0.0;
    for k in 0..count {
        sum += table[offset + indices[k] as usize];
    }
    out[it.global_id(0)] = sum;
}

#[kernel]
fn sum_below_caps(it: Item, count: usize, limits: &[u32], caps: &[u8], x: &[f32], out: &mut [f32]) {
    let limit = limits[0] as usize;
    let mut sum = 0.0;
    for k in 0..count {
        sum += x[k];
        assert!(limit <= caps[k & 3] as usize, "above a cap");
        assert!(k < limit);
    }
    out[it.global_id(0)] = sum;
}

/// In both kernels a check on data lets the plan bound the counter, and drop the check of the load at the counter.
#[test]
fn a_loop_that_runs_past_a_failed_check_reads_nothing_out_of_bounds() {
    let queue = queue();
    let (indices, x) = (queue.buffer(&[0; 8]).unwrap(), queue.buffer(&[1.0; 300]).unwrap());
    let caps = queue.buffer(&[200; 4]).unwrap();
    let message = |launched: cl_runtime::Result<cl_runtime::Event>| {
        fault_of(launched.unwrap().wait().unwrap_err()).message().to_owned()
    };
    for count in [400, 1_000_000] {
        let (limits, mut out) = (queue.buffer(&[count as u32]).unwrap(), queue.zeroed(2).unwrap());
        let gathered = queue.parallel_for(2, gather_at_offset(count, 300, &indices, &x, &mut out));
        assert_eq!(message(gathered), "index out of bounds: the len is 300 but the index is 300");
        let summed = queue.parallel_for(2, sum_below_caps(count, &limits, &caps, &x, &mut out));
        assert_eq!(message(summed), "above a cap");
    }
}

#[kernel]
fn gather_present(it: Item, count: usize, indices: &[u32], x: &[f32], out: &mut [f32]) {
    let mut sum = 0.0;
    for k in 0..count {
        sum += x[(indices[k] as usize).checked_sub(1).unwrap()];
    }
    out[it.global_id(0)] = sum;
}

/// Past the failed `unwrap`, the index is the payload of a `None`.
#[test]
fn a_loop_that_runs_past_a_failed_unwrap_reports_it() {
    let queue = queue();
    let (indices, x) = (queue.buffer(&[1, 0, 2]).unwrap(), queue.buffer(&[1.0; 2]).unwrap());
    let mut out = queue.zeroed(2).unwrap();
    let gathered = queue.parallel_for(2, gather_present(3, &indices, &x, &mut out)).unwrap();
    assert_eq!(fault_of(gathered.wait().unwrap_err()).message(), "called `Option::unwrap()` on a `None` value");
}
