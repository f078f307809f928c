//! Copies between parts of buffers with shapes.

use super::Queue;
use crate::{Cut, DeviceType, Error, Event, Item, Result, Slice, Strided, StridedMut, kernel};

impl Queue {
    /// Copies a rectangle, or a part of any rank, to another of the same shape. It returns without waiting.
    ///
    /// To move a rectangle to or from the host, copy it to or from a buffer of its own.
    ///
    /// ```
    /// use cl_runtime::prelude::*;
    ///
    /// let queue = Queue::new()?;
    /// let (grid, mut corner) = (queue.buffer(&[1, 2, 3, 4, 5, 6, 7, 8, 9])?, queue.zeroed(4)?);
    /// queue.copy_rectangle(grid.shaped([3, 3]).window([1, 1], [2, 2])?, corner.shaped_mut([2, 2]).strided()?)?;
    /// assert_eq!(corner.to_vec()?, [5, 6, 8, 9]);
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    pub fn copy_rectangle<T: DeviceType, const D: usize>(
        &self,
        from: Cut<&Slice<T>, D>,
        to: Cut<&mut Slice<T>, D>,
    ) -> Result<Event> {
        let shape = from.shape();
        if shape != to.shape() {
            let problem = format!("a rectangle of shape {shape:?} cannot be copied to one of shape {:?}", to.shape());
            return Err(Error::shape("copy_rectangle", problem));
        }
        // Beside an axis without elements, the others may be of any length.
        let range = match shape.split_first() {
            _ if shape.contains(&0) => [0, 0],
            Some((row, others)) => [*row, others.iter().product()],
            None => [1, 1],
        };
        self.parallel_for(range, copy_rectangle::<T, D>(from, to))
    }
}

#[kernel]
fn copy_rectangle<T: DeviceType, const D: usize>(it: Item, from: Strided<'_, T, D>, mut to: StridedMut<'_, T, D>) {
    let [along_row, mut rows] = it.global_ids();
    let shape = from.shape();
    let index = std::array::from_fn(|axis| {
        if axis == 0 {
            along_row
        } else if axis + 1 == D {
            rows
        } else {
            let coordinate = rows % shape[axis];
            rows /= shape[axis];
            coordinate
        }
    });
    to[index] = from[index];
}
