//! `unique` and `reduce_by_key`, on runs of equal keys that are four long on average.

use crate::bench::Bench;
use crate::data::{agree, random};
use crate::report::{self, Subject, Work};
use crate::timing;
use anyhow::{Result, ensure};
use cl_runtime::prelude::*;

fn random_keys(bench: &Bench) -> Vec<u32> {
    let (mut random, mut key) = (fastrand::Rng::new(), 0);
    let next = || {
        key += u32::from(random.u8(..4) == 0);
        key
    };
    std::iter::repeat_with(next).take(super::stream::length(bench)).collect()
}

/// The work reads `arrays` whole ones, and writes a quarter as much.
fn time(bench: &Bench, name: &str, len: usize, arrays: usize, work: impl FnMut() -> Result<()>) -> Result<()> {
    let seconds = timing::medians(&mut [timing::batch(work, || Ok(bench.queue.finish()?))])?[0];
    let cub = bench.cub.seconds(name, len)?.map(|seconds| ("CUB", seconds));
    let subject =
        Subject::new(name, format!("2^{}", len.ilog2()), Work::Bytes(arrays * (len + len / 4) * size_of::<u32>()));
    report::print_row(bench, subject, seconds, cub.as_slice());
    Ok(())
}

pub fn run_unique(bench: &Bench) -> Result<()> {
    let (queue, mut keys) = (&bench.queue, random_keys(bench));
    let (input, mut output) = (queue.buffer(&keys)?, queue.zeroed(keys.len())?);
    let kept = cl_algorithms::unique(queue, &input, &mut output)?.get(0)?;
    keys.dedup();
    ensure!(output.slice(..kept)?.to_vec()? == keys, "our result is wrong");
    time(bench, "unique", input.len(), 1, || Ok(cl_algorithms::unique(queue, &input, &mut output).map(drop)?))
}

pub fn run_by_key(bench: &Bench) -> Result<()> {
    let (queue, mut keys) = (&bench.queue, random_keys(bench));
    let (len, values) = (keys.len(), random(keys.len()));
    let (key_buffer, value_buffer) = (queue.buffer(&keys)?, queue.buffer(&values)?);
    let (mut names, mut sums, add) =
        (queue.zeroed(len)?, queue.filled(len, f32::NAN)?, closure!(|a: f32, b: f32| a + b));
    let runs = cl_algorithms::reduce_by_key(queue, &key_buffer, &value_buffer, &mut names, &mut sums, add)?.get(0)?;

    let mut rest = values.iter();
    let expected = Vec::from_iter(keys.chunk_by(u32::eq).map(|run| rest.by_ref().take(run.len()).sum::<f32>()));
    keys.dedup();
    ensure!(names.slice(..runs)?.to_vec()? == keys, "our keys are wrong");
    agree(&sums.slice(..runs)?.to_vec()?, &expected, 1e-5)?;
    time(bench, "reduce_by_key", len, 2, || {
        Ok(cl_algorithms::reduce_by_key(queue, &key_buffer, &value_buffer, &mut names, &mut sums, add).map(drop)?)
    })
}
