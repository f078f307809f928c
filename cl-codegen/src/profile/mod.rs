//! All that the compiler, the runtime and the algorithms know of a device.
//!
//! This module alone turns a kind of device and a driver into decisions. Other code asks for a capability, a workaround
//! or a tuning number, so a test can give any device the profile of another.

mod tuning;
mod workarounds;

use crate::ir::Factors;
pub use tuning::{GroupShape, MergeStyle, Merging, Parallelism, Preferences, Simd, Tuning, Unrolling};
pub use workarounds::Workarounds;

/// What a device can do, what its driver gets wrong, and what makes it fast.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DeviceProfile {
    /// A program that ignores these does not build or does not run.
    pub capabilities: Capabilities,
    /// A program that ignores these is right by the specification, and still goes wrong.
    pub workarounds: Workarounds,
    /// A program that ignores these is only slower.
    pub tuning: Tuning,
}

/// The hardware, as far as it decides the shape of the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hardware {
    /// A GPU or another accelerator.
    Gpu,
    /// A CPU behind an OpenCL driver, or a simulator.
    Cpu,
    /// The host executor.
    Host,
}

/// The drivers that need treatment of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Driver {
    Amd,
    IntelCpu,
    IntelGpu,
    Mesa,
    Nvidia,
    Oclgrind,
    Pocl,
    Other,
}

impl Driver {
    /// Tells the driver by the name of its OpenCL platform.
    pub fn recognise(platform_name: &str) -> Self {
        let known = [
            ("AMD Accelerated Parallel Processing", Self::Amd),
            ("Intel(R) OpenCL Graphics", Self::IntelGpu),
            ("Intel(R) OpenCL HD Graphics", Self::IntelGpu),
            ("Intel(R)", Self::IntelCpu),
            ("Clover", Self::Mesa),
            ("rusticl", Self::Mesa),
            ("NVIDIA", Self::Nvidia),
            ("Oclgrind", Self::Oclgrind),
            ("Portable Computing Language", Self::Pocl),
        ];
        let found = known.into_iter().find(|(name, _)| platform_name.contains(name));
        found.map_or(Self::Other, |(_, driver)| driver)
    }
}

/// The optional features and the limits that a program must keep to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Capabilities {
    /// `cl_khr_fp64`.
    pub fp64: bool,
    /// `cl_khr_int64_base_atomics`.
    pub atomic64: bool,
    /// `cl_khr_int64_extended_atomics`: minimum, maximum and the bitwise operations.
    pub extended_atomic64: bool,
    /// How to order memory among all groups, if it can.
    pub fences: Option<FenceDialect>,
    /// It can round `f32` division and square root correctly.
    pub exact_divide_sqrt: bool,
    /// It takes inline PTX, which gives atomic addition of floats.
    pub inline_ptx: bool,
    /// How to reach its own shuffles, ballots and barriers for one sub-group. Without them, those go through local memory.
    pub sub_groups: Option<SubGroupDialect>,
    /// It compiles for a CPU with clang, and takes that compiler's own built-in functions.
    pub clang_builtins: bool,
    /// A `volatile` load is a relaxed atomic one. OpenCL C 1.2 has no atomic load, so otherwise it takes an addition.
    pub volatile_loads_are_atomic: bool,
    /// Its PTX adds `f64` atomically, as it does from compute capability 6.0 on.
    pub ptx_adds_f64: bool,
    /// Its PTX has a minimum and a maximum that keep NaN, as it does from compute capability 8.0 on.
    pub ptx_bounds_keep_nan: bool,
    /// Its PTX has matrix units and asynchronous copies, as it does from compute capability 8.0 on.
    pub matrix_units: bool,
    /// Those units take whole fragments of `f64`, as they do from compute capability 9.0 on.
    pub f64_matrix_units: bool,
    /// If a kernel may declare more local memory than the driver reports, what one with local arguments can have in all.
    pub max_passed_local_bytes: Option<usize>,
    /// `CL_DEVICE_MAX_PARAMETER_SIZE`.
    pub max_parameter_bytes: usize,
    /// `CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE`, which all the tables of a kernel may have to share.
    pub max_constant_bytes: usize,
    /// `CL_DEVICE_MAX_CONSTANT_ARGS`. A driver may count each table as one.
    pub max_constant_tables: usize,
    /// The system resets the device if a launch takes more than a few seconds.
    pub has_watchdog: bool,
    /// The room for private arrays.
    pub private_memory: PrivateMemory,
}

impl Capabilities {
    pub(crate) fn multiplies(&self, factors: Factors) -> bool {
        if factors == Factors::F64 { self.f64_matrix_units } else { self.matrix_units }
    }

    /// Whether the device's own sub-groups can stand for ours, in groups of this size or of one that is not known.
    pub(crate) fn has_shuffles(&self, group_size: Option<[usize; 3]>) -> bool {
        match self.sub_groups {
            None => false,
            Some(SubGroupDialect::Ptx) => true,
            // A driver may cut a group of several rows into sub-groups in any way, and the last one may lack lanes.
            Some(_) => matches!(group_size, Some([row, 1, 1]) if row.is_multiple_of(SUB_GROUP_SIZE)),
        }
    }
}

/// The work-items of a sub-group, on every device.
pub const SUB_GROUP_SIZE: usize = 32;

/// OpenCL C 1.2 has no sub-groups, so each vendor has its own way to write their operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SubGroupDialect {
    /// NVIDIA's instructions for a warp.
    Ptx,
    /// `cl_intel_subgroups`, on a device that lets a kernel ask for 32 lanes.
    Intel,
    /// The built-in functions of AMD's compiler. A wave of 64 lanes holds two sub-groups.
    Amd,
}

/// The ways to write a fence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FenceDialect {
    /// NVIDIA's instructions from compute capability 7.0 on.
    Ptx,
    /// Before that there is only the strongest fence.
    OldPtx,
    /// Clang's built-in function. PoCL ignores the standard ones.
    Clang,
    /// OpenCL C 2.0.
    OpenCl2,
    /// OpenCL C 3.0, with the optional orderings and the scope of a device.
    OpenCl3,
}

/// A limit on private memory, in bytes. OpenCL has no query for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PrivateMemory {
    /// Each work-item has this much.
    PerItem(u64),
    /// The work-items of a group share this much, since they run on the stack of one thread.
    PerGroup(u64),
}

impl PrivateMemory {
    /// What a work-item can have in a group of one.
    pub fn bytes(self) -> u64 {
        let (Self::PerItem(bytes) | Self::PerGroup(bytes)) = self;
        bytes
    }

    /// The largest group whose work-items can each have `item_bytes`.
    pub fn largest_group(self, item_bytes: usize) -> u64 {
        match self {
            Self::PerItem(_) => u64::MAX,
            Self::PerGroup(bytes) => bytes / item_bytes.max(1) as u64,
        }
    }
}

impl DeviceProfile {
    /// The profile of a device that has every optional feature of OpenCL. The runtime corrects the capabilities with
    /// what the driver reports.
    pub fn new(hardware: Hardware, driver: Driver) -> Self {
        let private_memory = match hardware {
            // NVIDIA's limit.
            Hardware::Gpu => PrivateMemory::PerItem(512 << 10),
            // Half of a thread's usual stack on Linux.
            Hardware::Cpu => PrivateMemory::PerGroup(4 << 20),
            Hardware::Host => PrivateMemory::PerItem(4 << 20),
        };
        let sub_groups = match (hardware, driver) {
            (Hardware::Gpu, Driver::Nvidia) => Some(SubGroupDialect::Ptx),
            (Hardware::Gpu, Driver::Amd) => Some(SubGroupDialect::Amd),
            (_, Driver::IntelCpu | Driver::IntelGpu) => Some(SubGroupDialect::Intel),
            _ => None,
        };
        let is_pocl_on_cpu = hardware == Hardware::Cpu && driver == Driver::Pocl;
        let is_nvidia = hardware == Hardware::Gpu && driver == Driver::Nvidia;
        let fences = match (hardware, driver) {
            (Hardware::Gpu, Driver::Nvidia) => FenceDialect::Ptx,
            _ if is_pocl_on_cpu => FenceDialect::Clang,
            _ => FenceDialect::OpenCl2,
        };
        let capabilities = Capabilities {
            fp64: true,
            atomic64: true,
            extended_atomic64: true,
            fences: Some(fences),
            exact_divide_sqrt: true,
            inline_ptx: is_nvidia,
            sub_groups,
            clang_builtins: is_pocl_on_cpu,
            volatile_loads_are_atomic: is_nvidia || (is_pocl_on_cpu && usize::BITS == 64),
            ptx_adds_f64: true,
            ptx_bounds_keep_nan: true,
            matrix_units: is_nvidia,
            f64_matrix_units: is_nvidia,
            max_passed_local_bytes: is_nvidia.then_some(48 << 10),
            // These three are the least that OpenCL's full profile allows.
            max_parameter_bytes: 1024,
            max_constant_bytes: 64 << 10,
            max_constant_tables: 8,
            has_watchdog: false,
            private_memory,
        };
        let mut workarounds = Workarounds::of(driver);
        // PoCL drives GPUs too, and those run their groups themselves.
        workarounds.serialise_groups &= hardware == Hardware::Cpu;
        Self { capabilities, workarounds, tuning: Tuning::of(hardware, driver) }
    }

    /// Whether one work-item runs a whole group, for speed or because the driver mishandles barriers.
    pub(crate) fn serialises_groups(&self) -> bool {
        self.tuning.serialises_groups || self.workarounds.serialise_groups
    }

    /// The same device with one item in each work-item.
    pub fn without_rewrites(mut self) -> Self {
        self.tuning.merging = None;
        self.tuning.simd = None;
        self.tuning.serialises_groups = false;
        self.workarounds.serialise_groups = false;
        self
    }

    /// The same device without vector code of our own.
    pub fn without_simd(mut self) -> Self {
        self.tuning.simd = None;
        self
    }

    /// The same device with sub-groups that go through local memory.
    pub fn without_sub_groups(mut self) -> Self {
        self.capabilities.sub_groups = None;
        self
    }

    /// One profile, with its name, for each different way in which devices get their code.
    pub fn samples() -> [(&'static str, Self); 4] {
        [
            ("nvidia", Self::new(Hardware::Gpu, Driver::Nvidia)),
            ("gpu", Self::new(Hardware::Gpu, Driver::Other)),
            ("pocl", Self::new(Hardware::Cpu, Driver::Pocl)),
            ("cpu", Self::new(Hardware::Cpu, Driver::Other)),
        ]
    }

    /// The sample of this name.
    pub fn sample(name: &str) -> Option<Self> {
        Self::samples().into_iter().find(|(sample, _)| *sample == name).map(|(_, profile)| profile)
    }
}

impl Default for DeviceProfile {
    /// A GPU of any vendor.
    fn default() -> Self {
        Self::new(Hardware::Gpu, Driver::Other)
    }
}
