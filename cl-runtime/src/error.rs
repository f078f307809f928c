//! The one error type.

use crate::{Fault, Problem, Status};
use std::borrow::Cow;
use std::fmt;
use std::ops::{Range, RangeInclusive};

/// The result of a call to the runtime.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What failed, and what to do about it.
///
/// `Debug` prints the same text as `Display`, so that `unwrap` and `?` in `main` show the advice.
#[derive(Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A kernel panicked.
    #[error("{0}")]
    Fault(Fault),

    /// A kernel uses something that the compiler or the device cannot provide.
    #[error("{message}")]
    #[non_exhaustive]
    Compile {
        /// The reason, with the Rust item and line.
        message: String,
    },

    /// The driver refused hand-written OpenCL C.
    #[error("the OpenCL C of `{kernel}` does not build:\n{log}")]
    #[non_exhaustive]
    Build {
        /// The name of the kernel.
        kernel: String,
        /// What the driver's compiler said.
        log: String,
    },

    /// No device fits a selector or `CL_RUNTIME_DEVICE`.
    #[error("no device matches {wanted}; choose one of: {}{}", .available.join(", "), notes(.problems))]
    #[non_exhaustive]
    NoDevice {
        /// What was asked for.
        wanted: String,
        /// The devices that there are.
        available: Vec<String>,
        /// Why there may be fewer than expected.
        problems: Vec<Problem>,
    },

    /// Something is larger than the device allows.
    #[error("{needed} {resource} is more than {device} allows ({limit}); {}", .resource.advice())]
    #[non_exhaustive]
    TooLarge {
        /// What there is too little of.
        resource: Resource,
        /// How much was asked for, or `u64::MAX` if that is more.
        needed: u64,
        /// How much there is.
        limit: u64,
        /// The name of the device.
        device: String,
    },

    /// The host has no memory left.
    #[error("the host cannot allocate {bytes} bytes; drop some buffers or work in smaller pieces")]
    #[non_exhaustive]
    HostMemory {
        /// The size of the allocation.
        bytes: usize,
    },

    /// A range does not lie within a buffer.
    #[error("the range {range:?} does not lie within a buffer of length {len}")]
    #[non_exhaustive]
    OutOfRange {
        /// The range that was asked for.
        range: Range<usize>,
        /// The length of the buffer or sub-range.
        len: usize,
    },

    /// The two sides of a copy differ in length.
    #[error("cannot copy {from} elements into {to}; narrow the longer side with `slice` or `slice_mut`")]
    #[non_exhaustive]
    LengthMismatch {
        /// The length of the source.
        from: usize,
        /// The length of the destination.
        to: usize,
    },

    /// The lengths or shapes of the operands of an algorithm do not fit it, or each other.
    #[error("{operation}: {problem}")]
    #[non_exhaustive]
    Shape {
        /// The name of the algorithm.
        operation: &'static str,
        /// The shapes, and what is wrong with them.
        problem: String,
    },

    /// A range has more or fewer dimensions than the kernel asks about.
    #[error("kernel `{kernel}` cannot run over a {given}-D range; give it {}", ranks(.accepted))]
    #[non_exhaustive]
    Dimensions {
        /// The name of the kernel.
        kernel: String,
        /// The dimensions of the range.
        given: usize,
        /// The dimensions that the kernel takes.
        accepted: RangeInclusive<usize>,
    },

    /// An [`NdRange`](crate::NdRange) is not made of whole groups.
    #[error(
        "groups of {local} do not divide the {global} work-items of dimension {dimension}; \
         use a group size above zero, and round the range up with `NdRange::covering`"
    )]
    #[non_exhaustive]
    Indivisible {
        /// The dimension at fault.
        dimension: usize,
        /// The size of the range along it.
        global: usize,
        /// The size of a group along it.
        local: usize,
    },

    /// An argument of a launch does not suit its parameter.
    #[error("cannot launch kernel `{kernel}`: {problem}")]
    #[non_exhaustive]
    Argument {
        /// The name of the kernel.
        kernel: String,
        /// What is wrong.
        problem: String,
    },

    /// A call cannot be served with the device, context or queue that it was given.
    #[error("{reason}")]
    #[non_exhaustive]
    Unsupported {
        /// Why not, and what to do instead.
        reason: Cow<'static, str>,
    },

    /// The ranks of an MPI job do not agree on a message or a call.
    #[error("{problem}")]
    #[non_exhaustive]
    Communication {
        /// What each side did.
        problem: String,
    },

    /// The driver reported a failure.
    #[error("{call} failed with {status}; {}", .status.advice())]
    #[non_exhaustive]
    Driver {
        /// The OpenCL function, or the kind of work that failed later.
        call: &'static str,
        /// The driver's code.
        status: Status,
    },

    /// A bug in this library.
    #[error("this is a bug in cl-runtime, not in your program; please report it: {detail}")]
    #[non_exhaustive]
    Internal {
        /// What to put in the report.
        detail: String,
    },
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Error {
    /// The panic of a kernel, if that is what this error is.
    pub fn fault(&self) -> Option<&Fault> {
        match self {
            Self::Fault(fault) => Some(fault),
            _ => None,
        }
    }

    /// An [`Error::Shape`], for a library of algorithms to return. `problem` should name every shape involved.
    pub fn shape(operation: &'static str, problem: impl fmt::Display) -> Self {
        Self::Shape { operation, problem: problem.to_string() }
    }

    pub(crate) const fn unsupported(reason: &'static str) -> Self {
        Self::Unsupported { reason: Cow::Borrowed(reason) }
    }

    pub(crate) fn compile(error: cl_codegen::CompileError) -> Self {
        Self::Compile { message: error.to_string() }
    }
}

fn notes(problems: &[Problem]) -> String {
    problems.iter().map(|problem| format!("; {problem}")).collect()
}

fn ranks(accepted: &RangeInclusive<usize>) -> String {
    let forms = ["`n`", "`[width, height]`", "`[width, height, depth]`"];
    let accepted = (1..).zip(forms).filter(|(rank, _)| accepted.contains(rank));
    accepted.map(|(_, form)| form).collect::<Vec<_>>().join(" or ")
}

/// Something that a device has a limited amount of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Resource {
    /// Bytes in one buffer.
    Allocation,
    /// Bytes in all buffers together.
    GlobalMemory,
    /// Bytes of local memory for one work-group.
    LocalMemory,
    /// Bytes of arrays for one work-item.
    PrivateMemory,
    /// Bytes of arrays for all the work-items of one group.
    GroupPrivateMemory,
    /// Work-items in one group.
    GroupSize,
    /// Work-items along one dimension of a group.
    GroupExtent,
    /// Values in one arena.
    ArenaValues,
    /// Groups in one launch.
    Groups,
    /// Work-items in one launch.
    WorkItems,
    /// Bytes in the parameters of one kernel. A slice takes up to 24.
    Parameters,
}

impl Resource {
    fn advice(self) -> &'static str {
        match self {
            Self::Allocation => "split the data over several buffers",
            Self::GlobalMemory => "drop some buffers or work in smaller pieces",
            Self::LocalMemory => "use smaller `Local` arrays",
            Self::PrivateMemory => "move the kernel's large arrays into a buffer",
            Self::GroupPrivateMemory => "use smaller groups, or move the kernel's large arrays into a buffer",
            Self::GroupSize | Self::GroupExtent => "use smaller groups",
            Self::ArenaValues => "use several arenas",
            Self::Groups | Self::WorkItems => "split the range over several launches",
            Self::Parameters => "give the kernel fewer slices, for example by joining those of one type",
        }
    }
}

impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Allocation => "bytes in one buffer",
            Self::GlobalMemory => "bytes in all buffers",
            Self::LocalMemory => "bytes of local memory",
            Self::PrivateMemory => "bytes of private memory in a work-item",
            Self::GroupPrivateMemory => "bytes of private memory in a group",
            Self::GroupSize => "work-items in a group",
            Self::GroupExtent => "work-items along one dimension of a group",
            Self::ArenaValues => "values in an arena",
            Self::Groups => "groups in a launch",
            Self::WorkItems => "work-items in a launch",
            Self::Parameters => "bytes of kernel parameters",
        })
    }
}
