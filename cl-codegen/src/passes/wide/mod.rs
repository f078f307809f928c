//! Turns accesses of neighbouring elements of a slice into one load or store of [`WIDE_BYTES`].
//!
//! A GPU needs those to be aligned, which its driver cannot know. Here the plan says that each slice starts aligned,
//! and the index must be a multiple of the number of elements by the way it is computed, as `4 * i + j` is.

mod expand;
mod merge;
mod sums;

use crate::ir::{Address, Space};
use crate::ir::{Kernel, WIDE_BYTES};
use crate::{Type, TypeKind};

pub use merge::run as merge;

/// Writes out short loops over slices, if more accesses can then be merged.
pub fn expand(kernel: &mut Kernel) {
    if let Some(mut expanded) = expand::expanded(kernel) {
        super::clean(&mut expanded);
        if merge(&mut expanded.clone()) > merge(&mut kernel.clone()) {
            *kernel = expanded;
        }
    }
}

/// The element of the slice that the address is in, if several fill a wide access. The emitter sees to larger ones.
fn small_element<'k>(kernel: &'k Kernel, address: &Address) -> Option<&'k Type> {
    let memory = &kernel[address.memory];
    let (Space::Global { .. }, TypeKind::Array(element, _)) = (&memory.space, memory.ty.kind()) else { return None };
    (element.size() < WIDE_BYTES && element.size().is_power_of_two()).then_some(element)
}
