//! Stable sorts: a radix sort for keys that are numbers, and a merge sort for any comparison.
//!
//! Each is a series of passes between the caller's buffer and a spare one. A pass has two shapes: *tiles*, which a
//! GPU's groups order in local memory, and *chunks*, each of which one work-item goes through alone.

mod key;
mod merge_chunks;
mod merge_sort;
mod merge_tiles;
mod radix;
mod radix_chunks;
mod radix_tiles;
mod segmented;
mod sorted;
#[cfg(test)]
mod tests;

pub use key::SortKey;
pub use segmented::{segmented_sort, segmented_sort_by_key};
pub use sorted::{lower_bound, lower_bound_by, merge, merge_by};

use crate::lengths;
use crate::tiling::prefers_groups;
use cl_runtime::prelude::*;
use cl_runtime::{KernelClosure, Result};
use std::cmp::Ordering;

/// The work-items that share a tile.
const GROUP: usize = 256;

/// Sorts numbers into ascending order. Floats are ordered as by [`f32::total_cmp`].
///
/// It makes a pass for each byte of `T`, and takes scratch memory of the size of `values`.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// let queue = Queue::new()?;
/// let mut values = queue.buffer(&[2.5f32, -1.0, 0.5])?;
/// cl_algorithms::sort(&queue, &mut values)?;
/// assert_eq!(values.to_vec()?, [-1.0, 0.5, 2.5]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
pub fn sort<T: SortKey>(queue: &Queue, values: &mut Slice<T>) -> Result<()> {
    sort_by_key(queue, values, closure!(|key: T| key))
}

/// Sorts values by the number that `key` gives for each. Those with equal keys keep their order.
///
/// It makes a pass for each byte of `K`, and calls `key` a few times for each value in each. If `key` panics,
/// reading `values` gives the fault, and what they hold is unspecified.
pub fn sort_by_key<T: DeviceType, K: SortKey>(
    queue: &Queue,
    values: &mut Slice<T>,
    key: impl KernelClosure<Native: Fn(T) -> K>,
) -> Result<()> {
    radix::sort(queue, values, &mut queue.scratch::<()>(0)?, key, K::DIGITS, None)
}

/// Sorts `keys`, and moves each of `values` as its key moves. Pairs with equal keys keep their order.
///
/// It is an `Err` if the two differ in length.
pub fn sort_pairs<K: SortKey, V: DeviceType>(queue: &Queue, keys: &mut Slice<K>, values: &mut Slice<V>) -> Result<()> {
    lengths::same("sort_pairs", ("keys", keys.len()), ("values", values.len()))?;
    radix::sort(queue, keys, values, closure!(|key: K| key), K::DIGITS, None)
}

/// Sorts values by a comparison. Those that compare equal keep their order.
///
/// This is a merge sort; [`sort_by_key`] is faster where a number can serve as the key. If `compare` is not a total
/// order, the result is the same values in an unspecified order, or a fault. After a fault, here or in `compare`,
/// reading `values` gives it, and what they hold is unspecified.
pub fn sort_by<T: DeviceType>(
    queue: &Queue,
    values: &mut Slice<T>,
    compare: impl KernelClosure<Native: Fn(T, T) -> Ordering>,
) -> Result<()> {
    merge_sort::sort(queue, values, compare, None)
}

/// How a pass divides its work.
#[derive(Clone, Copy, Debug)]
enum Shape {
    /// Into tiles, with this many elements for each work-item.
    Tiles(usize),
    /// Into chunks of this many elements.
    Chunks(usize),
}

impl Shape {
    /// A few chunks for each core, so that uneven speeds even out.
    fn long_chunks(device: &Device, len: usize) -> Self {
        Self::Chunks(len.div_ceil(4 * device.compute_units().max(1)).max(4096))
    }
}

fn suits_tiles(queue: &Queue) -> bool {
    prefers_groups(queue) && queue.device().max_group_size() >= GROUP
}

/// The source and the target of the first pass, such that the last one ends in `values`.
fn first_sides<'a, T: DeviceType>(
    values: &'a mut Slice<T>,
    spare: &'a mut Slice<T>,
    passes: u32,
) -> Result<[&'a mut Slice<T>; 2]> {
    if passes.is_multiple_of(2) {
        return Ok([values, spare]);
    }
    spare.copy_from(values)?;
    Ok([spare, values])
}
