//! The vectors, matrices and quaternions of glam. Each function rounds in the same steps as glam's.
//!
//! A vector is some *lanes* of numbers, and a matrix some lanes of columns. Each type only says how to visit its lanes;
//! the methods and operators are generic, so that they are compiled once.

#![allow(missing_docs)]

mod lanes;
mod masks;
mod matrices;
mod operators;
mod quaternions;
mod transforms;
mod vector_methods;
mod vectors;

pub use vectors::functions;

/// The traits that hold the methods.
pub mod in_scope {
    pub use super::lanes::Lanes as _;
    pub use super::masks::in_scope::*;
    pub use super::matrices::in_scope::*;
    pub use super::quaternions::{DQuatMethods as _, QuatMethods as _};
    pub use super::transforms::in_scope::*;
    pub use super::vector_methods::{FloatVector as _, NumberVector as _};
    pub use super::vectors::in_scope::*;
}
