//! Launching a compiled kernel on an OpenCL device.

use super::partial_sums::PartialSums;
use super::range::volume;
use super::{Arguments, Bindings, Command, Compiled, Facts, Grid, Supplied, Trust, limits, shape};
use crate::driver::{Kernel, Mem};
use crate::fallible::try_filled;
use crate::schedule::{FaultSource, Record, Stream, Task};
use crate::site::{Site, Variant};
use crate::{Error, Event, Result, warning};
use cl_codegen::{Argument, LOG_WORDS, Module, Program};
use std::sync::Arc;

/// A launch with its program and its groups chosen, and within the device's limits. No buffer has been touched yet.
pub(super) struct Resolved<'a> {
    module: &'a Module,
    grid: &'a Grid,
    variant: Arc<Variant>,
    /// In work-items.
    global: [usize; 3],
    local: [usize; 3],
}

pub(super) fn resolve<'a>(
    site: &Arc<Site>,
    compiled: &'a Compiled,
    grid: &'a Grid,
    arguments: &Arguments,
    trust: Trust,
) -> Result<Resolved<'a>> {
    let (device, module) = (&site.device, &compiled.module);
    grid.local.map_or(Ok(()), |local| limits::check_group(device, local))?;
    let facts = Facts { module, grid, arguments };
    let variant = compiled.variant_for(site, &facts, trust)?;
    let program = &variant.program;
    let local = program.mapping.group_size.or(grid.local).unwrap_or_else(|| shape::choose(device, &variant, grid));
    let global = program.mapping.work_items(grid.global, local);
    limits::check_groups(device, &variant.built, program.private_bytes, global, local)?;
    limits::check_kept_variables(device, program, local)?;
    limits::check_local_memory(device, module, program, arguments, program.mapping.items_in_group(local))?;

    #[cfg(feature = "__oracle")]
    super::oracle::check(site, compiled, grid, arguments)?;
    #[cfg(feature = "__oracle")]
    super::export::save(compiled.define as usize, &facts)?;

    Ok(Resolved { module, grid, variant, global, local })
}

impl Resolved<'_> {
    pub(super) fn groups(&self) -> usize {
        (volume(self.global) / volume(self.local)) as usize
    }

    /// Brings the buffers to the stream's site, which must be the one that it was resolved for, and enqueues it.
    ///
    /// The arguments must be those that it was resolved for, except that each target of shares must have an element
    /// for each group. It inherits the faults of `previous`.
    pub(super) fn submit(
        &self,
        stream: &Arc<Stream>,
        arguments: &Arguments,
        previous: Option<&Arc<Task>>,
    ) -> Result<Event> {
        let Self { module, grid, ref variant, global, local } = *self;
        let (site, program) = (&stream.site, &variant.program);
        let sums = PartialSums::prepare(stream, module, self.groups())?;
        let log = variant.prints.then(|| site.context.allocate_copy(&try_filled(LOG_WORDS, 0u64)?)).transpose()?;
        let faults = variant.can_fault.then(|| FaultSource { variant: Arc::clone(variant), rank: grid.rank });
        let (bindings, mut dependencies) = arguments.bind(Some(site))?;
        if let Some(previous) = previous {
            dependencies.consume(previous);
        }

        let set_arguments = |kernel: &mut Kernel, record: Option<&Record>| {
            let call = Call {
                site,
                module,
                grid,
                group: program.mapping.items_in_group(local),
                arguments,
                bindings: &bindings,
                sums: &sums,
                tables: &variant.tables,
                record: record.map(|record| (&*record.mem, record.word() as u32)),
                log: log.as_ref(),
            };
            let mut temporaries = Vec::new();
            for (index, &argument) in (0..).zip(&program.arguments) {
                temporaries.extend(call.set(kernel, index, argument)?);
            }
            Ok(temporaries)
        };
        let name = &|| super::label(module);
        let command = Command { name, built: &variant.built, may_loop: program.loops, rank: grid.rank, global, local };
        // SAFETY: generated code checks each access, unless its plan proves it in bounds for these very arguments.
        let task = unsafe { command.submit(stream, dependencies, faults, set_arguments) }?;
        bindings.commit(&task);
        let task = sums.collect(stream, &bindings, &task);

        if let Some(log) = log {
            task.wait();
            print(site, program, &log);
        }
        Ok(Event(task))
    }
}

/// Everything that the kernel's arguments come from.
struct Call<'a, 'k> {
    site: &'a Site,
    module: &'a Module,
    grid: &'a Grid,
    /// In items, of which a work-item may run several.
    group: [usize; 3],
    arguments: &'a Arguments<'k>,
    bindings: &'a Bindings<'a>,
    sums: &'a PartialSums,
    tables: &'a [Mem],
    record: Option<(&'a Mem, u32)>,
    log: Option<&'a Mem>,
}

impl Call<'_, '_> {
    /// Sets one argument. If that takes a buffer of its own, the caller must keep it until the enqueue.
    fn set(&self, kernel: &mut Kernel, index: u32, argument: Argument) -> Result<Option<Mem>> {
        let supplied = &self.arguments.supplied;
        let number = |kernel: &mut Kernel, number: usize| {
            // SAFETY: the compiler declares these arguments as `ulong`.
            unsafe { kernel.set_value(index, &[number as u64]) }
        };
        match argument {
            // SAFETY: the compiler declares this argument as a value.
            Argument::Value(input) => self.with_value(input, |bytes| unsafe { kernel.set_value(index, bytes) }),
            Argument::ValueBuffer(input) => {
                let mem = self.with_value(input, |bytes| self.site.context.allocate_copy(bytes))?;
                kernel.set_memory(index, Some(&mem))?;
                return Ok(Some(mem));
            }
            Argument::Memory(input) if let Some(mem) = self.sums.standing_in_for(input) => {
                kernel.set_memory(index, Some(mem))
            }
            Argument::Offset(input) if self.sums.standing_in_for(input).is_some() => number(kernel, 0),
            Argument::Memory(input) => {
                kernel.set_memory(index, self.bindings.get(input).ok_or_else(|| self.mismatch())?.replica.mem())
            }
            Argument::Offset(input) => match &supplied[input] {
                Supplied::Memory { view, .. } => number(kernel, view.range.start),
                _ => Err(self.mismatch()),
            },
            Argument::Len(input) => number(kernel, supplied[input].len()),
            Argument::Local(input) => {
                kernel.set_local(index, limits::local_bytes(&self.module.inputs[input], &supplied[input]))
            }
            Argument::Scratch { bytes, per_item } => {
                kernel.set_local(index, limits::scratch_bytes(bytes, per_item, self.group))
            }
            Argument::Table(table) => kernel.set_memory(index, self.tables.get(table)),
            Argument::Extent(axis) => number(kernel, self.grid.global[axis]),
            Argument::Faults => kernel.set_memory(index, self.record.map(|(mem, _)| mem)),
            // SAFETY: the compiler declares this argument as `uint`.
            Argument::FaultOffset => unsafe { kernel.set_value(index, &[self.record.map_or(0, |(_, word)| word)]) },
            Argument::Log => kernel.set_memory(index, self.log),
        }?;
        Ok(None)
    }

    /// Lends the device bytes of a value.
    fn with_value<R>(&self, input: usize, lend: impl FnOnce(&[std::mem::MaybeUninit<u8>]) -> Result<R>) -> Result<R> {
        self.arguments.with_value(self.module, input, lend).unwrap_or_else(|| Err(self.mismatch()))
    }

    fn mismatch(&self) -> Error {
        Error::Internal { detail: format!("the program of `{}` does not fit its inputs", self.module.name) }
    }
}

fn print(site: &Site, program: &Program, log: &Mem) {
    match site.transfers.download_words(log, 0, LOG_WORDS) {
        Ok(words) => {
            for printed in program.printed(&words) {
                if printed.stderr { eprint!("{}", printed.text) } else { print!("{}", printed.text) }
            }
        }
        // The kernel has run, so the launch itself cannot be an `Err`.
        Err(error) => warning::print(format_args!("what a kernel printed is lost: {error}")),
    }
}
