//! Functions and kernels as rustc has resolved them: a syntax tree, with the answers to its probes.

pub use crate::ir::{AtomicOp, Axis, Binary, FRAGMENT_SHARE, FRAGMENT_SIDE, Factors, Fence, Math, Unary};
pub use crate::rust_type::RustType;
use crate::syntax::{BinaryOp, Function, UnaryOp};
use crate::{Adt, AdtKind, Scalar, Type, TypeKind};

/// Callees are defined on demand, so that recursion ends in an error and not in a loop.
pub type Callee = fn() -> FnDef;

/// One instantiation of a function.
pub enum FnDef {
    Source(&'static Function, Vec<Probe>),
    Intrinsic(Intrinsic),
    /// A function of no arguments that the host has evaluated.
    Constant(Constant),
}

/// A value from the host, in its device layout.
#[derive(Clone)]
pub struct Constant {
    pub ty: Type,
    pub bytes: Vec<u8>,
    /// The constant is a reference to this value.
    pub borrowed: bool,
}

/// What rustc knows about one node of a tree.
#[derive(Clone)]
pub enum Probe {
    Missing,
    Scalar(Scalar),
    Flag(bool),
    Type(RustType),
    /// The element types of a tuple.
    Types(Vec<RustType>),
    /// An array's element type and length.
    Array(RustType, usize),
    /// A struct or enum, with the types of a variant's fields.
    Adt(&'static Adt, fn(usize) -> Vec<RustType>),
    /// A unit struct or variant, by index.
    Unit(&'static Adt, usize),
    Constant(fn() -> Constant),
    Text(&'static str),
    Callee(Callee),
    /// A function named by a path: its companion, the path of the function itself, and that of the companion.
    Path(Callee, RustType, RustType),
}

/// What the compiler itself implements. Everything else is written in device Rust on top of these.
#[derive(Clone, Copy, Debug)]
pub enum Intrinsic {
    /// An operator on primitives, with Rust's checks.
    UnaryOperator(UnaryOp),
    BinaryOperator(BinaryOp),
    AssignOperator(BinaryOp),
    /// An operation of the IR, unchecked.
    Unary(Unary),
    Binary(Binary),
    Math(Math),
    Select,
    /// Whether the kernel's crate has `debug_assertions`.
    OverflowChecks,
    /// Returns its argument, which the library may give another Rust type.
    Identity,
    /// The discriminant of the enum behind a reference, as an `i64`.
    Discriminant,
    /// A reference to the first field of the struct behind a reference.
    FirstField,
    Len,
    Index,
    IndexUnchecked,
    /// `(slice, start, len)`, unchecked.
    Window,
    /// The value behind a reference, `Copy` or not.
    Read,
    /// An array of this length whose elements are yet to be written.
    BlankArray(usize),
    /// A work-item's position or a size, along the dimension in the last argument.
    Axis(Axis),
    /// The same along a fixed dimension, without tying the kernel to a number of dimensions.
    FixedAxis(Axis, u8),
    Barrier,
    /// A barrier that the asynchronous copies since this many barriers before need not be complete at.
    BarrierExceptCopies(usize),
    /// A barrier that no work-item may miss, not even by having returned.
    Collective,
    /// Whether the device takes inline PTX, as `AtomicOp::AddFloat` needs.
    HasPtx,
    /// Whether the program can use the next three.
    HasShuffles,
    /// `(value, lane)`.
    Shuffle,
    /// A bit for each lane whose argument, a `u32`, is not 0.
    Ballot,
    /// A barrier for the lanes of a sub-group.
    WarpBarrier,
    /// Whether the program can use the next one.
    HasMatrixUnits(Factors),
    /// `(left, right, sums)`, each an array with this lane's share of a fragment. It gives the new sums.
    MultiplyAdd(Factors),
    /// `(&mut words, &first, stride, column, row, is_right, by_lines, is_swizzled)`, unchecked, with constant flags.
    /// It gives whether it has loaded a factor's words.
    TryLoadFragment,
    /// `(&mut to, &from, count)`, unchecked. It gives whether it has started a copy of that many elements.
    TryCopyAsync,
    /// A reference to the given element of local memory that has one of this type for each work-item.
    Scratch(fn() -> Type),
    /// How many 32-bit words a value of this type takes in memory.
    WordCount(fn() -> Type),
    /// A slice with those words of a value.
    EncodeWords(fn() -> Type),
    /// The value at the start of a slice of words, unchecked.
    DecodeWords(fn() -> Type),
    /// Acts on the first field of the struct behind the first argument.
    Atomic(AtomicOp),
    Fence(Fence),
}

/// How freely a kernel's floating-point arithmetic may be rearranged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FloatMode {
    #[default]
    Exact,
    Fused,
    Fast,
}

/// Which calls the compiler inlines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inlining {
    /// All, unless that would make the kernel very large.
    #[default]
    WhileSmall,
    /// All but the later calls of long functions.
    WhileShort,
    /// Only the library's, and those that cannot be real calls. It is for testing.
    WhereNeeded,
}

/// How a kernel parameter is made from a launch's inputs, which its leaves take in order.
#[derive(Clone)]
pub enum Parameter {
    /// `Item`.
    Item,
    /// `NdItem`.
    GroupItem,
    Value(Type),
    Slice {
        element: Type,
        writable: bool,
    },
    Single {
        ty: Type,
        writable: bool,
    },
    /// Atomics of this type, as [`InputKind::FloatSum`](crate::InputKind::FloatSum) describes them.
    FloatSum(Type),
    /// Elements of this type, as [`InputKind::Shares`](crate::InputKind::Shares) describes them.
    Shares(Type),
    /// A reference to local memory, with its length if the type fixes it.
    Local {
        element: Type,
        len: Option<usize>,
    },
    Struct(&'static Adt, Vec<Parameter>),
    /// A struct whose first field refers to a private total that starts as `identity`. When the kernel has returned,
    /// `commit` gets the `target` and that total.
    Reduction {
        adt: &'static Adt,
        target: Box<Parameter>,
        identity: Constant,
        commit: Callee,
    },
    /// A closure written in host code: a function whose first parameter is the tuple of its captures.
    Closure(Callee, Box<Parameter>),
}

impl Parameter {
    /// Whether it is a `Specialized` argument, or holds one.
    pub(crate) fn is_specialized(&self) -> bool {
        match self {
            Self::Value(ty) => matches!(ty.kind(), TypeKind::Adt { adt, .. } if adt.kind == AdtKind::Specialized),
            Self::Struct(_, fields) => fields.iter().any(Self::is_specialized),
            Self::Closure(_, captures) => captures.is_specialized(),
            _ => false,
        }
    }
}

/// A kernel as its macro describes it.
#[derive(Clone)]
pub struct KernelDef {
    #[doc(hidden)]
    pub function: Callee,
    #[doc(hidden)]
    pub parameters: Vec<Parameter>,
    #[doc(hidden)]
    pub overflow_checks: bool,
    #[doc(hidden)]
    pub floats: FloatMode,
    #[doc(hidden)]
    pub inlining: Inlining,
}
