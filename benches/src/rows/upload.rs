//! Writing a `Vec` to the device. The runtime passes it through pinned memory, and the peers hand the driver either
//! that `Vec` or a copy that is pinned already.

use crate::bench::Bench;
use crate::data::{agree, random};
use crate::report::{self, Subject, Work};
use crate::timing;
use anyhow::{Context, Result};

pub fn run(bench: &Bench) -> Result<()> {
    let Bench { queue, raw, .. } = bench;
    let n = raw.size(1 << 26, 1 << 24);
    let (values, mut found) = (random(n), vec![f32::NAN; n]);
    let (mut ours, theirs) = (queue.buffer(&found)?, raw.buffer(&found)?);
    ours.write(&values)?;
    agree(&ours.to_vec()?, &values, 0.0).context("our result is wrong")?;
    raw.write(&theirs, &values)?;
    raw.read(&theirs, &mut found)?;
    agree(&found, &values, 0.0).context("the result of raw OpenCL is wrong")?;

    let pinned = raw.pinned(&values)?;

    let seconds = timing::medians(&mut [
        timing::batch(|| Ok(ours.write(&values)?), || Ok(queue.finish()?)),
        timing::batch(|| raw.write(&theirs, &values), || raw.finish()),
        timing::batch(|| raw.write(&theirs, pinned), || raw.finish()),
    ])?;
    let bytes = size_of_val(&values[..]);
    let subject = Subject::new("upload", format!("{} MiB", bytes >> 20), Work::Transfer(bytes));
    report::print_row(bench, subject, seconds[0], &[("raw OpenCL", seconds[1]), ("raw, pinned", seconds[2])]);
    Ok(())
}
