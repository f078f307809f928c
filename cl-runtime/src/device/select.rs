//! Choosing a device.

use super::rank::Rank;
use crate::{Aspect, Device, DeviceKind, Error, Platform, Result};
use std::cmp::Reverse;
use std::sync::Once;

const DEVICE_VARIABLE: &str = "CL_RUNTIME_DEVICE";

/// A rule for [`Device::select`]: a [`DeviceKind`], an [`Aspect`], part of a name, or a closure that gives a score.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot select a device",
    note = "pass a `DeviceKind`, an `Aspect`, a `&str`, or a closure from `&Device` to `Option<u64>`"
)]
pub trait Selector {
    /// How well a device suits, or `None` if it will not do.
    fn score(&self, device: &Device) -> Option<u64>;

    /// What is wanted, for the error when nothing suits.
    fn describe(&self) -> String {
        "the selector".into()
    }
}

impl Selector for DeviceKind {
    fn score(&self, device: &Device) -> Option<u64> {
        (device.kind() == *self).then_some(0)
    }

    fn describe(&self) -> String {
        format!("the kind `{self}`")
    }
}

impl Selector for Aspect {
    fn score(&self, device: &Device) -> Option<u64> {
        device.has(*self).then_some(0)
    }

    fn describe(&self) -> String {
        format!("the aspect `{self:?}`")
    }
}

/// Part of the name of the device or, failing that, of its platform, in any case.
impl Selector for &str {
    fn score(&self, device: &Device) -> Option<u64> {
        let matches = |name: &str| name.to_lowercase().contains(&self.to_lowercase());
        if matches(device.name()) { Some(1) } else { matches(device.platform().name()).then_some(0) }
    }

    fn describe(&self) -> String {
        format!("the name {self:?}")
    }
}

impl<F: Fn(&Device) -> Option<u64>> Selector for F {
    fn score(&self, device: &Device) -> Option<u64> {
        self(device)
    }
}

impl Device {
    /// The device that [`Queue::new`](crate::Queue::new) uses.
    ///
    /// That is the one named by `CL_RUNTIME_DEVICE`: `gpu`, `cpu`, `accelerator`, `host` or part of a name. If the
    /// variable is unset or empty, it is a GPU before any other device. With no OpenCL device at all it is the host
    /// executor, and one warning goes to standard error.
    pub fn best() -> Result<Self> {
        Ok(Self::allowed()?.swap_remove(0))
    }

    /// The devices that `CL_RUNTIME_DEVICE` allows, the best first. There is at least one.
    pub(crate) fn allowed() -> Result<Vec<Self>> {
        let setting = std::env::var_os(DEVICE_VARIABLE).unwrap_or_default();
        let wanted = setting.to_string_lossy();
        let wanted = wanted.trim();
        let found = match DeviceKind::ALL.into_iter().find(|kind| wanted.eq_ignore_ascii_case(&kind.to_string())) {
            Some(DeviceKind::Host) => vec![Self::host()],
            Some(kind) => highest(&kind),
            None if wanted.is_empty() => highest(&|_: &Self| Some(0)),
            None => highest(&wanted),
        };
        match (found.is_empty(), wanted.is_empty()) {
            (false, _) => Ok(found),
            (true, true) => Ok(vec![fall_back()]),
            (true, false) => Err(no_device(format!("{DEVICE_VARIABLE}={wanted}"))),
        }
    }

    /// The OpenCL device with the highest score. Among equals, a GPU comes first.
    ///
    /// ```
    /// use cl_runtime::prelude::*;
    ///
    /// let gpu_or_cpu = Device::select(DeviceKind::Gpu).or_else(|_| Device::select(DeviceKind::Cpu))?;
    /// let roomiest = Device::select(|device: &Device| device.has(Aspect::Fp64).then(|| device.global_memory()))?;
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    pub fn select(selector: impl Selector) -> Result<Self> {
        highest(&selector).into_iter().next().ok_or_else(|| no_device(selector.describe()))
    }
}

/// The devices with the highest score, the best first.
fn highest(selector: &impl Selector) -> Vec<Device> {
    let usable = Device::all().filter(Device::is_usable);
    let mut scored: Vec<_> = usable.filter_map(|device| Some((selector.score(&device)?, device))).collect();
    // The order of platforms can differ between processes, and the ranks of a job must agree.
    scored.sort_by_key(|(score, device)| (Reverse((*score, Rank::of(device))), device.platform().name().to_owned()));
    let top = scored.first().map(|(score, _)| *score);
    scored.into_iter().take_while(|(score, _)| Some(*score) == top).map(|(_, device)| device).collect()
}

fn no_device(wanted: String) -> Error {
    let devices = Device::all().filter(Device::is_usable).chain([Device::host()]);
    let available = devices.map(|device| format!("{device} ({})", device.kind())).collect();
    Error::NoDevice { wanted, available, problems: Platform::diagnose() }
}

fn fall_back() -> Device {
    static WARNING: Once = Once::new();
    WARNING.call_once(|| {
        let why = Platform::diagnose().first().map_or_else(|| "no OpenCL device is usable".into(), ToString::to_string);
        crate::warning::print(format_args!("kernels will run slowly on the host executor, because {why}"));
    });
    Device::host()
}
