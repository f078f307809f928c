//! Local memory beyond what a driver lets a launch pass. A program can still declare it, if its plan has the lengths.

use super::LaunchFacts;
use crate::ir::{Kernel, Space, memories_in};
use crate::plan::LocalLens;

/// Later passes add votes, and padding between the arrays.
const MARGIN_BYTES: usize = 1 << 10;

#[derive(Debug, Default)]
pub struct Locals {
    /// The input and the size of an element, for each that a launch gives the length of.
    sized_at_launch: Vec<(usize, usize)>,
    fixed_bytes: usize,
    /// At most this many for each work-item.
    scratch_bytes: usize,
}

impl Locals {
    pub fn of(kernel: &Kernel) -> Self {
        let mut locals = Self { fixed_bytes: MARGIN_BYTES, ..Self::default() };
        for memory in memories_in(&kernel.body).into_iter().map(|id| &kernel.symbols[id]) {
            let element_bytes = memory.ty.element().map_or(0, |element| element.size());
            match memory.space {
                Space::LocalSizedAtLaunch(input) => locals.sized_at_launch.push((input, element_bytes)),
                Space::Local => locals.fixed_bytes = locals.fixed_bytes.saturating_add(memory.ty.size()),
                Space::Scratch => locals.scratch_bytes = locals.scratch_bytes.saturating_add(element_bytes),
                _ => {}
            }
        }
        locals
    }

    /// The lengths to declare, if the launch may need more than `passable` bytes. It is refused if there are too many.
    pub fn to_declare(&self, launch: &impl LaunchFacts, passable: usize) -> Option<LocalLens> {
        let scratch_bytes = launch.local_size().into_iter().fold(self.scratch_bytes, usize::saturating_mul);
        let sized = self.sized_at_launch.iter().map(|(input, bytes)| launch.len(*input).saturating_mul(*bytes));
        if sized.fold(self.fixed_bytes.saturating_add(scratch_bytes), usize::saturating_add) <= passable {
            return None;
        }
        LocalLens::new(self.sized_at_launch.iter().map(|(input, _)| (*input, launch.len(*input))))
    }
}
