//! Algorithms in which each work-item handles one element.

use crate::lengths;
use cl_runtime::prelude::*;
use cl_runtime::{KernelClosure, Result};

/// Sets `output[i]` to `f(input[i])`.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// let queue = Queue::new()?;
/// let (input, mut output) = (queue.buffer(&[Complex::new(3.0, 4.0)])?, queue.scratch(1)?);
/// cl_algorithms::map(&queue, &input, &mut output, closure!(|z: Complex<f32>| z.norm_sqr()))?;
/// assert_eq!(output.to_vec()?, [25.0]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
pub fn map<T: DeviceType, U: DeviceType>(
    queue: &Queue,
    input: &Slice<T>,
    output: &mut Slice<U>,
    f: impl KernelClosure<Native: Fn(T) -> U>,
) -> Result<()> {
    lengths::same("map", ("input", input.len()), ("output", output.len()))?;
    queue.parallel_for(input.len(), map_elements(input, output, f)).map(drop)
}

#[kernel]
fn map_elements<T: DeviceType, U: DeviceType>(it: Item, input: &[T], output: &mut [U], f: impl Fn(T) -> U) {
    output[it.global_id(0)] = f(input[it.global_id(0)]);
}

/// Sets `output[i]` to `f(a[i], b[i])`.
pub fn zip<A: DeviceType, B: DeviceType, U: DeviceType>(
    queue: &Queue,
    a: &Slice<A>,
    b: &Slice<B>,
    output: &mut Slice<U>,
    f: impl KernelClosure<Native: Fn(A, B) -> U>,
) -> Result<()> {
    lengths::same("zip", ("a", a.len()), ("b", b.len()))?;
    lengths::same("zip", ("a", a.len()), ("output", output.len()))?;
    queue.parallel_for(a.len(), zip_elements(a, b, output, f)).map(drop)
}

#[kernel]
fn zip_elements<A: DeviceType, B: DeviceType, U: DeviceType>(
    it: Item,
    a: &[A],
    b: &[B],
    output: &mut [U],
    f: impl Fn(A, B) -> U,
) {
    let i = it.global_id(0);
    output[i] = f(a[i], b[i]);
}

/// Sets `output[i]` to `source[indices[i]]`. An index outside `source` is a fault.
pub fn gather<T: DeviceType, I: DeviceInt>(
    queue: &Queue,
    source: &Slice<T>,
    indices: &Slice<I>,
    output: &mut Slice<T>,
) -> Result<()> {
    lengths::same("gather", ("indices", indices.len()), ("output", output.len()))?;
    queue.parallel_for(indices.len(), gather_elements(source, indices, output)).map(drop)
}

#[kernel]
fn gather_elements<T: DeviceType, I: DeviceInt>(it: Item, source: &[T], indices: &[I], output: &mut [T]) {
    output[it.global_id(0)] = source[as_index(indices[it.global_id(0)])];
}

/// Sets `output[indices[i]]` to `input[i]`, and leaves the rest of `output` as it is.
///
/// An index outside `output` is a fault. Where an index repeats, the element gets one of its values, or for a struct,
/// possibly fields from several.
pub fn scatter<T: DeviceType, I: DeviceInt>(
    queue: &Queue,
    input: &Slice<T>,
    indices: &Slice<I>,
    output: &mut Slice<T>,
) -> Result<()> {
    lengths::same("scatter", ("input", input.len()), ("indices", indices.len()))?;
    queue.parallel_for(indices.len(), scatter_elements(input, indices, output)).map(drop)
}

#[kernel]
fn scatter_elements<T: DeviceType, I: DeviceInt>(it: Item, input: &[T], indices: &[I], output: &mut [T]) {
    output[as_index(indices[it.global_id(0)])] = input[it.global_id(0)];
}

#[device]
fn as_index<I: DeviceInt>(index: I) -> usize {
    let Some(index) = index.to_usize() else { panic!("the index {index:?} is negative") };
    index
}
