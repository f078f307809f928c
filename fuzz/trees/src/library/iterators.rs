//! What `for` loops go over.

use super::Chain;
use crate::number::{Number, with_type};
use cl_codegen::definition::{Callee, Probe};
use cl_runtime::__private::shadows::*;
use cl_runtime::__private::{Nominal, Sig, Slot, Thunk, callee, twin};
use std::ops::{Range, RangeInclusive};

/// The two functions that a `for` loop calls.
#[derive(Clone, Copy)]
pub struct Iteration {
    pub into_iter: Callee,
    pub next: Callee,
}

/// The methods that lead from a range, a slice or an array to an iterator, and how to go over that.
pub struct Source {
    pub adapters: Chain,
    pub iteration: Iteration,
}

fn source<I: twin::IntoIterator>((adapters, _): (Chain, Slot<I>)) -> Source {
    let into_iter = definition(I::into_iter_on_the_device);
    let next = definition(<I::Device as twin::Iterator>::next_on_the_device);
    Source { adapters, iteration: Iteration { into_iter, next } }
}

fn definition<A, R, C: Thunk, M>(_companion: impl FnOnce(A) -> Sig<R, C, M>) -> Callee {
    callee(Slot::<(C, M)>::NEW)
}

#[derive(Clone, Copy, PartialEq)]
pub enum OverRange {
    Plain,
    Inclusive,
    Reversed,
    /// Takes the step.
    Stepped,
    /// Takes a closure.
    Filtered,
    /// Gives pairs of a `usize` and an item.
    Enumerated,
    /// Takes a range of `usize`, and gives pairs of an item of each.
    Zipped,
}

impl OverRange {
    pub fn of(self, ty: Number) -> Source {
        with_type!(integer T = ty => match self {
            Self::Plain => source(typed_chain!(Range<T>)),
            Self::Inclusive => source(typed_chain!(RangeInclusive<T>)),
            Self::Reversed => source(typed_chain!(Range<T>, rev())),
            Self::Stepped => source(typed_chain!(Range<T>, step_by(usize))),
            Self::Filtered => source(typed_chain!(Range<T>, filter(fn(&T) -> bool))),
            Self::Enumerated => source(typed_chain!(Range<T>, enumerate())),
            Self::Zipped => source(typed_chain!(Range<T>, zip(Range<usize>))),
        })
    }
}

/// The length of the arrays that [`over_table`] is for.
pub const TABLE_LEN: usize = 3;

pub fn over_table(ty: Number) -> Source {
    with_type!(integer T = ty => source(typed_chain!([T; TABLE_LEN])))
}

/// Gives the elements by value.
pub fn over_slice(ty: Number) -> Source {
    with_type!(word T = ty => source(typed_chain!(&[T], iter(), copied())))
}

/// What builds `a..b` or `a..=b`. Only the number of references in its fields' types matters, so any type will do.
pub fn range_constructor(is_inclusive: bool) -> Probe {
    match is_inclusive {
        true => Probe::Adt(RangeInclusive::<usize>::ADT, RangeInclusive::<usize>::field_types),
        false => Probe::Adt(Range::<usize>::ADT, Range::<usize>::field_types),
    }
}
