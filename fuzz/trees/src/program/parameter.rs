//! The parameters of a kernel. Each kind comes with a rule for its use, which keeps the kernel free of data races and
//! independent of the order of its items.

use super::Local;
use crate::constant::Values;
use crate::element::{Element, with_element};
use crate::library::cooperation::{AtomicMethod, Reduction};
use crate::library::memory::TILE_LEN;
use crate::number::{Number, with_type};
use cl_codegen::definition;
use cl_runtime::__private::{Atomics, Many, Param, SingleAtomic, Whole};
use cl_runtime::{Atomic, Specialized, View, ViewMut};
use std::fmt;

#[derive(Clone, Copy)]
pub struct Parameter {
    pub local: Local,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Value(Element, Values),
    Specialized(Number, Values),
    /// A slice that is only read. Its indices may grow by `per_item` from one item to the next.
    Input {
        element: Element,
        values: Values,
        per_item: usize,
    },
    /// A slice in which each item has elements of its own.
    Output(Element, Layout),
    /// With its rank.
    View(Number, usize, Values),
    /// Each item has the element at its coordinates, plus the margin.
    ViewMut {
        ty: Number,
        rank: usize,
        margin: usize,
    },
    /// Atomics that all items change by one method, and whose values none reads.
    Totals(Number, AtomicMethod),
    /// An atomic for each item.
    OwnAtomics(Number),
    Lock,
    /// An atomic, or a slice of one element, to which the holder of the lock adds by a load and a store.
    Guarded {
        is_atomic: bool,
    },
    Reducer(Number, Reduction),
    /// Local memory with an element for each item. Between two barriers, either all read or each writes its own.
    Tile {
        ty: Number,
        is_fixed: bool,
    },
    /// The same of atomics. Between two barriers, either all add or each uses its own.
    AtomicTile(Number),
}

/// Which elements of a slice belong to item `i`.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// `i`.
    Single,
    /// `i` plus a `u8` argument.
    Shifted(Local),
    /// `items - 1 - i`.
    Reversed,
    /// `len` elements from `i * len + shift` on.
    Rows { len: usize, shift: usize },
    /// Rows whose length is a `u8` argument.
    RowsOf(Local),
    /// `i + items * k`, for each `k` below [`Layout::COLUMNS`].
    Columns,
}

impl Layout {
    pub const COLUMNS: usize = 8;
}

impl Kind {
    /// What the macro would tell the compiler.
    pub fn definition(self) -> definition::Parameter {
        fn of<P: Param<Form>, Form>() -> definition::Parameter {
            P::parameter()
        }
        match self {
            Self::Value(element, _) => with_element!(T = element => of::<T, Whole>()),
            Self::Specialized(ty, _) => with_type!(any T = ty => of::<Specialized<T>, Whole>()),
            Self::Input { element, .. } => with_element!(T = element => of::<&[T], Many>()),
            Self::Output(element, _) => with_element!(T = element => of::<&mut [T], Many>()),
            Self::View(ty, 2, _) => with_type!(word T = ty => of::<View<T, 2>, Many>()),
            Self::View(ty, ..) => with_type!(word T = ty => of::<View<T, 3>, Many>()),
            Self::ViewMut { ty, rank: 2, .. } => with_type!(word T = ty => of::<ViewMut<T, 2>, Many>()),
            Self::ViewMut { ty, .. } => with_type!(word T = ty => of::<ViewMut<T, 3>, Many>()),
            Self::Totals(ty, _) | Self::OwnAtomics(ty) => with_type!(word T = ty => of::<&[Atomic<T>], Atomics>()),
            Self::Lock | Self::Guarded { is_atomic: true } => of::<&Atomic<u32>, SingleAtomic>(),
            Self::Guarded { .. } => of::<&mut [u32], Many>(),
            Self::Reducer(ty, reduction) => reduction.parameter(ty),
            Self::Tile { ty, is_fixed: true } => {
                with_type!(word T = ty => of::<cl_runtime::Local<[T; TILE_LEN]>, Many>())
            }
            Self::Tile { ty, .. } => with_type!(word T = ty => of::<cl_runtime::Local<[T]>, Many>()),
            Self::AtomicTile(ty) => with_type!(word T = ty => of::<cl_runtime::Local<[Atomic<T>]>, Many>()),
        }
    }

    /// What each of its inputs holds. A view has two: its elements and its shape.
    pub fn elements(self) -> Vec<Element> {
        match self {
            Self::Value(element, _) | Self::Input { element, .. } | Self::Output(element, _) => vec![element],
            Self::View(ty, rank, _) | Self::ViewMut { ty, rank, .. } => {
                vec![Element::Number(ty), if rank == 2 { Element::Plane } else { Element::Volume }]
            }
            Self::Lock | Self::Guarded { .. } => vec![Element::Number(Number::U32)],
            Self::Specialized(ty, _) | Self::Totals(ty, _) | Self::OwnAtomics(ty) | Self::Reducer(ty, _) => {
                vec![Element::Number(ty)]
            }
            Self::Tile { ty, .. } | Self::AtomicTile(ty) => vec![Element::Number(ty)],
        }
    }

    pub fn adds_floats(self) -> bool {
        match self {
            Self::Totals(ty, AtomicMethod::Add | AtomicMethod::Sub) | Self::Reducer(ty, Reduction::Sum) => {
                ty.is_float()
            }
            _ => false,
        }
    }

    /// Whether it must be declared `mut`.
    pub fn is_mutable(self) -> bool {
        matches!(self, Self::ViewMut { .. } | Self::Reducer(..) | Self::Tile { .. } | Self::AtomicTile(_))
    }

    /// What its name starts with.
    pub fn stem(self) -> &'static str {
        match self {
            Self::Value(_, Values::Greatest | Values::Least)
            | Self::Specialized(_, Values::Greatest | Values::Least) => "limit",
            Self::Value(..) | Self::Specialized(..) => "n",
            Self::Input { .. } => "x",
            Self::Output(..) => "out",
            Self::View(..) | Self::ViewMut { .. } => "grid",
            Self::Totals(..) | Self::OwnAtomics(_) | Self::Guarded { .. } => "counts",
            Self::Lock => "lock",
            Self::Reducer(..) => "total",
            Self::Tile { .. } | Self::AtomicTile(_) => "tile",
        }
    }
}

/// As a Rust type.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(element, _) => element.fmt(f),
            Self::Specialized(ty, _) => write!(f, "Specialized<{ty}>"),
            Self::Input { element, .. } => write!(f, "&[{element}]"),
            Self::Output(element, _) => write!(f, "&mut [{element}]"),
            Self::View(ty, rank, _) => write!(f, "View<{ty}, {rank}>"),
            Self::ViewMut { ty, rank, .. } => write!(f, "ViewMut<{ty}, {rank}>"),
            Self::Totals(ty, _) | Self::OwnAtomics(ty) => write!(f, "&[Atomic<{ty}>]"),
            Self::Lock | Self::Guarded { is_atomic: true } => f.write_str("&Atomic<u32>"),
            Self::Guarded { .. } => f.write_str("&mut [u32]"),
            Self::Reducer(ty, reduction) => write!(f, "Reducer<{ty}, cl_runtime::reduce::{reduction:?}>"),
            Self::Tile { ty, is_fixed: true } => write!(f, "Local<[{ty}; {TILE_LEN}]>"),
            Self::Tile { ty, .. } => write!(f, "Local<[{ty}]>"),
            Self::AtomicTile(ty) => write!(f, "Local<[Atomic<{ty}>]>"),
        }
    }
}
