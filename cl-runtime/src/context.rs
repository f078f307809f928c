//! Contexts.

use crate::site::Site;
use crate::sync::{Memo, lock};
use crate::{Device, DeviceKind, Error, Platform, Result, driver};
use std::fmt;
use std::sync::{Arc, LazyLock, Mutex};

/// An OpenCL context: some devices of one platform, with the programs built for them.
///
/// Most programs need none, because the queues of one device share a context that is made for them. Buffers move
/// between contexts as they do between devices.
///
/// ```
/// use cl_runtime::{Context, Device, Queue};
///
/// let device = Device::best()?;
/// let context = Context::builder().platform(&device.platform()).kind(device.kind()).build()?;
/// let queue = Queue::builder().context(&context).build()?;
/// # Ok::<(), cl_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct Context(Arc<Inner>);

struct Inner {
    /// Never empty.
    devices: Vec<Device>,
    /// One for each device, or none for the host executor.
    sites: Vec<Arc<Site>>,
}

struct SharedContext {
    context: Context,
    /// The process's count of driver failures when the context was last known to work.
    failures_seen: u64,
}

impl Context {
    /// Starts to describe a context.
    pub fn builder() -> ContextBuilder {
        ContextBuilder::default()
    }

    /// The context's devices. There is at least one.
    pub fn devices(&self) -> &[Device] {
        &self.0.devices
    }

    /// The platform of its devices.
    pub fn platform(&self) -> Platform {
        self.0.devices[0].platform()
    }

    pub(crate) fn host() -> Self {
        Self(Arc::new(Inner { devices: vec![Device::host()], sites: Vec::new() }))
    }

    pub(crate) fn adopt(raw: driver::Context, devices: Vec<Device>) -> Result<Self> {
        if devices.is_empty() {
            return Err(Error::unsupported("a context needs a device"));
        }
        for device in &devices {
            if let Some(obstacle) = device.properties().obstacle {
                return Err(Error::Unsupported {
                    reason: format!("{device} {obstacle}; choose another device").into(),
                });
            }
        }
        let raw = Arc::new(raw);
        let sites = devices.iter().map(|device| Site::new(Arc::clone(&raw), device)).collect::<Result<_>>()?;
        Ok(Self(Arc::new(Inner { devices, sites })))
    }

    /// The context of every queue on the device that names none, so that they share buffers and built programs.
    ///
    /// A reset of the device leaves its contexts dead, so after any failure this one is tried before it is given out.
    pub(crate) fn shared(device: &Device) -> Result<Self> {
        type Slot = Arc<Mutex<Option<SharedContext>>>;
        static SHARED: LazyLock<Memo<Device, Slot>> = LazyLock::new(Memo::default);
        let slot = SHARED.get_or_make(device.clone(), || Ok::<_, Error>(Slot::default()))?;
        let mut shared = lock(&slot);
        let failures_seen = driver::failures();
        let context = match &*shared {
            Some(known) if known.failures_seen == failures_seen || known.context.responds() => known.context.clone(),
            _ => Self::builder().devices([device.clone()]).build()?,
        };
        *shared = Some(SharedContext { context: context.clone(), failures_seen });
        Ok(context)
    }

    /// Whether its devices still carry out commands.
    fn responds(&self) -> bool {
        let round_trip = |site: &Site| site.transfers.download_words(&site.context.allocate_copy(&[0u64])?, 0, 1);
        self.0.sites.iter().all(|site| round_trip(site).is_ok())
    }

    pub(crate) fn site(&self, device: &Device) -> Option<&Arc<Site>> {
        self.0.sites.iter().find(|site| site.device == *device)
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("devices", &self.devices()).finish()
    }
}

/// The devices and properties of a new [`Context`].
///
/// Each of [`devices`](Self::devices), [`platform`](Self::platform) and [`kind`](Self::kind) narrows the choice. With
/// neither devices nor a platform, the platform is that of the best device.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ContextBuilder {
    devices: Option<Vec<Device>>,
    platform: Option<Platform>,
    kind: Option<DeviceKind>,
    interop_user_sync: bool,
}

impl ContextBuilder {
    /// Uses these devices, which must share a platform.
    pub fn devices(self, devices: impl IntoIterator<Item = Device>) -> Self {
        Self { devices: Some(devices.into_iter().collect()), ..self }
    }

    /// Uses the devices of this platform.
    pub fn platform(self, platform: &Platform) -> Self {
        Self { platform: Some(platform.clone()), ..self }
    }

    /// Uses the devices of this kind.
    pub fn kind(self, kind: DeviceKind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Says that you synchronise objects shared with a graphics API yourself.
    #[doc(alias = "CL_CONTEXT_INTEROP_USER_SYNC")]
    pub fn interop_user_sync(self, interop_user_sync: bool) -> Self {
        Self { interop_user_sync, ..self }
    }

    /// Makes the context.
    pub fn build(self) -> Result<Context> {
        let devices = self.chosen()?;
        let unsupported = |reason| Err(Error::unsupported(reason));
        let Some(platform) = devices.first().map(Device::platform) else {
            return unsupported("no device fits this context's platform and kind; `Device::all` lists the devices");
        };
        if devices.iter().any(|device| device.platform() != platform) {
            return unsupported("a context cannot span platforms; make one for each, since buffers move between them");
        }
        let Some(platform) = platform.id() else { return Ok(Context::host()) };
        let ids: Vec<_> = devices.iter().filter_map(Device::id).collect();
        Context::adopt(driver::Context::new(platform, &ids, self.interop_user_sync)?, devices)
    }

    fn chosen(&self) -> Result<Vec<Device>> {
        let candidates = match (&self.devices, &self.platform, self.kind) {
            (Some(devices), ..) => devices.clone(),
            (None, Some(platform), _) => platform.devices().collect(),
            (None, None, Some(DeviceKind::Host)) => vec![Device::host()],
            (None, None, Some(kind)) => Device::select(kind)?.platform().devices().collect(),
            (None, None, None) => Device::best()?.platform().devices().collect(),
        };
        let mut chosen = Vec::new();
        for device in candidates {
            let fits = self.kind.is_none_or(|kind| device.kind() == kind)
                && self.platform.as_ref().is_none_or(|platform| device.platform() == *platform);
            if fits && !chosen.contains(&device) {
                chosen.push(device);
            }
        }
        Ok(chosen)
    }
}
