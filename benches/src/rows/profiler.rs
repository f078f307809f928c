//! The cost of the profiler, for kernels of about 100 us.

use crate::bench::Bench;
use crate::data::{agree, random};
use crate::report::{self, Subject, Work};
use crate::timing::{self, Batch};
use anyhow::{Result, ensure};
use cl_runtime::Profiler;
use cl_runtime::prelude::*;

#[kernel]
fn double(it: Item, x: &[f32], out: &mut [f32]) {
    out[it.global_id(0)] = 2.0 * x[it.global_id(0)];
}

pub fn run(bench: &Bench) -> Result<()> {
    let values = random(bench.raw.size(48 << 20, 1 << 19));
    let profiled = {
        let _profiler = Profiler::start();
        Queue::builder().device(bench.queue.device()).build()?
    };
    let (x, mut out) = (profiled.buffer(&values)?, profiled.zeroed(values.len())?);
    profiled.parallel_for(x.len(), double(&x, &mut out))?;
    agree(&out.to_vec()?, &Vec::from_iter(values.iter().map(|value| 2.0 * value)), 0.0)?;

    let out = std::cell::RefCell::new(out);
    let launches = |queue: &Queue, count: usize| {
        (0..count).try_for_each(|_| queue.parallel_for(x.len(), double(&x, &mut out.borrow_mut())).map(drop))?;
        queue.finish()
    };
    let with: Batch = Box::new(|count| {
        let profiler = Profiler::start();
        launches(&profiled, count)?;
        let timed: u64 = profiler.stop().totals().iter().map(|total| total.count - total.untimed).sum();
        ensure!(timed == count as u64, "the profiler timed {timed} of {count} launches");
        Ok(())
    });
    let seconds = timing::medians(&mut [with, Box::new(|count| Ok(launches(&bench.queue, count)?))])?;
    let subject = Subject::new("with the profiler", values.len(), Work::Bytes(2 * size_of_val(&*values)));
    report::print_row(bench, subject, seconds[0], &[("without", seconds[1])]);
    Ok(())
}
