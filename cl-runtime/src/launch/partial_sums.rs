//! The partial sums that stand in for the target of a float sum when a launch has many groups.
//!
//! The kernel adds to them. A second kernel, the collector, adds them to the target and leaves them zero for the
//! stream's next launch. It runs even after a fault.

use super::{Bindings, Command, Compiled, limits};
use crate::driver::{Kernel, Mem};
use crate::schedule::{Dependencies, Record, Stream, Task, ZeroedBlock};
use crate::site::Variant;
use crate::{Error, Result};
use cl_codegen::{Argument, InputKind, Module};
use cl_lang::__private::{collector, partial_sums_for};
use std::sync::Arc;

/// The collector's inputs.
const PARTIAL_SUMS: usize = 0;
const TARGET: usize = 1;

const COLLECTOR_GROUP: usize = 256;

/// Those of all the float sums of one launch.
pub(super) struct PartialSums(Vec<Sums>);

/// Those of one input.
struct Sums {
    input: usize,
    len: usize,
    block: ZeroedBlock,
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
            let collector = Compiled::of(define)?.general_variant(&stream.site)?;
            all.push(Sums { input, len, block: ZeroedBlock::take(stream, len * size)?, collector });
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
        let set_arguments = |kernel: &mut Kernel, _: Option<&Record>| {
            for (index, &argument) in (0..).zip(&self.collector.program.arguments) {
                self.set(kernel, index, argument, bindings, group)?;
            }
            Ok(Vec::new())
        };
        let command = Command {
            name: &|| "collect_partial_sums".into(),
            built,
            may_loop: true,
            rank: 1,
            global: group,
            local: group,
        };
        // SAFETY: the block holds `len` sums, and a single group adds to the one element of the target alone.
        let task = unsafe { command.submit(stream, dependencies, None, set_arguments) }?;
        self.block.give_back(stream);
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
