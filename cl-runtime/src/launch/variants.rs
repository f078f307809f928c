//! From a kernel's definition to a built program, each step taken once.

use super::{Facts, limits};
use crate::driver::Mem;
use crate::site::{Built, Site, dump};
use crate::sync::{Memo, Retry};
use crate::{Error, Result};
use cl_codegen::{Argument, KernelDef, Module, Program};
use std::sync::{Arc, LazyLock};

/// Its address identifies a kernel with its generic arguments. One kernel may have several addresses.
pub(crate) type Define = fn() -> KernelDef;

/// A kernel that is not yet tied to a device.
pub(crate) struct Compiled {
    pub(crate) define: Define,
    pub(crate) module: Module,
    /// What the host executor needs to know of its program.
    pub(crate) footprint: Retry<crate::host::Footprint>,
}

impl Compiled {
    pub(super) fn of(define: Define) -> Result<Arc<Self>> {
        static COMPILED: LazyLock<Memo<usize, Arc<Compiled>>> = LazyLock::new(Memo::default);
        COMPILED.get_or_make(define as usize, || {
            let module = Module::compile(&define()).map_err(Error::compile)?;
            Ok(Arc::new(Self { define, module, footprint: Retry::default() }))
        })
    }
}

/// One program of a kernel, built for one site.
pub(crate) struct Variant {
    pub(crate) name: &'static str,
    pub(crate) program: Program,
    pub(super) built: Arc<Built>,
    /// The buffers that hold [`Program::tables`].
    pub(super) tables: Vec<Mem>,
    pub(super) can_fault: bool,
    pub(super) prints: bool,
}

/// The variants that have been built for a site, by kernel and plan.
#[derive(Default)]
pub(crate) struct Variants(Memo<(usize, usize), Arc<Variant>>);

/// Chooses the program that runs a launch; without one, the program that fits any.
pub(super) fn choose(site: &Site, compiled: &Compiled, launch: Option<&Facts>) -> Result<Arc<Variant>> {
    let profile = site.device.profile();
    let module = &compiled.module;
    let plan = match launch {
        Some(launch) => module.plan(profile, launch).map_err(Error::compile)?,
        None => Arc::default(),
    };
    site.variants.0.get_or_make((compiled.define as usize, plan.number), || {
        dump::ir(module.name, || Module::trace(&(compiled.define)(), profile, &plan));
        let program = module.program_for(profile, &plan).map_err(Error::compile)?;
        build(site, module.name, program)
    })
}

fn build(site: &Site, name: &'static str, program: Program) -> Result<Arc<Variant>> {
    // Before the build, which these would fail or crash.
    limits::check_program(&site.device, &program)?;
    let built = site.build(&program.source, &program.options, &program.entry).map_err(|error| match error {
        Error::Build { log, .. } => limits::explain_refusal(&site.device, &program, &log).unwrap_or_else(|| {
            Error::Internal { detail: format!("{} refused the OpenCL C made for kernel `{name}`:\n{log}", site.device) }
        }),
        other => other,
    })?;
    let tables = program.tables.iter().map(|bytes| site.context.allocate_copy(bytes)).collect::<Result<_>>()?;
    let has = |argument| program.arguments.contains(&argument);
    let (can_fault, prints) = (has(Argument::Faults), has(Argument::Log));
    Ok(Arc::new(Variant { name, program, built: Arc::new(built), tables, can_fault, prints }))
}
