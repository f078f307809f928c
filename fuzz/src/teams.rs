//! Kernels whose items go through loops and barriers together, compared with the host executor.

use crate::{Failure, Tally};
use cl_runtime::prelude::*;
use cl_runtime::reduce::Combine;

/// A generated kernel that cannot fault, and in which each item writes an element of its own.
pub struct TeamKernel {
    /// Its text.
    pub source: &'static str,
    /// Launches it with a number, an input, an output and the target of a reducer.
    pub launch: Launcher,
}

type Launcher = fn(&Queue, u32, &Slice<u32>, &mut Slice<u32>, &mut Slice<(u32, u16)>) -> cl_runtime::Result<Event>;

/// A reduction that has no atomic operation.
pub struct Checksum;

#[device]
impl Combine<(u32, u16)> for Checksum {
    fn identity() -> (u32, u16) {
        (0, 0)
    }

    fn combine(a: (u32, u16), b: (u32, u16)) -> (u32, u16) {
        (a.0 ^ b.0, a.1.wrapping_add(b.1))
    }
}

/// Enough for any of the ranges.
const ELEMENTS: u32 = 2200;

impl TeamKernel {
    pub(crate) fn compare(&self, queue: &Queue, tally: &mut Tally) -> Result<(), Failure> {
        let values: Vec<u32> = (0..ELEMENTS).map(|at| at.wrapping_mul(0x9E37_79B9) >> 20).collect();
        for number in 0..6 {
            let run = |queue: &Queue| {
                let (mut out, mut checksum) = (queue.buffer(&values)?, queue.buffer(&[(1, 2)])?);
                (self.launch)(queue, number, &queue.buffer(&values)?, &mut out, &mut checksum)?;
                let (bits, sum) = checksum.get(0)?;
                cl_runtime::Result::<_>::Ok([out.to_vec()?, vec![bits, sum.into()]].concat())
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
