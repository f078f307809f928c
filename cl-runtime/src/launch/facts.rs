//! A launch, as the compiler's proofs see it.

use super::{Arguments, Grid, Supplied};
use cl_codegen::{LaunchFacts, Module};

pub(super) struct Facts<'a, 'k> {
    pub(super) module: &'a Module,
    pub(super) grid: &'a Grid,
    pub(super) arguments: &'a Arguments<'k>,
}

impl LaunchFacts for Facts<'_, '_> {
    fn global_size(&self) -> [usize; 3] {
        self.grid.global
    }

    fn local_size(&self) -> [usize; 3] {
        self.grid.local.unwrap_or([1; 3])
    }

    fn len(&self, input: usize) -> usize {
        self.arguments.supplied[input].len()
    }

    fn has_offsets(&self) -> bool {
        self.arguments
            .supplied
            .iter()
            .any(|supplied| matches!(supplied, Supplied::Memory { view, .. } if view.range.start > 0))
    }

    fn is_aligned(&self, bytes: usize) -> bool {
        self.arguments.supplied.iter().zip(&self.module.inputs).all(|(supplied, input)| {
            let Supplied::Memory { view, .. } = supplied else { return true };
            let [start, len] = [view.range.start, view.range.len()].map(|count| count.saturating_mul(input.ty.size()));
            start.is_multiple_of(bytes) || len < bytes
        })
    }

    fn read(&self, input: usize, offset: usize, field: &mut [u8]) {
        self.arguments.with_value(self.module, input, |bytes| {
            // SAFETY: only a plain value has uninitialised bytes, and those are padding, where no field lies.
            field.copy_from_slice(unsafe { bytes[offset..][..field.len()].assume_init_ref() });
        });
    }
}
