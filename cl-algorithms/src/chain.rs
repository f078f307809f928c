//! How a tile learns the total of all tiles before it, which is its *carry*.
//!
//! Where groups may wait for each other, one launch does it. Each group takes the next tile, and posts its total. The
//! totals of 32 tiles are combined by the last of those, and so on upwards, so a carry is made of fewer than 32 totals
//! from each level. That tree does not depend on who is first, and floats give the same bits each time.
//!
//! Elsewhere the caller finds the totals in a launch of their own, and scans those.

use crate::tile::{SUB_GROUP, append, join};
use crate::tiling::Tiling;
use cl_runtime::prelude::*;
use cl_runtime::{Mailboxes, Result};
use std::sync::atomic::Ordering::Relaxed;

/// One sub-group waits for each level.
pub(crate) const LEVELS: usize = 4;
/// Larger totals would be slow to wait for.
const MOST_BYTES: usize = 64;

/// Whether one launch can do it for totals of `T`.
pub(crate) fn suits<T: DeviceType>(queue: &Queue, tiling: Tiling, tiles: usize) -> bool {
    let device = queue.device();
    let is_able = device.preferences().groups_may_wait && device.has(Aspect::Atomic64);
    is_able
        && tiling.group >= LEVELS * SUB_GROUP
        && T::size_on_device() <= MOST_BYTES
        && tiles <= SUB_GROUP.pow(LEVELS as u32)
}

/// The words of a chain, which start as zeros: the number of tiles taken, and the mailboxes. There are none unless it is used.
pub(crate) fn words<T: DeviceType>(queue: &Queue, tiles: usize, is_used: bool) -> Result<Buffer<u64>> {
    let mailboxes = LEVELS * tiles.next_multiple_of(SUB_GROUP);
    let mut words = queue.scratch(if is_used { 1 + mailboxes * Mailboxes::<T>::words_in_each() } else { 0 })?;
    words.fill(0)?;
    Ok(words)
}

/// The group's tile. All earlier ones then belong to groups that have started, so it is safe to wait for them.
#[device]
pub(crate) fn take_tile(it: NdItem, words: &[Atomic<u64>]) -> usize {
    let taken = if it.local_id(0) == 0 { words[0].fetch_add(1, Relaxed) as u32 } else { 0 };
    (it.group_broadcast(taken, 0) as usize).min(it.group_count(0) - 1)
}

/// Posts the total of a tile, and waits for its carry.
#[device]
pub(crate) fn carry<T: DeviceType>(
    it: NdItem,
    words: &[Atomic<u64>],
    tile: usize,
    total: T,
    op: impl Fn(T, T) -> T,
    parts: &mut Local<[Option<T>]>,
) -> Option<T> {
    let (boxes, level, is_leader) = (Mailboxes::<T>::new(&words[1..]), it.sub_group_id(), it.local_id(0) == 0);
    let node = |level: usize| tile >> (SUB_GROUP.ilog2() * level as u32);
    let first_box = |level: usize| level * it.group_count(0).next_multiple_of(SUB_GROUP);
    let ends_block = |level: usize| (tile + 1).is_multiple_of(1 << (SUB_GROUP.ilog2() * level as u32));
    if is_leader {
        boxes.post(tile, total);
    }
    let mut earlier = None;
    if level < LEVELS && it.lane() < node(level) % SUB_GROUP {
        earlier = boxes.wait(first_box(level) + node(level) / SUB_GROUP * SUB_GROUP + it.lane());
    }
    let part = it.sub_group_reduce(earlier, |a, b| join(a, b, &op));
    // This must not wait for the levels above, or each block would wait for the one before.
    if is_leader && ends_block(1) {
        boxes.post(first_box(1) + node(1), append(part, total, &op));
    }
    if level < LEVELS && it.lane() == 0 {
        parts[level] = part;
    }
    it.barrier();

    let mut before = parts[0];
    #[unroll]
    for level in 1..LEVELS {
        before = join(parts[level], before, &op);
        if is_leader && level + 1 < LEVELS && ends_block(level + 1) {
            boxes.post(first_box(level + 1) + node(level + 1), append(before, total, &op));
        }
    }
    before
}
