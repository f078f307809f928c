//! Warns of a program that may meet a driver's fault for which there is no workaround.

use super::Grid;
use crate::sync::lock;
use crate::{Device, warning};
use cl_codegen::Program;
use std::sync::Mutex;

/// A little below the driver's 80, since the C's helper functions have branches too.
const MAX_BRANCH_DEPTH: usize = 72;

#[derive(Clone, Copy, PartialEq)]
enum Hazard {
    Barriers,
    InexactF64,
    DeepBranches,
}

/// Each hazard of a device is told once, with the first kernel that meets it.
pub(super) fn warn(device: &Device, kernel: &str, grid: &Grid, program: &Program) {
    let workarounds = &device.profile().workarounds;
    if workarounds.serialise_groups && grid.local.is_some() && program.has_barriers {
        warn_once(device, kernel, Hazard::Barriers);
    }
    if workarounds.warn_of_f64 && program.uses_f64 {
        warn_once(device, kernel, Hazard::InexactF64);
    }
    if workarounds.warn_of_deep_branches && program.branch_depth > MAX_BRANCH_DEPTH {
        warn_once(device, kernel, Hazard::DeepBranches);
    }
}

fn warn_once(device: &Device, kernel: &str, hazard: Hazard) {
    static TOLD: Mutex<Vec<(Device, Hazard)>> = Mutex::new(Vec::new());
    let mut told = lock(&TOLD);
    if told.contains(&(device.clone(), hazard)) {
        return;
    }
    told.push((device.clone(), hazard));
    let cause = match hazard {
        Hazard::Barriers => {
            "its driver mishandles some barriers, and the workaround cannot be used; smaller groups or arrays may help"
        }
        Hazard::InexactF64 => "its driver may be inexact in `f64`, and wrong in `%`; use `f32`, or another device",
        Hazard::DeepBranches => "its driver cannot take so many checks in a row, and may crash; split the kernel",
    };
    warning::print(format_args!("`{kernel}` may give wrong results on {device}, because {cause}"));
}
