//! The cost of launching a kernel that does nothing, against setting its arguments and enqueueing it by hand.

use crate::bench::Bench;
use crate::opencl::{Argument, Floats, set_arguments};
use crate::report::{self, Subject, Work};
use crate::timing;
use anyhow::Result;
use cl_runtime::prelude::*;
use ocl::core::Event;

const ITEMS: usize = 64;
const SOURCE: &str = "kernel void empty(float value, global float *out) {}";

#[kernel]
fn empty(_it: Item, _value: f32, _out: &mut [f32]) {}

pub fn run(bench: &Bench) -> Result<()> {
    let Bench { queue, raw, .. } = bench;
    let mut out = queue.buffer(&[0.0f32; ITEMS])?;
    let launch = || Ok(queue.parallel_for(ITEMS, empty(1.0, &mut out)).map(drop)?);

    let (kernel, raw_out) = (raw.build(SOURCE, "empty", Floats::Exact)?, raw.buffer(&[0.0f32; ITEMS])?);
    let launch_raw = |event: Option<&mut Event>| {
        set_arguments(&kernel, [Argument::Float(1.0), Argument::Buffer(&raw_out)])?;
        raw.enqueue(&kernel, [ITEMS, 1], [ITEMS, 1], event)
    };

    let seconds = timing::medians(&mut [
        timing::batch(launch, || Ok(queue.finish()?)),
        timing::batch(|| launch_raw(Some(&mut Event::null())), || raw.finish()),
        timing::batch(|| launch_raw(None), || raw.finish()),
    ])?;
    let subject = Subject::new("empty launch", ITEMS, Work::Launch);
    report::print_row(bench, subject, seconds[0], &[("raw OpenCL", seconds[1]), ("raw, no event", seconds[2])]);
    Ok(())
}
