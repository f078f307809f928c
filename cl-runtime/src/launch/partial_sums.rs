//! The partial sums that stand in for the target of a float sum when a launch has many groups.
//!
//! The kernel adds to them. A second kernel, the collector, adds them to the target and leaves them zero for the
//! stream's next launch. It runs even after a fault.

use super::{Bindings, Compiled, Variant, limits, variants};
use crate::buffer::try_filled;
use crate::driver::{Kernel, Mem};
use crate::schedule::{Dependencies, Stream, Task, exit};
use crate::sync::lock;
use crate::{Error, Result};
use cl_codegen::{Argument, InputKind, Module};
use cl_lang::__private::{collector, partial_sums_for};
use std::sync::{Arc, Mutex};

/// The collector's inputs.
const PARTIAL_SUMS: usize = 0;
const TARGET: usize = 1;

const COLLECTOR_GROUP: usize = 256;

/// Smaller requests get this much, so that most programs allocate once.
const SMALLEST_BLOCK: usize = 64 << 10;

/// Device memory that is zero whenever a stream reaches its next command.
#[derive(Default)]
pub(crate) struct ZeroedBlocks(Mutex<Vec<Block>>);

struct Block {
    mem: Mem,
    bytes: usize,
}

impl Block {
    /// One of the stream's blocks, or a new one in place of one that is too small.
    fn take(stream: &Stream, bytes: usize) -> Result<Self> {
        let spare = lock(&stream.zeroed_blocks.0).pop();
        if let Some(block) = spare.filter(|block| block.bytes >= bytes) {
            return Ok(block);
        }
        let bytes = bytes.next_power_of_two().max(SMALLEST_BLOCK);
        let mem = stream.site.context.allocate_copy(&try_filled(bytes, 0u8)?)?;
        Ok(Self { mem, bytes })
    }
}

/// Those of all the float sums of one launch.
pub(super) struct PartialSums(Vec<Sums>);

/// Those of one input.
struct Sums {
    input: usize,
    len: usize,
    block: Block,
    collector: Arc<Variant>,
}

impl PartialSums {
    /// Gets what a launch of so many groups needs, which for a few groups is nothing.
    pub(super) fn prepare(stream: &Stream, module: &Module, groups: usize) -> Result<Self> {
        let mut all = Vec::new();
        let Some(len) = partial_sums_for(groups) else { return Ok(Self(all)) };
        for (input, declared) in module.inputs.iter().enumerate() {
            if declared.kind != InputKind::FloatSum {
                continue;
            }
            let size = declared.ty.size();
            let define = if size == size_of::<f32>() { collector::<f32> } else { collector::<f64> };
            let collector = variants::choose(&stream.site, &*Compiled::of(define)?, None)?;
            all.push(Sums { input, len, block: Block::take(stream, len * size)?, collector });
        }
        Ok(Self(all))
    }

    /// The memory that the kernel gets in place of an input's own.
    pub(super) fn standing_in_for(&self, input: usize) -> Option<&Mem> {
        self.0.iter().find(|sums| sums.input == input).map(|sums| &sums.block.mem)
    }

    /// Submits the collectors that follow `kernel`, and returns the launch's last task.
    pub(super) fn collect(self, stream: &Arc<Stream>, bindings: &Bindings, kernel: &Arc<Task>) -> Arc<Task> {
        let mut last = Arc::clone(kernel);
        for sums in self.0 {
            let input = sums.input;
            // The kernel is under way, so the launch can no longer be an `Err`. A failure marks the target instead.
            last = sums.collect(stream, bindings, &last).unwrap_or_else(|error| {
                stream.report(&error);
                Task::immediate(Err(error), last.mark(), None)
            });
            last.continue_launch(kernel);
            bindings.commit_input(input, &last);
        }
        last
    }
}

impl Sums {
    fn collect(self, stream: &Arc<Stream>, bindings: &Bindings, previous: &Arc<Task>) -> Result<Arc<Task>> {
        let built = &self.collector.built;
        let properties = stream.site.device.properties();
        let width = COLLECTOR_GROUP.min(built.max_group_size).min(properties.max_group_extent[0]);
        let group = [width, 1, 1];
        let mut dependencies = Dependencies::default();
        dependencies.consume(previous);
        let task = stream.submit(dependencies, None, |after, _| {
            let mut kernel = lock(&built.kernel);
            for (index, &argument) in (0..).zip(&self.collector.program.arguments) {
                self.set(&mut kernel, index, argument, bindings, group)?;
            }
            // SAFETY: the block holds `len` sums, and a single group adds to the one element of the target alone.
            unsafe { stream.queue.launch(&mut kernel, &[width], Some(&[width]), after) }
        })?;
        exit::await_compilation(&stream.site, built, group, group, &task);
        lock(&stream.zeroed_blocks.0).push(self.block);
        Ok(task)
    }

    fn set(
        &self,
        kernel: &mut Kernel,
        index: u32,
        argument: Argument,
        bindings: &Bindings,
        group: [usize; 3],
    ) -> Result<()> {
        let mismatch = || Error::Internal { detail: "the collector of a sum does not fit its inputs".into() };
        let (target, offset) = bindings.device_memory(self.input).ok_or_else(mismatch)?;
        let number = match argument {
            Argument::Memory(PARTIAL_SUMS) => return kernel.set_memory(index, Some(&self.block.mem)),
            Argument::Memory(TARGET) => return kernel.set_memory(index, Some(target)),
            Argument::Scratch { bytes, per_item } => {
                return kernel.set_local(index, limits::scratch_bytes(bytes, per_item, group));
            }
            Argument::Offset(PARTIAL_SUMS) => 0,
            Argument::Offset(TARGET) => offset,
            Argument::Len(PARTIAL_SUMS) => self.len,
            _ => return Err(mismatch()),
        };
        // SAFETY: the compiler declares offsets and lengths as `ulong`.
        unsafe { kernel.set_value(index, &[number as u64]) }
    }
}
