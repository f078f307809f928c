//! Slices with two or three dimensions.

use cl_macros::device;
use std::ops::{Index, IndexMut};

/// A kernel parameter that sees a buffer as a grid of `D` dimensions, 2 or 3. The launch passes `buffer.shaped(shape)`.
///
/// It is indexed by `[x, y]` or `[x, y, z]`, where `x` varies fastest. Each axis is checked by itself, so running off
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

#[device(crate = crate)]
fn is_in_plane([x, y]: [usize; 2], [width, height]: [usize; 2]) -> bool {
    x < width && y < height
}

#[device(crate = crate)]
fn is_in_volume([x, y, z]: [usize; 3], [width, height, depth]: [usize; 3]) -> bool {
    is_in_plane([x, y], [width, height]) && z < depth
}

macro_rules! reading {
    ($view:ident: $($dimensions:literal $position:ident $inside:ident),*) => {
        #[device(crate = crate)]
        impl<T, const D: usize> $view<'_, T, D> {
            /// The length of each axis.
            pub fn shape(&self) -> [usize; D] {
                self.shape
            }
        }

        $(
            #[device(crate = crate)]
            impl<T> $view<'_, T, $dimensions> {
                /// The element, or `None` if the index is outside the shape.
                pub fn get(&self, index: [usize; $dimensions]) -> Option<&T> {
                    if $inside(index, self.shape) { Some(&self[index]) } else { None }
                }
            }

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

reading!(View: 2 in_plane is_in_plane, 3 in_volume is_in_volume);
reading!(ViewMut: 2 in_plane is_in_plane, 3 in_volume is_in_volume);

macro_rules! writing {
    ($($dimensions:literal $position:ident $inside:ident),*) => {$(
        #[device(crate = crate)]
        impl<T> ViewMut<'_, T, $dimensions> {
            /// The element, or `None` if the index is outside the shape.
            pub fn get_mut(&mut self, index: [usize; $dimensions]) -> Option<&mut T> {
                if $inside(index, self.shape) { Some(&mut self[index]) } else { None }
            }
        }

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

writing!(2 in_plane is_in_plane, 3 in_volume is_in_volume);
