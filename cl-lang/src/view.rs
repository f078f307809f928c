//! Slices with two or three dimensions.

use cl_macros::device;
use std::ops::{Index, IndexMut};

/// A kernel parameter that sees a buffer as a grid of `D` dimensions, 2 or 3. The launch passes `buffer.shaped(shape)`.
///
/// It is indexed by `[x, y]` or `[x, y, z]`, where `x` varies fastest. Each axis is checked by itself, so running off
/// the end of a row is a fault and not a read of the next.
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
#[track_caller]
fn along(axis: usize, index: usize, len: usize) -> usize {
    assert!(index < len, "index out of bounds: the len of axis {axis} is {len} but the index is {index}");
    index
}

/// The arithmetic cannot overflow, since the result is below the number of elements.
#[device(crate = crate)]
#[track_caller]
fn in_plane([x, y]: [usize; 2], [width, height]: [usize; 2]) -> usize {
    along(0, x, width).wrapping_add(width.wrapping_mul(along(1, y, height)))
}

#[device(crate = crate)]
#[track_caller]
fn in_volume([x, y, z]: [usize; 3], [width, height, depth]: [usize; 3]) -> usize {
    in_plane([x, y], [width, height]).wrapping_add(width.wrapping_mul(height).wrapping_mul(along(2, z, depth)))
}

macro_rules! reading {
    ($view:ident: $($dimensions:literal $position:ident),*) => {
        #[device(crate = crate)]
        impl<T, const D: usize> $view<'_, T, D> {
            /// The length of each axis.
            pub fn shape(&self) -> [usize; D] {
                self.shape
            }
        }

        $(
            #[device(crate = crate)]
            impl<T> Index<[usize; $dimensions]> for $view<'_, T, $dimensions> {
                type Output = T;

                #[track_caller]
                fn index(&self, index: [usize; $dimensions]) -> &T {
                    // SAFETY: an index inside the shape is inside the elements.
                    unsafe { self.elements.get_unchecked($position(index, self.shape)) }
                }
            }
        )*
    };
}

reading!(View: 2 in_plane, 3 in_volume);
reading!(ViewMut: 2 in_plane, 3 in_volume);

macro_rules! writing {
    ($($dimensions:literal $position:ident),*) => {$(
        #[device(crate = crate)]
        impl<T> IndexMut<[usize; $dimensions]> for ViewMut<'_, T, $dimensions> {
            #[track_caller]
            fn index_mut(&mut self, index: [usize; $dimensions]) -> &mut T {
                // SAFETY: an index inside the shape is inside the elements.
                unsafe { self.elements.get_unchecked_mut($position(index, self.shape)) }
            }
        }
    )*};
}

writing!(2 in_plane, 3 in_volume);
