//! What a driver says of a device, through the standard queries and through its vendor's own.

use crate::driver::{Answer, DeviceId};
use crate::info::{self, AtomicFlags, Query};
use crate::{Device, Platform, Result};
use cl_codegen::{Driver, FenceDialect, SUB_GROUP_SIZE};
use std::fmt;

const AMD_QUERIES: &str = "cl_amd_device_attribute_query";
const CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD: u32 = 0x4031;

const NVIDIA_QUERIES: &str = "cl_nv_device_attribute_query";
const CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV: u32 = 0x4000;
const CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV: u32 = 0x4005;

const INTEL_SUB_GROUP_SIZES: &str = "cl_intel_required_subgroup_size";
const CL_DEVICE_SUB_GROUP_SIZES_INTEL: u32 = 0x4108;

pub(super) struct Report<'a> {
    id: &'a DeviceId,
    pub(super) driver: Driver,
    platform_version: String,
    extensions: Vec<String>,
}

/// Why no kernel can run on a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    Unavailable,
    NoCompiler,
    OtherByteOrder,
    OldLanguage,
    NoLongIntegers,
}

impl<'a> Report<'a> {
    pub(super) fn new(id: &'a DeviceId, platform: &Platform) -> Result<Self> {
        let platform_version = platform.info::<info::platform::Version>()?;
        let mut report = Self { id, driver: platform.driver(), platform_version, extensions: Vec::new() };
        report.extensions = report.ask(info::Extensions)?;
        Ok(report)
    }

    pub(super) fn ask<Q: Query<Device>>(&self, _: Q) -> Result<Q::Output> {
        self.id.info(Q::CODE)
    }

    pub(super) fn has_extension(&self, wanted: &str) -> bool {
        self.extensions.iter().any(|name| name == wanted)
    }

    /// A vendor's code means nothing, or something else, without its extension.
    fn ask_vendor<T: Answer>(&self, extension: &str, code: u32) -> Option<T> {
        if self.has_extension(extension) { self.id.info(code).ok() } else { None }
    }

    /// AMD answers the standard query with the size that it prefers. It runs larger groups if the kernel names their
    /// size, as ours do.
    pub(super) fn max_group_size(&self) -> Result<usize> {
        let amd_limit = self.ask_vendor(AMD_QUERIES, CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD);
        Ok(self.ask(info::MaxWorkGroupSize)?.max(amd_limit.unwrap_or(1)))
    }

    /// NVIDIA answers 48 KB for every card. Only these have been seen to run kernels with more.
    pub(super) fn local_memory(&self) -> Result<u64> {
        let is_hopper = self.driver == Driver::Nvidia && self.nvidia_generation() == Some(9);
        if is_hopper && self.driver_major_version()? >= Some(580) {
            return Ok(224 << 10);
        }
        self.ask(info::LocalMemSize)
    }

    /// The form of a driver's version is its own, but most start with a number.
    pub(super) fn driver_major_version(&self) -> Result<Option<u32>> {
        Ok(self.ask(info::DriverVersion)?.split_once('.').and_then(|(major, _)| major.parse().ok()))
    }

    /// PoCL's platform has "LLVM 15.0.6" or the like in its version.
    pub(super) fn llvm_major_version(&self) -> Option<u32> {
        let (_, version) = self.platform_version.split_once("LLVM ")?;
        version.split_once('.')?.0.parse().ok()
    }

    /// The major number of the compute capability.
    pub(super) fn nvidia_generation(&self) -> Option<u32> {
        self.ask_vendor(NVIDIA_QUERIES, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV)
    }

    pub(super) fn nvidia_has_watchdog(&self) -> Option<bool> {
        self.ask_vendor(NVIDIA_QUERIES, CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV)
    }

    /// How to write a fence that all groups heed.
    pub(super) fn fences(&self, is_cpu: bool) -> Option<FenceDialect> {
        let needed = [AtomicFlags::ORDER_ACQ_REL, AtomicFlags::ORDER_SEQ_CST, AtomicFlags::SCOPE_DEVICE];
        match self.driver {
            Driver::Nvidia if self.nvidia_generation().is_some_and(|generation| generation >= 7) => {
                Some(FenceDialect::Ptx)
            }
            Driver::Nvidia => Some(FenceDialect::OldPtx),
            Driver::Pocl if is_cpu => Some(FenceDialect::Clang),
            _ if self.ask(info::OpenClCVersion).is_ok_and(|language| language.starts_with("OpenCL C 2.")) => {
                Some(FenceDialect::OpenCl2)
            }
            _ => {
                let offered = self.ask(info::AtomicFenceCapabilities).ok()?;
                needed.into_iter().all(|flag| offered.contains(flag)).then_some(FenceDialect::OpenCl3)
            }
        }
    }

    /// Whether a kernel can use `cl_intel_subgroups` at our width.
    pub(super) fn has_intel_sub_groups(&self) -> bool {
        let sizes: Option<Vec<usize>> = self.ask_vendor(INTEL_SUB_GROUP_SIZES, CL_DEVICE_SUB_GROUP_SIZES_INTEL);
        self.has_extension("cl_intel_subgroups") && sizes.is_some_and(|sizes| sizes.contains(&SUB_GROUP_SIZE))
    }

    pub(super) fn obstacle(&self) -> Result<Option<Obstacle>> {
        Ok(if !self.ask(info::Available)? {
            Some(Obstacle::Unavailable)
        } else if !self.ask(info::CompilerAvailable)? {
            Some(Obstacle::NoCompiler)
        } else if self.ask(info::EndianLittle)? != cfg!(target_endian = "little") {
            Some(Obstacle::OtherByteOrder)
        } else if self.has_old_language()? {
            Some(Obstacle::OldLanguage)
        } else if self.lacks_long_integers()? {
            Some(Obstacle::NoLongIntegers)
        } else {
            None
        })
    }

    /// OpenCL 1.0 has no query for the version of the language.
    fn has_old_language(&self) -> Result<bool> {
        if self.ask(info::Version)?.starts_with("OpenCL 1.0") {
            return Ok(true);
        }
        let language = self.ask(info::OpenClCVersion)?;
        Ok(language.starts_with("OpenCL C 1.0") || language.starts_with("OpenCL C 1.1"))
    }

    /// They are optional only in the embedded profile.
    fn lacks_long_integers(&self) -> Result<bool> {
        if self.ask(info::Profile)? != "EMBEDDED_PROFILE" || self.has_extension("cles_khr_int64") {
            return Ok(false);
        }
        let features = self.ask(info::OpenClCFeatures).unwrap_or_default();
        Ok(features.iter().all(|feature| feature.name != "__opencl_c_int64"))
    }
}

/// Continues a sentence that starts with the device's name.
impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unavailable => "is not available (another process may hold it)",
            Self::NoCompiler => "has a driver without a compiler",
            Self::OtherByteOrder => "differs from the host in byte order",
            Self::OldLanguage => "lacks OpenCL C 1.2 (a newer driver may have it, as Mesa's Rusticl does)",
            Self::NoLongIntegers => "lacks 64-bit integers",
        })
    }
}
