//! Parts of views.

mod layout;

pub(crate) use layout::Layout;

use crate::{View, ViewMut, device};
use cl_lang::__private::{elements_of, elements_of_mut, is_inside};
use std::ops::{Index, IndexMut};

/// A part of a [`View`]: a window of it, every n-th element, or its transpose. It is indexed as a view is, from zero.
///
/// Device code cuts one from `Strided::from(view)`. It is also a kernel parameter, written with its lifetime, for which
/// the launch passes a [cut](crate::Cut) of `buffer.shaped(shape)`.
///
/// ```
/// use cl_runtime::Strided;
/// use cl_runtime::prelude::*;
///
/// #[kernel]
/// fn sum_rows(it: Item, grid: Strided<'_, u32, 2>, sums: &mut [u32]) {
///     let (y, [width, _]) = (it.global_id(0), grid.shape());
///     let row = grid.window([0, y], [width, 1]);
///     sums[y] = (0..width).map(|x| row[[x, 0]]).sum();
/// }
///
/// let queue = Queue::new()?;
/// let (grid, mut sums) = (queue.buffer(&[1, 2, 3, 4, 5, 6])?, queue.zeroed(2)?);
/// queue.parallel_for(2, sum_rows(grid.shaped([3, 2]).step_by([2, 1])?, &mut sums))?;
/// assert_eq!(sums.to_vec()?, [1 + 3, 4 + 6]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
#[device]
#[derive(Clone, Copy, Debug)]
pub struct Strided<'a, T, const D: usize> {
    elements: &'a [T],
    layout: Layout<D>,
}

/// A [`Strided`] that can be written. Device code has `StridedMut::from(&mut view)`, and a launch passes a cut of
/// `buffer.shaped_mut(shape)`.
#[device]
#[derive(Debug)]
pub struct StridedMut<'a, T, const D: usize> {
    elements: &'a mut [T],
    layout: Layout<D>,
}

impl<'a, T, const D: usize> Strided<'a, T, D> {
    /// # Safety
    ///
    /// The layout must have been cut from a dense one of that many elements.
    pub(crate) unsafe fn on_host(elements: &'a [T], layout: Layout<D>) -> Self {
        Self { elements, layout }
    }
}

impl<'a, T, const D: usize> StridedMut<'a, T, D> {
    /// # Safety
    ///
    /// The layout must have been cut from a dense one of that many elements.
    pub(crate) unsafe fn on_host(elements: &'a mut [T], layout: Layout<D>) -> Self {
        Self { elements, layout }
    }

    /// # Safety
    ///
    /// The number of elements must stay as it is.
    pub(crate) unsafe fn elements_on_host(&mut self) -> &mut &'a mut [T] {
        &mut self.elements
    }
}

#[device]
impl<'a, T, const D: usize> From<View<'a, T, D>> for Strided<'a, T, D> {
    fn from(view: View<'a, T, D>) -> Self {
        Self { layout: Layout::dense(view.shape()), elements: elements_of(view) }
    }
}

#[device]
impl<'a, T, const D: usize> From<&'a mut ViewMut<'_, T, D>> for StridedMut<'a, T, D> {
    fn from(view: &'a mut ViewMut<'_, T, D>) -> Self {
        Self { layout: Layout::dense(view.shape()), elements: elements_of_mut(view) }
    }
}

macro_rules! cutting_and_reading {
    ($($view:ident),*) => {$(
        #[device]
        impl<T, const D: usize> $view<'_, T, D> {
            /// The length of each axis.
            pub fn shape(&self) -> [usize; D] {
                self.layout.shape()
            }

            /// The element, or `None` if the index is outside the shape.
            pub fn get(&self, index: [usize; D]) -> Option<&T> {
                if is_inside(index, self.shape()) { Some(&self[index]) } else { None }
            }

            /// The part of that shape which starts at `corner`. It panics unless that lies inside this one.
            #[track_caller]
            pub fn window(self, corner: [usize; D], shape: [usize; D]) -> Self {
                Self { elements: self.elements, layout: self.layout.window(corner, shape) }
            }

            /// The first element along each axis, and then every one a step further. It panics if a step is zero.
            #[track_caller]
            pub fn step_by(self, steps: [usize; D]) -> Self {
                Self { elements: self.elements, layout: self.layout.step_by(steps) }
            }

            /// The same elements with the axes in reverse order.
            pub fn transposed(self) -> Self {
                Self { elements: self.elements, layout: self.layout.transposed() }
            }
        }

        #[device]
        impl<T, const D: usize> Index<[usize; D]> for $view<'_, T, D> {
            type Output = T;

            #[track_caller]
            fn index(&self, index: [usize; D]) -> &T {
                // SAFETY: an index inside the shape is inside the elements.
                unsafe { self.elements.get_unchecked(self.layout.position(index)) }
            }
        }
    )*};
}

cutting_and_reading!(Strided, StridedMut);

#[device]
impl<T, const D: usize> StridedMut<'_, T, D> {
    /// The element, or `None` if the index is outside the shape.
    pub fn get_mut(&mut self, index: [usize; D]) -> Option<&mut T> {
        if is_inside(index, self.shape()) { Some(&mut self[index]) } else { None }
    }

    /// The same elements for a shorter time, so that a cut does not use this one up.
    pub fn reborrow(&mut self) -> StridedMut<'_, T, D> {
        StridedMut { elements: &mut *self.elements, layout: self.layout }
    }
}

#[device]
impl<T, const D: usize> IndexMut<[usize; D]> for StridedMut<'_, T, D> {
    #[track_caller]
    fn index_mut(&mut self, index: [usize; D]) -> &mut T {
        // SAFETY: an index inside the shape is inside the elements.
        unsafe { self.elements.get_unchecked_mut(self.layout.position(index)) }
    }
}
