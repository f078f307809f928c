//! Runs of equal keys, and segments.

use crate::support::{lengths, queues, random, refused};
use cl_algorithms::{reduce_by_key, segmented_exclusive_scan, segmented_inclusive_scan, segmented_reduce};
use cl_algorithms::{segmented_sort, segmented_sort_by_key};
use cl_runtime::prelude::*;

/// `x * scale + shift`, of which two compose but do not commute.
type Affine = (u16, u16);

#[device]
fn then(first: Affine, second: Affine) -> Affine {
    (first.0.wrapping_mul(second.0), first.1.wrapping_mul(second.0).wrapping_add(second.1))
}

fn random_affine() -> Affine {
    (fastrand::u16(..) | 1, fastrand::u16(..))
}

/// Some segments are empty, most are short, and some span many tiles.
fn random_offsets(len: usize) -> Vec<u32> {
    let mut offsets = vec![0];
    while offsets[offsets.len() - 1] < len as u32 || fastrand::bool() {
        let most = if fastrand::u8(..200) == 0 { 30_000 } else { 9 };
        offsets.push((offsets[offsets.len() - 1] + fastrand::u32(..most)).min(len as u32));
    }
    offsets
}

fn segments<'a, T>(values: &'a [T], offsets: &'a [u32]) -> impl Iterator<Item = &'a [T]> {
    offsets.windows(2).map(|ends| &values[ends[0] as usize..ends[1] as usize])
}

#[test]
fn runs_are_reduced_in_order() {
    for (queue, len) in queues().iter().flat_map(|queue| lengths().map(move |len| (queue, len))) {
        let (values, offsets) = (random(len, random_affine), random_offsets(len));
        let key = |segment: &[Affine]| {
            vec![if fastrand::u8(..50) == 0 { f32::NAN } else { fastrand::u8(..3).into() }; segment.len()]
        };
        let keys = Vec::from_iter(segments(&values, &offsets).flat_map(key));
        let (mut names, mut totals) = (queue.filled(len, 9.0).unwrap(), queue.filled(len, (7, 7)).unwrap());
        let (key_buffer, value_buffer) = (queue.buffer(&keys).unwrap(), queue.buffer(&values).unwrap());
        let op = closure!(|a: Affine, b: Affine| then(a, b));
        let runs = reduce_by_key(queue, &key_buffer, &value_buffer, &mut names, &mut totals, op).unwrap();

        let mut rest = values.into_iter();
        let reduced = |run: &[f32]| (run[0].to_bits(), rest.by_ref().take(run.len()).reduce(then).unwrap());
        let mut expected = Vec::from_iter(keys.chunk_by(f32::eq).map(reduced));
        assert_eq!(runs.get(0).unwrap(), expected.len());
        expected.resize(len, (9f32.to_bits(), (7, 7)));
        let found = names.to_vec().unwrap().into_iter().map(f32::to_bits).zip(totals.to_vec().unwrap());
        assert!(found.eq(expected), "{len} on {queue:?}");
    }
}

/// Runs of one element end where each tile does, and one long run has no end in any.
#[test]
fn runs_may_be_as_short_or_as_long_as_possible() {
    const LEN: usize = 20_011;
    for (queue, run) in queues().iter().flat_map(|queue| [1, LEN].map(|run| (queue, run))) {
        let keys = queue.buffer(&Vec::from_iter((0..LEN).map(|index| (index / run) as f32))).unwrap();
        let (values, op) = (random(LEN, random_affine), closure!(|a: Affine, b: Affine| then(a, b)));
        let (mut names, mut totals) = (queue.scratch(LEN).unwrap(), queue.scratch(LEN).unwrap());
        let runs = reduce_by_key(queue, &keys, &queue.buffer(&values).unwrap(), &mut names, &mut totals, op).unwrap();
        let expected = Vec::from_iter(values.chunks(run).filter_map(|run| run.iter().copied().reduce(then)));
        assert!(totals.slice(..runs.get(0).unwrap()).unwrap().to_vec().unwrap() == expected, "{run} on {queue:?}");
    }
}

#[test]
fn each_segment_is_scanned_and_reduced_by_itself() {
    let (op, first) = (closure!(|a: Affine, b: Affine| then(a, b)), (3, 4));
    for (queue, len) in queues().iter().flat_map(|queue| [0, 1, 2, 31, 3841, 100_003].map(|len| (queue, len))) {
        let (values, offsets) = (random(len, random_affine), random_offsets(len));
        let (input, bounds) = (queue.buffer(&values).unwrap(), queue.buffer(&offsets).unwrap());
        let (mut inclusive, mut exclusive, mut totals) = (Vec::new(), Vec::new(), Vec::new());
        for segment in segments(&values, &offsets) {
            let mut total = (1, 0);
            for value in segment {
                exclusive.push(then(first, total));
                total = then(total, *value);
                inclusive.push(total);
            }
            totals.push(then(first, total));
        }

        let (mut output, mut reduced) = (queue.scratch(len).unwrap(), queue.scratch(totals.len()).unwrap());
        segmented_inclusive_scan(queue, &input, &bounds, &mut output, op).unwrap();
        assert!(output.to_vec().unwrap() == inclusive, "{len} on {queue:?}");
        segmented_exclusive_scan(queue, &input, &bounds, &mut output, first, op).unwrap();
        assert!(output.to_vec().unwrap() == exclusive, "{len} on {queue:?}");
        segmented_reduce(queue, &input, &bounds, &mut reduced, first, op).unwrap();
        assert!(reduced.to_vec().unwrap() == totals, "{len} on {queue:?}");
    }
}

#[test]
fn sorted_segments_are_stable() {
    for (queue, len) in queues().iter().flat_map(|queue| [0, 1, 2, 31, 10_007].map(|len| (queue, len))) {
        let (values, offsets) = (random(len, || fastrand::i16(..)), random_offsets(len));
        let sorted = |key: fn(&i16) -> i16| {
            let mut all = values.clone();
            offsets.windows(2).for_each(|ends| all[ends[0] as usize..ends[1] as usize].sort_by_key(key));
            all
        };
        let (mut found, bounds) = (queue.buffer(&values).unwrap(), queue.buffer(&offsets).unwrap());
        segmented_sort_by_key(queue, &mut found, &bounds, closure!(|value: i16| value % 3 == 0)).unwrap();
        assert!(found.to_vec().unwrap() == sorted(|value| (value % 3 == 0).into()), "{len} on {queue:?}");
        segmented_sort(queue, &mut found, &bounds).unwrap();
        assert!(found.to_vec().unwrap() == sorted(|value| *value), "{len} on {queue:?}");
    }
}

#[test]
fn wrong_offsets_are_named() {
    let cases: [(&[i32], _); 5] = [
        (&[1, 4], "the first offset is 1, and not 0"),
        (&[0, 3, 2, 4], "offset 1 is 3, but the next is 2"),
        (&[0, 3], "the last offset is 3, but there are 4 elements"),
        (&[0, -1, 4], "offset 1 is -1, but there are 4 elements"),
        (&[0, 5], "offset 1 is 5, but there are 4 elements"),
    ];
    for queue in queues() {
        let (input, add) = (queue.buffer(&[1, 2, 3, 4]).unwrap(), closure!(|a: u8, b: u8| a.wrapping_add(b)));
        for (offsets, message) in cases {
            let (mut output, offsets) = (queue.scratch(4).unwrap(), queue.buffer(offsets).unwrap());
            segmented_inclusive_scan(&queue, &input, &offsets, &mut output, add).unwrap();
            refused(output.to_vec(), &[message]);
        }
        let (offsets, mut output) = (queue.buffer(&[0, 4]).unwrap(), queue.scratch(4).unwrap());
        refused(segmented_reduce(&queue, &input, &offsets, &mut output, 0, add), &["1 segments", "4 elements"]);
        refused(segmented_sort(&queue, &mut output, &offsets.slice(..0).unwrap()), &["`offsets` is empty"]);
    }
}

/// In one pass, the later tiles would wait for the one that has panicked.
#[test]
fn a_panic_in_an_early_tile_ends_the_scan() {
    for queue in queues() {
        let values = queue.buffer(&Vec::from_iter((0..100_000).map(|index| u32::from(index != 5)))).unwrap();
        let mut output = queue.zeroed(values.len()).unwrap();
        let scanned = cl_algorithms::inclusive_scan(&queue, &values, &mut output, closure!(|a: u32, b: u32| a / b));
        refused(scanned.and_then(|_| output.to_vec()), &["attempt to divide by zero"]);

        let (keys, mut names) = (queue.filled(values.len(), 7u8).unwrap(), queue.scratch(values.len()).unwrap());
        let (mut totals, divide) = (queue.scratch(values.len()).unwrap(), closure!(|a: u32, b: u32| a / b));
        let runs = reduce_by_key(&queue, &keys, &values, &mut names, &mut totals, divide);
        refused(runs.and_then(|runs| runs.get(0)), &["attempt to divide by zero"]);
    }
}
