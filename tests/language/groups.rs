//! Work-groups: local memory, barriers, and what happens when work-items go different ways.

use crate::support::{fault_of, queue};
use cl_runtime::prelude::*;

#[device]
fn tree_sum(it: NdItem, tile: &mut Local<[u32]>, value: u32) -> u32 {
    let lane = it.local_id(0);
    tile[lane] = value;
    let mut stride = it.local_size(0) / 2;
    while stride > 0 {
        it.barrier();
        if lane < stride {
            tile[lane] += tile[lane + stride];
        }
        stride /= 2;
    }
    it.barrier();
    tile[0]
}

#[kernel]
fn gathered_sums(it: NdItem, from: &[u32], values: &[u32], sums: &mut [u32], mut tile: Local<[u32; 8]>) {
    let value = values[from[it.global_id(0)] as usize];
    let sum = tree_sum(it, &mut tile, value);
    if it.local_id(0) == 0 {
        sums[it.group_id(0)] = sum;
    }
}

#[test]
fn a_helper_reduces_through_local_memory() {
    let queue = queue();
    let numbers: Vec<u32> = (0..16).collect();
    let (from, values, mut sums) =
        (queue.buffer(&numbers).unwrap(), queue.buffer(&numbers).unwrap(), queue.zeroed(2).unwrap());
    queue.parallel_for(NdRange::new(16, 8), gathered_sums(&from, &values, &mut sums)).unwrap();
    assert_eq!(sums.to_vec().unwrap(), [28, 92]);
}

#[test]
fn a_fault_before_a_barrier_hangs_nothing() {
    let queue = queue();
    let mut indices = [0u32; 16];
    indices[11] = 99;
    let (from, values, mut sums) =
        (queue.buffer(&indices).unwrap(), queue.buffer(&[1u32]).unwrap(), queue.zeroed(2).unwrap());
    queue.parallel_for(NdRange::new(16, 8), gathered_sums(&from, &values, &mut sums)).unwrap();
    let fault = fault_of(sums.to_vec().unwrap_err());
    assert_eq!(fault.message(), "index out of bounds: the len is 1 but the index is 99");
    assert_eq!(fault.work_item(), [11]);
}

fn run(kernel: impl for<'k> FnOnce(&'k mut Slice<u32>) -> cl_runtime::Launch<'k, NdItem>) -> Result<Vec<u32>, String> {
    let queue = queue();
    let mut out = queue.zeroed(8).unwrap();
    queue.parallel_for(NdRange::new(8, 4), kernel(&mut out)).unwrap();
    out.to_vec().map_err(|error| fault_of(error).message().to_owned())
}

#[kernel]
fn some_return_early(it: NdItem, count: usize, out: &mut [u32], mut tile: Local<[u32; 4]>) {
    let (id, lane) = (it.global_id(0), it.local_id(0));
    tile[lane] = id as u32 + 1;
    if id >= count {
        return;
    }
    for _ in 0..count - 1 {
        it.barrier();
        out[id] += tile[3 - lane];
    }
}

#[test]
fn items_that_return_do_not_hold_up_a_barrier() {
    assert_eq!(run(|out| some_return_early(5, out)).unwrap(), [16, 12, 8, 4, 32, 0, 0, 0]);
    // With everyone gone, the loop's bound is nonsense and must not be followed.
    assert_eq!(run(|out| some_return_early(0, out)).unwrap(), [0; 8]);
}

/// The loop ends the kernel, so the code with the barrier jumps away just as the early `return` does.
#[kernel]
fn some_return_after_work(it: NdItem, rounds: u32, out: &mut [u32]) {
    let id = it.global_id(0);
    if it.local_id(0) == 0 {
        out[id] = 7;
        out[id] = out[id] * 3 + out[id] / 2 + rounds % 5;
        return;
    }
    it.barrier();
    for round in 0..rounds {
        out[id] += round;
    }
}

#[test]
fn items_may_do_any_amount_of_work_before_they_return() {
    assert_eq!(run(|out| some_return_after_work(4, out)).unwrap(), [28, 6, 6, 6, 28, 6, 6, 6]);
}

#[kernel]
fn until_settled(it: NdItem, out: &mut [u32], mut turns_left: Local<[u32; 1]>) {
    if it.local_id(0) == 0 {
        turns_left[0] = 2 + it.group_id(0) as u32;
    }
    it.barrier();
    while turns_left[0] > 0 {
        out[it.global_id(0)] += 1;
        it.barrier();
        if it.local_id(0) == 0 {
            turns_left[0] -= 1;
        }
        it.barrier();
    }
    out[it.global_id(0)] += 10;
}

#[test]
fn a_loop_around_barriers_may_be_steered_by_shared_memory() {
    assert_eq!(run(until_settled).unwrap(), [12, 12, 12, 12, 13, 13, 13, 13]);
}

#[kernel]
fn part_ways(it: NdItem, below: usize, out: &mut [u32]) {
    if it.local_id(0) < below {
        it.barrier();
        out[it.global_id(0)] = 1;
    } else {
        it.barrier();
        out[it.global_id(0)] = 2;
    }
}

#[kernel]
fn uneven_turns(it: NdItem, spread: usize, out: &mut [u32]) {
    for _ in 0..2 + it.local_id(0) * spread {
        it.barrier();
    }
    out[it.global_id(0)] = 1;
}

#[test]
fn a_barrier_that_only_some_reach_is_a_fault() {
    let split = Err("only some work-items of the group reached this barrier".into());
    assert_eq!(run(|out| part_ways(2, out)), split);
    assert_eq!(run(|out| part_ways(4, out)).unwrap(), [1; 8]);
    assert_eq!(run(|out| part_ways(0, out)).unwrap(), [2; 8]);
    assert_eq!(run(|out| uneven_turns(1, out)), split);
    assert_eq!(run(|out| uneven_turns(0, out)).unwrap(), [1; 8]);
}

#[kernel]
fn runs_off_the_end(it: NdItem, out: &mut [u32]) {
    let mut at = it.global_id(0);
    loop {
        it.barrier();
        out[at] = 1;
        at += 8;
    }
}

#[test]
fn a_loop_that_only_a_fault_ends_does_end() {
    assert!(run(runs_off_the_end).unwrap_err().starts_with("index out of bounds: the len is 8"));
}

#[kernel]
fn overwrites_a_flag(it: NdItem, out: &mut [u32], mut flag: Local<[u32; 1]>) {
    flag[0] = 0;
    it.barrier();
    if it.local_id(0) == 2 {
        flag[0] = 7;
    }
    it.barrier();
    out[it.global_id(0)] = flag[0];
}

#[test]
fn a_barrier_makes_a_write_to_a_fixed_element_visible() {
    assert_eq!(run(overwrites_a_flag).unwrap(), [7; 8]);
}

/// Runs one kernel for each of several modes, on the device and on the host executor.
#[track_caller]
fn same_as_host(
    modes: u32,
    kernel: impl for<'k> Fn(u32, &'k Slice<u32>, &'k mut Slice<u32>) -> cl_runtime::Launch<'k, NdItem>,
) {
    let order: Vec<u32> = (0..24).map(|i| (i * 7 + 3) % 12).collect();
    for mode in 0..modes {
        let [found, expected] = [queue(), Queue::host()].map(|queue| {
            let (order, mut out) = (queue.buffer(&order).unwrap(), queue.zeroed(24).unwrap());
            queue.parallel_for(NdRange::new(24, 12), kernel(mode, &order, &mut out)).unwrap();
            out.to_vec().map_err(|error| fault_of(error).line())
        });
        assert_eq!(found, expected, "in mode {mode}");
    }
}

#[kernel]
fn nested_phases(it: NdItem, mode: u32, order: &[u32], out: &mut [u32], mut tile: Local<[u32; 12]>) {
    let (id, lane) = (it.global_id(0), it.local_id(0));
    let mut value = id as u32;
    'rounds: for round in 0..order[it.group_id(0)] % 4 + 1 {
        if mode == 1 && round == 1 {
            continue;
        }
        for pass in 0..3 {
            tile[lane] = value;
            it.barrier();
            value += tile[(order[id] + u32::from(mode == 2 && round == 2)) as usize];
            it.barrier();
            if mode == 3 && pass == round {
                continue 'rounds;
            } else if mode == 4 && value > 0 && pass == 1 {
                break 'rounds;
            } else if value.is_multiple_of(3) {
                continue;
            }
            value += 1;
        }
        if mode == 5 && lane > 3 + round as usize {
            return;
        }
    }
    out[id] = value;
}

#[kernel]
fn optional_phases(it: NdItem, mode: u32, order: &[u32], out: &mut [u32], mut tile: Local<[u32; 12]>) {
    let (id, lane) = (it.global_id(0), it.local_id(0));
    let mut value = order[id];
    if mode & 1 == 1 {
        tile[lane] = value;
        it.barrier();
        value += tile[11 - lane];
        it.barrier();
    }
    if lane == 0 {
        value += order[..order[id] as usize].iter().sum::<u32>();
    }
    if mode & 2 == 2 {
        value = tree_sum(it, &mut tile, value);
    } else if it.group_id(0) == 1 {
        value = it.group_broadcast(value, 100 / (4 - mode as usize) % 12);
    }
    out[id] = value;
}

#[test]
fn control_flow_around_barriers_matches_the_host() {
    same_as_host(6, nested_phases);
    same_as_host(5, optional_phases);
}

/// Branches that work-item 0 does not take, at the end of a branch, a loop or a kernel that can leave out a barrier.
#[kernel]
fn ends_apart(it: NdItem, mode: u32, order: &[u32], out: &mut [u32], mut tile: Local<[u32; 12]>) {
    let (id, lane) = (it.global_id(0), it.local_id(0));
    tile[lane] = order[id];
    if mode == 0 {
        it.barrier();
        if lane > 1 {
            out[id] = 1;
            if lane > 2 {
                out[id] += tile[11 - lane];
            }
        }
    }
    for turn in 0..mode {
        it.barrier();
        if mode == 2 && turn == 1 {
            if lane > 3 {
                out[id] = 2;
                if lane > 4 {
                    out[id] += tile[11 - lane];
                }
            }
            break;
        }
        it.barrier();
    }
    // After this check, the group votes on whether anyone is left for the next loop.
    let step = order[order[id] as usize];
    for _ in 0..3 {
        it.barrier();
        tile[lane] += step;
    }
    if lane > 5 {
        out[id] += tile[lane];
        assert!(mode != 3 || lane != 7);
    }
}

#[test]
fn items_part_ways_after_the_last_barrier_of_a_path() {
    same_as_host(4, ends_apart);
}

#[device]
#[allow(clippy::needless_range_loop, reason = "these are the loops that become vectors")]
fn lane_loops(row: &mut [f32; 8]) {
    let mut sum = 0.0;
    for lane in 0..8 {
        row[lane] = row[lane] * 3.0 - 0.1;
    }
    for lane in 0..8 {
        sum += row[lane];
        row[lane] += 1.0;
    }
    for lane in 1..8 {
        row[lane] += row[lane - 1];
    }
    row[0] = sum;
}

#[kernel]
fn lanes_in_one_item(it: NdItem, rows: &mut [[f32; 8]]) {
    lane_loops(&mut rows[it.group_id(0)]);
}

#[test]
fn loops_over_lanes_keep_their_order() {
    let queue = Queue::new().unwrap();
    let mut expected = [[1e8, 1.0, -1e8, 0.3, 7e7, 1.5, -7e7, 0.7], [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8]];
    let mut rows = queue.buffer(&expected).unwrap();
    queue.parallel_for(NdRange::new(2, 1), lanes_in_one_item(&mut rows)).unwrap();
    expected.iter_mut().for_each(lane_loops);
    assert_eq!(rows.to_vec().unwrap(), expected);
}

#[kernel]
fn reverse_through(it: NdItem, values: &mut [u32], mut tile: Local<[u32]>) {
    for at in (it.local_id(0)..values.len()).step_by(it.local_size(0)) {
        tile[at] = values[at];
    }
    it.barrier();
    for at in (it.local_id(0)..values.len()).step_by(it.local_size(0)) {
        values[at] = tile[values.len() - 1 - at];
    }
}

#[test]
fn a_launch_can_use_nearly_all_the_local_memory_of_the_device() {
    let queue = queue();
    let most = queue.device().local_memory().min(256 << 10) as usize / size_of::<u32>() - 256;
    for len in [most, most / 2, (12 << 10).min(most), 100] {
        let mut values = queue.buffer(&Vec::from_iter(0..len as u32)).unwrap();
        queue.parallel_for(NdRange::new(32, 32), reverse_through(&mut values, len)).unwrap();
        assert_eq!(values.to_vec().unwrap(), Vec::from_iter((0..len as u32).rev()));
    }
}
