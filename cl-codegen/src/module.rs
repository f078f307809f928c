//! The compiler's entry points.

use crate::analysis::build_cost;
use crate::analysis::waiting::may_wait;
use crate::definition::Inlining;
use crate::ir::{Kernel, Stmt, statements};
use crate::pipeline::{self, Context, Observer, unobserved};
use crate::planner::{Check, LaunchFacts, Planner};
use crate::profile::{Capabilities, DeviceProfile, SubGroupDialect};
use crate::{Costs, KernelDef, Plan, Program, Scalar, Type, costs, emit, lower, print};
use std::ops::RangeInclusive;
use std::sync::Arc;

/// With more, PoCL takes several seconds to build a kernel. It then gets real functions, if those halve its branches.
const MAX_INLINED_BRANCHES: usize = 256;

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
    /// The target of any other reduction that has no atomic operation, which must hold exactly one element. If the launch
    /// has several groups, the kernel gets an element for each in its place. It writes either without asking for the length.
    Shares,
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
    /// The bytes of all the arrays and structs that its expressions give. As native Rust, each may take stack.
    pub native_bytes: usize,
    /// After the portable stages of the pipeline.
    kernel: Kernel,
    planner: Planner,
}

impl Module {
    /// Compiles a kernel.
    pub fn compile(definition: &KernelDef) -> Result<Self, CompileError> {
        with_deep_stack(|| Self::compile_observed(definition, &mut unobserved))
    }

    pub(crate) fn compile_observed(definition: &KernelDef, observer: Observer) -> Result<Self, CompileError> {
        let mut lowered = portable(definition, observer)?;
        let branches = build_cost::branches(&lowered.kernel);
        if lowered.suits_functions && branches > MAX_INLINED_BRANCHES {
            let with_functions = KernelDef { inlining: Inlining::WhileShort, ..definition.clone() };
            let shorter = portable(&with_functions, &mut unobserved).ok();
            if let Some(shorter) = shorter.filter(|it| 2 * build_cost::branches(&it.kernel) <= branches) {
                observer("lower with functions", &shorter.kernel);
                lowered = shorter;
            }
        }
        let lower::Lowered { kernel, inputs, dimensions, native_bytes, .. } = lowered;
        Ok(Self { native_bytes, ..Self::of_kernel(kernel, inputs, dimensions) })
    }

    pub(crate) fn of_kernel(kernel: Kernel, inputs: Vec<Input>, dimensions: RangeInclusive<usize>) -> Self {
        Self { name: kernel.name, inputs, dimensions, native_bytes: 0, planner: Planner::new(&kernel), kernel }
    }

    /// Refuses a kernel that would have undefined behaviour as native Rust: one that uses a reference into shared
    /// memory after a barrier. `definition` must be this module's.
    pub fn check_native(&self, definition: &KernelDef) -> Result<(), CompileError> {
        // The barriers of an `Item` kernel are those of its reducers, and come after all of its own code.
        if self.kernel.grouped && self.kernel.has_barrier() {
            with_deep_stack(|| lower::check_loans(definition))?;
        }
        Ok(())
    }

    /// The OpenCL C for a device, fit for any launch.
    pub fn program(&self, profile: &DeviceProfile) -> Result<Program, CompileError> {
        self.program_for(profile, &Plan::default())
    }

    /// What can be assumed in a launch. Launches that are alike get the same plan, and then cost only a lookup.
    pub fn plan(&self, profile: &DeviceProfile, launch: &impl LaunchFacts) -> Result<Arc<Plan>, CompileError> {
        self.planner.plan(&self.kernel, profile, launch)
    }

    /// How many proofs [`plan`](Self::plan) has needed so far.
    pub fn proofs(&self) -> usize {
        self.planner.proofs()
    }

    /// What becomes of each of the kernel's checks in a launch.
    pub fn explain(&self, launch: &impl LaunchFacts) -> Result<Vec<Check>, CompileError> {
        self.planner.explain(&self.kernel, launch)
    }

    /// What else slows a launch down.
    pub fn costs(&self, launch: &impl LaunchFacts) -> Result<Costs, CompileError> {
        costs::of(&self.kernel, launch)
    }

    /// The OpenCL C for a device, fit only for the launches that get this plan.
    pub fn program_for(&self, profile: &DeviceProfile, plan: &Plan) -> Result<Program, CompileError> {
        with_deep_stack(|| self.program_observed(profile, plan, &mut unobserved))
    }

    pub(crate) fn program_observed(
        &self,
        profile: &DeviceProfile,
        plan: &Plan,
        observer: Observer,
    ) -> Result<Program, CompileError> {
        self.kernel.bodies().try_for_each(|body| self.check_features(body, &profile.capabilities))?;
        let mut kernel = self.kernel.clone();
        let context = Context { profile, plan, dimensions: *self.dimensions.end() };
        pipeline::run_for_program(&mut kernel, &context, observer)?;
        let program = emit::emit(&kernel, profile, plan);
        // Intel's sub-groups are the lanes of vectors, which go in step: one cannot wait for another.
        if program.sub_groups == Some(SubGroupDialect::Intel)
            && (emit::must_stay_scalar(&kernel, &profile.workarounds)
                || may_wait(&self.kernel.symbols, &self.kernel.body))
        {
            return self.program_observed(&profile.clone().without_sub_groups(), plan, observer);
        }
        Ok(program)
    }

    /// The file and the line that the kernel is written at.
    pub fn place(&self) -> (&'static str, u32) {
        (self.kernel.file, self.kernel.line)
    }

    /// The IR after lowering, and after each pass that changes it on the way to a program. If a pass fails, the text
    /// ends with the error.
    pub fn trace(definition: &KernelDef, profile: &DeviceProfile, plan: &Plan) -> String {
        let mut trace = String::new();
        let mut previous = String::new();
        let mut observer = |step: &str, kernel: &Kernel| {
            let text = print::kernel(kernel);
            if text == previous {
                trace += &format!("// After {step}: no change\n\n");
            } else {
                trace += &format!("// After {step}:\n{text}\n");
                previous = text;
            }
        };
        let outcome = with_deep_stack(|| {
            Self::compile_observed(definition, &mut observer)?.program_observed(profile, plan, &mut observer)
        });
        match outcome {
            Ok(_) => trace,
            Err(error) => format!("{trace}// Error: {error}\n"),
        }
    }

    fn check_features(
        &self,
        Kernel { symbols, body, .. }: &Kernel,
        capabilities: &Capabilities,
    ) -> Result<(), CompileError> {
        let Kernel { name, file, line, .. } = &self.kernel;
        let refuse = |feature: &str, example: Option<&str>, advice: &str| {
            let example = example.map_or(String::new(), |name| format!(" (in `{name}`)"));
            Err(CompileError(format!(
                "`{name}` at {file}:{line} uses {feature}{example}, which this device lacks; {advice}, \
                 or choose another device"
            )))
        };
        let reads_f64 = |stmt: &Stmt| {
            let mut found = false;
            stmt.operands(&mut |operand| found |= symbols.type_of(*operand) == Scalar::F64);
            found
        };
        if !capabilities.fp64 && statements(body).any(reads_f64) {
            let example = statements(body).find_map(|stmt| match (stmt.address(), stmt.target()) {
                (Some(address), _) if symbols.type_at(address) == Scalar::F64 => Some(&*symbols[address.memory].name),
                (_, Some(var)) if symbols[var].ty == Scalar::F64 => symbols[var].name.as_deref(),
                _ => None,
            });
            return refuse("`f64`", example, "use `f32`, also for literals that default to `f64`");
        }
        for stmt in statements(body) {
            if matches!(stmt, Stmt::Fence(_)) && capabilities.fences.is_none() {
                return refuse(
                    "an ordering other than `Relaxed`",
                    None,
                    "order memory with a barrier or a second launch",
                );
            }
            if let Stmt::Atomic(_, op, address, _) = stmt
                && symbols.type_at(address).size() == 8
            {
                let example = Some(&*symbols[address.memory].name);
                if !capabilities.atomic64 {
                    return refuse("64-bit atomics", example, "use 32-bit ones");
                } else if op.is_extended() && !capabilities.extended_atomic64 {
                    return refuse("64-bit atomics that compare or work on bits", example, "use 32-bit ones");
                }
            }
        }
        Ok(())
    }
}

fn portable(definition: &KernelDef, observer: Observer) -> Result<lower::Lowered, CompileError> {
    let mut lowered = lower::lower(definition)?;
    pipeline::run_portable(&mut lowered.kernel, observer)?;
    Ok(lowered)
}

/// The compiler recurses as deeply as the kernel's calls nest, which the caller's stack may not allow.
pub(crate) fn with_deep_stack<T: Send>(
    work: impl FnOnce() -> Result<T, CompileError> + Send,
) -> Result<T, CompileError> {
    std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().name("cl-codegen".into()).stack_size(256 << 20).spawn_scoped(scope, work);
        let thread = thread.map_err(|error| CompileError(format!("cannot start the compiler's thread: {error}")))?;
        thread
            .join()
            .unwrap_or_else(|_| Err(CompileError("the compiler panicked, which is a bug in cl-codegen".into())))
    })
}
