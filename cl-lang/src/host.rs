//! What the host executor needs in order to run a kernel as native Rust.

use std::panic::Location;

/// The work-group that an [`NdItem`](crate::NdItem) belongs to.
pub trait Group {
    /// Suspends the calling work-item until the rest of its group has reached the barrier or finished.
    fn barrier(&self, at: &'static Location<'static>);
}

/// One input of a launch, in host memory and in the host's layout.
#[derive(Clone, Copy, Debug)]
pub struct RawInput {
    /// The value, or the first element. Aligned and not null, even when `len` is zero.
    pub pointer: *mut u8,
    /// The number of elements; 1 for a value.
    pub len: usize,
}

/// Runs one work-item of a kernel. `I` is `Item` or `NdItem`.
///
/// The inputs must match the kernel's, and no other thread may use the memory that it can write.
pub type Body<I> = unsafe fn(I, &[RawInput]);
