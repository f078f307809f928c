//! Makes an OpenCL device's profile, from what its driver reports and from `CL_RUNTIME_OPTIMISE`.

use super::{Aspect, DeviceKind};
use crate::quirks;
use cl_codegen::{DeviceProfile, Driver, Hardware, PrivateMemory};
use std::env;

pub(super) fn of(kind: DeviceKind, driver: Driver, aspects: &[Aspect], max_parameter_bytes: usize) -> DeviceProfile {
    let hardware = if kind == DeviceKind::Cpu { Hardware::Cpu } else { Hardware::Gpu };
    let mut profile = DeviceProfile::new(hardware, driver);
    let capabilities = &mut profile.capabilities;
    capabilities.fp64 = aspects.contains(&Aspect::Fp64);
    capabilities.atomic64 = aspects.contains(&Aspect::Atomic64);
    capabilities.exact_divide_sqrt = aspects.contains(&Aspect::ExactDivideSqrt);
    capabilities.max_parameter_bytes = max_parameter_bytes;
    if let PrivateMemory::PerGroup(bytes) = &mut capabilities.private_memory {
        *bytes = quirks::cpu_group_private_bytes();
    }

    // The device keeps its capabilities and its workarounds, without which it could not run the code.
    let choice = env::var("CL_RUNTIME_OPTIMISE").unwrap_or_default();
    if choice == "0" {
        profile.tuning.plans_launches = false;
    } else if let Some(sample) = DeviceProfile::sample(&choice) {
        profile.tuning = sample.tuning;
    }
    profile
}
