//! The tree of an expression. Each node makes a device closure from those of its children, so the whole is one kernel.
//!
//! Those closures are written in the nodes' own methods. In a function that is generic over the children's closures, the
//! length of a type's name would grow exponentially with the depth of the tree.

mod branches;
mod fold;
mod leaves;

pub use branches::{Function, Given, Map, Zip, call, call_with_two, pair};
pub use fold::Fold;
pub use leaves::{Places, Scalar};

use crate::array::Array;
use crate::frame::Frame;
use crate::layout::Strides;
use crate::shape::Shape;
use crate::walk::Index;
use cl_runtime::{DeviceType, KernelClosure, Queue, Result};

/// A closure that gives the element at an index.
pub trait Reader<T>: KernelClosure<Native: Fn(Index) -> T> {}

impl<T, F: KernelClosure<Native: Fn(Index) -> T>> Reader<T> for F {}

pub trait Node: Copy {
    type Elem: DeviceType;

    /// How many layouts a kernel takes for it.
    const ARRAYS: usize;

    fn shape(&self) -> Result<Shape>;

    /// That of its first array.
    fn queue(&self) -> Option<&Queue>;

    fn each_strides(&self, visit: &mut dyn FnMut(Strides));

    fn reader<'s>(&'s self, frame: &Frame) -> Result<impl Reader<Self::Elem> + use<'s, Self>>;

    /// Stores its children, and then itself. That is for a tree with more arrays than one kernel can take.
    fn store_in_steps(&self, queue: &Queue) -> Result<Array<Self::Elem>>;
}
