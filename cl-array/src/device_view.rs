//! Arrays as parameters of the user's kernels.

use crate::array::ArrayBase;
use crate::layout::Layout;
use crate::storage::{Storage, StorageMut};
use cl_runtime::prelude::*;
use cl_runtime::{Error, Result};
use std::array::from_fn;
use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, DeviceType)]
struct Placing<const D: usize> {
    first: usize,
    shape: [usize; D],
    strides: [isize; D],
}

impl<const D: usize> Placing<D> {
    fn of(Layout { first, shape, strides }: Layout) -> Result<Self> {
        if shape.len() != D {
            return Err(Error::shape(
                "device_view",
                format_args!("the kernel takes {D} axes, but the shape is {shape:?}"),
            ));
        }
        Ok(Self { first, shape: from_fn(|axis| shape[axis]), strides: from_fn(|axis| strides[axis]) })
    }
}

#[device]
impl<const D: usize> Placing<D> {
    #[track_caller]
    #[allow(clippy::needless_range_loop, reason = "proofs follow a counter more easily than three iterators")]
    fn place(&self, index: [usize; D]) -> usize {
        let mut place = self.first as isize;
        for axis in 0..D {
            let (at, len) = (index[axis], self.shape[axis]);
            assert!(at < len, "index out of bounds: the len of axis {axis} is {len} but the index is {at}");
            place = place.wrapping_add((at as isize).wrapping_mul(self.strides[axis]));
        }
        place as usize
    }
}

/// An array of `D` axes, or any part of one, as a kernel's parameter. The launch passes [`device_view`](ArrayBase::device_view).
///
/// It is indexed as the array is, so its **last** axis varies fastest. Let dimension 0 of the launch run along that.
///
/// ```
/// use cl_array::prelude::*;
/// use cl_array::{DeviceView, DeviceViewMut};
/// use cl_runtime::prelude::*;
///
/// #[kernel]
/// fn mirror(it: Item, from: DeviceView<'_, i32, 2>, mut to: DeviceViewMut<'_, i32, 2>) {
///     let ([column, row], [_, columns]) = (it.global_ids(), from.shape());
///     to[[row, column]] = from[[row, columns - 1 - column]];
/// }
///
/// let queue = Queue::new()?;
/// let (a, mut b) = (Array::from_shape_vec(&queue, [3, 2], vec![1, 2, 3, 4, 5, 6])?, Array::zeros(&queue, [2, 3])?);
/// queue.parallel_for([3, 2], mirror(a.t().device_view()?, b.device_view_mut()?))?;
/// assert_eq!(b.to_vec()?, [5, 3, 1, 6, 4, 2]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
#[derive(Clone, Copy, KernelParam)]
pub struct DeviceView<'a, T, const D: usize> {
    elements: &'a [T],
    placing: Placing<D>,
}

/// A [`DeviceView`] that can be written. The launch passes [`device_view_mut`](ArrayBase::device_view_mut).
#[derive(KernelParam)]
pub struct DeviceViewMut<'a, T, const D: usize> {
    elements: &'a mut [T],
    placing: Placing<D>,
}

macro_rules! reading {
    ($($view:ident),*) => {$(
        #[device]
        impl<T, const D: usize> $view<'_, T, D> {
            /// The length of each axis.
            pub fn shape(&self) -> [usize; D] {
                self.placing.shape
            }
        }

        #[device]
        impl<T, const D: usize> Index<[usize; D]> for $view<'_, T, D> {
            type Output = T;

            #[track_caller]
            fn index(&self, index: [usize; D]) -> &T {
                &self.elements[self.placing.place(index)]
            }
        }
    )*};
}

reading!(DeviceView, DeviceViewMut);

#[device]
impl<T, const D: usize> IndexMut<[usize; D]> for DeviceViewMut<'_, T, D> {
    #[track_caller]
    fn index_mut(&mut self, index: [usize; D]) -> &mut T {
        &mut self.elements[self.placing.place(index)]
    }
}

impl<T: DeviceType, S: Storage<Elem = T>> ArrayBase<S> {
    /// What a launch passes for a [`DeviceView`]. It is an `Err` unless the array has `D` axes.
    pub fn device_view<const D: usize>(&self) -> Result<DeviceViewArgs<'_, T, D>> {
        Ok(DeviceViewArgs { placing: Placing::of(self.layout)?, elements: self.storage.shared().elements })
    }
}

impl<T: DeviceType, S: StorageMut<Elem = T>> ArrayBase<S> {
    /// What a launch passes for a [`DeviceViewMut`]. It is an `Err` unless the array has `D` axes.
    pub fn device_view_mut<const D: usize>(&mut self) -> Result<DeviceViewMutArgs<'_, T, D>> {
        Ok(DeviceViewMutArgs { placing: Placing::of(self.layout)?, elements: self.storage.unique().elements })
    }
}
