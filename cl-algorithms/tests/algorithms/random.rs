//! Known answers, agreement of device and host, and statistics. The seeds are fixed, so no test fails by chance.

use crate::support::{queues, refused};
use cl_algorithms::random::{Philox, philox4x32};
use cl_runtime::prelude::*;

#[kernel]
fn encrypt(it: Item, inputs: &[([u32; 4], [u32; 2])], out: &mut [[u32; 4]]) {
    let (counter, key) = inputs[it.global_id(0)];
    out[it.global_id(0)] = philox4x32(counter, key);
}

#[test]
fn philox_gives_the_known_answers_of_random123() {
    let digits_of_pi = ([0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344], [0xa4093822, 0x299f31d0]);
    let inputs = [([0; 4], [0; 2]), ([u32::MAX; 4], [u32::MAX; 2]), digits_of_pi];
    let answers = [
        [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8],
        [0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd],
        [0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1],
    ];
    for queue in queues() {
        let mut out = queue.zeroed(3).unwrap();
        queue.parallel_for(3, encrypt(&queue.buffer(&inputs).unwrap(), &mut out)).unwrap();
        assert_eq!(out.to_vec().unwrap(), answers);
    }
}

#[test]
fn a_stream_is_the_blocks_of_its_counters() {
    let mut random = Philox::new(2 << 32 | 1, 4 << 32 | 3);
    random.skip(4 * (6 << 32 | 5));
    let words = [(); 8].map(|()| random.next_u32());
    assert_eq!(words, [philox4x32([5, 6, 3, 4], [1, 2]), philox4x32([6, 6, 3, 4], [1, 2])].as_flattened());
    assert_eq!(Philox::new(0, 0).next_u64(), 0xe169c58d_6627e8d5);
}

#[test]
fn skipping_is_drawing_and_wraps() {
    let mut random = Philox::new(1, 2);
    let words = [(); 32].map(|()| random.next_u32());
    for (drawn, skipped) in (0..9).flat_map(|drawn| (0..9).map(move |skipped| (drawn, skipped))) {
        let mut random = Philox::new(1, 2);
        (0..drawn).for_each(|_| _ = random.next_u32());
        random.skip(skipped as u64);
        assert_eq!([(); 6].map(|()| random.next_u32()), words[drawn + skipped..][..6]);
    }
    let mut random = Philox::new(1, 2);
    random.skip(u64::MAX);
    random.next_u32();
    assert_eq!(random.next_u32(), words[0]);
}

#[derive(Clone, Copy, Debug, Default, DeviceType)]
struct Draws {
    exact: (u32, u64, u32, u64, f32, f64),
    normal: (f32, [f64; 2]),
}

#[device]
fn draw(random: &mut Philox, bound: u32) -> Draws {
    random.skip(u64::from(bound % 7));
    let (word, wide) = (random.next_u32(), random.next_u64());
    let (small, large) = (random.below_u32(bound), random.below_u64(u64::from(bound) << 32));
    let exact = (word, wide, small, large, random.uniform(), random.uniform());
    Draws { exact, normal: (random.normal(), random.normal_pair()) }
}

#[kernel]
fn draw_all(it: Item, bound: u32, states: &mut [Philox], out: &mut [Draws]) {
    out[it.global_id(0)] = draw(&mut states[it.global_id(0)], bound);
}

#[test]
fn devices_draw_what_the_host_does_across_launches() {
    for queue in queues() {
        let mut on_host: Vec<_> = (0..500).map(|stream| Philox::new(u64::MAX - 5, stream << 29)).collect();
        let (mut states, mut out) = (queue.buffer(&on_host).unwrap(), queue.scratch(500).unwrap());
        for bound in [1, 6, (1 << 31) + 1, u32::MAX] {
            queue.parallel_for(500, draw_all(bound, &mut states, &mut out)).unwrap();
            for (found, random) in out.to_vec().unwrap().into_iter().zip(&mut on_host) {
                let expected = draw(random, bound);
                assert_eq!(found.exact, expected.exact);
                assert!((found.normal.0 - expected.normal.0).abs() < 1e-5);
                assert!((0..2).all(|i| (found.normal.1[i] - expected.normal.1[i]).abs() < 1e-13));
            }
        }
        let launch = queue.parallel_for(500, draw_all(0, &mut states, &mut out));
        refused(launch.and_then(|event| event.wait()), &["no number below 0", "tests/algorithms/random.rs"]);
    }
}

#[kernel]
fn floats<T: DeviceFloat>(it: Item, out: &mut [T]) {
    let mut random = Philox::new(1, it.global_id(0) as u64);
    out[it.global_id(0)] = random.uniform::<T>() + random.normal::<T>();
}

#[test]
fn single_precision_needs_no_doubles() {
    assert!(!floats::source::<f32>().unwrap().contains("double"));
    assert!(floats::source::<f64>().unwrap().contains("double"));
}

const SAMPLES: usize = 100_000;

/// Samples along one stream, across streams and across seeds.
fn samplings<T>(draw: impl Fn(&mut Philox) -> T) -> [Vec<T>; 3] {
    let (mut one, indices) = (Philox::new(9, 0), || 0..SAMPLES as u64);
    [
        indices().map(|_| draw(&mut one)).collect(),
        indices().map(|stream| draw(&mut Philox::new(9, stream))).collect(),
        indices().map(|seed| draw(&mut Philox::new(seed, 0))).collect(),
    ]
}

/// Pearson's test, to five deviations either way.
#[track_caller]
fn assert_distributed(bins: impl Iterator<Item = usize>, chances: &[f64]) {
    let mut counts = vec![0.0; chances.len()];
    bins.for_each(|bin| counts[bin] += 1.0);
    let (total, freedom) = (counts.iter().sum::<f64>(), (chances.len() - 1) as f64);
    let statistic: f64 = counts.iter().zip(chances).map(|(count, p)| (count - total * p).powi(2) / (total * p)).sum();
    assert!((statistic - freedom).abs() < 5.0 * (2.0 * freedom).sqrt(), "chi-squared is {statistic} for {counts:?}");
}

#[test]
fn uniform_floats_fill_the_unit_square_evenly() {
    let singles = samplings(|random| f64::from(random.uniform::<f32>()));
    for samples in singles.into_iter().chain(samplings(Philox::uniform::<f64>)) {
        assert!(samples.iter().all(|sample| (0.0..1.0).contains(sample)));
        let cell = |pair: &[f64]| (pair[0] * 16.0) as usize * 16 + (pair[1] * 16.0) as usize;
        assert_distributed(samples.chunks(2).map(cell), &[1.0 / 256.0; 256]);
    }
    let last_bits = samplings(|random| (random.uniform::<f64>() * 2f64.powi(53)) as usize % 64);
    assert_distributed(last_bits.into_iter().flatten(), &[1.0 / 64.0; 64]);
}

/// At three quarters of the type's range, a remainder would favour the first third, and scaling every third number.
#[test]
fn bounded_integers_have_no_bias() {
    let narrow = samplings(|random| u64::from(random.below_u32(3 << 30))).map(|samples| (samples, 30));
    let wide = samplings(|random| random.below_u64(3 << 62)).map(|samples| (samples, 62));
    for (samples, shift) in narrow.into_iter().chain(wide) {
        assert_distributed(samples.iter().map(|x| ((x >> shift) * 3 + x % 3) as usize), &[1.0 / 9.0; 9]);
    }
}

#[test]
fn normal_pairs_are_normal_and_independent() {
    // The chances of 0 to 1, 1 to 2, 2 to 3 and more deviations on one side.
    let side = [0.341_344_746, 0.135_905_122, 0.021_400_234, 0.001_349_898];
    let bin = |x: f64| (x.abs() as usize).min(3) + 4 * usize::from(x < 0.0);
    let singles = samplings(|random| random.normal_pair::<f32>().map(f64::from));
    for pairs in singles.into_iter().chain(samplings(Philox::normal_pair::<f64>)) {
        assert!(pairs.as_flattened().iter().all(|x| x.is_finite()));
        (0..2).for_each(|i| assert_distributed(pairs.iter().map(|pair| bin(pair[i])), &[side, side].concat()));
        let mean = |f: fn(f64, f64) -> f64| pairs.iter().map(|&[x, y]| f(x, y)).sum::<f64>() / SAMPLES as f64;
        let error = 5.0 / (SAMPLES as f64).sqrt();
        assert!(mean(|x, y| x * y).abs() < error);
        assert!((mean(|x, y| x * x * y * y) - 1.0).abs() < error * 8f64.sqrt());
    }
}
