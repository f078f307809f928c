//! What the runtime needs to know of a device, asked once.

use super::report::{Obstacle, Report};
use crate::driver::{Answer, DeviceId};
use crate::info::{self, FloatFlags, TypeFlags, sealed::Code};
use crate::{Platform, Result};
use cl_codegen::{DeviceProfile, Driver, Hardware, Workarounds};
use std::fmt;

/// What sort of thing a [`Device`](crate::Device) is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DeviceKind {
    /// A GPU.
    Gpu,
    /// A CPU behind an OpenCL driver, or a simulator.
    Cpu,
    /// Any other OpenCL device.
    Accelerator,
    /// The host executor.
    Host,
}

impl DeviceKind {
    pub(super) const ALL: [Self; 4] = [Self::Gpu, Self::Cpu, Self::Accelerator, Self::Host];
}

/// Prints the word that `CL_RUNTIME_DEVICE` takes.
impl fmt::Display for DeviceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Gpu => "gpu",
            Self::Cpu => "cpu",
            Self::Accelerator => "accelerator",
            Self::Host => "host",
        })
    }
}

/// An optional feature of a [`Device`](crate::Device).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Aspect {
    /// `f64` arithmetic.
    Fp64,
    /// Half-precision arithmetic.
    Fp16,
    /// Atomics on 64-bit integers.
    Atomic64,
    /// Sub-groups in hardware or in the driver.
    SubGroups,
    /// `f32` division and square root that equal the host's bit for bit.
    ExactDivideSqrt,
    /// Memory that is the host's own, so that transfers are plain copies.
    UnifiedMemory,
    /// Atomics with orderings other than `Relaxed`, and fences.
    AtomicOrderings,
    /// Hardware that multiplies [fragments](crate::fragment) of `f16`, `bf16`, `Tf32` and `i8`, and that copies to
    /// local memory in the background.
    MatrixUnits,
    /// Hardware that multiplies fragments of `f64`.
    Fp64MatrixUnits,
}

#[derive(Clone)]
pub(crate) struct Properties {
    pub(crate) name: String,
    pub(crate) kind: DeviceKind,
    pub(crate) aspects: Vec<Aspect>,
    pub(crate) obstacle: Option<Obstacle>,
    pub(crate) compute_units: u32,
    pub(crate) global_memory: u64,
    pub(crate) max_allocation: u64,
    /// In bytes.
    pub(crate) sub_buffer_alignment: usize,
    pub(crate) local_memory: u64,
    pub(crate) max_group_size: usize,
    pub(crate) max_group_extent: [usize; 3],
    /// The most that the device's `size_t` and the host's can both count.
    pub(crate) max_work_items: u64,
    pub(crate) profile: DeviceProfile,
}

impl Properties {
    pub(super) fn query(id: &DeviceId, platform: &Platform) -> Result<Self> {
        let report = Report::new(id, platform)?;
        // The type is a set, and a simulator that claims every type runs on the CPU.
        let kind = match report.ask(info::Type)? {
            types if types.contains(TypeFlags::CPU) => DeviceKind::Cpu,
            types if types.contains(TypeFlags::GPU) => DeviceKind::Gpu,
            _ => DeviceKind::Accelerator,
        };
        let aspects = aspects(&report, kind)?;
        let profile = super::profile::of(&report, kind, &aspects)?;
        let extents = report.ask(info::MaxWorkItemSizes)?;
        Ok(Self {
            name: report.ask(info::Name)?,
            kind,
            aspects,
            obstacle: report.obstacle()?,
            compute_units: report.ask(info::MaxComputeUnits)?.max(1),
            global_memory: report.ask(info::GlobalMemSize)?,
            max_allocation: report.ask(info::MaxMemAllocSize)?,
            sub_buffer_alignment: (report.ask(info::MemBaseAddrAlign)? as usize / 8).max(1),
            local_memory: report.local_memory()?,
            max_group_size: report.max_group_size()?,
            max_group_extent: std::array::from_fn(|axis| extents.get(axis).map_or(1, |&most| most.max(1))),
            max_work_items: if report.ask(info::AddressBits)? < 64 { u32::MAX.into() } else { isize::MAX as u64 },
            profile,
        })
    }

    /// The limits are at least a GPU's, so that whatever runs there can be debugged here.
    pub(super) fn host() -> Self {
        let memory = physical_memory().unwrap_or(isize::MAX as u64);
        Self {
            name: "host executor".into(),
            kind: DeviceKind::Host,
            aspects: vec![
                Aspect::Fp64,
                Aspect::Atomic64,
                Aspect::ExactDivideSqrt,
                Aspect::UnifiedMemory,
                Aspect::AtomicOrderings,
            ],
            obstacle: None,
            compute_units: 1,
            global_memory: memory,
            max_allocation: memory,
            sub_buffer_alignment: 1,
            local_memory: 1 << 20,
            max_group_size: 1024,
            max_group_extent: [1024; 3],
            max_work_items: isize::MAX as u64,
            profile: DeviceProfile::new(Hardware::Host, Driver::Other),
        }
    }

    /// Answers a query as a driver would.
    pub(super) fn answer<T: Answer>(&self, code: u32) -> Option<T> {
        match code {
            info::Name::CODE => T::parse(self.name.as_bytes()),
            info::Available::CODE | info::HostUnifiedMemory::CODE => T::parse(&1u32.to_ne_bytes()),
            info::AddressBits::CODE => T::parse(&usize::BITS.to_ne_bytes()),
            info::MaxComputeUnits::CODE => T::parse(&self.compute_units.to_ne_bytes()),
            info::GlobalMemSize::CODE => T::parse(&self.global_memory.to_ne_bytes()),
            info::MaxMemAllocSize::CODE => T::parse(&self.max_allocation.to_ne_bytes()),
            info::LocalMemSize::CODE => T::parse(&self.local_memory.to_ne_bytes()),
            info::MaxWorkGroupSize::CODE => T::parse(&self.max_group_size.to_ne_bytes()),
            info::MaxWorkItemDimensions::CODE => T::parse(&3u32.to_ne_bytes()),
            info::MaxWorkItemSizes::CODE => T::parse(self.max_group_extent.map(usize::to_ne_bytes).as_flattened()),
            _ => None,
        }
    }
}

fn aspects(report: &Report, kind: DeviceKind) -> Result<Vec<Aspect>> {
    let has = |extension| report.has_extension(extension);
    let honest = !Workarounds::of(report.driver).distrust_optional_features;
    let sub_groups = has("cl_khr_subgroups")
        || has("cl_intel_subgroups")
        || report.driver == Driver::Nvidia
        || report.ask(info::MaxNumSubGroups).is_ok_and(|count| count > 0);
    let exact = report.ask(info::SingleFpConfig)?.contains(FloatFlags::CORRECTLY_ROUNDED_DIVIDE_SQRT);
    let nvidia_generation = report.nvidia_generation().filter(|_| report.driver == Driver::Nvidia);
    let aspects = [
        (Aspect::Fp64, has("cl_khr_fp64")),
        (Aspect::Fp16, honest && has("cl_khr_fp16")),
        (Aspect::Atomic64, has("cl_khr_int64_base_atomics")),
        (Aspect::SubGroups, honest && sub_groups),
        (Aspect::ExactDivideSqrt, exact),
        (Aspect::UnifiedMemory, report.ask(info::HostUnifiedMemory).unwrap_or(false)),
        (Aspect::AtomicOrderings, report.fences(kind == DeviceKind::Cpu).is_some()),
        (Aspect::MatrixUnits, nvidia_generation >= Some(8)),
        (Aspect::Fp64MatrixUnits, nvidia_generation >= Some(9)),
    ];
    Ok(aspects.into_iter().filter_map(|(aspect, present)| present.then_some(aspect)).collect())
}

#[cfg(unix)]
fn physical_memory() -> Option<u64> {
    // SAFETY: `sysconf` has no preconditions.
    let setting = |name| u64::try_from(unsafe { libc::sysconf(name) }).ok();
    setting(libc::_SC_PHYS_PAGES)?.checked_mul(setting(libc::_SC_PAGESIZE)?)
}

#[cfg(not(unix))]
fn physical_memory() -> Option<u64> {
    None
}
