//! Cutting a long array into tiles, one for each work-group.
//!
//! On a GPU a tile is a short *run* of elements for each of many work-items. Elsewhere a group is one work-item with a
//! long run. A tiling depends only on the device, the element type and the largest group that the kernels may have, and
//! so does the order of a float reduction.

use crate::tile::{LANES, SUB_GROUP};
use cl_runtime::Parallelism;
use cl_runtime::prelude::*;

/// With fewer work-items than this, a group gains nothing from working together.
const SMALLEST_GPU_GROUP: usize = 16;
/// The local memory for each work-item, beside that for its elements, in group operations on counts and tags.
const GPU_SPARE_BYTES: usize = 24;
const STAGED_RUN_BYTES: usize = 64;
const PAIRS_RUN_BYTES: usize = 160;
const STRIDED_RUN_BYTES: usize = 128;
const LONGEST_GPU_RUN: usize = 32;

/// Whether the device wants the kernels in which the work-items of a group cooperate, as a GPU does.
pub(crate) fn prefers_groups(queue: &Queue) -> bool {
    queue.device().preferences().parallelism == Parallelism::WorkItems
}

#[derive(Clone, Copy)]
pub(crate) struct Tiling {
    pub(crate) group: usize,
    run: usize,
}

impl Tiling {
    /// For a tile of `T` that passes through local memory. The run is odd, so that neighbours use different banks.
    pub(crate) fn staged<T: DeviceType>(queue: &Queue, largest_group: usize) -> Self {
        Self::staged_in::<T>(queue, largest_group, STAGED_RUN_BYTES, 1)
    }

    /// Likewise. A group that waits for others takes twice as much, so that enough loads are under way meanwhile.
    pub(crate) fn for_scan<T: DeviceType>(queue: &Queue, largest_group: usize) -> Self {
        let times = if queue.device().preferences().groups_may_wait { 2 } else { 1 };
        Self::staged_in::<T>(queue, largest_group, times * STAGED_RUN_BYTES, times)
    }

    /// Likewise for keys with their values, in groups that wait for others.
    pub(crate) fn for_pairs<K: DeviceType, T: DeviceType>(queue: &Queue, largest_group: usize) -> Self {
        Self::staged_in::<(K, T)>(queue, largest_group, PAIRS_RUN_BYTES, 2)
    }

    fn staged_in<T: DeviceType>(queue: &Queue, largest_group: usize, run_bytes: usize, times: usize) -> Self {
        let size = T::size_on_device().max(1);
        let run = ((run_bytes / size).clamp(1, LONGEST_GPU_RUN) - 1) | 1;
        Self::fitting(queue, largest_group, size, run, run * (size + size_of::<u16>()) + 2 * size, times)
    }

    /// For a tile of `T` that is read straight from its buffer.
    pub(crate) fn strided<T: DeviceType>(queue: &Queue, largest_group: usize) -> Self {
        let size = T::size_on_device().max(1);
        Self::fitting(queue, largest_group, size, (STRIDED_RUN_BYTES / size).clamp(4, LONGEST_GPU_RUN), 2 * size, 1)
    }

    /// It may take `times` the device's working set.
    fn fitting(queue: &Queue, largest_group: usize, size: usize, run: usize, item_bytes: usize, times: usize) -> Self {
        let device = queue.device();
        let preferences = device.preferences();
        let local_bytes = (device.local_memory() as usize).min(times * preferences.working_set_bytes);
        let room = local_bytes / (item_bytes + GPU_SPARE_BYTES);
        let group = room.min(largest_group).min(preferences.group_size);
        if group >= SMALLEST_GPU_GROUP {
            Self { group: 1 << group.ilog2(), run }
        } else {
            Self { group: 1, run: (preferences.working_set_bytes / size).max(1).next_multiple_of(LANES) }
        }
    }

    pub(crate) fn times(self, times: usize) -> Self {
        Self { run: times * self.run, ..self }
    }

    pub(crate) fn run(self) -> Specialized<usize> {
        Specialized(self.run)
    }

    /// The elements in a whole tile.
    pub(crate) fn size(self) -> usize {
        self.group * self.run
    }

    /// The length of the local memory that a tile passes through.
    pub(crate) fn staging(self) -> usize {
        if self.group == 1 { 1 } else { self.size() }
    }

    pub(crate) fn sub_groups(self) -> usize {
        self.group.div_ceil(SUB_GROUP)
    }

    pub(crate) fn tiles(self, len: usize) -> usize {
        len.div_ceil(self.size())
    }

    pub(crate) fn range(self, tiles: usize) -> NdRange {
        NdRange::new(tiles * self.group, self.group)
    }
}
