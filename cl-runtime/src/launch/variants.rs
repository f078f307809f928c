//! From a kernel's definition to a built program, each step taken once.

use super::{Facts, limits};
use crate::site::{Built, Site};
use crate::sync::{Memo, Retry};
use crate::{Error, Result};
use cl_codegen::{Argument, Family, KernelDef, Module, Program};
use std::ffi::{OsStr, OsString};
use std::sync::{Arc, LazyLock};

/// Its address identifies a kernel with its generic arguments. One kernel may have several addresses.
pub(crate) type Define = fn() -> KernelDef;

/// A kernel that is not yet tied to a device.
pub(crate) struct Compiled {
    key: usize,
    pub(crate) module: Module,
    /// What the host executor needs to know of its program.
    pub(crate) footprint: Retry<crate::host::Footprint>,
}

impl Compiled {
    pub(super) fn of(define: Define) -> Result<Arc<Self>> {
        static COMPILED: LazyLock<Memo<usize, Arc<Compiled>>> = LazyLock::new(Memo::default);
        let key = define as usize;
        COMPILED.get_or_make(key, || {
            let module = Module::compile(&define()).map_err(Error::compile)?;
            Ok(Arc::new(Self { key, module, footprint: Retry::default() }))
        })
    }
}

/// One program of a kernel, built for one site.
pub(crate) struct Variant {
    pub(crate) name: &'static str,
    pub(crate) program: Program,
    pub(super) built: Arc<Built>,
    pub(super) can_fault: bool,
    pub(super) prints: bool,
}

/// The variants that have been built for a site, by kernel and plan.
#[derive(Default)]
pub(crate) struct Variants(Memo<(usize, usize), Arc<Variant>>);

/// Chooses the program that runs a launch; without one, the program that fits any.
pub(super) fn choose(site: &Site, compiled: &Compiled, launch: Option<&Facts>) -> Result<Arc<Variant>> {
    static OPTIMISE: LazyLock<Option<OsString>> = LazyLock::new(|| std::env::var_os("CL_RUNTIME_OPTIMISE"));
    let target = &site.device.properties().target;
    let plan = match (launch, OPTIMISE.as_deref().and_then(OsStr::to_str)) {
        (None, _) | (_, Some("0")) => Arc::default(),
        // Lets a machine without a GPU test the code that one would get.
        (Some(launch), Some("gpu")) => compiled.module.plan(Family::Gpu, launch),
        (Some(launch), _) => compiled.module.plan(target.family, launch),
    };
    site.variants.0.get_or_make((compiled.key, plan.number), || {
        let program = compiled.module.program_for(target, &plan).map_err(Error::compile)?;
        build(site, compiled.module.name, program)
    })
}

fn build(site: &Site, name: &'static str, program: Program) -> Result<Arc<Variant>> {
    // Before the build, which these would fail or crash.
    limits::check_program(&site.device, &program)?;
    let built = site.build(&program.source, &program.options, &program.entry).map_err(|error| match error {
        Error::Build { log, .. } => {
            Error::Internal { detail: format!("{} refused the OpenCL C made for kernel `{name}`:\n{log}", site.device) }
        }
        other => other,
    })?;
    let has = |argument| program.arguments.contains(&argument);
    let (can_fault, prints) = (has(Argument::Faults), has(Argument::Log));
    Ok(Arc::new(Variant { name, program, built: Arc::new(built), can_fault, prints }))
}
