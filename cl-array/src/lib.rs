//! Arrays of up to six axes on any OpenCL device, whose expressions fuse into one kernel.
//!
//! Names, the order of axes and broadcasting are those of the `ndarray` crate: the last axis varies fastest.
//!
//! ```
//! use cl_array::prelude::*;
//! use cl_runtime::prelude::*;
//!
//! let queue = Queue::new()?;
//! let a = Array::from_shape_vec(&queue, [2, 3], vec![1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0])?;
//! let means = a.mean_axis(Axis(0))?;
//! let squares = (&a - &means).pow2(); // nothing has run yet
//! assert_eq!(squares.sum_axis(Axis(1))?.to_vec()?, [6.75, 6.75]); // and the squares are never stored
//! # Ok::<(), cl_runtime::Error>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | make, cut, assign to or read an array | [`ArrayBase`], [`s!`], [`concatenate`], [`stack`] |
//! | compute and reduce | [`Expression`], [`eval_all`], [`Lines`] |
//! | use an array in a kernel of your own | [`DeviceView`], [`DeviceViewMut`] |
//!
//! Shapes that do not fit are an [`Error::Shape`](cl_runtime::Error::Shape) from whatever evaluates the expression.
//!
//! The feature `ndarray-0_17` brings conversions to and from that crate's arrays, and `npy` NumPy's files.

#![forbid(unsafe_code)]

mod algorithms;
mod array;
mod cast;
mod construct;
mod device_view;
mod display;
mod expression;
mod frame;
mod functions;
#[cfg(feature = "ndarray-0_17")]
mod host_arrays;
mod layout;
mod lines;
mod node;
#[cfg(feature = "npy")]
mod npy;
mod operators;
mod reduce;
mod shape;
mod slicing;
mod statistics;
mod storage;
mod store;
mod strips;
mod together;
mod views;
mod walk;

pub use array::{Array, ArrayBase, ArrayView, ArrayViewMut};
pub use cast::Primitive;
pub use construct::{concatenate, stack};
pub use device_view::{DeviceView, DeviceViewArgs, DeviceViewMut, DeviceViewMutArgs};
pub use expression::{Expr, Expression, Formula, Operand};
pub use lines::Lines;
#[cfg(feature = "npy")]
pub use npy::{NpyElement, NpyError};
pub use shape::{Axes, Axis, IntoShape};
pub use slicing::{NewAxis, SliceElem};
pub use storage::{Storage, StorageMut};
pub use together::{Expressions, eval_all};

mod sealed {
    /// Other crates cannot implement a trait that needs it, so such a trait may gain items.
    pub trait Sealed {}
}

/// What most programs need: `use cl_array::prelude::*`.
pub mod prelude {
    pub use crate::{Array, ArrayView, ArrayViewMut, Axis, Expr, Expression, Formula, NewAxis, concatenate, s, stack};
}
