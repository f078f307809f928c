//! Device memory that a stream keeps zeroed, for launches that leave it as they found it.

use super::Stream;
use crate::Result;
use crate::driver::Mem;
use crate::fallible::try_filled;
use crate::sync::lock;

/// Smaller requests get this much, so that most programs allocate once.
const SMALLEST_BLOCK: usize = 64 << 10;

/// It is zero whenever its stream reaches its next command.
pub(crate) struct ZeroedBlock {
    pub(crate) mem: Mem,
    bytes: usize,
}

impl ZeroedBlock {
    /// One of the stream's blocks, or a new one in place of one that is too small.
    pub(crate) fn take(stream: &Stream, bytes: usize) -> Result<Self> {
        let spare = lock(&stream.zeroed_blocks).pop();
        if let Some(block) = spare.filter(|block| block.bytes >= bytes) {
            return Ok(block);
        }
        let bytes = bytes.next_power_of_two().max(SMALLEST_BLOCK);
        let mem = stream.site.context.allocate_copy(&try_filled(bytes, 0u8)?)?;
        Ok(Self { mem, bytes })
    }

    /// The stream must already have the command that makes the block zero again.
    pub(crate) fn give_back(self, stream: &Stream) {
        lock(&stream.zeroed_blocks).push(self);
    }
}
