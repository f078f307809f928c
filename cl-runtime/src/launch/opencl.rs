//! Launching a compiled kernel on an OpenCL device.

use super::partial_sums::PartialSums;
use super::range::volume;
use super::{Arguments, Bindings, Compiled, Facts, Grid, Supplied, limits, shape, variants};
use crate::buffer::try_filled;
use crate::driver::{Kernel, Mem};
use crate::schedule::{FaultSource, Stream, exit};
use crate::site::Site;
use crate::sync::lock;
use crate::{Error, Event, Result};
use cl_codegen::{Argument, LOG_WORDS, Module, Program};
use std::sync::Arc;

pub(super) fn launch(stream: &Arc<Stream>, compiled: &Compiled, grid: &Grid, arguments: &Arguments) -> Result<Event> {
    let (site, module) = (&stream.site, &compiled.module);
    grid.local.map_or(Ok(()), |local| limits::check_group(&site.device, local))?;
    let variant = variants::choose(site, compiled, Some(&Facts { module, grid, arguments }))?;
    let program = &variant.program;
    let local =
        program.mapping.group_size.or(grid.local).unwrap_or_else(|| shape::choose(&site.device, &variant, grid));
    let global = program.mapping.work_items(grid.global, local);
    let group = program.mapping.items_in_group(local);
    limits::check_groups(&site.device, &variant.built, program.private_bytes, global, local)?;
    limits::check_kept_variables(&site.device, program, local)?;
    limits::check_local_memory(&site.device, module, program, arguments, group)?;

    #[cfg(feature = "__oracle")]
    super::oracle::check(site, compiled, grid, arguments)?;

    let sums = PartialSums::prepare(stream, module, (volume(global) / volume(local)) as usize)?;
    let log = variant.prints.then(|| site.context.allocate_copy(&try_filled(LOG_WORDS, 0u64)?)).transpose()?;
    let faults = variant.can_fault.then(|| FaultSource { variant: Arc::clone(&variant), rank: grid.rank });
    let (bindings, dependencies) = arguments.bind(Some(site))?;
    let task = stream.submit(dependencies, faults, |after, record| {
        let record = record.map(|record| (&*record.mem, record.word() as u32));
        let call = Call {
            site,
            module,
            grid,
            group,
            arguments,
            bindings: &bindings,
            sums: &sums,
            tables: &variant.tables,
            record,
            log: log.as_ref(),
        };
        let mut kernel = lock(&variant.built.kernel);
        let mut temporaries = Vec::new();
        for (index, &argument) in (0..).zip(&program.arguments) {
            temporaries.extend(call.set(&mut kernel, index, argument)?);
        }
        // SAFETY: generated code checks each access, unless its plan proves it in bounds for these very arguments.
        unsafe { stream.queue.launch(&mut kernel, &global[..grid.rank], Some(&local[..grid.rank]), after) }
    })?;
    bindings.commit(&task);
    exit::await_compilation(site, &variant.built, global, local, &task);
    let task = sums.collect(stream, &bindings, &task);

    if let Some(log) = log {
        task.wait();
        print(site, program, &log);
    }
    Ok(Event(task))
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
        Err(error) => eprintln!("warning: what a kernel printed is lost: {error}"),
    }
}
