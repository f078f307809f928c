//! Mutable variables.
//!
//! A variable is a tree of cells with an IR variable at each scalar leaf; inside arrays, each leaf is an array of its
//! own. The tree takes its shape from what is stored in it, so it needs no type: a variant that nothing has stored has
//! no cells, and a reference has one set of leaves for each thing that it may point to. A loop that reads a cell and
//! then makes it grow has been lowered with too little knowledge, and is [lowered again](super::loops).

use super::loops::ActiveLoop;
use super::value::{Array, Base, CellId, Compound, Head, Location, Place, Value, tag};
use super::{Flow, Lowering, Stop};
use crate::ir::{Address, Binary, MemoryId, Operand, Rvalue, Space, Step, Stmt, Var};
use crate::{Scalar, Type};
use std::rc::Rc;

pub struct Cell {
    pub shape: Shape,
    name: Rc<str>,
    /// The lengths of the arrays around it.
    pub lengths: Rc<[usize]>,
    /// It lies in a variant of an enum.
    is_optional: bool,
    /// For a root, that nothing writes its tree any more. An array in it is then read without a copy.
    pub is_final: bool,
    /// The root of its tree. Cells are numbered by age.
    pub root: usize,
    /// How many loops had begun when its shape was last relied on.
    seen_at: u32,
    /// How many references deep its declared type is, for a variable that is assigned later.
    pub depth: Option<usize>,
    /// For a root that only holds an immutable array in memory, that array. It is as old as the array.
    pub stands_for: Option<Value>,
}

#[derive(Clone, PartialEq)]
pub enum Shape {
    Empty,
    Scalar(Leaf),
    Compound { head: Head, tag: Option<Leaf>, variants: Vec<Option<Rc<[CellId]>>> },
    Array(CellId, usize),
    Ref { selector: Leaf, targets: Vec<(Location, Vec<Leaf>)> },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Leaf {
    Var(Var),
    Array(MemoryId),
}

impl Lowering {
    pub(super) fn new_cell(&mut self, name: &str) -> CellId {
        let root = self.cells.len();
        self.cells.push(Cell {
            shape: Shape::Empty,
            name: name.into(),
            lengths: [].into(),
            is_optional: false,
            is_final: false,
            root,
            seen_at: 0,
            depth: None,
            stands_for: None,
        });
        CellId(root)
    }

    /// An empty cell for what one of another body holds. Without a `root`, it starts a tree.
    pub(super) fn cell_like(&mut self, other: &Cell, root: Option<usize>) -> CellId {
        let id = self.new_cell(&other.name);
        let cell = &mut self.cells[id.0];
        cell.lengths = other.lengths.clone();
        cell.is_optional = other.is_optional;
        cell.depth = other.depth;
        cell.root = root.unwrap_or(id.0);
        id
    }

    /// A new variable that holds `value`.
    pub(super) fn variable(&mut self, name: &str, value: &Value) -> Flow<Location> {
        let cell = self.new_cell(name);
        self.write_cell(cell, &[], value)?;
        Ok(Base::Cell(cell, Vec::new()).into())
    }

    fn child(&mut self, parent: CellId, field: Option<&str>, len: Option<usize>) -> CellId {
        let Cell { shape, name, lengths, is_optional, root, .. } = &self.cells[parent.0];
        let name = field.map_or(name.clone(), |field| format!("{name}_{field}").into());
        let lengths = lengths.iter().copied().chain(len).collect();
        self.cells.push(Cell {
            shape: Shape::Empty,
            name,
            lengths,
            is_optional: *is_optional || matches!(shape, Shape::Compound { tag: Some(_), .. }),
            is_final: false,
            root: *root,
            seen_at: 0,
            depth: None,
            stands_for: None,
        });
        CellId(self.cells.len() - 1)
    }

    fn leaf(&mut self, cell: CellId, suffix: &str, ty: Scalar) -> Leaf {
        let Cell { shape, name, lengths, is_optional, .. } = &self.cells[cell.0];
        let name = format!("{name}{suffix}");
        if lengths.is_empty() {
            return Leaf::Var(self.symbols.new_mutable(ty, &name));
        }
        let ty = lengths.iter().rev().fold(Type::scalar(ty), |element, len| Type::array(element, *len));
        let memory = self.symbols.new_memory(name, Space::Private, ty);
        // A reference stores only the operands of the target that it has.
        self.symbols[memory].has_holes = *is_optional || matches!(shape, Shape::Ref { .. });
        Leaf::Array(memory)
    }

    fn read_leaf(&mut self, leaf: Leaf, indices: &[Operand]) -> Operand {
        self.compute(match leaf {
            Leaf::Var(var) => Rvalue::Use(Operand::Var(var)),
            Leaf::Array(memory) => Rvalue::Load(element(memory, indices)),
        })
    }

    fn write_leaf(&mut self, leaf: Leaf, indices: &[Operand], value: Operand) {
        self.emit(match leaf {
            Leaf::Var(var) => Stmt::Assign(var, Rvalue::Use(value)),
            Leaf::Array(memory) => Stmt::Store(element(memory, indices), value),
        });
    }

    /// The cell's shape, noting that the code being written relies on it.
    pub(super) fn observe(&mut self, cell: CellId) -> Shape {
        self.cells[cell.0].seen_at = self.loops_begun;
        self.cells[cell.0].shape.clone()
    }

    /// Gives the cell a wider shape. `target` is what a reference may newly point to.
    pub(super) fn grow(&mut self, cell: CellId, shape: Shape, target: Option<&Location>) {
        self.cells[cell.0].shape = shape;
        let Cell { root, seen_at, .. } = self.cells[cell.0];
        for index in 0..self.loops.len() {
            let active = &self.loops[index];
            // A reference to something made in the loop cannot last into the next iteration.
            let carried = root < active.first_cell && !target.is_some_and(|target| self.made_in(target, active));
            self.loops[index].is_stale |= carried && seen_at >= self.loops[index].number;
        }
    }

    fn made_in(&self, location: &Location, active: &ActiveLoop) -> bool {
        match &location.base {
            Base::Frozen(value) => self.value_made_in(value, active),
            Base::Cell(cell, _) => {
                let root = self.cells[cell.0].root;
                match &self.cells[root].stands_for {
                    Some(array) => self.value_made_in(array, active),
                    None => root >= active.first_cell,
                }
            }
            Base::Memory(..) => false,
        }
    }

    fn value_made_in(&self, value: &Value, active: &ActiveLoop) -> bool {
        let new = |operand: Operand| matches!(operand, Operand::Var(var) if var.0 >= active.first_var);
        let new_location = |location: &Location| {
            self.made_in(location, active) || location.clone().operands_mut().into_iter().any(|operand| new(*operand))
        };
        match value {
            Value::Scalar(operand) => new(*operand),
            Value::Compound(compound) => new(compound.tag) || compound.fields().any(|f| self.value_made_in(f, active)),
            Value::Array(Array::Elements(elements)) => elements.iter().any(|e| self.value_made_in(e, active)),
            Value::Array(Array::Repeat(element, _)) => self.value_made_in(element, active),
            Value::Array(Array::Blank(_)) => false,
            Value::Array(Array::Stored(location)) => new_location(location),
            Value::Ref(place) => place.0.iter().any(|(condition, location)| new(*condition) || new_location(location)),
        }
    }

    pub(super) fn cell_tag(&mut self, cell: CellId, indices: &[Operand]) -> Flow<Operand> {
        let Shape::Compound { tag: leaf, variants, .. } = self.observe(cell) else { return Err(Stop::Diverged) };
        let mut stored = variants.iter().enumerate().filter(|(_, fields)| fields.is_some());
        Ok(match (stored.next(), stored.next(), leaf) {
            (_, Some(_), Some(leaf)) => self.read_leaf(leaf, indices),
            (only, ..) => tag(only.map_or(0, |(variant, _)| variant)),
        })
    }

    pub(super) fn read_cell(&mut self, cell: CellId, indices: &[Operand]) -> Flow<Value> {
        Ok(match self.observe(cell) {
            Shape::Empty => return Err(Stop::Diverged),
            Shape::Scalar(leaf) => Value::Scalar(self.read_leaf(leaf, indices)),
            Shape::Array(..) => {
                let location = Base::Cell(cell, indices.to_vec()).into();
                match self.cells[self.cells[cell.0].root].is_final {
                    true => Value::Array(Array::Stored(Rc::new(location))),
                    false => self.snapshot(location)?,
                }
            }
            Shape::Compound { head, variants, .. } => {
                let tag = self.cell_tag(cell, indices)?;
                let mut read = |fields: &Rc<[CellId]>| fields.iter().map(|f| self.read_cell(*f, indices)).collect();
                let variants = variants.iter().map(|fields| fields.as_ref().map(&mut read).transpose());
                Value::Compound(Rc::new(Compound { head, tag, variants: variants.collect::<Flow<_>>()? }))
            }
            Shape::Ref { selector, targets } => {
                let selector = (targets.len() > 1).then(|| self.read_leaf(selector, indices));
                let mut choices = Vec::new();
                for (number, (mut location, leaves)) in targets.into_iter().enumerate() {
                    for (operand, leaf) in location.operands_mut().into_iter().zip(leaves) {
                        *operand = self.read_leaf(leaf, indices);
                    }
                    let chosen = selector.map_or(Operand::TRUE, |at| self.binary(Binary::Eq, at, tag(number)));
                    choices.push((chosen, location));
                }
                Value::Ref(Place(choices))
            }
        })
    }

    pub(super) fn write_cell(&mut self, cell: CellId, indices: &[Operand], value: &Value) -> Flow<()> {
        if indices.is_empty() && matches!(value, Value::Compound(_) | Value::Array(_)) {
            self.note_overwrite(cell);
        }
        if matches!(self.cells[cell.0].shape, Shape::Empty) {
            let shape = self.first_shape(cell, value)?;
            self.grow(cell, shape, None);
        }
        match (self.cells[cell.0].shape.clone(), value) {
            (Shape::Scalar(leaf), Value::Scalar(operand)) => self.write_leaf(leaf, indices, *operand),
            (Shape::Compound { head, .. }, Value::Compound(compound)) if head == compound.head => {
                self.write_compound(cell, indices, compound)?;
            }
            (Shape::Compound { .. }, Value::Compound(_)) => {
                return self
                    .error("a variable cannot hold different functions or closures; branch at the call instead");
            }
            (Shape::Array(..), Value::Array(array)) => {
                self.write_array(&Base::Cell(cell, indices.to_vec()).into(), array)?;
            }
            (Shape::Ref { targets, .. }, Value::Ref(_)) => {
                // Unless its type is declared, the first assignment gives a variable one, and later ones coerce to it.
                let depth = targets.first().map(|(target, _)| self.depth_at(target) + 1).or(self.cells[cell.0].depth);
                let Value::Ref(place) = self.coerce(value.clone(), depth)? else { return self.expected("a reference") };
                self.for_each_choice(&place, |l, location| l.write_reference(cell, indices, location))?;
            }
            _ => return self.expected("a value of the variable's type"),
        }
        Ok(())
    }

    fn first_shape(&mut self, cell: CellId, value: &Value) -> Flow<Shape> {
        Ok(match value {
            Value::Scalar(operand) => Shape::Scalar(self.leaf(cell, "", self.symbols.type_of(*operand))),
            Value::Compound(compound) => Shape::Compound {
                head: compound.head.clone(),
                tag: (compound.variants.len() > 1).then(|| self.leaf(cell, "_tag", Scalar::U32)),
                variants: vec![None; compound.variants.len()],
            },
            Value::Array(_) => {
                let len = self.array_len(&Location::of(value.clone()))?;
                Shape::Array(self.child(cell, None, Some(len)), len)
            }
            Value::Ref(_) => Shape::Ref { selector: self.leaf(cell, "_which", Scalar::U32), targets: Vec::new() },
        })
    }

    fn write_compound(&mut self, cell: CellId, indices: &[Operand], compound: &Compound) -> Flow<()> {
        let Shape::Compound { head, tag, mut variants } = self.cells[cell.0].shape.clone() else { return Ok(()) };
        if let Some(leaf) = tag {
            self.write_leaf(leaf, indices, compound.tag);
        }
        for (variant, values) in compound.variants.iter().enumerate() {
            let Some(values) = values else { continue };
            if variants[variant].is_none() {
                let fields = (0..values.len()).map(|field| self.child(cell, field_name(&head, variant, field), None));
                variants[variant] = Some(fields.collect());
                self.grow(cell, Shape::Compound { head: head.clone(), tag, variants: variants.clone() }, None);
            }
            for (field, value) in variants[variant].iter().flat_map(|fields| fields.iter()).zip(values) {
                self.write_cell(*field, indices, value)?;
            }
        }
        Ok(())
    }

    fn write_reference(&mut self, cell: CellId, indices: &[Operand], location: &Location) -> Flow<()> {
        let Shape::Ref { selector, mut targets } = self.cells[cell.0].shape.clone() else { return Ok(()) };
        let mut target = location.clone();
        let blank = |operand: &mut Operand| std::mem::replace(operand, Operand::usize(0));
        let operands: Vec<Operand> = target.operands_mut().into_iter().map(blank).collect();
        let number = targets.iter().position(|(known, _)| *known == target).unwrap_or(targets.len());
        if number == targets.len() {
            let suffix = |at: usize| if target.window.is_some() && at + 1 == operands.len() { "_len" } else { "_at" };
            let leaves = (0..operands.len()).map(|at| self.leaf(cell, suffix(at), Scalar::USIZE)).collect();
            targets.push((target.clone(), leaves));
            self.grow(cell, Shape::Ref { selector, targets: targets.clone() }, Some(&target));
        }
        self.write_leaf(selector, indices, tag(number));
        for (leaf, operand) in targets[number].1.iter().zip(operands) {
            self.write_leaf(*leaf, indices, operand);
        }
        Ok(())
    }
}

fn element(memory: MemoryId, indices: &[Operand]) -> Address {
    Address { memory, path: indices.iter().copied().map(Step::Index).collect() }
}

/// Positional fields add nothing to a variable's name.
pub fn field_name(head: &Head, variant: usize, field: usize) -> Option<&'static str> {
    let Head::Adt(adt) = head else { return None };
    adt.variants.get(variant)?.fields.get(field).copied().filter(|name| name.parse::<usize>().is_err())
}
