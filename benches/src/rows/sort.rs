//! Sorting random `u32`s: alone, with a value each, and by a comparison.

use crate::bench::Bench;
use crate::report::{self, Subject, Work};
use crate::timing::{self, Batch};
use anyhow::{Result, ensure};
use cl_algorithms::{sort, sort_by, sort_pairs};
use cl_runtime::prelude::*;
use fastrand::Rng;
use rayon::prelude::*;
use std::cell::RefCell;

pub fn run_keys(bench: &Bench) -> Result<()> {
    let keys = random_keys(bench);
    let mut peers = vec![];
    peers.extend(rayon_seconds(bench, &keys, |keys| keys.par_sort_unstable())?);
    peers.extend(bench.cub.seconds("sort", keys.len())?.map(|seconds| ("CUB", seconds)));
    let ours = our_seconds(bench, &keys, |keys| sort(&bench.queue, keys))?;
    report::print_row(bench, subject("sort, u32", keys.len(), 1), ours, &peers);
    Ok(())
}

pub fn run_pairs(bench: &Bench) -> Result<()> {
    let (queue, keys) = (&bench.queue, random_keys(bench));
    let places: Vec<u32> = (0..keys.len() as u32).collect();
    let mut pairs: Vec<_> = keys.iter().copied().zip(places.iter().copied()).collect();
    let mut peers = vec![];
    peers.extend(rayon_seconds(bench, &pairs, |pairs| pairs.par_sort_by_key(|pair| pair.0))?);
    peers.extend(bench.cub.seconds("sort_pairs", keys.len())?.map(|seconds| ("CUB", seconds)));

    let mut values = queue.buffer(&places)?;
    sort_pairs(queue, &mut queue.buffer(&keys)?, &mut values)?;
    pairs.par_sort_unstable();
    ensure!(values.to_vec()?.iter().eq(pairs.iter().map(|pair| &pair.1)), "our values are wrong");
    let ours = our_seconds(bench, &keys, |keys| sort_pairs(queue, keys, &mut values))?;
    report::print_row(bench, subject("sort_pairs, u32", keys.len(), 2), ours, &peers);
    Ok(())
}

pub fn run_by(bench: &Bench) -> Result<()> {
    let keys = random_keys(bench);
    let mut peers = vec![];
    peers.extend(rayon_seconds(bench, &keys, |keys| keys.par_sort_by(u32::cmp))?);
    peers.extend(bench.cub.seconds("sort_by", keys.len())?.map(|seconds| ("CUB", seconds)));
    let ours = our_seconds(bench, &keys, |keys| sort_by(&bench.queue, keys, closure!(|a: u32, b: u32| a.cmp(&b))))?;
    report::print_row(bench, subject("sort_by, u32", keys.len(), 1), ours, &peers);
    Ok(())
}

fn random_keys(bench: &Bench) -> Vec<u32> {
    let length = if bench.raw.is_gpu { 1 << 26 } else { 1 << 24 };
    (0..length).into_par_iter().map_init(Rng::new, |random, _| random.u32(..)).collect()
}

/// A sort must read and write each of its buffers once.
fn subject(name: &str, length: usize, buffers: usize) -> Subject {
    Subject::new(name, format!("2^{}", length.ilog2()), Work::Bytes(2 * buffers * length * size_of::<u32>()))
}

fn our_seconds(
    bench: &Bench,
    keys: &[u32],
    mut sort: impl FnMut(&mut Slice<u32>) -> cl_runtime::Result<()>,
) -> Result<f64> {
    let queue = &bench.queue;
    let (unsorted, mut buffer, mut expected) = (queue.buffer(keys)?, queue.buffer(keys)?, keys.to_vec());
    sort(&mut buffer)?;
    expected.par_sort_unstable();
    ensure!(buffer.to_vec()? == expected, "our result is wrong");

    let buffer = RefCell::new(buffer);
    let restore = || Ok(buffer.borrow_mut().copy_from(&unsorted)?);
    seconds_after(restore, || Ok(sort(&mut buffer.borrow_mut())?), || Ok(queue.finish()?))
}

fn rayon_seconds<T: Copy>(bench: &Bench, unsorted: &[T], sort: fn(&mut [T])) -> Result<Option<(&'static str, f64)>> {
    if bench.raw.is_gpu {
        return Ok(None);
    }
    let values = RefCell::new(unsorted.to_vec());
    let run = |work: &dyn Fn(&mut [T])| {
        work(std::hint::black_box(&mut values.borrow_mut()));
        Ok(())
    };
    let seconds = seconds_after(|| run(&|values| values.copy_from_slice(unsorted)), || run(&sort), || Ok(()))?;
    Ok(Some(("rayon", seconds)))
}

/// The time that a sort adds to restoring its input.
fn seconds_after(
    restore: impl Fn() -> Result<()>,
    mut sort: impl FnMut() -> Result<()>,
    wait: impl Fn() -> Result<()>,
) -> Result<f64> {
    let both: Batch = timing::batch(|| restore().and_then(|()| sort()), &wait);
    let seconds = timing::medians(&mut [both, timing::batch(&restore, &wait)])?;
    Ok(seconds[0] - seconds[1])
}
