//! Turns accesses of neighbouring elements of a slice into one load or store of [`WIDE_BYTES`].
//!
//! A GPU needs those to be aligned, which its driver cannot know. Here the plan says that each slice starts aligned,
//! and the index must be a multiple of the number of elements by the way it is computed, as `4 * i + j` is.

pub mod merge;
pub mod unroll;

use crate::Type;
use crate::ir::{Address, Symbols, WIDE_BYTES};

/// The element of the slice that the address is in, if several fill a wide access. The emitter sees to larger ones.
fn small_element<'a>(symbols: &'a Symbols, address: &Address) -> Option<&'a Type> {
    let memory = &symbols[address.memory];
    let element = memory.ty.element().filter(|_| memory.space.is_global())?;
    (element.size() < WIDE_BYTES && element.size().is_power_of_two()).then_some(element)
}
