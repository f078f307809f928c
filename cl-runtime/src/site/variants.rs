//! The programs of generated kernels that have been built for a site.

use super::{Built, Site};
use crate::driver::Mem;
use crate::sync::Memo;
use crate::{Device, Error, Resource, Result};
use cl_codegen::{Argument, Program};
use std::sync::Arc;

/// One program of a kernel, built for one site.
pub(crate) struct Variant {
    pub(crate) name: &'static str,
    pub(crate) program: Program,
    pub(crate) built: Arc<Built>,
    /// The buffers that hold [`Program::tables`].
    pub(crate) tables: Vec<Mem>,
    pub(crate) can_fault: bool,
    pub(crate) prints: bool,
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct VariantKey {
    /// The address of the function that defines the kernel.
    pub(crate) kernel: usize,
    /// The number of the plan.
    pub(crate) plan: usize,
}

#[derive(Default)]
pub(super) struct Variants(Memo<VariantKey, Arc<Variant>>);

impl Site {
    /// The variant for a key. The first caller's `generate` gives its program.
    pub(crate) fn variant(
        &self,
        key: VariantKey,
        name: &'static str,
        generate: impl FnOnce() -> Result<Program>,
    ) -> Result<Arc<Variant>> {
        self.variants.0.get_or_make(key, || self.build_variant(name, generate()?))
    }

    /// Whether the driver builds a program, but only for smaller groups than it needs. A fixed width of sub-group can
    /// have that effect, since it leaves each work-item less room.
    pub(crate) fn refuses_group_of(&self, program: &Program) -> bool {
        let needed: usize = program.mapping.group_size.unwrap_or([1; 3]).iter().product();
        check_limits(&self.device, program).is_ok()
            && self
                .build(&program.source, &program.options, &program.entry)
                .is_ok_and(|built| built.max_group_size < needed)
    }

    fn build_variant(&self, name: &'static str, program: Program) -> Result<Arc<Variant>> {
        let device = &self.device;
        // Before the build, which these would fail or crash.
        check_limits(device, &program)?;
        let built = self.build(&program.source, &program.options, &program.entry).map_err(|error| match error {
            Error::Build { log, .. } => explain_refusal(device, &program, &log).unwrap_or_else(|| Error::Internal {
                detail: format!("{device} refused the OpenCL C made for kernel `{name}`:\n{log}"),
            }),
            other => other,
        })?;
        let tables = program.tables.iter().map(|bytes| self.context.allocate_copy(bytes)).collect::<Result<_>>()?;
        let has = |argument| program.arguments.contains(&argument);
        let (can_fault, prints) = (has(Argument::Faults), has(Argument::Log));
        Ok(Arc::new(Variant { name, program, built: Arc::new(built), tables, can_fault, prints }))
    }
}

fn check_limits(device: &Device, program: &Program) -> Result<()> {
    device.check(Resource::LocalMemory, program.local_bytes as u64, device.local_memory())?;
    device.check(
        Resource::PrivateMemory,
        program.private_bytes as u64,
        device.profile().capabilities.private_memory.bytes(),
    )
}

/// The limit that explains why a driver refused to build a program, if one does. Neither can be checked ahead: many
/// drivers take more parameters than they report, and none reports its room for private memory.
fn explain_refusal(device: &Device, program: &Program, log: &str) -> Option<Error> {
    if let Some((needed, limit)) = overflowed_frame(log) {
        return device.check(Resource::PrivateMemory, needed, limit).err();
    }
    let limit = device.profile().capabilities.max_parameter_bytes;
    device.check(Resource::Parameters, program.parameter_bytes as u64, limit as u64).err()
}

/// The two numbers in LLVM's "stack frame size (176400) exceeds limit (131056)", as AMD's drivers pass it on.
fn overflowed_frame(log: &str) -> Option<(u64, u64)> {
    let (_, rest) = log.split_once("stack frame size (")?;
    let (needed, rest) = rest.split_once(") exceeds limit (")?;
    let (limit, _) = rest.split_once(')')?;
    Some((needed.parse().ok()?, limit.parse().ok()?))
}
