//! The shape of the groups for a kernel that takes `Item`.

use super::range::volume;
use super::{Grid, limits};
use crate::Device;
use crate::site::Variant;
use cl_codegen::{Argument, GroupShape, Program};

/// PoCL compiles a kernel again for each shape of group, so a CPU gets only these sizes.
const CPU_GROUPS: [usize; 4] = [1, 16, 128, 1024];

/// Without loops, so few work-items take less time than handing small groups of them to the cores does.
const BRIEF_LAUNCH: u64 = 1024;
const BRIEF_GROUP: usize = 128;

/// Chooses the shape of a group. The range is rounded up to whole groups, so it need not divide.
pub(super) fn choose(device: &Device, variant: &Variant, grid: &Grid) -> [usize; 3] {
    let properties = device.properties();
    let profile = device.profile();
    let program = &variant.program;
    let by_private_memory = profile.capabilities.private_memory.largest_group(program.private_bytes);
    let most = by_private_memory.min(variant.built.max_group_size.min(properties.max_group_size) as u64) as usize;
    let most = most.min(largest_group_for_scratch(device, program));
    let group = match profile.tuning.group_shape {
        GroupShape::Tiles { size, row } => {
            let (size, row) = if program.mapping.has_uneven_items {
                // A group waits for its slowest item. Fewer items in a row, or a squarer tile in a plane, differ less.
                // A reducer has work for each group, and so wants fewer of them.
                let in_a_row = if program.has_barriers { size / 2 } else { size / 4 };
                if grid.global[1] > 1 { (size, row / 2) } else { (in_a_row, row) }
            } else if program.mapping.transposes {
                // A shorter row touches fewer cache lines at once.
                (size, row / 2)
            } else if program.loops && spreads_better_in_halves(grid.items(), size, properties.compute_units) {
                (size / 2, row)
            } else {
                (size, row)
            };
            tiles(grid.global, most.min(size), row, properties.max_group_extent)
        }
        GroupShape::Rows => {
            let padded = volume([grid.global[0].max(BRIEF_GROUP), grid.global[1], grid.global[2]]);
            if !program.loops && padded <= BRIEF_LAUNCH && BRIEF_GROUP <= most.min(properties.max_group_extent[0]) {
                [BRIEF_GROUP, 1, 1]
            } else {
                let groups = profile.tuning.preferences.groups_per_unit as u64 * u64::from(properties.compute_units);
                rows(grid.global, (grid.items() / groups).min(most as u64) as usize, properties.max_group_extent)
            }
        }
    };
    program.mapping.fit_group(grid.global, group)
}

/// A reducer takes local memory for each item of a group, which for a large type is more than the usual group has.
fn largest_group_for_scratch(device: &Device, program: &Program) -> usize {
    let mut room = (device.passed_local_memory() as usize).saturating_sub(program.local_bytes);
    let mut per_work_item = 0usize;
    for argument in &program.arguments {
        match *argument {
            Argument::Scratch { bytes, per_item: false } => room = room.saturating_sub(bytes),
            Argument::Scratch { bytes, per_item: true } => {
                let own = limits::scratch_bytes(bytes, true, program.mapping.items_in_group([1; 3]));
                per_work_item = per_work_item.saturating_add(own);
            }
            _ => {}
        }
    }
    room.checked_div(per_work_item).unwrap_or(usize::MAX)
}

/// Whether groups of half the size would leave the busiest compute unit a tenth less to do.
fn spreads_better_in_halves(items: u64, size: usize, units: u32) -> bool {
    let on_busiest = |size: u64| items.div_ceil(size).div_ceil(units.max(1).into()) as f64 * size as f64;
    on_busiest(size as u64 / 2) < 0.9 * on_busiest(size as u64)
}

/// A run along the first dimension that is long enough, which the driver's compiler turns into a vector loop.
fn rows(global: [usize; 3], most: usize, extents: [usize; 3]) -> [usize; 3] {
    let mut local = [1; 3];
    for axis in 0..3 {
        let (len, most) = (global[axis], most.min(extents[axis]));
        // Rounding up may add a quarter at most.
        let fits = |&size: &usize| size <= most && len.next_multiple_of(size) - len <= len / 4;
        local[axis] = CPU_GROUPS.into_iter().rfind(fits).unwrap_or(1);
        if local[axis] > 1 {
            break;
        }
    }
    local
}

/// A tile of up to `most` work-items: a row first, then the other dimensions, and what is left to the row again.
fn tiles(global: [usize; 3], most: usize, row: usize, extents: [usize; 3]) -> [usize; 3] {
    let mut local = [1; 3];
    for (axis, cap) in [(0, row), (1, most), (2, most), (0, most)] {
        while local[axis] < global[axis]
            && 2 * local[axis] <= cap.min(extents[axis])
            && 2 * volume(local) <= most as u64
        {
            local[axis] *= 2;
        }
    }
    local
}

#[cfg(test)]
mod tests {
    use super::{rows, spreads_better_in_halves, tiles};

    #[test]
    fn gpu_groups_are_halved_only_if_that_evens_out_few_of_them() {
        assert!(spreads_better_in_halves(50_000, 256, 132));
        assert!(!spreads_better_in_halves(65_536, 256, 132));
        assert!(!spreads_better_in_halves(1_000_003, 256, 132));
    }

    #[test]
    fn gpu_groups_are_full_whatever_the_shape_of_the_range() {
        let tile = |global| tiles(global, 256, 32, [1024, 1024, 64]);
        assert_eq!(tile([1_000_003, 1, 1]), [256, 1, 1]);
        assert_eq!(tile([2048, 2048, 1]), [32, 8, 1]);
        assert_eq!(tile([4096, 2, 1]), [128, 2, 1]);
        assert_eq!(tile([3, 100_000, 1]), [4, 64, 1]);
        assert_eq!(tile([1, 1, 100_000]), [1, 1, 64]);
        assert_eq!(tiles([1000, 1, 1], 96, 32, [1024; 3]), [64, 1, 1]);
    }

    #[test]
    fn cpu_groups_waste_little() {
        let row = |global, most| rows(global, most, [4096; 3]);
        assert_eq!(row([1_000_003, 1, 1], 4096), [1024, 1, 1]);
        assert_eq!(row([1100, 1100, 1], 4096), [128, 1, 1]);
        assert_eq!(row([3, 100_000, 1], 4096), [1, 1024, 1]);
        assert_eq!(row([1_000_003, 1, 1], 100), [16, 1, 1]);
        assert_eq!(row([5, 1, 1], 0), [1, 1, 1]);
    }
}
