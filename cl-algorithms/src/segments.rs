//! Reductions and scans of each segment of an array.
//!
//! Each is one scan of the whole, in which an element that starts a segment drops the total before it. So the time does
//! not depend on how long the segments are.

use crate::lengths;
use crate::scan::{OutputsArgs, scan_with};
use cl_runtime::prelude::*;
use cl_runtime::{Error, KernelClosure, Result};

/// Like [`inclusive_scan`](crate::inclusive_scan), for each segment by itself.
///
/// Segment `s` is `offsets[s]..offsets[s + 1]`, as in a sparse matrix's rows, and may be empty. It is a fault unless the
/// offsets start at 0, never fall, and end at the length of `input`.
///
/// ```
/// use cl_algorithms::{segmented_inclusive_scan, segmented_reduce};
/// use cl_runtime::prelude::*;
///
/// let queue = Queue::new()?;
/// let (input, offsets) = (queue.buffer(&[1, 2, 3, 4, 5])?, queue.buffer(&[0u32, 2, 2, 5])?);
/// let (mut running, mut sums, add) = (queue.scratch(5)?, queue.scratch(3)?, closure!(|a: i32, b: i32| a + b));
/// segmented_inclusive_scan(&queue, &input, &offsets, &mut running, add)?;
/// segmented_reduce(&queue, &input, &offsets, &mut sums, 0, add)?;
/// assert_eq!((running.to_vec()?, sums.to_vec()?), (vec![1, 3, 3, 7, 12], vec![3, 0, 12]));
/// # Ok::<(), cl_runtime::Error>(())
/// ```
pub fn segmented_inclusive_scan<T: DeviceType, I: DeviceInt>(
    queue: &Queue,
    input: &Slice<T>,
    offsets: &Slice<I>,
    output: &mut Slice<T>,
    op: impl KernelClosure<Native: Fn(T, T) -> T>,
) -> Result<()> {
    scan_segments("segmented_inclusive_scan", queue, input, offsets, output, None, op)
}

/// Like [`exclusive_scan`](crate::exclusive_scan), for each [segment](segmented_inclusive_scan) by itself.
pub fn segmented_exclusive_scan<T: DeviceType, I: DeviceInt>(
    queue: &Queue,
    input: &Slice<T>,
    offsets: &Slice<I>,
    output: &mut Slice<T>,
    first: T,
    op: impl KernelClosure<Native: Fn(T, T) -> T>,
) -> Result<()> {
    scan_segments("segmented_exclusive_scan", queue, input, offsets, output, Some(first), op)
}

/// Like [`reduce`](crate::reduce()), for each [segment](segmented_inclusive_scan), into an element of `output`.
///
/// It takes scratch memory of the size of `input`.
pub fn segmented_reduce<T: DeviceType, I: DeviceInt>(
    queue: &Queue,
    input: &Slice<T>,
    offsets: &Slice<I>,
    output: &mut Slice<T>,
    first: T,
    op: impl KernelClosure<Native: Fn(T, T) -> T>,
) -> Result<()> {
    let segments = count_segments("segmented_reduce", offsets)?;
    if segments != output.len() {
        let problem = format_args!("`offsets` bounds {segments} segments, but `output` has {} elements", output.len());
        return Err(Error::shape("segmented_reduce", problem));
    }
    let mut running = queue.scratch(input.len())?;
    scan_segments("segmented_reduce", queue, input, offsets, &mut running, None, op)?;
    queue.parallel_for(segments, take_totals(&running, offsets, first, op, output)).map(drop)
}

#[kernel]
fn take_totals<T: DeviceType, I: DeviceInt>(
    it: Item,
    running: &[T],
    offsets: &[I],
    first: T,
    op: impl Fn(T, T) -> T,
    output: &mut [T],
) {
    let (start, end) = segment(offsets, it.global_id(0), running.len());
    output[it.global_id(0)] = if start < end { op(first, running[end - 1]) } else { first };
}

fn scan_segments<T: DeviceType, I: DeviceInt>(
    name: &'static str,
    queue: &Queue,
    input: &Slice<T>,
    offsets: &Slice<I>,
    output: &mut Slice<T>,
    first: Option<T>,
    op: impl KernelClosure<Native: Fn(T, T) -> T>,
) -> Result<()> {
    lengths::same(name, ("input", input.len()), ("output", output.len()))?;
    let starts = starts(name, queue, offsets, input.len())?;
    let load = closure!(|index: usize| match first {
        None => (starts[index], input[index]),
        Some(first) => (starts[index], if starts[index] { first } else { input[index.saturating_sub(1)] }),
    });
    let combine = closure!(|a: (bool, T), b: (bool, T)| (a.0 | b.0, continued(a.1, b.1, b.0, op)));
    let emit = closure!(|index: usize, total: (bool, T)| Some((index, total.1, ())));
    let outputs = OutputsArgs { first: output, second: &mut queue.scratch::<()>(0)?, total: &mut queue.scratch(0)? };
    scan_with(queue, input.len(), load, combine, emit, outputs)
}

#[device]
pub(crate) fn continued<T>(before: T, after: T, restarts: bool, op: impl Fn(T, T) -> T) -> T {
    if restarts { after } else { op(before, after) }
}

pub(crate) fn count_segments<I>(name: &'static str, offsets: &Slice<I>) -> Result<usize> {
    let problem = "`offsets` is empty, but it needs the start of each segment and the end of the last";
    offsets.len().checked_sub(1).ok_or_else(|| Error::shape(name, problem))
}

/// Whether each of `len` elements starts a segment.
pub(crate) fn starts<I: DeviceInt>(
    name: &'static str,
    queue: &Queue,
    offsets: &Slice<I>,
    len: usize,
) -> Result<Buffer<bool>> {
    count_segments(name, offsets)?;
    let mut starts = queue.filled(len, false)?;
    queue.parallel_for(offsets.len(), mark_starts(offsets, &mut starts))?;
    Ok(starts)
}

#[kernel]
fn mark_starts<I: DeviceInt>(it: Item, offsets: &[I], starts: &mut [bool]) {
    let (start, end) = segment(offsets, it.global_id(0), starts.len());
    if start < end {
        starts[start] = true;
    }
}

/// The bounds of a segment of `len` elements. The last offset counts as an empty one.
#[device]
fn segment<I: DeviceInt>(offsets: &[I], index: usize, len: usize) -> (usize, usize) {
    let last = offsets.len() - 1;
    let offset = |at: usize| {
        let offset = offsets[at];
        let Some(offset) = offset.to_usize().filter(|offset| *offset <= len) else {
            panic!("offset {at} is {offset:?}, but there are {len} elements")
        };
        offset
    };
    let (start, end) = (offset(index), offset((index + 1).min(last)));
    assert!(index > 0 || start == 0, "the first offset is {start}, and not 0");
    assert!(start <= end, "offset {index} is {start}, but the next is {end}");
    assert!(index < last || end == len, "the last offset is {end}, but there are {len} elements");
    (start, end)
}
