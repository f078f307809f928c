//! Carries values between a caller and a real function, each of which has its own variables, cells and memories.
//!
//! Whatever a value refers to gets a counterpart on the other side. The counterparts are numbered in the order in which
//! they are met, so two calls whose arguments have the same form give a function the very same start.

use crate::Scalar;
use crate::ir::{MemoryId, Operand, Space, Symbols, Var};
use crate::lower::Lowering;
use crate::lower::cell::{Cell, Leaf, Shape};
use crate::lower::value::{Array, Base, CellId, Compound, Location, Place, Value};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

/// A longer array of constants is a table, which the function is made for.
const MAX_CONSTANTS_PASSED: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    /// Into a function. Each number becomes a parameter, so that calls with other numbers can share the function.
    In,
    /// The same, but what lies behind a reference keeps its constants, and equal variables stay equal. A variable that
    /// holds references tells its targets apart by those, and would otherwise find a new one with each call.
    InKeepingTargets,
    Out,
}

/// The counterpart of each thing that has been met.
#[derive(Default)]
pub struct Counterparts {
    pub vars: HashMap<Var, Operand>,
    pub cells: BTreeMap<CellId, CellId>,
    pub memories: BTreeMap<MemoryId, MemoryId>,
    /// The operand that each new variable stands for, in the order of the variables.
    pub originals: Vec<Operand>,
    /// The [loans](crate::lower::loans) of the references in values. They are followed only within one body.
    pub loans: Vec<Operand>,
    pub has_loans_in_cells: bool,
}

pub struct Transplant<'a> {
    way: Way,
    cells: &'a [Cell],
    symbols: &'a Symbols,
    to: &'a mut Lowering,
    pub counterparts: Counterparts,
    is_behind_reference: bool,
}

impl<'a> Transplant<'a> {
    pub fn new(way: Way, cells: &'a [Cell], symbols: &'a Symbols, to: &'a mut Lowering) -> Self {
        Self { way, cells, symbols, to, counterparts: Counterparts::default(), is_behind_reference: false }
    }

    pub fn value(&mut self, value: &Value) -> Value {
        match value {
            Value::Scalar(operand) => Value::Scalar(self.operand(*operand)),
            Value::Compound(compound) => {
                let tag = self.variable_or_constant(compound.tag);
                let mut copy = Compound { tag, ..(**compound).clone() };
                copy.variants.iter_mut().flatten().flatten().for_each(|field| *field = self.value(field));
                Value::Compound(Rc::new(copy))
            }
            Value::Array(array) => Value::Array(match array {
                Array::Elements(elements) if elements.len() > MAX_CONSTANTS_PASSED && value.is_constant() => {
                    array.clone()
                }
                Array::Elements(elements) => Array::Elements(elements.iter().map(|each| self.value(each)).collect()),
                Array::Repeat(element, len) => Array::Repeat(Rc::new(self.value(element)), *len),
                Array::Blank(len) => Array::Blank(*len),
                Array::Stored(location) => Array::Stored(Rc::new(self.location(location))),
            }),
            Value::Ref(place) => Value::Ref(self.place(place)),
        }
    }

    pub fn place(&mut self, Place(choices): &Place) -> Place {
        Place(choices.iter().map(|(chosen, location)| (self.operand(*chosen), self.location(location))).collect())
    }

    fn location(&mut self, location: &Location) -> Location {
        self.counterparts.loans.extend(location.loan);
        let mut copy = self.target(location);
        let window = copy.window.take();
        for operand in copy.operands_mut() {
            *operand = self.operand(*operand);
        }
        copy.window = window.map(|mut window| {
            // Most slices start at 0, and the length of an array must stay a constant.
            if window.start != Operand::usize(0) {
                window.start = self.operand(window.start);
            }
            window.len = self.variable_or_constant(window.len);
            window
        });
        copy
    }

    /// A location, apart from the operands that are chosen at run time.
    fn target(&mut self, location: &Location) -> Location {
        let base = match &location.base {
            Base::Frozen(value) => {
                let was_behind = std::mem::replace(&mut self.is_behind_reference, true);
                let value = self.value(value);
                self.is_behind_reference = was_behind;
                Base::Frozen(value)
            }
            Base::Cell(cell, indices) => Base::Cell(self.cell(*cell, None), indices.clone()),
            Base::Memory(memory, path, ty) => Base::Memory(self.memory(*memory), path.clone(), ty.clone()),
        };
        Location { base, window: location.window, loan: location.loan }
    }

    fn keeps_identity(&self) -> bool {
        self.way == Way::Out || (self.way == Way::InKeepingTargets && self.is_behind_reference)
    }

    /// A constant `bool` stays, since it mostly switches code off.
    pub fn operand(&mut self, operand: Operand) -> Operand {
        match operand {
            Operand::Const(value) if value.ty != Scalar::Bool && !self.keeps_identity() => {
                self.counterparts.originals.push(operand);
                self.to.symbols.new_temporary(value.ty).into()
            }
            _ => self.variable_or_constant(operand),
        }
    }

    fn variable_or_constant(&mut self, operand: Operand) -> Operand {
        let Operand::Var(var) = operand else { return operand };
        if !self.keeps_identity() {
            return self.new_variable(var).into();
        }
        if let Some(known) = self.counterparts.vars.get(&var) {
            return *known;
        }
        let counterpart = self.new_variable(var).into();
        self.counterparts.vars.insert(var, counterpart);
        counterpart
    }

    fn new_variable(&mut self, original: Var) -> Var {
        self.counterparts.originals.push(original.into());
        self.to.symbols.add(self.symbols[original].clone())
    }

    pub fn memory(&mut self, id: MemoryId) -> MemoryId {
        if let Some(known) = self.counterparts.memories.get(&id) {
            return *known;
        }
        let memory = &self.symbols[id];
        let space = match memory.space {
            Space::Private | Space::Borrowed if self.way == Way::Out => Space::Private,
            Space::Private => Space::Borrowed,
            ref other => other.clone(),
        };
        let symbols = &mut self.to.symbols;
        let counterpart = symbols.equal_table(memory);
        let counterpart = counterpart.unwrap_or_else(|| symbols.new_memory(&memory.name, space, memory.ty.clone()));
        symbols[counterpart].has_holes = memory.has_holes;
        symbols[counterpart].variable = memory.variable;
        self.counterparts.memories.insert(id, counterpart);
        counterpart
    }

    /// `root` is that of the tree which a new counterpart joins.
    pub fn cell(&mut self, id: CellId, root: Option<usize>) -> CellId {
        if let Some(known) = self.counterparts.cells.get(&id) {
            return *known;
        }
        let counterpart = self.to.cell_like(&self.cells[id.0], root);
        self.counterparts.cells.insert(id, counterpart);
        self.to.cells[counterpart.0].shape = self.shape(id);
        counterpart
    }

    /// Gives the counterpart of a cell the variants and targets that the cell has gained.
    pub fn grow_counterpart(&mut self, id: CellId) {
        let counterpart = self.counterparts.cells[&id];
        let shape = self.shape(id);
        match (self.to.cells[counterpart.0].shape.clone(), &shape) {
            (Shape::Ref { targets: old, .. }, Shape::Ref { targets, .. }) => {
                for (target, _) in &targets[old.len()..] {
                    self.to.grow(counterpart, shape.clone(), Some(target));
                }
            }
            _ => self.to.grow(counterpart, shape, None),
        }
    }

    /// The shape for the counterpart of a cell.
    fn shape(&mut self, id: CellId) -> Shape {
        let root = Some(self.to.cells[self.counterparts.cells[&id].0].root);
        let mut shape = self.cells[id.0].shape.clone();
        match &mut shape {
            Shape::Empty => {}
            Shape::Scalar(leaf) => self.replace_leaf(leaf),
            Shape::Compound { tag, variants, .. } => {
                tag.iter_mut().for_each(|leaf| self.replace_leaf(leaf));
                for fields in variants.iter_mut().flatten() {
                    *fields = fields.iter().map(|field| self.cell(*field, root)).collect();
                }
            }
            Shape::Array(element, _) => *element = self.cell(*element, root),
            Shape::Ref { selector, targets } => {
                self.replace_leaf(selector);
                for (target, leaves) in targets {
                    self.counterparts.has_loans_in_cells |= target.loan.is_some();
                    *target = self.target(target);
                    leaves.iter_mut().for_each(|leaf| self.replace_leaf(leaf));
                }
            }
        }
        shape
    }

    fn replace_leaf(&mut self, leaf: &mut Leaf) {
        match leaf {
            Leaf::Var(var) => *var = self.variable(*var),
            Leaf::Array(memory) => *memory = self.memory(*memory),
        }
    }

    /// The counterpart of a mutable variable, or of one that the function has computed.
    pub fn variable(&mut self, var: Var) -> Var {
        self.variable_or_constant(var.into()).variable().expect("only an immutable parameter stands for a constant")
    }
}
