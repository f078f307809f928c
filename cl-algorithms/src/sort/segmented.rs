//! Sorting each segment of an array: all of it by the keys, and then again by the segments' numbers.

use super::{SortKey, radix};
use crate::scan::{OutputsArgs, scan_with};
use crate::segments::{count_segments, starts};
use cl_runtime::prelude::*;
use cl_runtime::{Error, KernelClosure, Result};

/// Like [`sort`](crate::sort()), for each [segment](crate::segmented_inclusive_scan) by itself.
///
/// It takes about twice as long as one sort of pairs, however long the segments are. There may be 2³² - 1 of them.
///
/// ```
/// let queue = cl_runtime::Queue::new()?;
/// let (mut values, offsets) = (queue.buffer(&[5, 3, 9, 1, 2])?, queue.buffer(&[0, 2, 5])?);
/// cl_algorithms::segmented_sort(&queue, &mut values, &offsets)?;
/// assert_eq!(values.to_vec()?, [3, 5, 1, 2, 9]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
pub fn segmented_sort<T: SortKey, I: DeviceInt>(
    queue: &Queue,
    values: &mut Slice<T>,
    offsets: &Slice<I>,
) -> Result<()> {
    segmented_sort_by_key(queue, values, offsets, closure!(|key: T| key))
}

/// Like [`sort_by_key`](crate::sort_by_key), for each [segment](crate::segmented_inclusive_scan) by itself.
pub fn segmented_sort_by_key<T: DeviceType, I: DeviceInt, K: SortKey>(
    queue: &Queue,
    values: &mut Slice<T>,
    offsets: &Slice<I>,
    key: impl KernelClosure<Native: Fn(T) -> K>,
) -> Result<()> {
    let segments = count_segments("segmented_sort", offsets)?;
    let Ok(segments) = u32::try_from(segments) else {
        return Err(Error::shape("segmented_sort", format_args!("{segments} segments are more than {}", u32::MAX)));
    };
    let mut numbers = number_segments(queue, &starts("segmented_sort", queue, offsets, values.len())?)?;
    radix::sort(queue, values, &mut numbers, key, K::DIGITS, None)?;
    let digits = (u32::BITS - segments.leading_zeros()).div_ceil(u8::BITS);
    radix::sort(queue, &mut numbers, values, closure!(|number: u32| number), digits, None)
}

/// For each element, how many segments have started by then.
fn number_segments(queue: &Queue, starts: &Slice<bool>) -> Result<Buffer<u32>> {
    let mut numbers = queue.scratch(starts.len())?;
    let (load, add) = (closure!(|index: usize| u32::from(starts[index])), closure!(|a: u32, b: u32| a.wrapping_add(b)));
    let emit = closure!(|index: usize, number: u32| Some((index, number, ())));
    let outputs =
        OutputsArgs { first: &mut numbers, second: &mut queue.scratch::<()>(0)?, total: &mut queue.scratch(0)? };
    scan_with(queue, starts.len(), load, add, emit, outputs)?;
    Ok(numbers)
}
