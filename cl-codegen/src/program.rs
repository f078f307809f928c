//! What the compiler hands to the runtime.

use crate::Type;

/// A kernel as its macro describes it.
pub struct KernelDef {}

/// Why a kernel cannot be compiled. The text names the Rust item and line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompileError(pub(crate) String);

impl std::fmt::Display for CompileError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for CompileError {}

/// What the compiler needs to know of a device.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// The family of device, which decides the shape of the code.
    pub family: Family,
    /// Whether it has `cl_khr_fp64`.
    pub fp64: bool,
    /// Whether it has `cl_khr_int64_base_atomics`.
    pub atomic64: bool,
    /// Whether it can round `f32` division and square root correctly.
    pub exact_divide_sqrt: bool,
    /// `CL_DEVICE_MAX_PARAMETER_SIZE`.
    pub max_parameter_bytes: usize,
}

/// A family of devices that want the same code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    /// Any CPU driver or simulator.
    Cpu,
    /// An NVIDIA GPU, whose driver takes inline PTX.
    Nvidia,
    /// Any other GPU or accelerator.
    Gpu,
}

impl Default for Target {
    /// A GPU with every optional feature.
    fn default() -> Self {
        Self { family: Family::Gpu, fp64: true, atomic64: true, exact_divide_sqrt: true, max_parameter_bytes: 1024 }
    }
}

/// A compiled kernel, not yet tied to a device.
#[derive(Debug)]
pub struct Module {
    /// The kernel's Rust name.
    pub name: &'static str,
    /// What a launch supplies, in order.
    pub inputs: Vec<Input>,
    /// How many dimensions the range may have.
    pub dimensions: std::ops::RangeInclusive<usize>,
}

impl Module {
    /// Compiles a kernel.
    pub fn compile(_kernel: &KernelDef) -> Result<Self, CompileError> {
        Err(CompileError("no compiler".into()))
    }

    /// The OpenCL C for a device.
    pub fn program(&self, _target: &Target) -> Result<Program, CompileError> {
        Err(CompileError("no compiler".into()))
    }
}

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
    /// Memory shared by a work-group. The launch gives its length, also where the type fixes it.
    Local,
}

/// The `u64` words of a fault record.
pub const FAULT_WORDS: usize = 16;

/// The `u64` words of the buffer that `println!` writes to.
pub const LOG_WORDS: usize = 1 << 17;

/// OpenCL C, with what it takes to launch it.
#[derive(Debug)]
pub struct Program {
    /// The source.
    pub source: String,
    /// The name of the `kernel` function.
    pub entry: String,
    /// The options to build it with.
    pub options: String,
    /// The kernel's arguments, in order.
    pub arguments: Vec<Argument>,
    /// Bytes of local memory that the source declares, apart from [`Argument::Local`].
    pub local_bytes: usize,
    /// Bytes of private arrays for each work-item.
    pub private_bytes: usize,
}

/// An argument of the OpenCL kernel. The numbers index [`Module::inputs`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    /// The bytes of a value.
    Value(usize),
    /// A buffer that holds the bytes of a value too large to pass directly.
    ValueBuffer(usize),
    /// The buffer of a slice or single element; null if it has no bytes.
    Memory(usize),
    /// Where the range starts in that buffer, in elements, as a `u64`.
    Offset(usize),
    /// The elements in a slice or in local memory, as a `u64`.
    Len(usize),
    /// Local memory sized at launch. Pass at least one byte.
    Local(usize),
    /// The size of an `Item` kernel's range in one dimension, as a `u64`. The kernel skips items beyond it, so the
    /// runtime may round the global size up to whole groups.
    Extent(usize),
    /// A buffer of `u64` words that holds this launch's zeroed fault record. Absent if the kernel cannot fault.
    Faults,
    /// The word at which that record starts, as a `u32`.
    FaultOffset,
    /// A buffer of [`LOG_WORDS`] words whose first is zero. Absent if the kernel does not print.
    Log,
}

/// A panic on the device.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Rust's message, with the values.
    pub message: String,
    /// The source file.
    pub file: &'static str,
    /// The line in it.
    pub line: u32,
    /// The global id of the work-item.
    pub item: [u64; 3],
}

/// Text that a kernel printed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Printed {
    /// The text, with its line break if it has one.
    pub text: String,
    /// Whether it belongs on standard error.
    pub stderr: bool,
}

impl Program {
    /// Reads a fault record. Its first word is zero if the kernel did not fault.
    pub fn fault(&self, _record: &[u64; FAULT_WORDS]) -> Option<Fault> {
        None
    }

    /// Reads the log buffer.
    pub fn printed(&self, _log: &[u64]) -> Vec<Printed> {
        Vec::new()
    }
}
