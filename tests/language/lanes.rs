//! Items that share a work-item must each get their own result, and their own fault.

use crate::support::{fault_of, queue};
use cl_runtime::Launch;
use cl_runtime::prelude::*;

fn noise(len: usize) -> Vec<u32> {
    (0..len as u32).map(|at| at.wrapping_mul(0x9E37_79B9) >> 24).collect()
}

#[kernel]
fn windows(it: Item, taps: usize, values: &[u32], out: &mut [u32]) {
    let (x, y) = (it.global_id(0), it.global_id(1));
    let (mut sum, mut last, mut pair) = (values[x], None, [x as u32, y as u32]);
    for round in 0..2 {
        for k in 0..taps {
            let value = values[x + k] ^ values[y + k];
            if value % 3 == 1 {
                continue;
            }
            sum = sum.wrapping_mul(31).wrapping_add(last.unwrap_or(round));
            last = Some(value);
        }
        pair[sum as usize % 2] ^= sum;
        for _ in 0..x % 3 {
            sum ^= sum >> 3;
        }
    }
    assert!(values[x] < 256 || y != 7, "{} is too large", values[x]);
    if sum % 5 == 1 {
        return;
    }
    out[y * it.global_size(0) + x] = sum ^ pair[0] ^ pair[1].rotate_left(7);
}

#[kernel]
fn columns(it: Item, taps: usize, values: &[u32], out: &mut [u32]) {
    let (x, y) = (it.global_id(0), it.global_id(1));
    for k in 0..taps {
        let at = y * it.global_size(0) + x;
        out[at] = out[at].rotate_left(5) ^ values[x + k] ^ values[y + k] << 8;
    }
}

type Outcome = Result<Vec<u32>, (String, Vec<usize>)>;

#[track_caller]
fn same_as_host(
    size: [usize; 2],
    values: &[u32],
    launch: impl for<'k> Fn(&'k Slice<u32>, &'k mut Slice<u32>) -> Launch<'k, Item>,
) -> Outcome {
    let [found, expected] = [queue(), Queue::host()].map(|queue| {
        let (values, mut out) = (queue.buffer(values).unwrap(), queue.zeroed(size[0] * size[1] + 64).unwrap());
        queue.parallel_for(size, launch(&values, &mut out)).unwrap();
        out.to_vec().map_err(fault_of).map_err(|fault| (fault.message().to_owned(), fault.work_item().to_vec()))
    });
    assert!(found == expected, "over {size:?}: {:?} and {:?}", found.err(), expected.err());
    found
}

#[test]
fn items_go_through_loops_together() {
    for (size, taps) in [([64, 32], 5), ([67, 32], 5), ([191, 11], 0)] {
        same_as_host(size, &noise(200), |values, out| windows(taps, values, out)).unwrap();
    }
}

#[test]
fn a_fault_names_the_item_and_not_the_work_item() {
    let mut values = noise(200);
    values[131] = 1000;
    let outcome = same_as_host([191, 11], &values, |values, out| windows(4, values, out));
    assert_eq!(outcome.err(), Some(("1000 is too large".into(), vec![131, 7])));
}

#[test]
fn large_launches_with_loops_run_each_item_once() {
    // Oclgrind interprets every item, so it gets only a small size.
    let is_simulated = queue().device().name().contains("Oclgrind");
    for size in if is_simulated { &[[67, 32]][..] } else { &[[1024, 1024], [1029 + 32, 1001]] } {
        same_as_host(*size, &noise(1100), |values, out| columns(2, values, out)).unwrap();
    }
}

#[kernel]
fn cross(it: Item, values: &[u32], out: &mut [u32]) {
    let (x, y) = (it.global_id(0), it.global_id(1));
    let (width, height) = (it.global_size(0), it.global_size(1));
    if x == 0 || y == 21 {
        return;
    }
    let here = values[y * width + x];
    let north = if y > 0 { values[(y - 1) * width + x] } else { 7 };
    let south = values[(y + 1).min(height - 1) * width + x];
    let west = if here.is_multiple_of(3) { values[y * width + x - 1] } else { 0 };
    out[y * width + x] = here | north << 8 | south << 16 | west << 24;
}

#[test]
fn a_stencil_has_the_same_borders_in_columns() {
    let is_simulated = queue().device().name().contains("Oclgrind");
    for size in if is_simulated { &[[67, 32]][..] } else { &[[1024, 1024], [1061, 1001]] } {
        same_as_host(*size, &noise(size[0] * size[1]), cross).unwrap();
    }
}

#[kernel]
#[allow(clippy::needless_range_loop, reason = "a check of the counter must stay in the loop")]
fn quotients(it: Item, longest: usize, values: &[u32], out: &mut [u32]) {
    let [i, _] = it.global_ids();
    let start = values[i % 256] as usize;
    let mut sum = 0.0f32;
    for k in start..start + i % longest {
        let scale = if sum > 2.0 { 4.0 } else { 0.5 };
        sum += (values[k] as f32).sqrt().floor() / scale;
    }
    for k in 0..longest {
        sum += (values[values[k] as usize] as f32).sqrt().floor();
    }
    out[i] = sum.to_bits();
}

#[test]
fn a_loop_in_batches_runs_each_iteration_once() {
    for longest in [6, 8, 19] {
        same_as_host([8192, 1], &noise(300), |values, out| quotients(longest, values, out)).unwrap();
    }
}
