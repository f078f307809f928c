//! Reductions with the user's operator, which keep the operands in order.

use crate::lengths;
use crate::refusal::with_largest_group;
use crate::tile::{Tile, append, fold_in_order};
use crate::tiling::Tiling;
use cl_runtime::prelude::*;
use cl_runtime::{KernelClosure, Result};

/// Combines `first` and the elements of `input` with `op`, which must be associative and need not commute.
///
/// The result is a buffer of one element: pass it to a kernel's `&T` parameter, or wait for it with `get(0)`. The
/// grouping of the operands depends only on the device, the type and the length, so floats give the same bits each time.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// let queue = Queue::new()?;
/// let digits = queue.buffer(&[(4, 10), (0, 10), (7, 10)])?;
/// let concatenate = closure!(|a: (u32, u32), b: (u32, u32)| (a.0 * b.1 + b.0, a.1 * b.1));
/// assert_eq!(cl_algorithms::reduce(&queue, &digits, (0, 1), concatenate)?.get(0)?, (407, 1000));
/// # Ok::<(), cl_runtime::Error>(())
/// ```
pub fn reduce<T: DeviceType>(
    queue: &Queue,
    input: &Slice<T>,
    first: T,
    op: impl KernelClosure<Native: Fn(T, T) -> T>,
) -> Result<Buffer<T>> {
    in_order(queue, input.len(), first, op, |tiling, totals| {
        let range = tiling.range(totals.len());
        queue.parallel_for(range, reduce_tiles(tiling.run(), input, Some(first), op, totals, tiling.staging()))
    })
}

/// Like [`reduce`], over `transform(input[i])`, which is never stored.
pub fn transform_reduce<T: DeviceType, U: DeviceType>(
    queue: &Queue,
    input: &Slice<T>,
    transform: impl KernelClosure<Native: Fn(T) -> U>,
    first: U,
    op: impl KernelClosure<Native: Fn(U, U) -> U>,
) -> Result<Buffer<U>> {
    in_order(queue, input.len(), first, op, |tiling, totals| {
        let (range, run) = (tiling.range(totals.len()), tiling.run());
        queue.parallel_for(range, transform_reduce_tiles(run, input, transform, first, op, totals, tiling.staging()))
    })
}

/// Like [`reduce`], over `transform(a[i], b[i])`, which is never stored.
pub fn zip_reduce<A: DeviceType, B: DeviceType, U: DeviceType>(
    queue: &Queue,
    a: &Slice<A>,
    b: &Slice<B>,
    transform: impl KernelClosure<Native: Fn(A, B) -> U>,
    first: U,
    op: impl KernelClosure<Native: Fn(U, U) -> U>,
) -> Result<Buffer<U>> {
    lengths::same("zip_reduce", ("a", a.len()), ("b", b.len()))?;
    in_order(queue, a.len(), first, op, |tiling, totals| {
        let (range, run) = (tiling.range(totals.len()), tiling.run());
        queue.parallel_for(range, zip_reduce_tiles(run, a, b, transform, first, op, totals, tiling.staging()))
    })
}

/// `fold_tiles` makes the total of each tile of `len` elements, with `first` in the first.
fn in_order<T: DeviceType>(
    queue: &Queue,
    len: usize,
    first: T,
    op: impl KernelClosure<Native: Fn(T, T) -> T>,
    fold_tiles: impl Fn(Tiling, &mut Slice<T>) -> Result<Event>,
) -> Result<Buffer<T>> {
    with_largest_group(queue, |largest_group| {
        let tiling = Tiling::staged::<T>(queue, largest_group);
        by_levels(queue, tiling, len, first, &fold_tiles, |below, totals| {
            let range = tiling.range(totals.len());
            queue.parallel_for(range, reduce_tiles(tiling.run(), below, None, op, totals, tiling.staging()))
        })
    })
}

/// Folds the tiles of `len` elements, then the tiles of their totals, and so on until one is left.
pub(crate) fn by_levels<T: DeviceType>(
    queue: &Queue,
    tiling: Tiling,
    len: usize,
    if_empty: T,
    fold_elements: impl FnOnce(Tiling, &mut Slice<T>) -> Result<Event>,
    fold_totals: impl Fn(&Slice<T>, &mut Slice<T>) -> Result<Event>,
) -> Result<Buffer<T>> {
    if len == 0 {
        return queue.filled(1, if_empty);
    }
    let mut totals = queue.scratch(tiling.tiles(len))?;
    fold_elements(tiling, &mut totals)?;
    until_one_is_left(queue, tiling, totals, fold_totals)
}

pub(crate) fn until_one_is_left<T: DeviceType>(
    queue: &Queue,
    tiling: Tiling,
    mut totals: Buffer<T>,
    fold_totals: impl Fn(&Slice<T>, &mut Slice<T>) -> Result<Event>,
) -> Result<Buffer<T>> {
    while totals.len() > 1 {
        let mut above = queue.scratch(tiling.tiles(totals.len()))?;
        fold_totals(&totals, &mut above)?;
        totals = above;
    }
    Ok(totals)
}

#[kernel]
fn reduce_tiles<T: DeviceType>(
    it: NdItem,
    Specialized(run): Specialized<usize>,
    input: &[T],
    first: Option<T>,
    op: impl Fn(T, T) -> T,
    totals: &mut [T],
    mut staged: Local<[T]>,
) {
    let total = fold_in_order(it, Tile::new(it, run, input.len()), |i| input[i], &op, &mut staged);
    if it.local_id(0) == 0 {
        totals[it.group_id(0)] = append(first.filter(|_| it.group_id(0) == 0), total, &op);
    }
}

#[kernel]
fn transform_reduce_tiles<T: DeviceType, U: DeviceType>(
    it: NdItem,
    Specialized(run): Specialized<usize>,
    input: &[T],
    transform: impl Fn(T) -> U,
    first: U,
    op: impl Fn(U, U) -> U,
    totals: &mut [U],
    mut staged: Local<[U]>,
) {
    let total = fold_in_order(it, Tile::new(it, run, input.len()), |i| transform(input[i]), &op, &mut staged);
    if it.local_id(0) == 0 {
        totals[it.group_id(0)] = append((it.group_id(0) == 0).then_some(first), total, &op);
    }
}

#[kernel]
fn zip_reduce_tiles<A: DeviceType, B: DeviceType, U: DeviceType>(
    it: NdItem,
    Specialized(run): Specialized<usize>,
    a: &[A],
    b: &[B],
    transform: impl Fn(A, B) -> U,
    first: U,
    op: impl Fn(U, U) -> U,
    totals: &mut [U],
    mut staged: Local<[U]>,
) {
    let total = fold_in_order(it, Tile::new(it, run, a.len()), |i| transform(a[i], b[i]), &op, &mut staged);
    if it.local_id(0) == 0 {
        totals[it.group_id(0)] = append((it.group_id(0) == 0).then_some(first), total, &op);
    }
}
