//! The intermediate representation: one function, with every call inlined and every aggregate split into scalars.
//!
//! Invariants, which every pass keeps:
//! - There are no pointers. A load or store names its [`Memory`] and the path into it.
//! - Only statements have effects. An [`Rvalue`] cannot fail; the checks that guard it come before it.
//! - A variable that is not `mutable` is assigned by one statement, which runs before each of its uses.
//! - Control flow is structured: a [`Stmt::Break`] lies inside its label, and is the only way out of a loop.

mod constant;
mod op;
mod rename;
mod walk;

pub use constant::{Const, fold};
pub use op::{AtomicOp, Axis, Binary, Math, Unary};
pub use rename::Renamer;
pub use walk::{diverges, for_each_stmt, for_each_stmt_mut};

use crate::definition::FloatMode;
use crate::message::Site;
use crate::syntax::Unroll;
use crate::{Scalar, Type, TypeKind};
use std::collections::BTreeSet;
use std::ops::Index;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MemoryId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

impl Label {
    /// Encloses the whole kernel.
    pub const EXIT: Self = Self(0);
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// The Rust name that it stands for, if any.
    pub name: Option<String>,
    pub ty: Scalar,
    pub mutable: bool,
    /// Items that share a work-item all update this one variable.
    pub is_pooled: bool,
}

#[derive(Clone, Debug)]
pub struct Memory {
    pub name: String,
    pub space: Space,
    /// For memory sized at launch, an array of length 0.
    pub ty: Type,
}

/// Where memory lies. The numbers index the launch's inputs.
#[derive(Clone, Debug, PartialEq)]
pub enum Space {
    Private,
    /// A table, with its elements in row-major order.
    Constant(Vec<Const>),
    /// A by-value argument.
    Argument(usize),
    Global {
        input: usize,
        writable: bool,
    },
    /// Local memory of a fixed size.
    Local,
    LocalSizedAtLaunch(usize),
    /// Local memory with an element for each work-item.
    Scratch,
}

impl Space {
    pub fn is_read_only(&self) -> bool {
        matches!(self, Self::Constant(_) | Self::Argument(_) | Self::Global { writable: false, .. })
    }

    /// Whether other work-items can write it.
    pub fn is_shared(&self) -> bool {
        !self.is_read_only() && *self != Self::Private
    }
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
        if let Self::Var(var) = self { Some(var) } else { None }
    }

    /// The value of a constant integer or `bool`.
    pub fn integer(self) -> Option<i128> {
        self.constant().filter(|value| !value.ty.is_float()).map(Const::integer)
    }
}

/// A scalar in memory.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub memory: MemoryId,
    pub path: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Index(Operand),
    Field {
        variant: usize,
        index: usize,
    },
    /// An enum's tag; for a four-byte `Option`, the whole word.
    Tag,
}

/// A number that is fixed for a work-item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Query {
    Axis(Axis, u8),
    /// The length of an input.
    Len(usize),
    /// 1 on a device that takes inline PTX, and 0 on others.
    HasPtx,
}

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
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub site: usize,
    pub values: Vec<Operand>,
}

/// The most that a GPU's work-item loads or stores at once.
pub const WIDE_BYTES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Load,
    Store,
}

pub type Block = Vec<Stmt>;

#[derive(Clone, Debug, PartialEq)]
pub enum Stmt {
    Assign(Var, Rvalue),
    Store(Address, Operand),
    /// Copies [`WIDE_BYTES`] between an aligned element of a slice and a private array. Only the last pass makes it.
    Wide(Direction, Address, MemoryId),
    /// The variable gets the previous value.
    Atomic(Var, AtomicOp, Address, Vec<Operand>),
    If(Operand, Block, Block),
    Loop(Block, Unroll),
    Labelled(Label, Block),
    Break(Label),
    /// Reports, and ends the work-item. A check is an `If` around one.
    Fault(Report),
    /// Reports, and goes on.
    Report(Report),
    Barrier(Meeting),
    /// The variable gets the first operand, a `u32`, from the lane that the second names. Only for NVIDIA, and only
    /// after a [`Meeting::Shuffle`].
    Shuffle(Var, Operand, Operand),
    /// The variable gets a bit for each lane whose operand, a `u32`, is not 0. It may stand where a shuffle may.
    Ballot(Var, Operand),
}

/// Who must come to a barrier. The number is the site of the fault to raise if some do not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meeting {
    /// One that a pass has put where every work-item passes.
    Certain,
    /// One at the end of each turn of a loop that items go through together. It is never emitted.
    Lockstep,
    /// All that have not finished.
    Barrier(usize),
    /// All, since each contributes a value.
    Collective(usize),
    /// All, but nothing goes through memory, so no barrier is emitted.
    Shuffle(usize),
    /// All, but only the lanes of one of NVIDIA's warps wait for each other.
    Warp(usize),
}

#[derive(Clone, Debug, Default)]
pub struct Kernel {
    pub name: &'static str,
    pub file: &'static str,
    pub line: u32,
    /// Whether it takes an `NdItem`.
    pub grouped: bool,
    /// An `Item` kernel that skips the items beyond its range by itself, since they have work at its end.
    pub skips_excess_items: bool,
    /// Every slice that it will get starts where its buffer does.
    pub no_offsets: bool,
    pub floats: FloatMode,
    /// The size of every group that will run it, if that is known.
    pub group_size: Option<[usize; 3]>,
    /// How many items each work-item runs, along each dimension, if it runs several.
    pub merged: Option<[usize; 3]>,
    /// The first three values of each report are the ids of its item.
    pub reports_name_items: bool,
    pub vars: Vec<Variable>,
    pub memories: Vec<Memory>,
    pub sites: Vec<Site>,
    pub labels: u32,
    pub body: Block,
}

impl Kernel {
    pub fn new_var(&mut self, ty: Scalar, name: Option<String>, mutable: bool) -> Var {
        self.vars.push(Variable { name, ty, mutable, is_pooled: false });
        Var(self.vars.len() - 1)
    }

    pub fn new_memory(&mut self, name: String, space: Space, ty: Type) -> MemoryId {
        self.memories.push(Memory { name, space, ty });
        MemoryId(self.memories.len() - 1)
    }

    pub fn new_label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels)
    }

    /// Appends the computation of `value` to `block`, unless it folds.
    pub fn compute(&mut self, block: &mut Block, value: Rvalue) -> Operand {
        if let Some(folded) = fold(&value) {
            return folded;
        }
        let var = self.new_var(self.type_of_rvalue(&value), None, false);
        block.push(Stmt::Assign(var, value));
        Operand::Var(var)
    }

    pub fn query(&mut self, block: &mut Block, axis: Axis, dimension: u8) -> Operand {
        self.compute(block, Rvalue::Query(Query::Axis(axis, dimension)))
    }

    /// Of the private arrays that the body uses.
    pub fn private_bytes(&self) -> usize {
        let mut used = BTreeSet::new();
        for_each_stmt(&self.body, &mut |stmt| used.extend(stmt.address().map(|address| address.memory)));
        let private = used.into_iter().map(|memory| &self[memory]).filter(|memory| memory.space == Space::Private);
        private.map(|memory| memory.ty.size()).fold(0, usize::saturating_add)
    }

    pub fn type_of(&self, operand: Operand) -> Scalar {
        match operand {
            Operand::Var(var) => self[var].ty,
            Operand::Const(value) => value.ty,
        }
    }

    pub fn type_of_rvalue(&self, value: &Rvalue) -> Scalar {
        match value {
            Rvalue::Use(a) | Rvalue::Select(_, a, _) => self.type_of(*a),
            Rvalue::Unary(op, a) => op.result(self.type_of(*a)),
            Rvalue::Binary(op, a, _) => op.result(self.type_of(*a)),
            Rvalue::Math(_, args) => self.type_of(args[0]),
            Rvalue::Load(address) => self.type_at(address),
            Rvalue::Query(_) => Scalar::USIZE,
        }
    }

    /// Whether the address is a by-value argument, or a part of one that no computed index leads to.
    pub fn is_fixed_argument(&self, address: &Address) -> bool {
        let mut fixed = matches!(self[address.memory].space, Space::Argument(_));
        address.operands(&mut |index| fixed &= index.constant().is_some());
        fixed
    }

    pub fn type_at(&self, address: &Address) -> Scalar {
        let mut ty = &self[address.memory].ty;
        for step in &address.path {
            ty = match (*step, ty.kind()) {
                (Step::Index(_), TypeKind::Array(element, _)) => element,
                (Step::Field { variant, index }, _) => &ty.fields(variant)[index].ty,
                _ => break,
            };
        }
        match ty.kind() {
            TypeKind::Scalar(scalar) | TypeKind::Adt { tag: crate::Tag::Index(scalar), .. } => *scalar,
            _ => Scalar::U32,
        }
    }
}

impl Type {
    /// Where a path leads, in bytes, if its indices are constants inside their arrays.
    pub(crate) fn offset_of(&self, path: &[Step]) -> Option<usize> {
        let Some((step, rest)) = path.split_first() else { return Some(0) };
        let (inner, offset) = match (*step, self.kind()) {
            (Step::Index(index), TypeKind::Array(element, len)) => {
                (element, element.size() * usize::try_from(index.integer()?).ok().filter(|index| index < len)?)
            }
            (Step::Field { variant, index }, _) => {
                self.fields(variant).get(index).map(|field| (&field.ty, field.offset))?
            }
            _ => return Some(0),
        };
        Some(offset + inner.offset_of(rest)?)
    }
}

impl Index<Var> for Kernel {
    type Output = Variable;

    fn index(&self, var: Var) -> &Variable {
        &self.vars[var.0]
    }
}

impl Index<MemoryId> for Kernel {
    type Output = Memory;

    fn index(&self, memory: MemoryId) -> &Memory {
        &self.memories[memory.0]
    }
}
