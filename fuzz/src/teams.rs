//! Kernels whose items go through loops and barriers together, compared with the host executor.

use crate::{Failure, Tally};
use cl_runtime::prelude::*;

/// A generated kernel that cannot fault, and in which each item writes an element of its own.
pub struct TeamKernel {
    /// Its text.
    pub source: &'static str,
    /// Launches it with a number, an input and an output.
    pub launch: fn(&Queue, u32, &Slice<u32>, &mut Slice<u32>) -> cl_runtime::Result<Event>,
}

/// Enough for any of the ranges.
const ELEMENTS: u32 = 2200;

impl TeamKernel {
    pub(crate) fn compare(&self, queue: &Queue, tally: &mut Tally) -> Result<(), Failure> {
        let values: Vec<u32> = (0..ELEMENTS).map(|at| at.wrapping_mul(0x9E37_79B9) >> 20).collect();
        for number in 0..6 {
            let run = |queue: &Queue| {
                let mut out = queue.buffer(&values)?;
                (self.launch)(queue, number, &queue.buffer(&values)?, &mut out)?;
                out.to_vec()
            };
            let (expected, found) = (run(&Queue::host())?, run(queue)?);
            if let Some(at) = expected.iter().zip(&found).position(|(expected, found)| expected != found) {
                let (expected, found) = (expected[at], found[at]);
                return Err(Failure::Mismatch(format!(
                    "number {number}, element {at}: host {expected}, device {found}"
                )));
            }
            tally.finished += 1;
        }
        Ok(())
    }
}
