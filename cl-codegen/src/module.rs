//! The compiler's entry points.

use crate::ir::{Kernel, Stmt, for_each_stmt};
use crate::plan::{Check, LaunchFacts, Plan, Planner};
use crate::{Family, KernelDef, Program, Scalar, Target, Type, emit, lower, passes};
use std::ops::RangeInclusive;
use std::sync::Arc;

/// Why a kernel cannot be compiled. The text names the Rust item and line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompileError(pub(crate) String);

impl std::fmt::Display for CompileError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for CompileError {}

/// One thing that a launch supplies. A struct of slices supplies one for each field.
#[derive(Clone, Debug)]
pub struct Input {
    /// The parameter's Rust name, as `x` or `fields.x`.
    pub name: String,
    /// The type of the value, or of one element.
    pub ty: Type,
    /// How it is passed.
    pub kind: InputKind,
}

/// How an [`Input`] is passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputKind {
    /// A value, as its device bytes.
    Value,
    /// A range of a buffer.
    Slice {
        /// Whether the kernel may write it.
        writable: bool,
    },
    /// A range of a buffer that must hold exactly one element.
    Single {
        /// Whether the kernel may write it.
        writable: bool,
    },
    /// The target of a sum of floats, which must hold exactly one element. If the launch has many groups, the kernel
    /// gets zeroed partial sums in its place. It writes either without asking for the length.
    FloatSum,
    /// Memory shared by a work-group. The launch gives its length, also where the type fixes it.
    Local,
}

/// A compiled kernel, not yet tied to a device.
#[derive(Debug)]
pub struct Module {
    /// The kernel's Rust name.
    pub name: &'static str,
    /// What a launch supplies, in order.
    pub inputs: Vec<Input>,
    /// How many dimensions the range may have.
    pub dimensions: RangeInclusive<usize>,
    kernel: Kernel,
    planner: Planner,
}

impl Module {
    /// Compiles a kernel.
    pub fn compile(definition: &KernelDef) -> Result<Self, CompileError> {
        with_deep_stack(|| {
            let lower::Lowered { mut kernel, inputs, dimensions } = lower::lower(definition)?;
            passes::optimise(&mut kernel);
            Ok(Self { name: kernel.name, inputs, dimensions, planner: Planner::new(&kernel), kernel })
        })
    }

    /// The OpenCL C for a device, fit for any launch.
    pub fn program(&self, target: &Target) -> Result<Program, CompileError> {
        self.program_for(target, &Plan::default())
    }

    /// What can be assumed in a launch. Launches that are alike get the same plan, and then cost only a lookup.
    pub fn plan(&self, family: Family, launch: &impl LaunchFacts) -> Arc<Plan> {
        self.planner.plan(family, launch)
    }

    /// What becomes of each of the kernel's checks in a launch.
    pub fn explain(&self, launch: &impl LaunchFacts) -> Vec<Check> {
        self.planner.explain(&self.kernel, launch)
    }

    /// The OpenCL C for a device, fit only for the launches that get this plan.
    pub fn program_for(&self, target: &Target, plan: &Plan) -> Result<Program, CompileError> {
        with_deep_stack(|| {
            self.check_features(target)?;
            let mut kernel = self.kernel.clone();
            passes::finish(&mut kernel, plan, target, *self.dimensions.end());
            let emit::Emitted { source, entry, arguments, local_bytes } = emit::emit(&kernel, target);
            let private_bytes = kernel.private_bytes();
            let (options, whole_groups, sites) =
                (emit::options(kernel.floats, target), plan.shape.whole_groups, kernel.sites);
            Ok(Program {
                source,
                entry,
                options,
                arguments,
                local_bytes,
                private_bytes,
                loops: kernel.body.iter().any(Stmt::has_loop),
                group_size: kernel.group_size,
                merged: kernel.merged.unwrap_or([1; 3]),
                whole_groups,
                sites,
            })
        })
    }

    fn check_features(&self, target: &Target) -> Result<(), CompileError> {
        let kernel = &self.kernel;
        let (mut uses_f64, mut f64_name, mut wide_atomic) = (false, None, None);
        for_each_stmt(&kernel.body, &mut |stmt| {
            stmt.operands(&mut |operand| uses_f64 |= kernel.type_of(*operand) == Scalar::F64);
            let memory = stmt.address().map(|address| (kernel.type_at(address), &kernel[address.memory].name));
            let variable = stmt.target().and_then(|var| Some((kernel[var].ty, kernel[var].name.as_ref()?)));
            f64_name = f64_name.or(memory.or(variable).filter(|(ty, _)| *ty == Scalar::F64));
            wide_atomic = wide_atomic.or(memory.filter(|(ty, _)| ty.size() == 8 && matches!(stmt, Stmt::Atomic(..))));
        });
        let (feature, example, advice) = match wide_atomic {
            _ if uses_f64 && !target.fp64 => ("`f64`", f64_name, "use `f32`, also for literals that default to `f64`"),
            Some(_) if !target.atomic64 => ("64-bit atomics", wide_atomic, "use 32-bit ones"),
            _ => return Ok(()),
        };
        let example = example.map_or(String::new(), |(_, name)| format!(" (in `{name}`)"));
        Err(CompileError(format!(
            "`{}` at {}:{} uses {feature}{example}, which this device lacks; {advice}, or choose another device",
            kernel.name, kernel.file, kernel.line
        )))
    }
}

/// The compiler recurses as deeply as the kernel's calls nest, which the caller's stack may not allow.
fn with_deep_stack<T: Send>(work: impl FnOnce() -> Result<T, CompileError> + Send) -> Result<T, CompileError> {
    std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().name("cl-codegen".into()).stack_size(256 << 20).spawn_scoped(scope, work);
        let thread = thread.map_err(|error| CompileError(format!("cannot start the compiler's thread: {error}")))?;
        thread
            .join()
            .unwrap_or_else(|_| Err(CompileError("the compiler panicked, which is a bug in cl-codegen".into())))
    })
}
