//! One allocation of a buffer, on the host or on a device, and blocking copies in and out of it.
//!
//! The unsafe functions share a contract: ranges lie within the buffer, whatever is read holds valid values, nothing
//! writes what is read, and nothing else uses what is written.

use super::{Element, HostArray};
use crate::device::Reservation;
use crate::driver::Mem;
use crate::fallible::{try_filled, try_with_capacity};
use crate::profiler::{Activity, Stopwatch};
use crate::site::{Place, Site};
use crate::{Device, Result};
use cl_codegen::Type;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::slice::{from_raw_parts, from_raw_parts_mut};
use std::sync::Arc;

/// Copies that need a temporary go in pieces of about this size.
const PIECE_BYTES: usize = 32 << 20;

pub(crate) struct Replica {
    pub(super) element: &'static Element,
    pub(super) ty: Type,
    pub(super) memory: Memory,
    pub(super) reservation: Reservation,
}

pub(super) enum Memory {
    Host(Arc<HostArray>),
    /// OpenCL has no empty buffers, so one without bytes has no `Mem`.
    Device(Option<Mem>, Arc<Site>),
}

impl Replica {
    pub(super) fn new(element: &'static Element, ty: Type, len: usize, place: Place) -> Result<Self> {
        let Some(site) = place else {
            let reservation = Device::host().reserve(len, element.size())?;
            return Ok(Self {
                memory: Memory::Host(Arc::new(HostArray::new(element, len)?)),
                element,
                ty,
                reservation,
            });
        };
        let reservation = site.device.reserve(len, ty.size())?;
        let mem = (reservation.bytes > 0).then(|| site.allocate(reservation.bytes)).transpose()?;
        Ok(Self { memory: Memory::Device(mem, Arc::clone(site)), element, ty, reservation })
    }

    pub(super) fn place(&self) -> Place<'_> {
        match &self.memory {
            Memory::Host(_) => None,
            Memory::Device(_, site) => Some(site),
        }
    }

    pub(super) fn is_at(&self, place: Place) -> bool {
        self.place().map(Arc::as_ptr) == place.map(Arc::as_ptr)
    }

    pub(crate) fn mem(&self) -> Option<&Mem> {
        match &self.memory {
            Memory::Host(_) => None,
            Memory::Device(mem, _) => mem.as_ref(),
        }
    }

    /// The address of an element in host memory; null for a replica on a device.
    pub(crate) fn host_pointer(&self, index: usize) -> *mut u8 {
        match &self.memory {
            Memory::Host(array) => array.at(index),
            Memory::Device(..) => std::ptr::null_mut(),
        }
    }

    /// Where some elements lie in device memory.
    pub(crate) fn bytes(&self, range: &Range<usize>) -> Range<usize> {
        range.start * self.ty.size()..range.end * self.ty.size()
    }

    fn pieces(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> + use<> {
        let (step, end) = ((PIECE_BYTES / self.ty.size().max(1)).max(1), range.end);
        range.step_by(step).map(move |start| start..end.min(start.saturating_add(step)))
    }

    /// Fills `range` with the host values at `from`.
    pub(super) unsafe fn store(&self, range: Range<usize>, from: *const u8) -> Result<()> {
        let size = self.element.size();
        // SAFETY: the caller passes a value for each element of the range.
        let values = unsafe { from_raw_parts(from.cast::<MaybeUninit<u8>>(), range.len() * size) };
        match &self.memory {
            // SAFETY: the range lies within the array, and the caller has it to itself.
            Memory::Host(array) => unsafe { array.at(range.start).copy_from_nonoverlapping(from, values.len()) },
            Memory::Device(None, _) => {}
            Memory::Device(Some(mem), site) if self.element.plain => {
                upload(site, mem, self.bytes(&range).start, values)?;
            }
            Memory::Device(Some(mem), site) => {
                for piece in self.pieces(range.clone()) {
                    let mut encoded = try_filled(self.bytes(&piece).len(), 0u8)?;
                    for (index, to) in (piece.start - range.start..).zip(encoded.chunks_exact_mut(self.ty.size())) {
                        // SAFETY: the index is that of one of the caller's values.
                        unsafe { (self.element.encode)(from.add(index * size), &self.ty, to) };
                    }
                    upload(site, mem, self.bytes(&piece).start, as_uninit(&encoded))?;
                }
            }
        }
        Ok(())
    }

    /// Writes the elements of `range` to `to`, which is aligned, as host values.
    pub(super) unsafe fn load(&self, range: Range<usize>, to: *mut u8) -> Result<()> {
        let size = self.element.size();
        match &self.memory {
            // SAFETY: the range holds valid values, and the caller passes room for them.
            Memory::Host(array) => unsafe { to.copy_from_nonoverlapping(array.at(range.start), range.len() * size) },
            // Whatever has no bytes on the device has none on the host.
            Memory::Device(None, _) => {}
            Memory::Device(Some(mem), site) if self.element.plain => {
                // SAFETY: the caller passes room for the range, and any bytes are a valid value of a plain type.
                let room = unsafe { from_raw_parts_mut(to.cast(), range.len() * size) };
                download_into(site, mem, self.bytes(&range).start, room)?;
            }
            Memory::Device(Some(mem), site) => {
                for piece in self.pieces(range.clone()) {
                    let encoded = download(site, mem, self.bytes(&piece))?;
                    for (index, from) in (piece.start - range.start..).zip(encoded.chunks_exact(self.ty.size())) {
                        // SAFETY: the index lies within the caller's room.
                        unsafe { (self.element.decode)(from, &self.ty, to.add(index * size)) };
                    }
                }
            }
        }
        Ok(())
    }

    /// Copies `range` to the elements from `start` on of a replica with the same element type.
    pub(super) unsafe fn copy(&self, range: Range<usize>, to: &Self, start: usize) -> Result<()> {
        let shift = |piece: &Range<usize>| piece.start - range.start + start..piece.end - range.start + start;
        match (&self.memory, &to.memory) {
            // SAFETY: the caller's contract covers both sides.
            (Memory::Host(array), _) => unsafe { to.store(shift(&range), array.at(range.start)) },
            // SAFETY: as above.
            (_, Memory::Host(array)) => unsafe { self.load(range, array.at(start)) },
            (Memory::Device(Some(from), here), Memory::Device(Some(mem), there)) => {
                self.pieces(range.clone()).try_for_each(|piece| {
                    let bytes = download(here, from, self.bytes(&piece))?;
                    upload(there, mem, to.bytes(&shift(&piece)).start, as_uninit(&bytes))
                })
            }
            _ => Ok(()),
        }
    }
}

fn upload(site: &Site, mem: &Mem, offset: usize, from: &[MaybeUninit<u8>]) -> Result<()> {
    let _timed = Stopwatch::start(Activity::Transfer, site.device.name(), from.len(), || "upload".into());
    site.transfers.upload(mem, offset, from)
}

fn download_into(site: &Site, mem: &Mem, offset: usize, to: &mut [MaybeUninit<u8>]) -> Result<()> {
    let _timed = Stopwatch::start(Activity::Transfer, site.device.name(), to.len(), || "download".into());
    site.transfers.download(mem, offset, to)
}

fn download(site: &Site, mem: &Mem, bytes: Range<usize>) -> Result<Vec<u8>> {
    let mut vec = try_with_capacity(bytes.len())?;
    download_into(site, mem, bytes.start, &mut vec.spare_capacity_mut()[..bytes.len()])?;
    // SAFETY: the download initialised this many bytes.
    unsafe { vec.set_len(bytes.len()) };
    Ok(vec)
}

pub(crate) fn as_uninit(bytes: &[u8]) -> &[MaybeUninit<u8>] {
    // SAFETY: the layouts are the same, and nothing can be written through a shared borrow.
    unsafe { from_raw_parts(bytes.as_ptr().cast(), bytes.len()) }
}
