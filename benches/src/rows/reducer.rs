//! A sum of floats through a `Reducer`. Its peer gives each work-item the same values, and is as accurate: it adds up
//! the sums of the groups in further launches.

use super::primitives::{CHUNK, chunk_sum};
use crate::bench::Bench;
use crate::data::{agree, random};
use crate::opencl::{Argument, Floats, RawDevice, set_arguments};
use crate::report::{self, Subject, Work};
use crate::timing::{self, Batch};
use anyhow::{Context, Result, ensure};
use cl_runtime::prelude::*;
use cl_runtime::reduce::{MaxWithIndex, Sum};
use ocl::core::Mem;
use rayon::prelude::*;

const PEER_GROUPS: [usize; 4] = [128, 256, 512, 1024];

#[kernel]
fn add_up<const COUNT: usize>(it: Item, values: &[f32], mut total: Reducer<f32, Sum>) {
    for k in 0..COUNT {
        total.combine(values[k * it.global_size(0) + it.global_id(0)]);
    }
}

pub fn run(bench: &Bench) -> Result<()> {
    let values = random(super::stream::length(bench));
    row::<1>(bench, &values)?;
    row::<256>(bench, &values)
}

#[kernel]
fn find_greatest<const COUNT: usize>(it: Item, values: &[f32], mut greatest: Reducer<(f32, usize), MaxWithIndex>) {
    for k in 0..COUNT {
        let index = k * it.global_size(0) + it.global_id(0);
        greatest.combine((values[index], index));
    }
}

/// A reduction without atomics, against a sum of the same values with them.
pub fn run_with_index(bench: &Bench) -> Result<()> {
    let values = random(super::stream::length(bench));
    row_with_index::<1>(bench, &values)?;
    row_with_index::<256>(bench, &values)
}

fn row_with_index<const COUNT: usize>(bench: &Bench, values: &[f32]) -> Result<()> {
    let (queue, items) = (&bench.queue, values.len() / COUNT);
    let (input, mut total, mut greatest) = (queue.buffer(values)?, queue.zeroed(1)?, queue.buffer(&[(f32::MIN, 0)])?);
    queue.parallel_for(items, find_greatest::<COUNT>(&input, &mut greatest))?;
    let expected = values.iter().copied().zip(0..).reduce(|best, next| if next.0 > best.0 { next } else { best });
    ensure!(Some(greatest.get(0)?) == expected, "our result is wrong");

    let finish = || Ok(queue.finish()?);
    let seconds = timing::medians(&mut [
        timing::batch(
            || Ok(queue.parallel_for(items, find_greatest::<COUNT>(&input, &mut greatest)).map(drop)?),
            finish,
        ),
        timing::batch(|| Ok(queue.parallel_for(items, add_up::<COUNT>(&input, &mut total)).map(drop)?), finish),
    ])?;
    let size = format!("2^{}", values.len().ilog2());
    let subject = Subject::new(format!("MaxWithIndex, {COUNT} per item"), size, Work::Bytes(size_of_val(values)));
    report::print_row(bench, subject, seconds[0], &[("Sum", seconds[1])]);
    Ok(())
}

/// Each work-item combines `COUNT` values.
fn row<const COUNT: usize>(bench: &Bench, values: &[f32]) -> Result<()> {
    let queue = &bench.queue;
    let items = values.len() / COUNT;
    let expected = [values.par_chunks(CHUNK).map(chunk_sum).sum::<f64>() as f32];

    let input = queue.buffer(values)?;
    let mut total = queue.zeroed(1)?;
    queue.parallel_for(items, add_up::<COUNT>(&input, &mut total))?;
    agree(&total.to_vec()?, &expected, 1e-5).context("our result is wrong")?;
    let launch = || Ok(queue.parallel_for(items, add_up::<COUNT>(&input, &mut total)).map(drop)?);
    let ours = timing::batch(launch, || Ok(queue.finish()?));

    let raw_input = bench.raw.buffer(values)?;
    let mut peers = Vec::new();
    for group in PEER_GROUPS.into_iter().filter(|group| *group <= queue.device().max_group_size()) {
        let (mut peer, output) = peer(&bench.raw, &raw_input, items, COUNT, group)?;
        let mut found = [f32::NAN];
        peer(1)?;
        bench.raw.read(&output, &mut found)?;
        agree(&found, &expected, 1e-5).context("the result of OpenCL C is wrong")?;
        peers.push(peer);
    }
    let peer = timing::fastest(peers)?.context("the device runs the peer in no group size")?;

    let seconds = timing::medians(&mut [ours, peer])?;
    let size = format!("2^{}", values.len().ilog2());
    let subject = Subject::new(format!("Reducer, {COUNT} per item"), size, Work::Bytes(size_of_val(values)));
    report::print_row(bench, subject, seconds[0], &[("OpenCL C", seconds[1])]);
    Ok(())
}

/// The launches that add up `count` values for each of `items`, a power of two, and the buffer that gets the sum.
fn peer<'a>(raw: &'a RawDevice, values: &Mem, items: usize, count: usize, group: usize) -> Result<(Batch<'a>, Mem)> {
    let mut levels = Vec::new();
    let mut input = values.clone();
    let mut items = items;
    let mut count = count;
    while items > 1 {
        let group = group.min(items);
        let output = raw.buffer(&vec![f32::NAN; items / group])?;
        let kernel = raw.build(include_str!("reducer.cl"), "sum_groups", Floats::Exact)?;
        set_arguments(&kernel, [Argument::Buffer(&input), Argument::Uint(count as u32), Argument::Buffer(&output)])?;
        // A kernel does not keep its arguments alive.
        levels.push((kernel, items, group, output.clone()));
        input = output;
        items /= group;
        count = 1;
    }
    let launch = move || {
        levels.iter().try_for_each(|(kernel, items, group, _)| raw.enqueue(kernel, [*items, 1], [*group, 1], None))
    };
    Ok((timing::batch(launch, || raw.finish()), input))
}
