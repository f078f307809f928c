//! Values and places, as far as they are known at compile time.

use crate::definition::{Callee, FnDef};
use crate::ir::{MemoryId, Operand, Step};
use crate::syntax::{Closure, Function, LocalId};
use crate::{Adt, AdtKind, Scalar, Type};
use std::rc::Rc;

/// An immutable value. Its operands are constants, or variables that nothing assigns again.
#[derive(Clone, PartialEq)]
pub enum Value {
    Scalar(Operand),
    Compound(Rc<Compound>),
    Array(Array),
    Ref(Place),
}

#[derive(Clone, PartialEq)]
pub struct Compound {
    pub head: Head,
    /// The index of the variant, as a `u32`.
    pub tag: Operand,
    /// The fields of each variant that the value may be.
    pub variants: Vec<Option<Vec<Value>>>,
}

/// What a compound is, apart from its data.
#[derive(Clone)]
pub enum Head {
    Adt(&'static Adt),
    /// The fields are its captures.
    Closure(Rc<ClosureType>),
    /// The one field is the tuple of its captures.
    HostClosure(Callee),
    Function(Callee),
    Constructor(&'static Adt, usize),
    Text(&'static str),
    WorkItem,
}

pub struct ClosureType {
    pub syntax: &'static Closure,
    pub function: &'static Function,
    pub definition: Rc<FnDef>,
    /// Each captured variable, and whether the field holds it or a reference to it.
    pub captures: Vec<(LocalId, bool)>,
}

impl PartialEq for Head {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Adt(a), Self::Adt(b)) => a.name == b.name,
            (Self::Closure(a), Self::Closure(b)) => std::ptr::eq(a.syntax, b.syntax),
            (Self::HostClosure(a), Self::HostClosure(b)) | (Self::Function(a), Self::Function(b)) => {
                std::ptr::fn_addr_eq(*a, *b)
            }
            (Self::Constructor(a, i), Self::Constructor(b, j)) => a == b && i == j,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::WorkItem, Self::WorkItem) => true,
            _ => false,
        }
    }
}

#[derive(Clone, PartialEq)]
pub enum Array {
    Elements(Rc<[Value]>),
    Repeat(Rc<Value>, usize),
    /// Has no elements yet; they are written once it is in a variable.
    Blank(usize),
    /// Lies in memory that will not change.
    Stored(Rc<Location>),
}

/// What a reference points to: the first location whose condition holds, or else the last.
#[derive(Clone, PartialEq)]
pub struct Place(pub Vec<(Operand, Location)>);

#[derive(Clone, PartialEq)]
pub struct Location {
    pub base: Base,
    /// For a slice, the part of the array that it covers.
    pub window: Option<Window>,
    /// Present only while [loans are checked](super::loans).
    pub loan: Option<Operand>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Window {
    pub start: Operand,
    pub len: Operand,
}

#[derive(Clone, PartialEq)]
pub enum Base {
    /// An immutable variable or a temporary.
    Frozen(Value),
    /// Part of a mutable variable, with an index for each array around it.
    Cell(CellId, Vec<Operand>),
    Memory(MemoryId, Vec<Step>, Type),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CellId(pub usize);

pub fn tag(variant: usize) -> Operand {
    Operand::int(Scalar::U32, variant as u64)
}

impl Value {
    pub fn unit() -> Self {
        Self::tuple(Vec::new())
    }

    pub fn tuple(fields: Vec<Self>) -> Self {
        Self::record(Head::Adt(Adt::TUPLE), fields)
    }

    pub fn record(head: Head, fields: Vec<Self>) -> Self {
        Self::Compound(Rc::new(Compound { head, tag: tag(0), variants: vec![Some(fields)] }))
    }

    pub fn variant(adt: &'static Adt, variant: usize, fields: Vec<Self>) -> Self {
        let mut variants = vec![None; adt.variants.len().max(1)];
        variants[variant] = Some(fields);
        Self::Compound(Rc::new(Compound { head: Head::Adt(adt), tag: tag(variant), variants }))
    }

    pub fn text(text: &'static str) -> Self {
        Self::Ref(Place::frozen(Self::record(Head::Text(text), Vec::new())))
    }

    /// Whether the value is the same on every run.
    pub fn is_constant(&self) -> bool {
        match self {
            Self::Scalar(operand) => operand.constant().is_some(),
            Self::Compound(compound) => {
                compound.tag.constant().is_some() && compound.fields().all(|field| field.is_constant())
            }
            Self::Array(Array::Elements(elements)) => elements.iter().all(Self::is_constant),
            Self::Array(Array::Repeat(element, _)) => element.is_constant(),
            Self::Array(_) | Self::Ref(_) => false,
        }
    }

    /// Whether it holds nothing that would need a variable.
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Compound(compound) if compound.variants.len() == 1 && compound.fields().all(Self::is_empty))
    }
}

impl Compound {
    /// The fields of all its variants.
    pub fn fields(&self) -> impl Iterator<Item = &Value> {
        self.variants.iter().flatten().flatten()
    }

    pub fn as_enum(&self) -> Option<&'static Adt> {
        match self.head {
            Head::Adt(adt) if adt.kind == AdtKind::Enum => Some(adt),
            _ => None,
        }
    }
}

impl Place {
    pub fn frozen(value: Value) -> Self {
        Location::of(value).into()
    }

    pub fn locations(&self) -> impl Iterator<Item = &Location> {
        self.0.iter().map(|(_, location)| location)
    }
}

impl From<Location> for Place {
    fn from(location: Location) -> Self {
        Self(vec![(Operand::TRUE, location)])
    }
}

impl From<Base> for Location {
    fn from(base: Base) -> Self {
        Self { base, window: None, loan: None }
    }
}

impl Location {
    pub fn of(value: Value) -> Self {
        match value {
            Value::Array(Array::Stored(location)) => (*location).clone(),
            value => Base::Frozen(value).into(),
        }
    }

    /// The parts that are chosen at run time. A variable that holds a reference stores just these.
    pub fn operands_mut(&mut self) -> Vec<&mut Operand> {
        let mut operands = match &mut self.base {
            Base::Frozen(_) => Vec::new(),
            Base::Cell(_, indices) => indices.iter_mut().collect(),
            Base::Memory(_, path, _) => path
                .iter_mut()
                .filter_map(|step| if let Step::Index(index) = step { Some(index) } else { None })
                .collect(),
        };
        operands.extend(self.window.iter_mut().flat_map(|window| [&mut window.start, &mut window.len]));
        operands.extend(&mut self.loan);
        operands
    }
}
