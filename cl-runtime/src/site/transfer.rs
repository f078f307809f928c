//! Blocking copies between host and device.

use crate::Result;
use crate::driver::{CommandQueue, Context, DeviceId, Event, Mem};
use crate::sync::lock;
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::num::NonZero;
use std::ptr::NonNull;
use std::sync::{Arc, LazyLock, Mutex};
use std::thread;

/// The size of one piece of pinned memory.
const STAGE_BYTES: usize = 2 << 20;

/// Below this, starting threads costs more than pinned memory saves.
const MIN_STAGED_BYTES: usize = 8 << 20;

/// One thread copies more slowly than the bus, so several share a large transfer.
const MAX_THREADS: usize = 12;

pub(crate) struct Transfers {
    /// A queue of their own, so that a transfer waits only for the commands that it depends on.
    queue: Arc<CommandQueue>,
    context: Arc<Context>,
    /// Whether the device is across a bus, which is fast only from pinned memory.
    discrete: bool,
    idle_stages: Mutex<Vec<Stage>>,
}

impl Transfers {
    pub(super) fn new(context: &Arc<Context>, device: &DeviceId, discrete: bool) -> Result<Self> {
        let queue = Arc::new(context.queue(device, false)?);
        Ok(Self { queue, context: Arc::clone(context), discrete, idle_stages: Mutex::default() })
    }

    pub(crate) fn upload(&self, mem: &Mem, offset: usize, from: &[MaybeUninit<u8>]) -> Result<()> {
        if !self.worth_staging(from.len()) {
            return if from.is_empty() { Ok(()) } else { self.queue.write(mem, offset, from) };
        }
        self.staged(from.chunks(STAGE_BYTES), |start, piece, stage| {
            let bytes = &mut stage.bytes()?[..piece.len()];
            bytes.copy_from_slice(piece);
            // SAFETY: the stage waits for the event before it gives out its bytes again, or frees them.
            stage.sending = Some(unsafe { self.queue.start_write(mem, offset + start, bytes) }?);
            self.queue.flush()
        })
    }

    /// On success, all of `to` is initialised.
    pub(crate) fn download(&self, mem: &Mem, offset: usize, to: &mut [MaybeUninit<u8>]) -> Result<()> {
        if !self.worth_staging(to.len()) {
            return if to.is_empty() { Ok(()) } else { self.queue.read(mem, offset, to) };
        }
        self.staged(to.chunks_mut(STAGE_BYTES), |start, piece, stage| {
            let stage = &mut stage.bytes()?[..piece.len()];
            self.queue.read(mem, offset + start, stage)?;
            piece.copy_from_slice(stage);
            Ok(())
        })
    }

    /// Downloads integers.
    pub(crate) fn download_words(&self, mem: &Mem, first: usize, count: usize) -> Result<Vec<u64>> {
        let mut words = vec![0u64; count];
        // SAFETY: these are the bytes of `words`, and the download only stores initialised bytes in them.
        let bytes = unsafe { std::slice::from_raw_parts_mut(words.as_mut_ptr().cast(), size_of_val(&*words)) };
        self.download(mem, first * size_of::<u64>(), bytes)?;
        Ok(words)
    }

    fn worth_staging(&self, bytes: usize) -> bool {
        self.discrete && bytes >= MIN_STAGED_BYTES
    }

    /// Calls `transfer` with each piece, the byte at which it starts, and pinned memory to pass it through.
    fn staged<P>(
        &self,
        pieces: impl ExactSizeIterator<Item = P> + Send,
        transfer: impl Fn(usize, P, &mut Stage) -> Result<()> + Sync,
    ) -> Result<()> {
        static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
        let threads = CORES.min(MAX_THREADS).min(pieces.len());
        let pieces = Mutex::new(pieces.enumerate());
        let next = || lock(&pieces).next();
        let failure = Mutex::new(Ok(()));
        let drain = || {
            let take = || {
                let idle = lock(&self.idle_stages).pop();
                idle.map_or_else(|| Stage::new(&self.context, &self.queue), Ok)
            };
            // One is filled while the other is on its way.
            let mut stages = [take()?, take()?];
            while let Some((index, piece)) = next() {
                transfer(index * STAGE_BYTES, piece, &mut stages[0])?;
                stages.reverse();
            }
            stages.iter_mut().try_for_each(Stage::finish_sending)?;
            lock(&self.idle_stages).extend(stages);
            Ok(())
        };
        let work = || {
            if let Err(error) = drain() {
                *lock(&failure) = Err(error);
            }
        };
        thread::scope(|scope| {
            for _ in 1..threads {
                // If a thread cannot start, the others take its share.
                let _ = thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
        lock(&failure).clone()
    }
}

/// Pinned memory that stays mapped.
struct Stage {
    mapped: NonNull<c_void>,
    mem: Mem,
    queue: Arc<CommandQueue>,
    /// A write to the device that may still be reading it.
    sending: Option<Event>,
}

// SAFETY: a mapping belongs to no thread, and the stage is its only user.
unsafe impl Send for Stage {}

impl Stage {
    fn new(context: &Context, queue: &Arc<CommandQueue>) -> Result<Self> {
        let mem = context.allocate_pinned(STAGE_BYTES)?;
        Ok(Self { mapped: queue.map(&mem, STAGE_BYTES)?, mem, queue: Arc::clone(queue), sending: None })
    }

    fn finish_sending(&mut self) -> Result<()> {
        self.sending.take().map_or(Ok(()), |event| self.queue.outcome(&event, "a write to the device"))
    }

    fn bytes(&mut self) -> Result<&mut [MaybeUninit<u8>]> {
        self.finish_sending()?;
        // SAFETY: this many bytes are mapped until the drop, and `&mut self` makes the borrow unique.
        Ok(unsafe { std::slice::from_raw_parts_mut(self.mapped.as_ptr().cast(), STAGE_BYTES) })
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        let _ = self.finish_sending();
        // SAFETY: the pointer is the mapping of `mem`, and this is its last use.
        let _ = unsafe { self.queue.unmap(&self.mem, self.mapped) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::buffer::as_uninit;
    use crate::{Device, Queue};

    #[test]
    fn staging_keeps_every_byte() {
        let queue = Queue::builder().device(&Device::select(|_: &Device| Some(0)).unwrap()).build().unwrap();
        let site = queue.executor().place().unwrap();
        let transfers = Transfers::new(&site.context, site.id, true).unwrap();
        let words: Vec<u64> = (0..5 * STAGE_BYTES as u64 / 8 + 3).collect();
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_ne_bytes()).collect();
        let mem = site.context.allocate(bytes.len() + 8).unwrap();
        transfers.upload(&mem, 8, as_uninit(&bytes)).unwrap();
        assert!(!lock(&transfers.idle_stages).is_empty());
        assert!(transfers.download_words(&mem, 2, words.len() - 1).unwrap() == words[1..]);
    }
}
