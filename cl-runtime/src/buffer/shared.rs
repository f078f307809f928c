//! Buffers whose device works in the host's own memory.
//!
//! Such a buffer has two replicas over the same bytes. A transfer between them names the place that the bytes are in
//! already, so a driver that keeps a copy of its own brings that up to date, and any other does nothing. OpenCL promises
//! this only while no other command uses the buffer. The drivers that we have tried also allow it beside commands that
//! read, or that use other ranges.

use super::replica::{Memory, Replica};
use super::{Buffer, Element, Home, HostArray, View};
use crate::site::{Place, Site};
use crate::{Aspect, Device, DeviceKind, DeviceType, Result};
use std::sync::Arc;

/// Integrated GPUs use the host's memory in place only in whole pages.
const PAGE_BYTES: usize = 4096;

/// That of OpenCL's widest vector.
pub(super) const CPU_ALIGNMENT: usize = 128;

/// Generated code counts on a buffer's start being this well aligned.
const LEAST_ALIGNMENT: usize = 16;

/// What to align a new buffer to, if the device is to share it with the host.
pub(super) fn alignment(place: Place, element: &Element, len: usize) -> Option<usize> {
    let device = &place?.device;
    let can_share = device.has(Aspect::UnifiedMemory) && element.plain && element.size() > 0 && len > 0;
    // A buffer that is too large must be refused as the device's, before the host is asked for it.
    let fits = element.size().saturating_mul(len) as u64 <= device.max_allocation();
    (can_share && fits).then_some(if device.kind() == DeviceKind::Cpu { CPU_ALIGNMENT } else { PAGE_BYTES })
}

/// The device's replica and the host's.
pub(super) fn replicas(
    site: &Arc<Site>,
    element: &'static Element,
    array: HostArray,
    len: usize,
) -> Result<[Replica; 2]> {
    let (array, ty) = (Arc::new(array), (element.device_type)());
    let reservation = site.device.reserve(len, ty.size())?;
    // SAFETY: the array has room for the elements, and lasts as long as the clone of it.
    let mem = unsafe { site.context.allocate_over(array.at(0), reservation.bytes, Box::new(Arc::clone(&array))) }?;
    Ok([
        Replica { element, ty: ty.clone(), memory: Memory::Device(Some(mem), Arc::clone(site)), reservation },
        Replica { element, ty, memory: Memory::Host(array), reservation: Device::host().reserve(0, 0)? },
    ])
}

impl<T: DeviceType> Buffer<T> {
    pub(crate) fn from_vec(home: &Arc<Home>, values: Vec<T>) -> Result<Self> {
        let (place, element, len) = (home.executor.place(), Element::of::<T>(), values.len());
        let can_share =
            alignment(place, element, len).is_some() && values.as_ptr().addr().is_multiple_of(LEAST_ALIGNMENT);
        if place.is_some() && !can_share {
            return Self::copy_of(home, &values);
        }
        match (HostArray::adopt(values), place) {
            (Err(values), _) => Self::copy_of(home, &values),
            (Ok(array), Some(site)) => View::share(home, site, element, array, len).map(Self::new),
            (Ok(array), None) => {
                let reservation = Device::host().reserve(len, element.size())?;
                let replica =
                    Replica { element, ty: T::device_type(), memory: Memory::Host(Arc::new(array)), reservation };
                Ok(Self::new(View::adopt(home, replica, len)))
            }
        }
    }
}
