//! Refuses launches that exceed a device, since some drivers crash on them.

use super::range::volume;
use super::{Arguments, Supplied};
use crate::site::Built;
use crate::{Device, Resource, Result, quirks};
use cl_codegen::{Argument, Module, PrivateMemory, Program};

/// Checks the local memory that a program declares together with what the launch adds.
pub(super) fn check_local_memory(
    device: &Device,
    module: &Module,
    program: &Program,
    arguments: &Arguments,
    group: [usize; 3],
) -> Result<()> {
    let sized_at_launch = program.arguments.iter().filter_map(|argument| match *argument {
        Argument::Local(input) => Some(local_bytes(module.inputs.get(input)?, arguments.supplied.get(input)?)),
        Argument::Scratch { bytes, per_item } => Some(scratch_bytes(bytes, per_item, group)),
        _ => None,
    });
    let (passed, limit) = match sized_at_launch.reduce(usize::saturating_add) {
        Some(passed) => (passed, device.passed_local_memory()),
        None => (0, device.local_memory()),
    };
    device.check(Resource::LocalMemory, program.local_bytes.saturating_add(passed) as u64, limit)
}

pub(super) fn local_bytes(input: &cl_codegen::Input, supplied: &Supplied) -> usize {
    input.ty.size().saturating_mul(supplied.len())
}

pub(super) fn scratch_bytes(bytes: usize, per_item: bool, group: [usize; 3]) -> usize {
    bytes.saturating_mul(if per_item { volume(group) as usize } else { 1 })
}

/// A CPU's driver keeps what lives across barriers on the same stack as the arrays. Half of that stack is the room for
/// arrays, and the two together may take seven eighths of it.
pub(super) fn check_kept_variables(device: &Device, program: &Program, local: [usize; 3]) -> Result<()> {
    let PrivateMemory::PerGroup(room) = device.profile().capabilities.private_memory else { return Ok(()) };
    let item_bytes = program.private_bytes.saturating_add(program.kept_bytes);
    device.check(Resource::GroupPrivateMemory, volume(local).saturating_mul(item_bytes as u64), room / 4 * 7)
}

/// Checks the shape of a group against the device alone.
pub(super) fn check_group(device: &Device, local: [usize; 3]) -> Result<()> {
    device.check(Resource::GroupSize, volume(local), device.max_group_size() as u64)?;
    let mut extents = local.into_iter().zip(device.properties().max_group_extent);
    extents.try_for_each(|(size, most)| device.check(Resource::GroupExtent, size as u64, most as u64))
}

/// Checks that an OpenCL device can run `global` work-items of a kernel in groups of `local`.
pub(super) fn check_groups(
    device: &Device,
    built: &Built,
    private_bytes: usize,
    global: [usize; 3],
    local: [usize; 3],
) -> Result<()> {
    check_group(device, local)?;
    if !device.profile().workarounds.ignore_kernel_group_limit {
        device.check(Resource::GroupSize, volume(local), built.max_group_size as u64)?;
    }
    if let PrivateMemory::PerGroup(room) = device.profile().capabilities.private_memory {
        let bytes = volume(local).saturating_mul(private_bytes as u64);
        device.check(Resource::GroupPrivateMemory, bytes, room)?;
    }
    if device.profile().workarounds.limit_dimensions_to_32_bits {
        global.into_iter().try_for_each(|size| device.check(Resource::WorkItems, size as u64, u32::MAX.into()))?;
    }
    device.check(Resource::WorkItems, volume(global), device.properties().max_work_items)?;
    device.check(Resource::Groups, volume(global) / volume(local), quirks::MAX_GROUPS)
}
