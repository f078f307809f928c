//! Saves the C that GPUs would get for each launch, if `CL_RUNTIME_EXPORT` names a folder. `cargo xtask compilers` gives
//! it to those GPUs' compilers.

use super::Facts;
use crate::site::{VariantKey, dump};
use crate::sync::lock;
use crate::{Error, Result};
use cl_codegen::{DeviceProfile, Driver, Hardware};
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};

/// Each with the name of its subfolder.
fn profiles() -> [(&'static str, DeviceProfile); 4] {
    let mut maxwell = DeviceProfile::new(Hardware::Gpu, Driver::Nvidia);
    maxwell.capabilities.ptx_adds_f64 = false;
    maxwell.capabilities.ptx_bounds_keep_nan = false;
    maxwell.capabilities.max_passed_local_bytes = None;
    maxwell.capabilities.matrix_units = false;
    maxwell.capabilities.f64_matrix_units = false;
    [
        ("gpu", DeviceProfile::new(Hardware::Gpu, Driver::Other)),
        ("amd", DeviceProfile::new(Hardware::Gpu, Driver::Amd)),
        ("maxwell", maxwell),
        ("hopper", DeviceProfile::new(Hardware::Gpu, Driver::Nvidia)),
    ]
}

/// `kernel` identifies the launch's module.
pub(super) fn save(kernel: usize, launch: &Facts) -> Result<()> {
    static FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| std::env::var_os("CL_RUNTIME_EXPORT").map(Into::into));
    static SAVED: LazyLock<Mutex<HashSet<(VariantKey, &str)>>> = LazyLock::new(Mutex::default);
    let Some(folder) = &*FOLDER else { return Ok(()) };
    let module = launch.module;
    for (name, profile) in profiles() {
        let plan = module.plan(&profile, launch).map_err(Error::compile)?;
        if lock(&SAVED).insert((VariantKey { kernel, plan: plan.number }, name)) {
            let program = module.program_for(&profile, &plan).map_err(Error::compile)?;
            let saved = dump::save(&folder.join(name), &program.entry, "cl", &program.source);
            saved.map_err(|error| Error::Internal { detail: format!("cannot write to {folder:?}: {error}") })?;
        }
    }
    Ok(())
}
