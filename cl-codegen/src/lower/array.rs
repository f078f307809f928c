//! Arrays and slices.

use super::cell::Shape;
use super::memory::extended;
use super::value::{Array, Base, CellId, Location, Place, Value, Window};
use super::{Flow, Lowering, Stop};
use crate::ir::{Binary, Const, Operand, Rvalue, Space, Step, Stmt};
use crate::message::Part;
use crate::syntax::Spec;
use crate::{Scalar, TypeKind};
use std::rc::Rc;
use std::sync::Arc;

impl Lowering {
    /// The length of the whole array, whatever the window.
    pub(super) fn array_len(&mut self, location: &Location) -> Flow<usize> {
        match &location.base {
            Base::Frozen(Value::Array(Array::Elements(elements))) => return Ok(elements.len()),
            Base::Frozen(Value::Array(Array::Repeat(_, len) | Array::Blank(len))) => return Ok(*len),
            Base::Frozen(_) => {}
            Base::Cell(cell, _) => match self.observe(*cell) {
                Shape::Array(_, len) => return Ok(len),
                Shape::Empty => return Err(Stop::Diverged),
                _ => {}
            },
            Base::Memory(_, _, ty) => {
                if let TypeKind::Array(_, len) = ty.kind() {
                    return Ok(*len);
                }
            }
        }
        self.expected("an array or a slice")
    }

    pub(super) fn len(&mut self, place: &Place) -> Flow<Operand> {
        let mut len = None;
        for (chosen, location) in place.0.iter().rev() {
            let own = match location.window {
                Some(window) => window.len,
                None => Operand::usize(self.array_len(location)?),
            };
            len = Some(len.map_or(own, |other| self.compute(Rvalue::Select(*chosen, own, other))));
        }
        len.ok_or(Stop::Diverged)
    }

    pub(super) fn check_index(&mut self, index: Operand, len: Operand) -> Flow<()> {
        let number = |at| Part::Value(at, Scalar::USIZE, Spec::DISPLAY);
        let inside = self.binary(Binary::Lt, index, len);
        self.unless(inside, |l| {
            let before = "index out of bounds: the len is ";
            let between = " but the index is ";
            l.fault(vec![Part::Text(before), number(0), Part::Text(between), number(1)], vec![len, index])
        })
    }

    pub(super) fn checked_element(&mut self, place: &Place, index: Operand) -> Flow<Place> {
        let len = self.len(place)?;
        self.check_index(index, len)?;
        self.element(place, index)
    }

    pub(super) fn element(&mut self, place: &Place, index: Operand) -> Flow<Place> {
        self.project(place, |l, location| l.element_at(location, index))
    }

    /// An index is only computed for the location in use, or with a result that nothing uses, so it may wrap.
    fn offset(&mut self, location: &Location, index: Operand) -> Operand {
        location.window.map_or(index, |window| self.binary(Binary::Add, window.start, index))
    }

    pub(super) fn window(&mut self, place: &Place, start: Operand, len: Operand) -> Flow<Place> {
        self.project(place, |l, location| {
            let start = l.offset(location, start);
            Ok(l.lend(location, Location { window: Some(Window { start, len }), ..location.clone() }))
        })
    }

    pub(super) fn element_at(&mut self, location: &Location, index: Operand) -> Flow<Location> {
        let index = self.offset(location, index);
        let unsized_memory = matches!(&location.base, Base::Memory(_, path, _) if path.is_empty());
        let len = self.array_len(location)?;
        if !(unsized_memory && len == 0) && index.integer().unwrap_or(0) >= len as i128 {
            return Err(Stop::Diverged);
        }
        match &location.base {
            Base::Frozen(Value::Array(Array::Repeat(element, _))) => Ok(Location::of((**element).clone())),
            Base::Frozen(array @ Value::Array(Array::Elements(elements))) => match index.integer() {
                Some(index) => Ok(Location::of(elements[index as usize].clone())),
                None => {
                    let stored = self.place_in_memory(array)?;
                    self.element_at(&stored, index)
                }
            },
            Base::Frozen(_) => Err(Stop::Diverged),
            Base::Cell(cell, indices) => match self.observe(*cell) {
                Shape::Array(element, _) => Ok(Base::Cell(element, [indices, &[index][..]].concat()).into()),
                _ => Err(Stop::Diverged),
            },
            Base::Memory(memory, path, ty) => match ty.kind() {
                TypeKind::Array(element, _) => {
                    let element = Base::Memory(*memory, extended(path, Step::Index(index)), element.clone());
                    Ok(self.lend(location, element.into()))
                }
                _ => Err(Stop::Diverged),
            },
        }
    }

    /// A reference to an element may outlast this iteration of a loop, as the array does. So each array has one cell,
    /// however often the loop is lowered.
    fn place_in_memory(&mut self, array: &Value) -> Flow<Location> {
        let known = self.array_cells.iter().copied().find(|cell| self.cells[cell.0].stands_for.as_ref() == Some(array));
        let cell = known.unwrap_or_else(|| {
            let cell = self.new_cell(if array.is_constant() { "table" } else { "elements" });
            self.cells[cell.0].stands_for = Some(array.clone());
            self.array_cells.push(cell);
            cell
        });
        if !array.is_constant() {
            // An earlier use may lie on another path.
            self.write_cell(cell, &[], array)?;
        } else if known.is_none() {
            self.fill_table(cell, array)?;
        }
        Ok(Base::Cell(cell, Vec::new()).into())
    }

    /// Writes the array as any other, and turns the stores into initial values.
    fn fill_table(&mut self, cell: CellId, array: &Value) -> Flow<()> {
        // A table holds no loans, and their marks would come between its stores.
        let loan_marks = self.loan_marks.take();
        let growth_before = self.growth_mark();
        let stores = self.branch(|l| l.write_cell(cell, &[], &spelled_out(array)));
        self.shrink_to(growth_before);
        self.loan_marks = loan_marks;
        for stmt in stores? {
            let Stmt::Store(address, Operand::Const(value)) = stmt else { return self.expected("a constant") };
            let memory = &mut self.symbols.memories[address.memory.0];
            let mut ty = &memory.ty;
            let mut at = 0;
            for step in &address.path {
                if let (TypeKind::Array(element, len), Step::Index(index)) = (ty.kind(), step) {
                    ty = element;
                    at = at * len + index.integer().unwrap_or(0) as usize;
                }
            }
            if memory.space == Space::Private {
                let zeros = vec![Const { bits: 0, ..value }; memory.ty.size() / value.ty.size()];
                memory.space = Space::Constant(zeros.into());
            }
            if let Space::Constant(values) = &mut memory.space {
                Arc::make_mut(values)[at] = value;
            }
        }
        Ok(())
    }

    /// Moves arrays of computed elements into memory once, since each use with a computed index would do so again.
    pub(super) fn settled(&mut self, name: &str, value: Value) -> Flow<Value> {
        match &value {
            Value::Array(Array::Elements(_)) if !value.is_constant() => self.stored(name, &value),
            _ => Ok(value),
        }
    }

    /// A copy of an array that may change.
    pub(super) fn snapshot(&mut self, location: Location) -> Flow<Value> {
        self.stored("copy", &Value::Array(Array::Stored(Rc::new(location))))
    }

    /// Copies an array to memory that will not change.
    fn stored(&mut self, name: &str, array: &Value) -> Flow<Value> {
        let cell = self.new_cell(name);
        self.write_cell(cell, &[], array)?;
        self.cells[cell.0].is_final = true;
        self.read_cell(cell, &[])
    }

    pub(super) fn write_array(&mut self, to: &Location, array: &Array) -> Flow<()> {
        let write = |l: &mut Self, index: Operand, value: &Value| {
            let element = l.element_at(to, index)?;
            l.write_at(&element, value)
        };
        match array {
            Array::Blank(_) => Ok(()),
            Array::Elements(elements) => {
                elements.iter().enumerate().try_for_each(|(index, value)| write(self, Operand::usize(index), value))
            }
            Array::Repeat(value, len) => self.for_each_index(*len, |l, index| write(l, index, value)),
            Array::Stored(from) => {
                let len = self.array_len(from)?;
                self.for_each_index(len, |l, index| {
                    let element = l.element_at(from, index)?;
                    // An inner array is copied straight across, with no snapshot between.
                    let value = match l.is_array(&element) {
                        true => Value::Array(Array::Stored(Rc::new(element))),
                        false => l.read_at(&element)?,
                    };
                    write(l, index, &value)
                })
            }
        }
    }

    fn is_array(&self, location: &Location) -> bool {
        match &location.base {
            Base::Frozen(_) => false,
            Base::Cell(cell, _) => matches!(self.cells[cell.0].shape, Shape::Array(..)),
            Base::Memory(_, _, ty) => matches!(ty.kind(), TypeKind::Array(..)),
        }
    }
}

/// The same constant with each `[x; N]` written out, so that storing it takes no loop.
fn spelled_out(value: &Value) -> Value {
    match value {
        Value::Array(Array::Repeat(element, len)) => {
            Value::Array(Array::Elements(vec![spelled_out(element); *len].into()))
        }
        Value::Array(Array::Elements(elements)) => {
            Value::Array(Array::Elements(elements.iter().map(spelled_out).collect()))
        }
        Value::Compound(compound) => {
            let mut compound = (**compound).clone();
            compound.variants.iter_mut().flatten().flatten().for_each(|field| *field = spelled_out(field));
            Value::Compound(Rc::new(compound))
        }
        other => other.clone(),
    }
}
