//! The methods of slices, views and local memory.

use super::Chain;
use crate::number::{Number, with_type};
use cl_codegen::definition::Callee;
use cl_runtime::__private::shadows::*;
use cl_runtime::__private::twin::{Index as _, IndexMut as _};
use cl_runtime::{Atomic, Local, View, ViewMut};
use std::ops::Range;

/// Whether an index expression reads or writes.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Write,
}

/// The definition behind `base[key]`.
macro_rules! indexing {
    ($base:ty, $key:ty, $access:expr) => {
        match $access {
            Access::Read => chain!(&$base, index($key)).0[0].callee,
            Access::Write => chain!(&mut $base, index_mut($key)).0[0].callee,
        }
    };
}

pub fn len(ty: Number) -> Chain {
    with_type!(any T = ty => chain!(&[T], len()))
}

/// Takes an index, and the value for one that is out of bounds.
pub fn get_or(ty: Number) -> Chain {
    with_type!(any T = ty => chain!(&[T], get(usize), copied(), unwrap_or(T)))
}

/// `slice[a..b]`.
pub fn window(ty: Number, access: Access) -> Callee {
    with_type!(any T = ty => indexing!([T], Range<usize>, access))
}

pub fn view_index(ty: Number, rank: usize) -> Callee {
    with_type!(word T = ty => match rank {
        2 => chain!(View<T, 2>, index([usize; 2])).0[0].callee,
        _ => chain!(View<T, 3>, index([usize; 3])).0[0].callee,
    })
}

pub fn view_mut_index(ty: Number, rank: usize, access: Access) -> Callee {
    with_type!(word T = ty => match rank {
        2 => indexing!(ViewMut<T, 2>, [usize; 2], access),
        _ => indexing!(ViewMut<T, 3>, [usize; 3], access),
    })
}

/// Takes coordinates, and the value for those outside the view.
pub fn view_get_or(ty: Number, rank: usize) -> Chain {
    with_type!(word T = ty => match rank {
        2 => chain!(View<T, 2>, get([usize; 2]), copied(), unwrap_or(T)),
        _ => chain!(View<T, 3>, get([usize; 3]), copied(), unwrap_or(T)),
    })
}

pub fn view_shape(ty: Number, rank: usize) -> Chain {
    with_type!(word T = ty => match rank {
        2 => chain!(View<T, 2>, shape()),
        _ => chain!(View<T, 3>, shape()),
    })
}

/// The length of local memory whose type fixes it. No group is larger.
pub const TILE_LEN: usize = 96;

pub fn tile_index(ty: Number, is_fixed: bool, access: Access) -> Callee {
    with_type!(word T = ty => match is_fixed {
        true => indexing!(Local<[T; TILE_LEN]>, usize, access),
        false => indexing!(Local<[T]>, usize, access),
    })
}

pub fn atomic_tile_index(ty: Number) -> Callee {
    with_type!(integer_word T = ty => chain!(Local<[Atomic<T>]>, index(usize)).0[0].callee)
}

/// Takes a range, and gives a reference to its elements.
pub fn run(ty: Number) -> Chain {
    with_type!(word T = ty => chain!(&[T], get(Range<usize>), unwrap()))
}

pub fn copy_async(ty: Number) -> Chain {
    with_type!(word T = ty => chain!(Local<[T]>, copy_async(usize, &[T])))
}
