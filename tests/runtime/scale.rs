//! Sizes and counts at which 32 bits or a leak would show. Each test has a process to itself, to measure its memory.

use crate::float_sums::{assert_close, once_in_groups, repeat};
#[cfg(target_os = "linux")]
use crate::kernels::*;
use crate::support::*;
use cl_runtime::prelude::*;

const PAST_32_BITS: usize = (1 << 32) + 5;

#[kernel]
fn note_the_last(it: Item, out: &mut [usize]) {
    let (i, n) = (it.global_id(0), it.global_size(0));
    if i >= n - 3 {
        out[n - 1 - i] = i;
    }
}

#[test]
fn a_range_may_pass_32_bits() {
    Scenario::new(|| {
        let queue = opencl_queue();
        let mut out = queue.zeroed(3).unwrap();
        queue.parallel_for(PAST_32_BITS, note_the_last(&mut out)).unwrap();
        assert_eq!(out.to_vec().unwrap(), [1, 2, 3].map(|back| PAST_32_BITS - back));
    })
    .run(on_a_real_driver);
}

#[kernel]
fn note_the_last_row(it: Item, out: &mut [usize]) {
    if it.global_id(1) + 1 == it.global_size(1) {
        out[it.global_id(0)] = it.global_id(1);
    }
}

#[test]
fn a_range_may_have_more_rows_of_groups_than_16_bits_count() {
    Scenario::new(|| {
        let queue = opencl_queue();
        let mut out = queue.zeroed(32).unwrap();
        queue.parallel_for([32, 1_000_003], note_the_last_row(&mut out)).unwrap();
        assert_eq!(out.to_vec().unwrap(), [1_000_002; 32]);
    })
    .run(on_a_real_driver);
}

#[kernel]
fn bump_from(it: Item, start: usize, bytes: &mut [u8]) {
    bytes[start + it.global_id(0)] += 1;
}

#[test]
fn a_buffer_may_pass_4_gib() {
    Scenario::new(|| {
        let queue = queue();
        let allocated = queue.filled(PAST_32_BITS, 1u8);
        if queue.device().max_allocation() < PAST_32_BITS as u64 {
            refused(allocated, &["bytes in one buffer"]);
            return;
        }
        let mut bytes = allocated.unwrap();
        bytes.slice_mut(PAST_32_BITS - 1..).unwrap().write(&[7]).unwrap();
        queue.parallel_for(3, bump_from(PAST_32_BITS - 3, &mut bytes)).unwrap();
        queue.parallel_for(2, bump_from(0, &mut bytes.slice_mut(PAST_32_BITS - 2..).unwrap())).unwrap();
        assert_eq!(bytes.slice(PAST_32_BITS - 4..).unwrap().to_vec().unwrap(), [1, 2, 3, 9]);
        assert!((0..=32).all(|step| bytes.get(step << 27).unwrap() == 1));

        // A copy of several pieces.
        let (front, mut back) = bytes.split_at_mut(1 << 31).unwrap();
        back.slice_mut(5..).unwrap().copy_from(&front).unwrap();
        assert_eq!(bytes.slice(PAST_32_BITS - 4..).unwrap().to_vec().unwrap(), [1; 4]);
    })
    .run(on_a_real_driver);
}

#[test]
fn a_float_sum_may_have_hundreds_of_millions_of_values() {
    Scenario::new(|| {
        let queue = opencl_queue();
        let mut total = queue.zeroed(1).unwrap();
        for (items, times) in [(1 << 26, 4), (2, 1 << 27)] {
            total.fill(0.0).unwrap();
            queue.parallel_for(items, repeat(0.1f32, times, &mut total)).unwrap();
            assert_close(total.get(0).unwrap(), f64::from(0.1f32) * f64::from(1 << 28), 1e-5);
        }
        // These need more partial sums than the queue has kept.
        total.fill(0.0).unwrap();
        queue.parallel_for(NdRange::new(1_100_000, 1), once_in_groups(3.0, &mut total)).unwrap();
        assert_eq!(total.get(0).unwrap(), 3_300_000.0);
    })
    .run(on_a_real_driver);
}

/// The most memory that this process has had, in bytes.
#[cfg(target_os = "linux")]
fn peak_memory() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let field = |name| status.lines().find_map(|line| line.strip_prefix(name));
    let kilobytes = field("VmHWM:").or(field("VmRSS:")).unwrap();
    kilobytes.trim().trim_end_matches(" kB").parse::<usize>().unwrap() << 10
}

#[test]
#[cfg(target_os = "linux")]
fn a_million_launches_leave_memory_flat() {
    Scenario::new(|| {
        let queue = queue();
        let (constant, mut chained) = (queue.buffer(&[1]).unwrap(), queue.zeroed(1).unwrap());
        let (mut spread, mut marked) = (queue.zeroed(250_000).unwrap(), queue.zeroed(0).unwrap());
        let mut nowhere = queue.zeroed(0).unwrap();
        queue.parallel_for(1, fill(1, &mut marked)).unwrap();
        let mut warm = 0;
        for round in 0..250_000 {
            queue.parallel_for(1, add(1, &mut chained)).unwrap();
            queue.parallel_for(1, copy(&constant, &mut spread.slice_mut(round..=round).unwrap())).unwrap();
            queue.parallel_for(1, inherit(&mut marked)).unwrap();
            let launch = if round % 10 == 0 { fill(1, &mut nowhere) } else { inherit(&mut nowhere) };
            queue.parallel_for(1, launch).unwrap();
            if round == 25_000 {
                warm = peak_memory();
            }
        }
        // The kernel counts pages loosely, so even a peak can fall a little.
        let growth = peak_memory().saturating_sub(warm);
        assert!(growth < 4 << 20, "memory grew by {growth} bytes");
        assert_eq!(chained.get(0).unwrap(), 250_000);
        assert!(spread.to_vec().unwrap() == vec![1; 250_000]);
        refused(marked.to_vec(), &["out of bounds"]);
    })
    .run(on_a_real_driver);
}

#[cfg(target_os = "linux")]
#[kernel]
fn inherit(_it: Item, _marked: &mut [u32]) {}
