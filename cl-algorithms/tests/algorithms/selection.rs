//! Extremes, filters and histograms.

use crate::support::{lengths, queues, random, refused};
use cl_algorithms::{filter, histogram, max_with_index, max_with_index_by, min_with_index, min_with_index_by};
use cl_algorithms::{partition, unique, unique_by};
use cl_runtime::prelude::*;

#[test]
fn the_first_extreme_wins_and_nan_loses() {
    for (queue, len) in queues().iter().flat_map(|queue| lengths().map(move |len| (queue, len))) {
        let mut values = random(len, || if fastrand::u8(..4) == 0 { f32::NAN } else { fastrand::i16(..).into() });
        values.iter_mut().skip(len / 2).step_by(5).for_each(|value| *value = fastrand::i8(..).signum() as f32 * 4e4);
        let buffer = queue.buffer(&values).unwrap();
        let expected = |pick: fn(f32, f32) -> f32| {
            let extreme = values.iter().copied().reduce(pick)?;
            let at = values.iter().position(|value| *value == extreme).unwrap_or(0);
            Some((at, values[at].to_bits()))
        };
        let bits = |found: Buffer<Option<(usize, f32)>>| found.get(0).unwrap().map(|(at, x)| (at, x.to_bits()));
        assert_eq!(bits(min_with_index(queue, &buffer).unwrap()), expected(f32::min), "{len}");
        assert_eq!(bits(max_with_index(queue, &buffer).unwrap()), expected(f32::max), "{len}");
    }
}

#[test]
fn extremes_follow_a_comparison() {
    let by_norm =
        closure!(|a: Complex<i32>, b: Complex<i32>| (a.re * a.re + a.im * a.im).cmp(&(b.re * b.re + b.im * b.im)));
    for queue in queues() {
        let values = random(20_011, || Complex::new(fastrand::i32(-9..9), fastrand::i32(-9..9)));
        let (buffer, indexed) = (queue.buffer(&values).unwrap(), || values.iter().copied().enumerate());
        let least = indexed().min_by_key(|(_, z)| z.norm_sqr());
        assert_eq!(min_with_index_by(&queue, &buffer, by_norm).unwrap().get(0).unwrap(), least);
        let greatest = indexed().rev().max_by_key(|(_, z)| z.norm_sqr());
        assert_eq!(max_with_index_by(&queue, &buffer, by_norm).unwrap().get(0).unwrap(), greatest);
    }
}

#[test]
fn filter_keeps_the_order_and_the_rest_of_the_output() {
    for (queue, len) in queues().iter().flat_map(|queue| lengths().map(move |len| (queue, len))) {
        let values = random(len, || fastrand::u16(..1000));
        let input = queue.buffer(&values).unwrap();
        for limit in [0u16, 2, 500, 1000] {
            let mut output = queue.filled(len, 7777).unwrap();
            let kept = filter(queue, &input, &mut output, closure!(|x: u16| x < limit)).unwrap();
            let mut expected = Vec::from_iter(values.iter().copied().filter(|x| *x < limit));
            assert_eq!(kept.get(0).unwrap(), expected.len());
            expected.resize(len, 7777);
            assert!(output.to_vec().unwrap() == expected, "{len} below {limit} on {queue:?}");
        }
    }
}

#[test]
fn partition_keeps_the_order_of_both_parts() {
    for (queue, len) in queues().iter().flat_map(|queue| lengths().map(move |len| (queue, len))) {
        let values = random(len, || fastrand::u16(..1000));
        let (input, mut output) = (queue.buffer(&values).unwrap(), queue.scratch(len).unwrap());
        for limit in [0u16, 300, 1000] {
            let kept = partition(queue, &input, &mut output, closure!(|x: u16| x < limit)).unwrap();
            let (low, high): (Vec<u16>, Vec<u16>) = values.iter().partition(|x| **x < limit);
            assert_eq!(kept.get(0).unwrap(), low.len());
            assert!(output.to_vec().unwrap() == [low, high].concat(), "{len} below {limit} on {queue:?}");
        }
    }
}

#[test]
fn unique_is_dedup() {
    for (queue, len) in queues().iter().flat_map(|queue| lengths().map(move |len| (queue, len))) {
        let mut values = random(len, || fastrand::u32(..3));
        values[len / 3..len / 2].fill(2);
        let (input, mut output) = (queue.buffer(&values).unwrap(), queue.scratch(len).unwrap());
        let kept = unique(queue, &input, &mut output).unwrap().get(0).unwrap();
        let mut expected = values.clone();
        expected.dedup();
        assert!(output.slice(..kept).unwrap().to_vec().unwrap() == expected, "{len} on {queue:?}");
        let kept = unique_by(queue, &input, &mut output, closure!(|a: u32, b: u32| a <= b)).unwrap().get(0).unwrap();
        let firsts = values.chunk_by(u32::le).map(|run| run[0]);
        assert!(output.slice(..kept).unwrap().to_vec().unwrap().into_iter().eq(firsts), "{len} on {queue:?}");
    }
}

#[test]
fn histograms_of_any_width_count_every_element() {
    for (queue, len) in queues().iter().flat_map(|queue| [0, 1, 2049, 100_003].map(|len| (queue, len))) {
        let values = random(len, || fastrand::u32(..));
        let input = queue.buffer(&values).unwrap();
        for bins in [1, 7, 8192, 20_000] {
            let (mut counts, mut expected) = (queue.filled(bins, 99).unwrap(), vec![0; bins]);
            histogram(queue, &input, &mut counts, closure!(|x: u32| x as usize % bins)).unwrap();
            values.iter().for_each(|x| expected[*x as usize % bins] += 1);
            assert!(counts.to_vec().unwrap() == expected, "{len} in {bins} bins on {queue:?}");
        }
    }
}

#[test]
fn a_missing_bin_is_never_passed_over() {
    for queue in queues() {
        let (input, bin) = (queue.buffer(&[0, 4, 1]).unwrap(), closure!(|x: usize| x));
        let mut counts = queue.scratch(4).unwrap();
        histogram(&queue, &input, &mut counts, bin).unwrap();
        refused(counts.to_vec(), &["a histogram of 4 bins has no bin 4"]);
        refused(histogram(&queue, &input, &mut counts.slice_mut(..0).unwrap(), bin), &["3 elements", "0 bins"]);
    }
}
