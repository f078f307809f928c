//! Kernels over slices, launched with lengths that just fit and that just do not. No fault may be lost.

use crate::{Failure, Tally, fault_of, panics};
use cl_runtime::Launch;
use cl_runtime::prelude::*;

/// A kernel's integer arguments.
pub type Numbers = (usize, u32, i32);

/// A generated kernel that reads two slices and writes elements of a third that no other work-item does.
pub struct SliceKernel {
    /// Its text.
    pub source: &'static str,
    /// The range that it runs over.
    pub size: [usize; 2],
    /// The arguments to try.
    pub numbers: &'static [Numbers],
    /// The kernel.
    pub launch: Launcher,
    /// What it does for one work-item, given the ids and the sizes.
    pub work_item: WorkItem,
}

type Launcher = for<'k> fn(Numbers, &'k Slice<u32>, &'k Slice<u32>, &'k mut Slice<u32>) -> Launch<'k, Item>;
type WorkItem = fn([usize; 2], [usize; 2], Numbers, &[u32], &[u32], &mut [u32]);

const LONGEST: usize = 1024;

/// Small, so that they can serve as indices.
fn contents(len: usize) -> Vec<u32> {
    (0..len as u32).map(|at| (at * 7 + 3) % 11).collect()
}

impl SliceKernel {
    pub(crate) fn compare(&self, queue: &Queue, tally: &mut Tally) -> Result<(), Failure> {
        for &numbers in self.numbers {
            let fitting = self.shortest_lengths(numbers);
            let shortened = (0..3).filter(|slice| fitting[*slice] > 0).map(|slice| {
                let mut lengths = fitting;
                lengths[slice] -= 1;
                lengths
            });
            // The fitting lengths come first and last, since the runtime may remember what it proved.
            for lengths in [fitting].into_iter().chain(shortened).chain([[LONGEST; 3], [0; 3], fitting]) {
                self.compare_launch(numbers, lengths, queue, tally)?;
            }
        }
        Ok(())
    }

    fn on_host(&self, id: [usize; 2], numbers: Numbers, slices: &mut [Vec<u32>; 3]) -> Result<(), panics::Panic> {
        let [a, b, out] = slices;
        panics::catch(|| (self.work_item)(id, self.size, numbers, a, b, out))
    }

    /// Lengths at which the kernel finishes while one less makes it panic, where there are such.
    fn shortest_lengths(&self, numbers: Numbers) -> [usize; 3] {
        let finishes = |lengths: [usize; 3]| {
            let mut slices = lengths.map(contents);
            let mut ids = (0..self.size[0]).flat_map(|i| (0..self.size[1]).map(move |j| [i, j]));
            ids.all(|id| self.on_host(id, numbers, &mut slices).is_ok())
        };
        let mut lengths = [LONGEST; 3];
        let candidates: Vec<usize> = (0..LONGEST).collect();
        for slice in 0..3 {
            lengths[slice] = candidates.partition_point(|&len| {
                let mut tried = lengths;
                tried[slice] = len;
                !finishes(tried)
            });
        }
        lengths
    }

    fn compare_launch(
        &self,
        numbers: Numbers,
        lengths: [usize; 3],
        queue: &Queue,
        tally: &mut Tally,
    ) -> Result<(), Failure> {
        let run = |queue: &Queue| -> cl_runtime::Result<_> {
            let [a, b, out] = lengths.map(|len| queue.buffer(&contents(len)));
            let (a, b, mut out) = (a?, b?, out?);
            Ok(match fault_of(&queue.parallel_for(self.size, (self.launch)(numbers, &a, &b, &mut out))?)? {
                Some(fault) => Err(fault),
                None => Ok(out.to_vec()?),
            })
        };
        // Any of the work-items that panic may be the one reported.
        let is_real = |fault: &cl_runtime::Fault| {
            let id = [fault.work_item()[0], fault.work_item()[1]];
            self.on_host(id, numbers, &mut lengths.map(contents)).is_err_and(|panic| panic.is(fault))
        };
        match (run(&Queue::host())?, run(queue)?) {
            (Ok(expected), Ok(found)) if expected == found => tally.finished += 1,
            (Err(_), Err(fault)) if is_real(&fault) => tally.faulted += 1,
            (expected, found) => {
                return Err(Failure::Mismatch(format!(
                    "range {:?}, numbers {numbers:?}, lengths {lengths:?}: host {expected:?}, device {found:?}",
                    self.size
                )));
            }
        }
        Ok(())
    }
}
