//! The variables, memories and labels of a kernel, and the types that follow from them.

use super::{Address, Block, Builder, Const, Label, Operand, Query, Rvalue, Step};
use crate::{Declaration, Scalar, Tag, Type, TypeKind};
use std::ops::{Index, IndexMut};
use std::sync::Arc;

/// Plans name variables by these numbers, so no pass may renumber a variable, or reuse it for other values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MemoryId(pub usize);

#[derive(Clone, Debug)]
pub struct Variable {
    /// The Rust name that it stands for, if any.
    pub name: Option<Arc<str>>,
    pub ty: Scalar,
    /// A variable that is not mutable is a *temporary*: one statement assigns it, before each of its uses.
    pub mutable: bool,
    /// The items that share a work-item all update this one variable.
    pub shared_by_lanes: bool,
}

#[derive(Clone, Debug)]
pub struct Memory {
    pub name: String,
    pub space: Space,
    /// For memory sized at launch, an array of length 0.
    pub ty: Type,
    /// Elements that were never stored may be loaded and passed on, as the payloads of absent variants are.
    pub has_holes: bool,
    /// For a private array, the first of the user's variables that has held it.
    pub variable: Option<Declaration>,
}

/// Where memory lies. The numbers index the launch's inputs.
#[derive(Clone, Debug, PartialEq)]
pub enum Space {
    Private,
    /// In a function, a private array of a caller's.
    Borrowed,
    /// A table, with its elements in row-major order.
    Constant(Arc<[Const]>),
    /// A by-value argument.
    Argument(usize),
    Global {
        input: usize,
        writable: bool,
    },
    /// Local memory of a fixed size.
    Local,
    LocalSizedAtLaunch(usize),
    /// Local memory with an element for each item of the group.
    Scratch,
}

impl Space {
    pub fn is_read_only(&self) -> bool {
        matches!(self, Self::Constant(_) | Self::Argument(_) | Self::Global { writable: false, .. })
    }

    /// Whether other work-items can write it.
    pub fn is_shared(&self) -> bool {
        !self.is_read_only() && !matches!(self, Self::Private | Self::Borrowed)
    }

    pub fn is_global(&self) -> bool {
        matches!(self, Self::Global { .. })
    }

    /// Whether it is a kernel's `Local` parameter.
    pub fn is_local(&self) -> bool {
        matches!(self, Self::Local | Self::LocalSizedAtLaunch(_))
    }

    /// The input that supplies the memory, or its length.
    pub fn input(&self) -> Option<usize> {
        match *self {
            Self::Argument(input) | Self::Global { input, .. } | Self::LocalSizedAtLaunch(input) => Some(input),
            Self::Private | Self::Borrowed | Self::Constant(_) | Self::Local | Self::Scratch => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Symbols {
    pub vars: Vec<Variable>,
    pub memories: Vec<Memory>,
    /// The number of the newest label.
    pub labels: u32,
}

impl Symbols {
    pub fn new_temporary(&mut self, ty: Scalar) -> Var {
        self.add(Variable { name: None, ty, mutable: false, shared_by_lanes: false })
    }

    pub fn new_mutable(&mut self, ty: Scalar, name: &str) -> Var {
        self.add(Variable { name: Some(name.into()), ty, mutable: true, shared_by_lanes: false })
    }

    /// Another variable like this one.
    pub fn duplicate(&mut self, var: Var) -> Var {
        self.add(self[var].clone())
    }

    pub fn add(&mut self, variable: Variable) -> Var {
        self.vars.push(variable);
        Var(self.vars.len() - 1)
    }

    pub fn new_memory(&mut self, name: impl Into<String>, space: Space, ty: Type) -> MemoryId {
        self.memories.push(Memory { name: name.into(), space, ty, has_holes: false, variable: None });
        MemoryId(self.memories.len() - 1)
    }

    pub fn new_label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels)
    }

    /// Starts to append statements to a block.
    pub fn append_to<'a>(&'a mut self, block: &'a mut Block) -> Builder<'a> {
        Builder { symbols: self, block }
    }

    /// The memory that an input supplies, or gives the length of.
    pub fn memory_of_input(&self, input: usize) -> Option<MemoryId> {
        self.memories.iter().position(|memory| memory.space.input() == Some(input)).map(MemoryId)
    }

    /// If the memory is a table, the first one here with the same elements.
    pub fn equal_table(&self, table: &Memory) -> Option<MemoryId> {
        let Space::Constant(_) = table.space else { return None };
        self.memories.iter().position(|memory| memory.ty == table.ty && memory.space == table.space).map(MemoryId)
    }

    pub fn space_of(&self, address: &Address) -> &Space {
        &self[address.memory].space
    }

    /// Whether the operand is a constant or a temporary, which keeps its value wherever it can be read.
    pub fn is_immutable(&self, operand: Operand) -> bool {
        operand.variable().is_none_or(|var| !self[var].mutable)
    }

    /// Whether the address is a by-value argument, or a part of one that no computed index leads to.
    pub fn is_fixed_argument(&self, address: &Address) -> bool {
        matches!(self.space_of(address), Space::Argument(_))
            && address.indices().all(|index| index.constant().is_some())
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
            Rvalue::Query(Query::Parameter(_, ty)) => *ty,
            Rvalue::Query(_) => Scalar::USIZE,
        }
    }

    /// The type of the scalar at an address. The verifier checks that there is one.
    pub fn type_at(&self, address: &Address) -> Scalar {
        self[address.memory].ty.scalar_at(&address.path).expect("an address leads to a scalar")
    }
}

impl Type {
    /// The scalar that a path leads to, if it fits the type and ends at one.
    pub(crate) fn scalar_at(&self, path: &[Step]) -> Option<Scalar> {
        match (self.kind(), path) {
            (TypeKind::Scalar(scalar), []) => Some(*scalar),
            (TypeKind::Array(element, _), [Step::Index(_), rest @ ..]) => element.scalar_at(rest),
            (TypeKind::Adt { .. }, [Step::Field { variant, index }, rest @ ..]) => {
                self.fields(*variant).get(*index)?.ty.scalar_at(rest)
            }
            (TypeKind::Adt { tag: Tag::Index(scalar), .. }, [Step::Tag]) => Some(*scalar),
            (TypeKind::Adt { tag: Tag::Zero, .. }, [Step::Tag]) => Some(Scalar::U32),
            _ => None,
        }
    }

    /// The part that a path of indices and fields leads to.
    pub(crate) fn at(&self, path: &[Step]) -> Option<&Self> {
        path.iter().try_fold(self, |ty, step| match *step {
            Step::Index(_) => ty.element(),
            Step::Field { variant, index } => ty.fields(variant).get(index).map(|field| &field.ty),
            Step::Tag => None,
        })
    }

    /// Where a path leads, in bytes, if its indices are constants inside their arrays.
    pub(crate) fn offset_of(&self, path: &[Step]) -> Option<usize> {
        match (self.kind(), path) {
            (_, [] | [Step::Tag]) => Some(0),
            (TypeKind::Array(element, len), [Step::Index(index), rest @ ..]) => {
                let index = usize::try_from(index.integer()?).ok().filter(|index| index < len)?;
                Some(index * element.size() + element.offset_of(rest)?)
            }
            (_, [Step::Field { variant, index }, rest @ ..]) => {
                let field = self.fields(*variant).get(*index)?;
                Some(field.offset + field.ty.offset_of(rest)?)
            }
            _ => None,
        }
    }

    /// The element, if this is an array.
    pub(crate) fn element(&self) -> Option<&Self> {
        if let TypeKind::Array(element, _) = self.kind() { Some(element) } else { None }
    }
}

impl Index<Var> for Symbols {
    type Output = Variable;

    fn index(&self, var: Var) -> &Variable {
        &self.vars[var.0]
    }
}

impl IndexMut<Var> for Symbols {
    fn index_mut(&mut self, var: Var) -> &mut Variable {
        &mut self.vars[var.0]
    }
}

impl Index<MemoryId> for Symbols {
    type Output = Memory;

    fn index(&self, memory: MemoryId) -> &Memory {
        &self.memories[memory.0]
    }
}

impl IndexMut<MemoryId> for Symbols {
    fn index_mut(&mut self, memory: MemoryId) -> &mut Memory {
        &mut self.memories[memory.0]
    }
}
