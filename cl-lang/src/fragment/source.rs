//! What a fragment can be loaded from.

use crate::View;
use cl_macros::device;

/// Local memory serves this many neighbouring bytes at once, and a matrix unit reads them in pieces.
const LINE_BYTES: usize = 128;
const PIECE_BYTES: usize = 16;

/// A [`View`] of two dimensions, or a [`Swizzled`] one.
#[diagnostic::on_unimplemented(
    message = "a fragment of `{T}` cannot be loaded from `{Self}`",
    note = "use a `View<{T}, 2>`"
)]
pub trait Source<'a, T>: Stored<'a, T> {}

#[device(crate = crate)]
pub trait Stored<'a, T> {
    #[doc(hidden)]
    const IS_SWIZZLED: bool;

    #[doc(hidden)]
    fn stored_view(self) -> View<'a, T, 2>;
}

/// A matrix in local memory whose rows are shuffled in pieces of 16 bytes, so that fragments load from it quickly.
///
/// A gap of 16 bytes after each row does that too, but it halves the speed of asynchronous copies.
#[device(crate = crate)]
#[derive(Clone, Copy, Debug)]
pub struct Swizzled<'a, T> {
    view: View<'a, T, 2>,
}

#[device(crate = crate)]
impl<'a, T> Swizzled<'a, T> {
    /// Sees a view whose elements were each written to their [`place`](Self::place).
    ///
    /// It panics unless a row is a multiple of 128 bytes.
    #[track_caller]
    pub fn new(view: View<'a, T, 2>) -> Self {
        let bytes = view.shape()[0].wrapping_mul(size_of::<T>());
        assert!(bytes.is_multiple_of(LINE_BYTES), "a swizzled row must be a multiple of 128 bytes, and not {bytes}");
        Self { view }
    }

    /// Where in the view the element at `[column, row]` lies. Those of one aligned piece stay side by side.
    pub fn place([column, row]: [usize; 2]) -> [usize; 2] {
        [column ^ (row % (LINE_BYTES / PIECE_BYTES) * (PIECE_BYTES / size_of::<T>().max(1))), row]
    }
}

impl<'a, T> Source<'a, T> for View<'a, T, 2> {}
impl<'a, T> Source<'a, T> for Swizzled<'a, T> {}

#[device(crate = crate)]
impl<'a, T> Stored<'a, T> for View<'a, T, 2> {
    const IS_SWIZZLED: bool = false;

    fn stored_view(self) -> Self {
        self
    }
}

#[device(crate = crate)]
impl<'a, T> Stored<'a, T> for Swizzled<'a, T> {
    const IS_SWIZZLED: bool = true;

    fn stored_view(self) -> View<'a, T, 2> {
        self.view
    }
}
