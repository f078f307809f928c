//! Work-groups and barriers, with coroutines.
//!
//! One coroutine runs work-items one after another until one of them stops at a barrier. Only then does the next item
//! need a coroutine of its own, so a kernel without barriers costs little more than a loop.

use super::Stop;
use super::panics::Panic;
use super::stacks::Stacks;
use crate::NdItem;
use cl_lang::host::{self, Body, Group, RawInput};
use corosensei::{Coroutine, CoroutineResult, Yielder};
use std::cell::Cell;
use std::panic::Location;

type Barrier = &'static Location<'static>;

/// The barrier as one coroutine sees it.
#[repr(transparent)]
struct Suspender(Yielder<(), Barrier>);

impl Group for Suspender {
    fn barrier(&self, at: Barrier) {
        self.0.suspend(at);
    }
}

/// What the work-items of the running group share.
struct Work<'a> {
    body: Body<NdItem>,
    inputs: &'a [RawInput],
    local_size: [usize; 3],
    group_count: [usize; 3],
    group_id: [usize; 3],
    /// The local id of the first work-item that has not started.
    next: Cell<Option<[usize; 3]>>,
    /// The global id of the work-item that is running.
    current: &'a Cell<[usize; 3]>,
}

/// A work-item that waits at a barrier.
struct Waiting {
    coroutine: Coroutine<(), Barrier, ()>,
    barrier: Barrier,
    id: [usize; 3],
}

/// Runs the groups one after another, keeping `current` at the id of the running work-item.
///
/// # Safety
///
/// As for [`Body`].
pub(super) unsafe fn run(
    body: Body<NdItem>,
    global: [usize; 3],
    local_size: [usize; 3],
    inputs: &[RawInput],
    stacks: &Stacks,
    current: &Cell<[usize; 3]>,
) -> Result<(), Stop> {
    let group_count = std::array::from_fn(|axis| global[axis] / local_size[axis]);
    std::iter::successors(Some([0; 3]), |&id| successor(id, group_count)).try_for_each(|group_id| {
        Work { body, inputs, local_size, group_count, group_id, next: Cell::new(Some([0; 3])), current }.run(stacks)
    })
}

/// The id after `id`, with dimension 0 varying fastest.
fn successor(mut id: [usize; 3], size: [usize; 3]) -> Option<[usize; 3]> {
    for axis in 0..3 {
        id[axis] += 1;
        if id[axis] < size[axis] {
            return Some(id);
        }
        id[axis] = 0;
    }
    None
}

impl Work<'_> {
    fn run(&self, stacks: &Stacks) -> Result<(), Stop> {
        let (mut waiting, mut released) = (Vec::new(), Vec::new());
        while self.next.get().is_some() {
            let stack = stacks.take().map_err(Stop::Failed)?;
            // SAFETY: the coroutine borrows `self`, and it ends or is dropped before this function returns.
            let coroutine = unsafe { Coroutine::with_stack_unchecked(stack, |yielder, ()| self.start_items(yielder)) };
            self.resume(coroutine, &mut waiting, stacks)?;
        }
        // Every work-item is now at a barrier or finished, and one that has finished counts as having arrived.
        while !waiting.is_empty() {
            std::mem::swap(&mut waiting, &mut released);
            for Waiting { coroutine, id, .. } in released.drain(..) {
                self.current.set(id);
                self.resume(coroutine, &mut waiting, stacks)?;
            }
        }
        Ok(())
    }

    fn resume(
        &self,
        mut coroutine: Coroutine<(), Barrier, ()>,
        waiting: &mut Vec<Waiting>,
        stacks: &Stacks,
    ) -> Result<(), Stop> {
        match coroutine.resume(()) {
            CoroutineResult::Return(()) => stacks.give_back(coroutine.into_stack()),
            CoroutineResult::Yield(barrier) => {
                waiting.push(Waiting { coroutine, barrier, id: self.current.get() });
                let first = waiting[0].barrier;
                // Comparing addresses is a shortcut: one place can have several.
                if !std::ptr::eq(first, barrier) && first != barrier {
                    let message = format!("this barrier is reached while others in the group wait at {first}");
                    return Err(Stop::Panic(Panic { message, file: barrier.file().into(), line: barrier.line() }));
                }
            }
        }
        Ok(())
    }

    fn start_items(&self, yielder: &Yielder<(), Barrier>) {
        let Self { local_size, group_count, group_id, .. } = *self;
        // SAFETY: `Suspender` wraps the yielder transparently.
        let group = unsafe { &*std::ptr::from_ref(yielder).cast::<Suspender>() };
        while let Some(local_id) = self.next.get() {
            self.next.set(successor(local_id, local_size));
            self.current.set(std::array::from_fn(|axis| group_id[axis] * local_size[axis] + local_id[axis]));
            let item = NdItem::on_host(local_id, local_size, group_id, group_count);
            // SAFETY: the caller of `run` vouches for the inputs.
            host::run_work_item(group, || unsafe { (self.body)(item, self.inputs) });
        }
    }
}
