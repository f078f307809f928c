//! Which of several devices is likely to be the fastest.

use crate::{Aspect, Device, DeviceKind};
use cl_codegen::Driver;

/// Intel counts a GPU's vector engines as compute units. This many are comparable to one unit of another vendor.
const INTEL_ENGINES_PER_UNIT: usize = 16;

/// The greater is the better. The fields are compared in their order.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    class: Class,
    is_discrete: bool,
    /// Mesa drives cards that their vendors' drivers do too, and may count twice as many units on them.
    is_not_mesa: bool,
    size: usize,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    /// oneAPI installs one for FPGAs, which calls itself an accelerator.
    Emulator,
    Cpu,
    Accelerator,
    Gpu,
}

impl Rank {
    pub(super) fn of(device: &Device) -> Self {
        let is_discrete = !device.has(Aspect::UnifiedMemory);
        Self::new(device.kind(), device.name(), device.platform().driver(), is_discrete, device.compute_units())
    }

    fn new(kind: DeviceKind, name: &str, driver: Driver, is_discrete: bool, compute_units: usize) -> Self {
        let class = match kind {
            DeviceKind::Gpu => Class::Gpu,
            DeviceKind::Accelerator if name.contains("Emulation") => Class::Emulator,
            DeviceKind::Accelerator => Class::Accelerator,
            DeviceKind::Cpu | DeviceKind::Host => Class::Cpu,
        };
        let size = match (kind, driver) {
            // Older installations list their GPUs on the CPU's platform.
            (DeviceKind::Gpu, Driver::IntelGpu | Driver::IntelCpu) => compute_units.div_ceil(INTEL_ENGINES_PER_UNIT),
            _ => compute_units,
        };
        Self { class, is_discrete, is_not_mesa: driver != Driver::Mesa, size }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use DeviceKind::{Accelerator, Cpu, Gpu};

    #[test]
    fn devices_rank_by_their_likely_speed() {
        let best_first = [
            (Gpu, "NVIDIA GeForce RTX 4070", "NVIDIA CUDA", true, 46),
            (Gpu, "Intel(R) Arc(TM) A770 Graphics", "Intel(R) OpenCL Graphics", true, 512),
            (Gpu, "gfx1032", "AMD Accelerated Parallel Processing", true, 14),
            (Gpu, "AMD Radeon RX 6600", "rusticl", true, 28),
            (Gpu, "Intel(R) UHD Graphics 770", "Intel(R) OpenCL Graphics", false, 32),
            (Accelerator, "a card", "another vendor", false, 1),
            (Cpu, "a processor", "Intel(R) OpenCL", false, 16),
            (Accelerator, "Intel(R) FPGA Emulation Device", "Intel(R) FPGA Emulation Platform", false, 16),
        ];
        let ranks = best_first.map(|(kind, name, platform, is_discrete, units)| {
            Rank::new(kind, name, Driver::recognise(platform), is_discrete, units)
        });
        assert!(ranks.is_sorted_by(|better, worse| better > worse), "{ranks:#?}");
    }
}
