//! Platforms: the OpenCL drivers that are installed.

use crate::driver::{self, Answer, PlatformId};
use crate::info::{Query, platform};
use crate::{Device, Error, Result, quirks};
use cl_codegen::{Driver, Workarounds};
use std::fmt;
use std::sync::{LazyLock, OnceLock};

/// An OpenCL driver, or the stand-in that the host executor belongs to.
#[derive(Clone)]
pub struct Platform(&'static Inner);

struct Inner {
    id: Option<PlatformId>,
    name: String,
    driver: Driver,
    devices: OnceLock<Vec<Device>>,
}

/// Found once, because PoCL's first enumeration is not thread-safe.
static PLATFORMS: LazyLock<Vec<Platform>> = LazyLock::new(|| {
    let ids = skip_broken(driver::platforms()).unwrap_or_default();
    let mut platforms: Vec<_> = ids.into_iter().filter_map(|id| skip_broken(Platform::open(id))).collect();
    // The loader's order can change from run to run.
    platforms.sort_by(|a, b| a.name().cmp(b.name()));
    platforms
});

/// One broken driver or device must not hide the others.
fn skip_broken<T>(found: Result<T>) -> Option<T> {
    found.inspect_err(|error| log::warn!("skipping a broken OpenCL platform or device: {error}")).ok()
}

impl Platform {
    /// Every OpenCL platform, by name.
    pub fn all() -> impl Iterator<Item = Self> {
        PLATFORMS.iter().cloned()
    }

    fn open(id: PlatformId) -> Result<Self> {
        let name: String = id.info(ocl::ffi::CL_PLATFORM_NAME)?;
        let driver = Driver::recognise(&name);
        let workarounds = Workarounds::of(driver);
        if workarounds.serialise_calls {
            quirks::serialise_from_now_on();
        }
        if workarounds.call_on_own_stack {
            quirks::use_own_stack_from_now_on();
        }
        let ids = id.devices()?;
        let platform = Self(Box::leak(Box::new(Inner { id: Some(id), name, driver, devices: OnceLock::new() })));
        let devices = ids.into_iter().filter_map(|id| skip_broken(Device::open(&platform, id)));
        platform.0.devices.get_or_init(|| devices.collect());
        Ok(platform)
    }

    pub(crate) fn host() -> Self {
        static HOST: LazyLock<Inner> =
            LazyLock::new(|| Inner { id: None, name: "host".into(), driver: Driver::Other, devices: OnceLock::new() });
        Self(&HOST)
    }

    /// The platform's name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The platform's devices.
    pub fn devices(&self) -> impl Iterator<Item = Device> + use<> {
        self.0.devices.get_or_init(|| vec![Device::host()]).iter().cloned()
    }

    /// Answers one of the queries in [`info::platform`](platform).
    pub fn info<Q: Query<Self>>(&self) -> Result<Q::Output> {
        use crate::info::sealed::Code;
        match self.id() {
            Some(id) => id.info(Q::CODE),
            None => Answer::parse(self.name().as_bytes())
                .filter(|_| Q::CODE == platform::Name::CODE)
                .ok_or(Error::unsupported("the host's platform is not OpenCL, and has only a name")),
        }
    }

    pub(crate) fn id(&self) -> Option<&'static PlatformId> {
        self.0.id.as_ref()
    }

    pub(crate) fn driver(&self) -> Driver {
        self.0.driver
    }
}

impl PartialEq for Platform {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Platform {}

impl std::hash::Hash for Platform {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

impl fmt::Debug for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Platform").field(&self.name()).finish()
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
