//! The intermediate representation: one body, with its calls inlined and every aggregate split into scalars. Only a very
//! large kernel has [real functions](functions).
//!
//! There are no pointers: a load or a store names its [`Memory`] and the path into it. Control flow is structured, and
//! a [`Stmt::Break`] to an enclosing label is the only way out of a loop. A *check* is an `if` around a
//! [`Stmt::Fault`], and it comes before the operation that it guards.
//!
//! [`crate::verify`] lists the rules that every pass must keep, and [`crate::print`] shows a kernel as text.

// A new statement or operation must not get a default meaning.
#![deny(clippy::wildcard_enum_match_arm)]

mod builder;
mod constant;
mod effects;
mod functions;
mod kernel;
mod native;
mod op;
mod rewrite;
mod symbols;
mod walk;

pub use builder::Builder;
pub use constant::{Const, fold};
pub use effects::{Jump, Summary};
pub use functions::{Atomics, Call, Parameters};
pub use kernel::{Kernel, Phase};
pub use native::{FRAGMENT_SHARE, FRAGMENT_SIDE, Factors, FragmentLayout, Native, NativeOp};
pub use op::{AtomicOp, Axis, Binary, Fence, Math, Unary};
pub use rewrite::{redirect_exits, rename, rename_temporaries, replace_reads, retarget, rewrite};
pub use symbols::{Memory, MemoryId, Space, Symbols, Var};
pub use walk::{diverges, for_each_stmt_mut, memories_in, statements};

use crate::Scalar;
use crate::syntax::Unroll;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Label(pub u32);

impl Label {
    /// Encloses the whole kernel, so a break to it is a `return`.
    pub const EXIT: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Var(Var),
    Const(Const),
}

impl Operand {
    pub const TRUE: Self = Self::Const(Const::bool(true));
    pub const FALSE: Self = Self::Const(Const::bool(false));

    pub fn int(ty: Scalar, value: impl Into<i128>) -> Self {
        Self::Const(Const::int(ty, value.into()))
    }

    pub fn usize(value: usize) -> Self {
        Self::int(Scalar::USIZE, value as u64)
    }

    pub fn constant(self) -> Option<Const> {
        match self {
            Self::Const(value) => Some(value),
            Self::Var(_) => None,
        }
    }

    pub fn variable(self) -> Option<Var> {
        match self {
            Self::Var(var) => Some(var),
            Self::Const(_) => None,
        }
    }

    /// The value of a constant integer or `bool`.
    pub fn integer(self) -> Option<i128> {
        self.constant().filter(|value| !value.ty.is_float()).map(Const::integer)
    }

    /// The value of a constant integer above zero.
    pub fn positive(self) -> Option<i128> {
        self.integer().filter(|value| *value > 0)
    }
}

impl From<Var> for Operand {
    fn from(var: Var) -> Self {
        Self::Var(var)
    }
}

/// A place in memory.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub memory: MemoryId,
    pub path: Vec<Step>,
}

impl Address {
    pub fn whole(memory: MemoryId) -> Self {
        Self { memory, path: Vec::new() }
    }

    /// An element of a memory that is an array.
    pub fn element(memory: MemoryId, index: Operand) -> Self {
        Self { memory, path: vec![Step::Index(index)] }
    }

    /// The indices on the path, outermost first.
    pub fn indices(&self) -> impl Iterator<Item = Operand> {
        self.path.iter().filter_map(|step| match *step {
            Step::Index(index) => Some(index),
            Step::Field { .. } | Step::Tag => None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// An integer of any type, which must lie inside the array.
    Index(Operand),
    Field {
        variant: usize,
        index: usize,
    },
    /// An enum's tag; for a four-byte `Option`, the whole word.
    Tag,
}

/// A `usize` that is fixed for a work-item, or a parameter of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Query {
    Axis(Axis, u8),
    /// The length of an input.
    Len(usize),
    /// 1 where the program can use the feature, and 0 elsewhere.
    Has(Feature),
    Parameter(usize, Scalar),
}

/// What the library asks about before it chooses a way to do something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Feature {
    /// Inline PTX, which [`AtomicOp::AddFloat`] needs. It comes with shuffles in groups of any size.
    Ptx,
    /// [`Stmt::Shuffle`], [`Stmt::Ballot`] and [`Barrier::Warp`].
    Shuffles,
    /// [`NativeOp::MultiplyAdd`] for these factors.
    MatrixUnits(Factors),
}

/// A computation without effects. It cannot fault, but it may need a check before it: see [`Rvalue::unguarded`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Rvalue {
    Use(Operand),
    Unary(Unary, Operand),
    Binary(Binary, Operand, Operand),
    Math(Math, Vec<Operand>),
    Select(Operand, Operand, Operand),
    Load(Address),
    Query(Query),
}

/// A message for the host: an index into [`Kernel::sites`], and the values that it shows.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Report {
    pub site: usize,
    pub values: Vec<Operand>,
}

/// The most that a GPU's work-item loads or stores at once.
pub const WIDE_BYTES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Load,
    Store,
}

pub type Block = Vec<Stmt>;

/// Statements are known by their addresses, which do not change while the kernel is borrowed.
pub type StmtId = *const Stmt;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Stmt {
    Assign(Var, Rvalue),
    Store(Address, Operand),
    /// Copies [`WIDE_BYTES`] between a slice, from an aligned element on, and a private array.
    Wide(Direction, Address, MemoryId),
    /// The variable gets the previous value.
    Atomic(Var, AtomicOp, Address, Vec<Operand>),
    /// No access to shared memory may move across it. It waits for nobody.
    Fence(Fence),
    If(Operand, Block, Block),
    Loop(Block, LoopHint),
    Labelled(Label, Block),
    /// Goes to the end of the enclosing block with this label.
    Break(Label),
    /// Reports a panic, and ends the item.
    Fault(Report),
    /// Reports a panic or prints, and goes on.
    Report(Report),
    Barrier(Barrier),
    /// The variable gets the first operand from the lane of its sub-group that the second names. All three are `u32`s.
    /// It needs [`Feature::Shuffles`], and follows a [`Barrier::Shuffle`].
    Shuffle(Var, Operand, Operand),
    /// The variable gets a bit for each lane whose operand, a `u32`, is not 0. It may stand where a shuffle may.
    Ballot(Var, Operand),
    Native(Native),
    Call(Call),
}

impl Stmt {
    pub fn copy(var: Var, value: impl Into<Operand>) -> Self {
        Self::Assign(var, Rvalue::Use(value.into()))
    }

    /// An `if` without an `else`.
    pub fn when(condition: Operand, then: Block) -> Self {
        Self::If(condition, then, Block::new())
    }

    pub fn break_if(condition: Operand, label: Label) -> Self {
        Self::when(condition, vec![Self::Break(label)])
    }

    /// If the statement is a check, the condition under which it fails.
    pub fn failure(&self) -> Option<Operand> {
        let Self::If(condition, then, otherwise) = self else { return None };
        let [message @ .., Self::Fault(_)] = &then[..] else { return None };
        let only_faults = message.iter().all(|stmt| matches!(stmt, Self::Assign(..)));
        (only_faults && otherwise.is_empty()).then_some(*condition)
    }
}

/// Who must come to a barrier. The number is the site of the fault to raise if some do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Barrier {
    /// A pass has put it where every work-item comes.
    Inserted,
    /// Marks a loop that items go through together. The pass that adds the mark also removes it.
    Lockstep,
    /// All that have not finished.
    Group(usize),
    /// The same, but the asynchronous copies since this many barriers before may go on.
    ExceptCopies(usize, usize),
    /// All, since each contributes a value.
    Collective(usize),
    /// All, but nothing goes through memory, so no instruction is needed.
    Shuffle(usize),
    /// All, but only the lanes of one sub-group wait for each other.
    Warp(usize),
}

impl Barrier {
    pub fn site(self) -> Option<usize> {
        match self {
            Self::Inserted | Self::Lockstep => None,
            Self::Group(site) | Self::ExceptCopies(site, _) => Some(site),
            Self::Collective(site) | Self::Shuffle(site) | Self::Warp(site) => Some(site),
        }
    }
}

/// What the driver's compiler is asked to do with a loop. It never changes the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LoopHint {
    None,
    Unroll,
    UnrollBy(u32),
    /// Run this many iterations at once, as vector instructions.
    Vectorise(u32),
    /// The loop has exactly this many iterations, which should become one vector.
    OneVector(u32),
}

impl From<Unroll> for LoopHint {
    fn from(unroll: Unroll) -> Self {
        match unroll {
            Unroll::Auto => Self::None,
            Unroll::Fully => Self::Unroll,
            Unroll::By(copies) => Self::UnrollBy(copies),
        }
    }
}
