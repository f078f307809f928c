//! The methods of work-items, atomics and reducers.

use super::Chain;
use crate::number::{Number, with_type};
use cl_codegen::definition::Probe;
use cl_runtime::__private::Nominal;
use cl_runtime::__private::shadows::*;
use cl_runtime::reduce::{self, Reducer};
use cl_runtime::{Atomic, Item, NdItem};
use std::sync::atomic::Ordering;

/// Each takes a dimension. An `Item` has only the first two.
#[derive(Clone, Copy, PartialEq)]
pub enum Query {
    GlobalId,
    GlobalSize,
    LocalId,
    LocalSize,
    GroupId,
    GroupCount,
}

impl Query {
    pub fn of(self, is_grouped: bool) -> Chain {
        match self {
            Self::GlobalId if !is_grouped => chain!(Item, global_id(usize)),
            Self::GlobalSize if !is_grouped => chain!(Item, global_size(usize)),
            Self::GlobalId => chain!(NdItem, global_id(usize)),
            Self::GlobalSize => chain!(NdItem, global_size(usize)),
            Self::LocalId => chain!(NdItem, local_id(usize)),
            Self::LocalSize => chain!(NdItem, local_size(usize)),
            Self::GroupId => chain!(NdItem, group_id(usize)),
            Self::GroupCount => chain!(NdItem, group_count(usize)),
        }
    }
}

/// The methods of `NdItem` that take nothing.
#[derive(Clone, Copy)]
pub enum Group {
    Barrier,
    SubGroupBarrier,
    LocalLinearId,
    LocalLinearSize,
    SubGroupSize,
}

impl Group {
    pub fn chain(self) -> Chain {
        match self {
            Self::Barrier => chain!(NdItem, barrier()),
            Self::SubGroupBarrier => chain!(NdItem, sub_group_barrier()),
            Self::LocalLinearId => chain!(NdItem, local_linear_id()),
            Self::LocalLinearSize => chain!(NdItem, local_linear_size()),
            Self::SubGroupSize => chain!(NdItem, sub_group_size()),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Collective {
    /// These two take a value and the item to take it from.
    Broadcast,
    Shuffle,
    /// These take a value and a function.
    Reduce,
    Scan,
    SubGroupReduce,
    SubGroupScan,
    /// These two take a condition.
    Any,
    Ballot,
}

impl Collective {
    pub fn of(self, ty: Number) -> Chain {
        with_type!(word T = ty => match self {
            Self::Broadcast => chain!(NdItem, group_broadcast(T, usize)),
            Self::Shuffle => chain!(NdItem, sub_group_shuffle(T, usize)),
            Self::Reduce => chain!(NdItem, group_reduce(T, fn(T, T) -> T)),
            Self::Scan => chain!(NdItem, group_inclusive_scan(T, fn(T, T) -> T)),
            Self::SubGroupReduce => chain!(NdItem, sub_group_reduce(T, fn(T, T) -> T)),
            Self::SubGroupScan => chain!(NdItem, sub_group_inclusive_scan(T, fn(T, T) -> T)),
            Self::Any => chain!(NdItem, group_any(bool)),
            Self::Ballot => chain!(NdItem, sub_group_ballot(bool)),
        })
    }
}

/// Each takes its operands and then its orderings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomicMethod {
    Load,
    Store,
    Swap,
    /// Gives whether it stored.
    CompareExchange,
    Add,
    Sub,
    Min,
    Max,
    /// These three are for integers only.
    And,
    Or,
    Xor,
}

impl AtomicMethod {
    pub fn of(self, ty: Number) -> Chain {
        match self {
            Self::And => with_type!(integer_word T = ty => chain!(&Atomic<T>, fetch_and(T, Ordering))),
            Self::Or => with_type!(integer_word T = ty => chain!(&Atomic<T>, fetch_or(T, Ordering))),
            Self::Xor => with_type!(integer_word T = ty => chain!(&Atomic<T>, fetch_xor(T, Ordering))),
            Self::Load => with_type!(word T = ty => chain!(&Atomic<T>, load(Ordering))),
            Self::Store => with_type!(word T = ty => chain!(&Atomic<T>, store(T, Ordering))),
            Self::Swap => with_type!(word T = ty => chain!(&Atomic<T>, swap(T, Ordering))),
            Self::Add => with_type!(word T = ty => chain!(&Atomic<T>, fetch_add(T, Ordering))),
            Self::Sub => with_type!(word T = ty => chain!(&Atomic<T>, fetch_sub(T, Ordering))),
            Self::Min => with_type!(word T = ty => chain!(&Atomic<T>, fetch_min(T, Ordering))),
            Self::Max => with_type!(word T = ty => chain!(&Atomic<T>, fetch_max(T, Ordering))),
            Self::CompareExchange => {
                with_type!(word T = ty => chain!(&Atomic<T>, compare_exchange(T, T, Ordering, Ordering), is_ok()))
            }
        }
    }
}

/// The constructor of an ordering, and its name.
pub fn ordering(order: Ordering) -> (Probe, &'static str) {
    (Probe::Unit(Ordering::ADT, order.variant()), Ordering::ADT.variants[order.variant()].name)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    Sum,
    Product,
    Min,
    Max,
}

/// Evaluates an expression with `$R` as the type of a reducer.
macro_rules! with_reducer {
    ($R:ident = $ty:expr, $reduction:expr => $body:expr) => {
        with_reducer!([Sum Product Min Max] $R = $ty, $reduction => $body)
    };
    ([$($name:ident)*] $R:ident = $ty:expr, $reduction:expr => $body:expr) => {
        with_type!(word T = $ty => match $reduction {
            $(Reduction::$name => {
                type $R = Reducer<'static, T, reduce::$name>;
                $body
            })*
        })
    };
}

impl Reduction {
    pub fn combine(self, ty: Number) -> Chain {
        with_reducer!(R = ty, self => chain!(R, combine(T)))
    }

    pub fn parameter(self, ty: Number) -> cl_codegen::definition::Parameter {
        with_reducer!(R = ty, self => <R as cl_runtime::__private::Param<_>>::parameter())
    }
}
