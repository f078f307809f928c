//! Where the elements of a strided view lie. The host cuts views with the same code as device code does.

use crate::{DeviceType, device};
use cl_lang::__private::check_axis;
use std::array::from_fn;

/// For each index inside the shape, the position is inside the elements that the dense layout was made for. So the
/// arithmetic may wrap: it can overflow only in a stride or a start that no such index uses.
#[derive(Clone, Copy, Debug, DeviceType)]
pub(crate) struct Layout<const D: usize> {
    first: usize,
    shape: [usize; D],
    strides: [usize; D],
}

#[device]
impl<const D: usize> Layout<D> {
    pub(crate) fn dense(shape: [usize; D]) -> Self {
        let mut next = 1usize;
        let strides = from_fn(|axis| {
            let stride = next;
            next = stride.wrapping_mul(shape[axis]);
            stride
        });
        Self { first: 0, shape, strides }
    }

    pub(crate) fn shape(&self) -> [usize; D] {
        self.shape
    }

    pub(crate) fn has_window(&self, corner: [usize; D], shape: [usize; D]) -> bool {
        (0..D).all(|axis| fits(corner[axis], shape[axis], self.shape[axis]))
    }

    #[track_caller]
    pub(crate) fn window(self, corner: [usize; D], shape: [usize; D]) -> Self {
        for axis in 0..D {
            let (start, count, len) = (corner[axis], shape[axis], self.shape[axis]);
            assert!(
                fits(start, count, len),
                "window out of bounds: the len of axis {axis} is {len} but the window takes {count} from {start} on"
            );
        }
        Self { first: self.unchecked_position(corner), shape, strides: self.strides }
    }

    #[track_caller]
    pub(crate) fn step_by(self, steps: [usize; D]) -> Self {
        assert!(!steps.contains(&0), "a view's step must not be zero");
        Self {
            first: self.first,
            shape: from_fn(|axis| self.shape[axis].div_ceil(steps[axis])),
            strides: from_fn(|axis| self.strides[axis].wrapping_mul(steps[axis])),
        }
    }

    pub(crate) fn transposed(self) -> Self {
        let reversed = |values: [usize; D]| from_fn(|axis| values[D - 1 - axis]);
        Self { first: self.first, shape: reversed(self.shape), strides: reversed(self.strides) }
    }

    #[track_caller]
    pub(super) fn position(&self, index: [usize; D]) -> usize {
        #[allow(clippy::needless_range_loop, reason = "proofs follow a counter more easily than two iterators")]
        for axis in 0..D {
            check_axis(axis, index[axis], self.shape[axis]);
        }
        self.unchecked_position(index)
    }

    fn unchecked_position(&self, index: [usize; D]) -> usize {
        (0..D).fold(self.first, |position, axis| position.wrapping_add(index[axis].wrapping_mul(self.strides[axis])))
    }
}

#[device]
fn fits(start: usize, count: usize, len: usize) -> bool {
    count <= len && start <= len.wrapping_sub(count)
}
