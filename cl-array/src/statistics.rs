//! Sums, means, variances and extremes. Without `axes`, each takes all of them.

use crate::array::Array;
use crate::functions::is_unordered;
use crate::node::{Given, Map, Node, Places, Zip, pair};
use crate::reduce::{Operator, Reduced};
use crate::shape::Axis;
use crate::store;
use cl_runtime::prelude::*;
use cl_runtime::{Error, KernelClosure, Result};
use num_traits::FromPrimitive;

pub fn reduce<T: DeviceType>(
    operation: &'static str,
    node: &impl Node<Elem = T>,
    axes: Option<&[Axis]>,
    if_empty: Option<T>,
    op: impl Operator<T>,
) -> Result<Array<T>> {
    let reduced = Reduced::new(operation, node.shape()?, axes)?;
    reduced.squeeze(reduced.run(node, if_empty, op)?)
}

/// The operators are made here, and not where they are used, so that all expressions of one type share their code.
pub fn plus<T: DeviceNum>() -> impl Operator<T> {
    closure!(|a: T, b: T| a + b)
}

pub fn times<T: DeviceNum>() -> impl Operator<T> {
    closure!(|a: T, b: T| a * b)
}

pub fn either() -> impl Operator<bool> {
    closure!(|a: bool, b: bool| a | b)
}

pub fn both() -> impl Operator<bool> {
    closure!(|a: bool, b: bool| a & b)
}

/// As in `f32::min`, a NaN loses.
#[device]
fn beats<T: Copy + PartialOrd, const GREATEST: bool>(a: T, b: T) -> bool {
    let is_beyond = if GREATEST { a > b } else { a < b };
    is_beyond | (!is_unordered(a) & is_unordered(b))
}

pub fn extreme<T: DevicePartialOrd, const GREATEST: bool>() -> impl Operator<T> {
    closure!(|a: T, b: T| if beats::<T, GREATEST>(b, a) { b } else { a })
}

/// Ties go to the lower number, which makes the choice commute.
fn numbered_extreme<T: DevicePartialOrd, const GREATEST: bool>() -> impl Operator<(usize, T)> {
    closure!(|a: (usize, T), b: (usize, T)| {
        let (early, late) = if a.0 <= b.0 { (a, b) } else { (b, a) };
        if beats::<T, GREATEST>(late.1, early.1) { late } else { early }
    })
}

/// The number of the first extreme among the terms of each result.
pub fn find_extreme<T: DevicePartialOrd, const GREATEST: bool>(
    node: impl Node<Elem = T>,
    axes: Option<&[Axis]>,
) -> Result<Array<usize>> {
    let reduced = Reduced::new(if GREATEST { "argmax" } else { "argmin" }, node.shape()?, axes)?;
    let best = reduced.run(&pair(Places(reduced.numbering()), node), None, numbered_extreme::<T, GREATEST>())?;
    numbers_of(&reduced.squeeze(best)?)
}

fn numbers_of<T: DeviceType>(best: &Array<(usize, T)>) -> Result<Array<usize>> {
    store::evaluate_on(best.queue(), &Map::new(best, closure!(|best: (usize, T)| best.0)))
}

/// The index of the first extreme of all.
pub fn index_of_extreme<T: DevicePartialOrd, const GREATEST: bool>(node: impl Node<Elem = T>) -> Result<Vec<usize>> {
    let (mut rest, mut index) = (find_extreme::<T, GREATEST>(node, None)?.get(())?, node.shape()?.to_vec());
    for at in index.iter_mut().rev() {
        (*at, rest) = (rest % *at, rest / *at);
    }
    Ok(index)
}

pub fn mean<T: DeviceNum + FromPrimitive>(node: &impl Node<Elem = T>, axes: Option<&[Axis]>) -> Result<Array<T>> {
    let reduced = Reduced::new("mean", node.shape()?, axes)?;
    reduced.squeeze(mean_in_place_of_axes(node, reduced)?)
}

fn mean_in_place_of_axes<T: DeviceNum + FromPrimitive>(
    node: &impl Node<Elem = T>,
    reduced: Reduced,
) -> Result<Array<T>> {
    let (terms, name) = (reduced.terms(), std::any::type_name::<T>());
    // A half counts too many as infinity, and that times zero is NaN.
    let is_finite = |count: &T| (*count * T::zero()).is_zero();
    let too_many = || Error::shape("mean", format_args!("`{name}` cannot count {terms} terms; convert them first"));
    divided(reduced.run(node, None, plus())?, T::from_usize(terms).filter(is_finite).ok_or_else(too_many)?)
}

fn divided<T: DeviceNum>(mut sums: Array<T>, divisor: T) -> Result<Array<T>> {
    sums.mapv_inplace(closure!(|sum: T| sum / divisor))?;
    Ok(sums)
}

/// It takes the mean first, since a difference of two sums of squares may have no correct digit.
pub fn variance<T: DeviceFloat>(
    operation: &'static str,
    node: impl Node<Elem = T>,
    axes: Option<&[Axis]>,
    ddof: T,
) -> Result<Array<T>> {
    let reduced = Reduced::new(operation, node.shape()?, axes)?;
    let terms = T::from_usize(reduced.terms()).unwrap_or_else(T::infinity);
    if reduced.terms() > 0 && !(T::zero()..=terms).contains(&ddof) {
        let problem = format_args!("`ddof` is {ddof}, but must lie between 0 and the {terms} terms");
        return Err(Error::shape(operation, problem));
    }
    let means = mean_in_place_of_axes(&node, reduced)?;
    let squares = Zip(node, &means, Given::new(squared_difference::<T>()));
    divided(reduced.squeeze(reduced.run(&squares, None, plus())?)?, terms - ddof)
}

fn squared_difference<T: DeviceFloat>() -> impl KernelClosure<Native: Fn(T, T) -> T> {
    closure!(|value: T, mean: T| (value - mean) * (value - mean))
}

pub fn square_roots<T: DeviceFloat>(mut variances: Array<T>) -> Result<Array<T>> {
    variances.mapv_inplace(closure!(|variance: T| variance.sqrt()))?;
    Ok(variances)
}
