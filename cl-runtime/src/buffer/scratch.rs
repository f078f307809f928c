//! Device memory that a queue keeps for reuse, since allocating it takes longer than many kernels do.

use super::replica::{Memory, Replica};
use super::{Buffer, Element, Home, View};
use crate::device::Reservation;
use crate::driver::Mem;
use crate::fallible::try_filled;
use crate::schedule::Task;
use crate::site::Site;
use crate::sync::lock;
use crate::{DeviceType, Result};
use cl_codegen::Type;
use std::sync::{Arc, Mutex};

/// Smaller requests get this much, so that they can all share blocks.
const SMALLEST_BLOCK: usize = 4096;

const MOST_BLOCKS: usize = 32;

/// Idle blocks take up at most one part in this many of the device's memory.
const MEMORY_SHARE: u64 = 4;

/// The blocks that are not in use, from the least recently used on.
#[derive(Default)]
pub(super) struct Spares(Mutex<Vec<Block>>);

struct Block {
    mem: Mem,
    reservation: Reservation,
    /// The commands of its last buffer that may still be running.
    users: Vec<Arc<Task>>,
}

impl Spares {
    /// Takes a block of `bytes` to twice that. If there is none, it frees those that a new one will stand in for.
    fn take(&self, bytes: usize) -> Option<Block> {
        let mut blocks = lock(&self.0);
        let found = blocks.iter().rposition(|block| (bytes..=bytes.saturating_mul(2)).contains(&block.bytes()));
        if found.is_none() {
            blocks.retain(|block| !(bytes / 2..bytes).contains(&block.bytes()));
        }
        found.map(|index| blocks.remove(index))
    }

    /// Keeps the memory of a dropped buffer.
    pub(super) fn keep(&self, replica: Replica, users: Vec<Arc<Task>>) {
        let Memory::Device(Some(mem), site) = replica.memory else { return };
        let mut blocks = lock(&self.0);
        blocks.push(Block { mem, reservation: replica.reservation, users });
        let limit = site.device.global_memory() / MEMORY_SHARE;
        while blocks.len() > MOST_BLOCKS || blocks.iter().map(|block| block.bytes() as u64).sum::<u64>() > limit {
            blocks.remove(0).free();
        }
    }

    /// Frees every block, and tells whether there was one.
    pub(super) fn clear(&self) -> bool {
        let blocks = std::mem::take(&mut *lock(&self.0));
        blocks.into_iter().map(Block::free).count() > 0
    }
}

impl Block {
    fn bytes(&self) -> usize {
        self.reservation.bytes
    }

    /// Waits, because the driver frees memory only when its commands have ended.
    fn free(self) {
        self.users.iter().for_each(|task| _ = task.wait());
    }
}

impl<T: DeviceType> Buffer<T> {
    /// A buffer of unspecified elements, whose memory goes back to the spares of `home`.
    pub(crate) fn from_spares(home: &Arc<Home>, len: usize) -> Result<Self> {
        let ty = T::device_type();
        let Some(site) = home.executor.place().filter(|_| len > 0 && ty.size() > 0) else {
            // The host's memory must hold valid values, and any bytes decode to one.
            return Self::filled_with(home, len, T::decode(&ty, &try_filled(ty.size(), 0)?));
        };
        View::from_spares(home, site, Element::of::<T>(), ty, len).map(Self::new)
    }
}

impl View {
    pub(crate) fn from_spares(
        home: &Arc<Home>,
        site: &Arc<Site>,
        element: &'static Element,
        ty: Type,
        len: usize,
    ) -> Result<Self> {
        let bytes = len.saturating_mul(ty.size()).max(SMALLEST_BLOCK);
        let Block { mem, reservation, users } = match home.spares.take(bytes) {
            Some(block) => block,
            None => home.making_room(|| {
                let reservation = site.device.reserve(bytes, 1)?;
                Ok(Block { mem: site.allocate(bytes)?, reservation, users: Vec::new() })
            })?,
        };
        let memory = Memory::Device(Some(mem), Arc::clone(site));
        Ok(Self::borrow_block(home, Replica { element, ty, memory, reservation }, len, users))
    }
}
