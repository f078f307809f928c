//! Slices with several dimensions.

use cl_macros::device;
use std::ops::{Index, IndexMut};

/// A kernel parameter that sees a buffer as a grid of `D` dimensions. The launch passes `buffer.shaped(shape)`.
///
/// It is indexed by an array such as `[x, y]`, where `x` varies fastest. Each axis is checked by itself, so running off
/// the end of a row is a fault and not a read of the next.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// #[kernel]
/// fn shift_right(it: Item, from: View<u32, 2>, mut to: ViewMut<u32, 2>) {
///     let [x, y] = it.global_ids();
///     to[[x, y]] = from.get([x.wrapping_sub(1), y]).copied().unwrap_or(0);
/// }
///
/// let (queue, shape) = (Queue::new()?, [3, 2]);
/// let (from, mut to) = (queue.buffer(&[1, 2, 3, 4, 5, 6])?, queue.zeroed(6)?);
/// queue.parallel_for(shape, shift_right(from.shaped(shape), to.shaped_mut(shape)))?;
/// assert_eq!(to.to_vec()?, [0, 1, 2, 0, 4, 5]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
#[device(crate = crate)]
#[derive(Clone, Copy, Debug)]
pub struct View<'a, T, const D: usize> {
    elements: &'a [T],
    shape: [usize; D],
}

/// A [`View`] that can be written. The launch passes `buffer.shaped_mut(shape)`.
#[device(crate = crate)]
#[derive(Debug)]
pub struct ViewMut<'a, T, const D: usize> {
    elements: &'a mut [T],
    shape: [usize; D],
}

#[doc(hidden)]
impl<'a, T, const D: usize> View<'a, T, D> {
    /// # Safety
    ///
    /// The product of the shape must be the number of elements.
    pub unsafe fn on_host(elements: &'a [T], shape: [usize; D]) -> Self {
        Self { elements, shape }
    }
}

#[doc(hidden)]
impl<'a, T, const D: usize> ViewMut<'a, T, D> {
    /// # Safety
    ///
    /// The product of the shape must be the number of elements.
    pub unsafe fn on_host(elements: &'a mut [T], shape: [usize; D]) -> Self {
        Self { elements, shape }
    }

    /// # Safety
    ///
    /// The number of elements must stay as it is.
    pub unsafe fn elements_on_host(&mut self) -> &mut &'a mut [T] {
        &mut self.elements
    }
}

#[device(crate = crate)]
impl<'a, T, const D: usize> View<'a, T, D> {
    /// Sees a slice, such as a part of a `Local`, as a grid. It panics unless the shape has as many elements.
    #[track_caller]
    pub fn new(elements: &'a [T], shape: [usize; D]) -> Self {
        check_shape(shape, elements.len());
        Self { elements, shape }
    }
}

#[device(crate = crate)]
impl<'a, T, const D: usize> ViewMut<'a, T, D> {
    /// Like [`View::new`], for writing.
    #[track_caller]
    pub fn new(elements: &'a mut [T], shape: [usize; D]) -> Self {
        check_shape(shape, elements.len());
        Self { elements, shape }
    }
}

#[device(crate = crate)]
#[track_caller]
fn check_shape<const D: usize>(shape: [usize; D], len: usize) {
    let volume = if const { D == 2 } {
        shape[0].saturating_mul(shape[1])
    } else {
        (0..D).fold(1usize, |volume, axis| volume.saturating_mul(shape[axis]))
    };
    assert!(volume == len, "the shape has {volume} elements, but the slice has {len}");
}

/// The elements, with the first axis varying fastest.
#[device(crate = crate)]
pub fn elements_of<'a, T, const D: usize>(view: View<'a, T, D>) -> &'a [T] {
    view.elements
}

/// The same, for writing.
#[device(crate = crate)]
pub fn elements_of_mut<'a, T, const D: usize>(view: &'a mut ViewMut<'_, T, D>) -> &'a mut [T] {
    &mut *view.elements
}

/// The first three axes get constant indices, or proofs would lose track of the coordinates.
#[device(crate = crate)]
#[track_caller]
fn position<const D: usize>(index: [usize; D], shape: [usize; D]) -> usize {
    // The arithmetic cannot overflow, since the result is below the number of elements.
    let mut place = Place { position: 0, stride: 1 };
    if const { D > 0 } {
        place.advance(0, index[0], shape[0]);
    }
    if const { D > 1 } {
        place.advance(1, index[1], shape[1]);
    }
    if const { D > 2 } {
        place.advance(2, index[2], shape[2]);
    }
    if const { D > 3 } {
        for axis in 3..D {
            place.advance(axis, index[axis], shape[axis]);
        }
    }
    place.position
}

/// Where an element lies, as far as the axes so far say.
#[device(crate = crate)]
struct Place {
    position: usize,
    /// That of the next axis.
    stride: usize,
}

#[device(crate = crate)]
impl Place {
    #[track_caller]
    fn advance(&mut self, axis: usize, index: usize, len: usize) {
        check_axis(axis, index, len);
        self.position = self.position.wrapping_add(self.stride.wrapping_mul(index));
        self.stride = self.stride.wrapping_mul(len);
    }
}

/// Panics unless the index lies on the axis.
#[device(crate = crate)]
#[track_caller]
pub fn check_axis(axis: usize, index: usize, len: usize) {
    assert!(index < len, "index out of bounds: the len of axis {axis} is {len} but the index is {index}");
}

/// Whether the index lies on every axis.
#[device(crate = crate)]
pub fn is_inside<const D: usize>(index: [usize; D], shape: [usize; D]) -> bool {
    let fits = |axis: usize| index[axis] < shape[axis];
    if const { D == 2 } {
        fits(0) && fits(1)
    } else if const { D == 3 } {
        fits(0) && fits(1) && fits(2)
    } else {
        (0..D).all(fits)
    }
}

macro_rules! reading {
    ($($view:ident),*) => {$(
        #[device(crate = crate)]
        impl<T, const D: usize> $view<'_, T, D> {
            /// The length of each axis.
            pub fn shape(&self) -> [usize; D] {
                self.shape
            }

            /// The element, or `None` if the index is outside the shape.
            pub fn get(&self, index: [usize; D]) -> Option<&T> {
                if is_inside(index, self.shape) { Some(&self[index]) } else { None }
            }
        }

        #[device(crate = crate)]
        impl<T, const D: usize> Index<[usize; D]> for $view<'_, T, D> {
            type Output = T;

            #[track_caller]
            fn index(&self, index: [usize; D]) -> &T {
                // SAFETY: an index inside the shape is inside the elements.
                unsafe { self.elements.get_unchecked(position(index, self.shape)) }
            }
        }
    )*};
}

reading!(View, ViewMut);

#[device(crate = crate)]
impl<T, const D: usize> ViewMut<'_, T, D> {
    /// The element, or `None` if the index is outside the shape.
    pub fn get_mut(&mut self, index: [usize; D]) -> Option<&mut T> {
        if is_inside(index, self.shape) { Some(&mut self[index]) } else { None }
    }
}

#[device(crate = crate)]
impl<T, const D: usize> IndexMut<[usize; D]> for ViewMut<'_, T, D> {
    #[track_caller]
    fn index_mut(&mut self, index: [usize; D]) -> &mut T {
        // SAFETY: an index inside the shape is inside the elements.
        unsafe { self.elements.get_unchecked_mut(position(index, self.shape)) }
    }
}
