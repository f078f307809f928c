//! Devices.

mod diagnosis;
mod platform;
mod profile;
mod properties;
mod rank;
mod report;
mod select;

pub use diagnosis::Problem;
pub use platform::Platform;
pub(crate) use properties::Properties;
pub use properties::{Aspect, DeviceKind};
pub use select::Selector;

use crate::driver::DeviceId;
use crate::info::Query;
use crate::{Error, Resource, Result};
use cl_codegen::{DeviceProfile, Preferences};
use std::fmt;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

/// Something that runs kernels: an OpenCL device or the host executor.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// for device in Device::all().filter(|device| device.has(Aspect::Fp64)) {
///     println!("{device} on {}: {} bytes", device.platform(), device.global_memory());
/// }
/// ```
#[derive(Clone)]
pub struct Device(&'static Inner);

struct Inner {
    id: Option<&'static DeviceId>,
    platform: Platform,
    properties: Properties,
    reserved_bytes: AtomicU64,
}

impl Inner {
    fn new(id: Option<&'static DeviceId>, platform: Platform, properties: Properties) -> Self {
        Self { id, platform, properties, reserved_bytes: AtomicU64::new(0) }
    }
}

impl Device {
    /// Every OpenCL device. The host executor is not among them.
    pub fn all() -> impl Iterator<Item = Self> {
        Platform::all().flat_map(|platform| platform.devices())
    }

    /// The host executor, which runs kernels as native Rust and needs no driver.
    pub fn host() -> Self {
        static HOST: LazyLock<Inner> = LazyLock::new(|| Inner::new(None, Platform::host(), Properties::host()));
        Self(&HOST)
    }

    fn open(platform: &Platform, id: DeviceId) -> Result<Self> {
        let properties = Properties::query(&id, platform)?;
        Ok(Self(Box::leak(Box::new(Inner::new(Some(Box::leak(Box::new(id))), platform.clone(), properties)))))
    }

    /// The platform that this device belongs to.
    pub fn platform(&self) -> Platform {
        self.0.platform.clone()
    }

    /// The device's name.
    pub fn name(&self) -> &'static str {
        &self.0.properties.name
    }

    /// Whether it is a GPU, a CPU, another accelerator or the host executor.
    pub fn kind(&self) -> DeviceKind {
        self.properties().kind
    }

    /// Whether it is a GPU.
    pub fn is_gpu(&self) -> bool {
        self.kind() == DeviceKind::Gpu
    }

    /// Whether it is the host executor.
    pub fn is_host(&self) -> bool {
        self.kind() == DeviceKind::Host
    }

    /// Whether it has an optional feature.
    pub fn has(&self, aspect: Aspect) -> bool {
        self.properties().aspects.contains(&aspect)
    }

    /// The bytes of memory for all buffers together.
    pub fn global_memory(&self) -> u64 {
        self.properties().global_memory
    }

    /// The most bytes in one buffer.
    pub fn max_allocation(&self) -> u64 {
        self.properties().max_allocation
    }

    /// The bytes of local memory for one work-group. It is more than the driver says where more is known to work.
    pub fn local_memory(&self) -> u64 {
        self.properties().local_memory
    }

    /// The same for a kernel that takes some of it as an argument of OpenCL's.
    pub(crate) fn passed_local_memory(&self) -> u64 {
        self.profile().capabilities.max_passed_local_bytes.map_or(self.local_memory(), |bytes| bytes as u64)
    }

    /// The most work-items in a group. A kernel that needs many registers may allow fewer.
    pub fn max_group_size(&self) -> usize {
        self.properties().max_group_size
    }

    /// The number of cores or multiprocessors.
    pub fn compute_units(&self) -> usize {
        self.properties().compute_units as usize
    }

    /// Whether the system may reset the device when a launch takes more than about two seconds, as it does with a GPU
    /// that drives a display. Cut long work into several launches there. Only NVIDIA's driver tells, so this is true
    /// of every other GPU.
    pub fn has_watchdog(&self) -> bool {
        self.profile().capabilities.has_watchdog
    }

    /// The shape of kernel that suits the device. Code that has several versions of a kernel should choose by this,
    /// and not by [`kind`](Self::kind): `CL_RUNTIME_OPTIMISE=gpu` then lets any device test each version.
    ///
    /// ```
    /// use cl_runtime::{Parallelism, Queue};
    ///
    /// let queue = Queue::new()?;
    /// let preferences = queue.device().preferences();
    /// let group = preferences.group_size.min(queue.device().max_group_size());
    /// assert_eq!(group > 1, preferences.parallelism == Parallelism::WorkItems);
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    pub fn preferences(&self) -> Preferences {
        self.profile().tuning.preferences
    }

    /// Answers one of the queries in [`info`](crate::info).
    ///
    /// The host executor answers those about its name, its memory and its groups.
    pub fn info<Q: Query<Self>>(&self) -> Result<Q::Output> {
        match self.id() {
            Some(id) => id.info(Q::CODE),
            None => self.properties().answer(Q::CODE).ok_or(Error::unsupported(
                "the host executor has no answer to this query; check `Device::is_host` first",
            )),
        }
    }

    pub(crate) fn id(&self) -> Option<&'static DeviceId> {
        self.0.id
    }

    pub(crate) fn profile(&self) -> &'static DeviceProfile {
        &self.0.properties.profile
    }

    /// The same device under another profile, so that a test can run the code that another would get.
    #[cfg(any(test, feature = "__oracle"))]
    #[doc(hidden)]
    pub fn with_profile(&self, change: impl FnOnce(&mut DeviceProfile)) -> Self {
        let mut properties = self.properties().clone();
        change(&mut properties.profile);
        Self(Box::leak(Box::new(Inner::new(self.id(), self.platform(), properties))))
    }

    pub(crate) fn properties(&self) -> &'static Properties {
        &self.0.properties
    }

    pub(crate) fn is_usable(&self) -> bool {
        self.properties().obstacle.is_none()
    }

    pub(crate) fn check(&self, resource: Resource, needed: u64, limit: u64) -> Result<()> {
        if needed > limit {
            Err(Error::TooLarge { resource, needed, limit, device: self.name().into() })
        } else {
            Ok(())
        }
    }

    /// Claims memory for `len` elements. Drivers allocate lazily, and some abort when they run out, so we count.
    pub(crate) fn reserve(&self, len: usize, element_size: usize) -> Result<Reservation> {
        let bytes = (len as u64).saturating_mul(element_size as u64);
        self.check(Resource::Allocation, bytes, self.max_allocation().min(isize::MAX as u64))?;
        let before = self.0.reserved_bytes.fetch_add(bytes, Ordering::Relaxed);
        let reservation = Reservation { device: self.clone(), bytes: bytes as usize };
        self.check(Resource::GlobalMemory, before.saturating_add(bytes), self.global_memory())?;
        Ok(reservation)
    }
}

/// A share of a device's memory, given back on drop.
pub(crate) struct Reservation {
    device: Device,
    pub(crate) bytes: usize,
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.device.0.reserved_bytes.fetch_sub(self.bytes as u64, Ordering::Relaxed);
    }
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Device {}

impl std::hash::Hash for Device {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Device").field("name", &self.name()).field("kind", &self.kind()).finish()
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buffers_cannot_exceed_the_device_together() {
        let properties = Properties { global_memory: 100, max_allocation: 60, ..Properties::host() };
        let device = Device(Box::leak(Box::new(Inner::new(None, Platform::host(), properties))));
        let first = device.reserve(15, 4).unwrap();
        let refusal = device.reserve(41, 1).map(drop);
        assert!(matches!(refusal, Err(Error::TooLarge { resource: Resource::GlobalMemory, needed: 101, .. })));
        let _second = device.reserve(40, 1).unwrap();
        drop(first);
        assert_eq!(device.reserve(60, 1).unwrap().bytes, 60);
    }
}
