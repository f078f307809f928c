//! Makes an OpenCL device's profile, from what its driver reports and from `CL_RUNTIME_OPTIMISE`.

use super::report::Report;
use super::{Aspect, DeviceKind};
use crate::{Result, info, quirks};
use cl_codegen::{DeviceProfile, Driver, Hardware, PrivateMemory, Simd, SubGroupDialect};
use std::env;

pub(super) fn of(report: &Report, kind: DeviceKind, aspects: &[Aspect]) -> Result<DeviceProfile> {
    let hardware = if kind == DeviceKind::Cpu { Hardware::Cpu } else { Hardware::Gpu };
    let mut profile = DeviceProfile::new(hardware, report.driver);
    let capabilities = &mut profile.capabilities;
    capabilities.fp64 = aspects.contains(&Aspect::Fp64);
    capabilities.atomic64 = aspects.contains(&Aspect::Atomic64);
    capabilities.extended_atomic64 = report.has_extension("cl_khr_int64_extended_atomics");
    capabilities.fences = report.fences(kind == DeviceKind::Cpu);
    capabilities.exact_divide_sqrt = aspects.contains(&Aspect::ExactDivideSqrt);
    capabilities.ptx_adds_f64 = report.nvidia_generation().is_some_and(|generation| generation >= 6);
    capabilities.ptx_bounds_keep_nan = report.nvidia_generation().is_some_and(|generation| generation >= 8);
    capabilities.matrix_units = aspects.contains(&Aspect::MatrixUnits);
    capabilities.f64_matrix_units = aspects.contains(&Aspect::Fp64MatrixUnits);
    let reported = report.ask(info::LocalMemSize)?;
    capabilities.max_passed_local_bytes = (report.local_memory()? > reported).then_some(reported as usize);
    if capabilities.sub_groups == Some(SubGroupDialect::Intel) && !report.has_intel_sub_groups() {
        capabilities.sub_groups = None;
    }
    capabilities.max_parameter_bytes = report.ask(info::MaxParameterSize)?;
    capabilities.max_constant_bytes = report.ask(info::MaxConstantBufferSize)?.try_into().unwrap_or(usize::MAX);
    capabilities.max_constant_tables = report.ask(info::MaxConstantArgs)? as usize;
    // Only NVIDIA tells. Any other GPU may be driving a display.
    capabilities.has_watchdog = match report.driver {
        Driver::Nvidia => report.nvidia_has_watchdog().unwrap_or(true),
        _ => kind == DeviceKind::Gpu,
    };
    if let PrivateMemory::PerGroup(bytes) = &mut capabilities.private_memory {
        *bytes = quirks::cpu_group_private_bytes();
        if profile.workarounds.call_on_own_stack {
            *bytes = (*bytes).min(quirks::OWN_STACK_BYTES as u64 / 2);
        }
    }
    let has_avx512 = report.ask(info::NativeVectorWidthFloat)? as usize >= Simd::MAX_LANES;
    if let Some(simd) = profile.tuning.simd.as_mut().filter(|_| has_avx512) {
        simd.lanes = Simd::MAX_LANES;
    }
    // With this variable, Intel's runtime makes code for another CPU than the one that it describes.
    if has_avx512 && env::var_os("CL_CONFIG_CPU_TARGET_ARCH").is_none() {
        profile.workarounds.spare_avx512();
    }
    profile.workarounds.spare_device(&report.ask(info::Name)?);
    if let Some(major) = report.driver_major_version()? {
        profile.workarounds.spare_version(major);
    }
    if let Some(major) = report.llvm_major_version() {
        profile.workarounds.spare_llvm_version(major);
    }
    if profile.workarounds.compare_with_subnormals {
        profile.workarounds.compare_with_subnormals =
            report.ask(info::SingleFpConfig)?.contains(info::FloatFlags::DENORM);
    }

    // The device keeps its capabilities and its workarounds, without which it could not run the code.
    let choice = env::var("CL_RUNTIME_OPTIMISE").unwrap_or_default();
    if choice == "0" {
        profile.tuning.plans_launches = false;
    } else if let Some(sample) = DeviceProfile::sample(&choice) {
        profile.tuning = sample.tuning;
    }
    Ok(profile)
}
