//! What the host and each device provide for fragments.

use super::{Factor, SHARE};
use crate::library::intrinsics as i;
use crate::{DeviceType, NdItem};
use cl_macros::library;

/// A lane's words of both factors.
type Published<W> = [[W; SHARE]; 2];

/// Whether a factor is the right one, whether each of its lines lies side by side, and whether it is swizzled.
type Layout = (bool, bool, bool);

#[library(extension = FragmentPrimitives)]
impl NdItem {
    fn has_matrix_units<T: Factor>(self) -> bool {
        i::has_matrix_units::<T>()
    }

    fn native_mul_add<T: Factor, W, S>(self, left: W, right: W, sums: S) -> S {
        i::multiply_add::<T, W, S>(left, right, sums)
    }

    fn try_load_words<W, T>(self, words: &mut W, first: &T, stride: usize, origin: [usize; 2], layout: Layout) -> bool {
        i::try_load_fragment(words, first, stride, origin[0], origin[1], layout.0, layout.1, layout.2)
    }

    fn published_word<W: DeviceType>(self, item: usize, side: usize, index: usize) -> W {
        i::scratch::<Published<W>>(item)[side][index]
    }
}

#[allow(clippy::extra_unused_type_parameters, reason = "they must match those of the device's methods")]
impl NdItem {
    pub(super) fn has_matrix_units<T: Factor>(self) -> bool {
        false
    }

    pub(super) fn native_mul_add<T: Factor, W, S>(self, _: W, _: W, _: S) -> S {
        unreachable!("the host has no matrix units")
    }

    pub(super) fn try_load_words<W, T>(self, _: &mut W, _: &T, _: usize, _: [usize; 2], _: Layout) -> bool {
        false
    }

    #[track_caller]
    pub(super) fn published_word<W: DeviceType>(self, item: usize, side: usize, index: usize) -> W {
        self.read_slot::<Published<W>>(item)[side][index]
    }
}
