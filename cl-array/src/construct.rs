//! New arrays.

use crate::array::{Array, ArrayBase, ArrayView, ArrayViewMut};
use crate::layout::Layout;
use crate::node::{Map, Places, call};
use crate::shape::{self, Axis, IntoShape, Shape};
use crate::storage::{Owned, Shared, Unique};
use crate::store;
use cl_algorithms::random::Philox;
use cl_runtime::prelude::*;
use cl_runtime::{Error, KernelClosure, Result};

fn layout_for(shape: impl IntoShape, len: usize) -> Result<Layout> {
    let layout = Layout::standard(shape::checked("array", shape)?);
    if layout.len() != len {
        let problem = format_args!("the shape {:?} has {} elements, and not {len}", layout.shape, layout.len());
        return Err(Error::shape("array", problem));
    }
    Ok(layout)
}

/// Constructors. The elements are in order, with the last axis varying fastest.
impl<T: DeviceType> Array<T> {
    /// An array over a buffer that has exactly its elements.
    pub fn from_buffer(queue: &Queue, shape: impl IntoShape, buffer: Buffer<T>) -> Result<Self> {
        Ok(Self { layout: layout_for(shape, buffer.len())?, storage: Owned { queue: queue.clone(), buffer } })
    }

    /// An array of these values.
    pub fn from_shape_vec(queue: &Queue, shape: impl IntoShape, values: Vec<T>) -> Result<Self> {
        Self::from_buffer(queue, shape, queue.buffer_from_vec(values)?)
    }

    /// An array with one axis.
    pub fn from_vec(queue: &Queue, values: Vec<T>) -> Result<Self> {
        Self::from_shape_vec(queue, values.len(), values)
    }

    /// An array with this value everywhere.
    pub fn from_elem(queue: &Queue, shape: impl IntoShape, value: T) -> Result<Self> {
        let shape = shape::checked("array", shape)?;
        Self::from_buffer(queue, &shape[..], queue.filled(shape::count(&shape), value)?)
    }

    /// An array with 0 everywhere.
    pub fn zeros(queue: &Queue, shape: impl IntoShape) -> Result<Self>
    where
        T: DeviceNum,
    {
        Self::from_elem(queue, shape, T::zero())
    }

    /// An array with 1 everywhere.
    pub fn ones(queue: &Queue, shape: impl IntoShape) -> Result<Self>
    where
        T: DeviceNum,
    {
        Self::from_elem(queue, shape, T::one())
    }

    /// An array of what a closure makes of each index.
    ///
    /// ```
    /// use cl_array::prelude::*;
    /// use cl_runtime::prelude::*;
    ///
    /// let table = Array::from_shape_fn(&Queue::new()?, [2, 3], closure!(|[i, j]: [usize; 2]| 10 * i + j))?;
    /// assert_eq!(table.to_vec()?, [0, 1, 2, 10, 11, 12]);
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    pub fn from_shape_fn<const D: usize>(
        queue: &Queue,
        shape: [usize; D],
        element: impl KernelClosure<Native: Fn([usize; D]) -> T>,
    ) -> Result<Self> {
        Self::numbered(queue, shape, closure!(|number: usize| call(element, index_of(number, shape))))
    }

    /// An array of what `draw` takes from random numbers. Each element has the stream whose number is its place in the
    /// order, so a seed gives the same numbers on every device, as far as [`Philox`] does.
    ///
    /// ```
    /// use cl_algorithms::random::Philox;
    /// use cl_array::prelude::*;
    /// use cl_runtime::prelude::*;
    ///
    /// let noise = Array::random(&Queue::new()?, [100, 100], 7, closure!(|random: &mut Philox| random.normal::<f32>()))?;
    /// assert!(noise.mean()?.abs() < 0.05);
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    pub fn random(
        queue: &Queue,
        shape: impl IntoShape,
        seed: u64,
        draw: impl KernelClosure<Native: Fn(&mut Philox) -> T>,
    ) -> Result<Self> {
        Self::numbered(queue, shape, closure!(|number: usize| drawn(draw, seed, number)))
    }

    fn numbered(
        queue: &Queue,
        shape: impl IntoShape,
        element: impl KernelClosure<Native: Fn(usize) -> T>,
    ) -> Result<Self> {
        let numbers = Places(Layout::standard(shape::checked("array", shape)?));
        store::evaluate_on(queue, &Map::new(numbers, element))
    }

    /// Its elements are unspecified until they are written.
    pub(crate) fn blank(queue: &Queue, layout: Layout) -> Result<Self> {
        Ok(Self { layout, storage: Owned { queue: queue.clone(), buffer: queue.scratch(layout.len())? } })
    }
}

impl<T: DeviceFloat> Array<T> {
    /// `len` evenly spaced numbers from `start` to `end`, both included.
    pub fn linspace(queue: &Queue, start: T, end: T, len: usize) -> Result<Self> {
        let last = len.saturating_sub(1).max(1);
        let step = (end - start) / T::from_usize(last).unwrap_or_else(T::infinity);
        let number =
            closure!(|at: usize| if at == last { end } else { start + step * T::from(at).unwrap_or(T::zero()) });
        Self::numbered(queue, len, number)
    }
}

impl<'a, T: DeviceType> ArrayView<'a, T> {
    /// A view of a buffer, or of a part of one, that has exactly its elements.
    pub fn from_shape(queue: &'a Queue, shape: impl IntoShape, elements: &'a Slice<T>) -> Result<Self> {
        Ok(Self { layout: layout_for(shape, elements.len())?, storage: Shared { queue, elements } })
    }
}

impl<'a, T: DeviceType> ArrayViewMut<'a, T> {
    /// Like [`ArrayView::from_shape`], for writing.
    pub fn from_shape(queue: &'a Queue, shape: impl IntoShape, elements: &'a mut Slice<T>) -> Result<Self> {
        Ok(Self { layout: layout_for(shape, elements.len())?, storage: Unique { queue, elements } })
    }
}

#[device]
fn index_of<const D: usize>(number: usize, shape: [usize; D]) -> [usize; D] {
    let (mut index, mut rest) = ([0; D], number);
    for step in 0..D {
        let axis = D - 1 - step;
        (index[axis], rest) = if axis == 0 { (rest, 0) } else { (rest % shape[axis], rest / shape[axis]) };
    }
    index
}

#[device]
fn drawn<T>(draw: impl Fn(&mut Philox) -> T, seed: u64, stream: usize) -> T {
    draw(&mut Philox::new(seed, stream as u64))
}

/// Joins arrays along an axis. All their other axes must be alike.
pub fn concatenate<T: DeviceType>(axis: Axis, parts: &[ArrayView<'_, T>]) -> Result<Array<T>> {
    let first = parts.first().ok_or_else(|| Error::shape("concatenate", "there are no arrays to join"))?;
    let along = axis.within("concatenate", first.shape())?;
    let others = |shape: &[usize]| Shape::from_iter((0..shape.len()).map(|at| if at == along { 0 } else { shape[at] }));
    let mut shape = others(first.shape());
    for part in parts {
        if others(part.shape()) != others(first.shape()) {
            let (a, b) = (first.shape(), part.shape());
            let problem = format_args!("the shapes {a:?} and {b:?} differ in more than axis {along}");
            return Err(Error::shape("concatenate", problem));
        }
        shape[along] = shape[along].saturating_add(part.shape()[along]);
    }
    let mut joined = Array::blank(first.queue(), Layout::standard(shape::checked("concatenate", &shape[..])?))?;
    let mut start = 0;
    for part in parts {
        let end = start + part.shape()[along];
        let layout = joined.layout.sliced_along("concatenate", axis, (start..end).into())?;
        ArrayBase { layout, ..joined.view_mut() }.assign(*part)?;
        start = end;
    }
    Ok(joined)
}

/// Joins arrays of one shape along a new axis, which then has the given number.
pub fn stack<T: DeviceType>(axis: Axis, parts: &[ArrayView<'_, T>]) -> Result<Array<T>> {
    let first = parts.first().ok_or_else(|| Error::shape("stack", "there are no arrays to join"))?;
    if let Some(other) = parts.iter().find(|part| part.shape() != first.shape()) {
        let problem = format_args!("the shapes {:?} and {:?} differ", first.shape(), other.shape());
        return Err(Error::shape("stack", problem));
    }
    let layers: Result<Vec<_>> =
        parts.iter().map(|part| Ok(ArrayBase { layout: part.layout.with_new_axis("stack", axis)?, ..*part })).collect();
    concatenate(axis, &layers?)
}
