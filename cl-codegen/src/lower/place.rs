//! Reading, writing and projecting places, wherever they lie.

use super::cell::Shape;
use super::memory::extended;
use super::value::{Base, Head, Location, Place, Value};
use super::{Flow, Lowering, Stop};
use crate::ir::{Operand, Rvalue, Step, Stmt};
use crate::{AdtKind, TypeKind};

impl Lowering {
    /// Maps each location, dropping those where the result cannot exist.
    pub(super) fn project(
        &mut self,
        place: &Place,
        mut step: impl FnMut(&mut Self, &Location) -> Flow<Location>,
    ) -> Flow<Place> {
        let mut choices = Vec::with_capacity(place.0.len());
        for (chosen, location) in &place.0 {
            match step(self, location) {
                Ok(projected) => choices.push((*chosen, projected)),
                Err(Stop::Diverged) => {}
                Err(error) => return Err(error),
            }
        }
        if choices.is_empty() { Err(Stop::Diverged) } else { Ok(Place(choices)) }
    }

    /// Runs `body` on the location that is in use at run time.
    pub(super) fn for_each_choice(
        &mut self,
        place: &Place,
        mut body: impl FnMut(&mut Self, &Location) -> Flow<()>,
    ) -> Flow<()> {
        if let [(_, only)] = &place.0[..] {
            return body(self, only);
        }
        let mut chain = None;
        for (chosen, location) in place.0.iter().rev() {
            let block = self.branch(|l| body(l, location))?;
            chain = Some(match chain {
                Some(others) => vec![Stmt::If(*chosen, block, others)],
                None => block,
            });
        }
        self.block.extend(chain.unwrap_or_default());
        Ok(())
    }

    /// The value that `get` gives for the location in use.
    pub(super) fn choose(
        &mut self,
        place: &Place,
        mut get: impl FnMut(&mut Self, &Location) -> Flow<Value>,
    ) -> Flow<Value> {
        if let [(_, only)] = &place.0[..] {
            return get(self, only);
        }
        self.join(|l, dest| {
            l.for_each_choice(place, |l, location| {
                let value = get(l, location)?;
                l.deliver(dest, value)
            })
        })
    }

    pub(super) fn read(&mut self, place: &Place) -> Flow<Value> {
        self.choose(place, Self::read_at)
    }

    pub(super) fn read_at(&mut self, location: &Location) -> Flow<Value> {
        self.note_access(location);
        if let Some(window) = location.window {
            // Only a slice pattern on an array reads a window as a whole.
            let Some(len) = window.len.integer() else { return self.expected("a sized value") };
            let elements = (0..len as usize).map(|index| {
                let element = self.element_at(location, Operand::usize(index))?;
                self.read_at(&element)
            });
            return Ok(Value::Array(super::value::Array::Elements(elements.collect::<Flow<_>>()?)));
        }
        match &location.base {
            Base::Frozen(value) => Ok(value.clone()),
            Base::Cell(cell, indices) => self.read_cell(*cell, indices),
            Base::Memory(memory, path, ty) => self.read_memory(*memory, path, ty),
        }
    }

    pub(super) fn write(&mut self, place: &Place, value: &Value) -> Flow<()> {
        self.for_each_choice(place, |l, location| l.write_at(location, value))
    }

    pub(super) fn write_at(&mut self, location: &Location, value: &Value) -> Flow<()> {
        self.note_access(location);
        match (&location.base, value) {
            (_, Value::Array(array)) if location.window.is_some() => self.write_array(location, array),
            (Base::Cell(cell, indices), _) => self.write_cell(*cell, indices, value),
            (Base::Memory(memory, path, ty), _) => self.write_memory(*memory, path, ty, value),
            (Base::Frozen(_), _) => self.expected("a mutable place"),
        }
    }

    /// How many references deep the value at a location is.
    pub(super) fn depth_at(&self, location: &Location) -> usize {
        match &location.base {
            Base::Frozen(value) => self.depth(value),
            Base::Cell(cell, _) => match &self.cells[cell.0].shape {
                Shape::Ref { targets, .. } => 1 + targets.first().map_or(0, |(target, _)| self.depth_at(target)),
                _ => 0,
            },
            Base::Memory(..) => 0,
        }
    }

    pub(super) fn depth_in(&self, place: &Place) -> usize {
        place.locations().next().map_or(0, |location| self.depth_at(location))
    }

    pub(super) fn depth(&self, value: &Value) -> usize {
        if let Value::Ref(place) = value { 1 + self.depth_in(place) } else { 0 }
    }

    /// Repeats rustc's deref coercion, where the type expected is `depth` references deep.
    pub(super) fn coerce(&mut self, mut value: Value, depth: Option<usize>) -> Flow<Value> {
        while let (Value::Ref(place), Some(depth @ 1..)) = (&value, depth)
            && self.depth(&value) > depth
        {
            value = self.read(place)?;
        }
        Ok(value)
    }

    pub(super) fn referent(&self, value: Value) -> Flow<Place> {
        if let Value::Ref(place) = value { Ok(place) } else { self.expected("a reference") }
    }

    pub(super) fn dereference(&mut self, place: &Place) -> Flow<Place> {
        let value = self.read(place)?;
        self.referent(value)
    }

    /// Follows references to the first thing that is not one.
    pub(super) fn innermost(&mut self, mut place: Place) -> Flow<Place> {
        while self.depth_in(&place) > 0 {
            place = self.dereference(&place)?;
        }
        Ok(place)
    }

    /// The primitive behind any number of references.
    pub(super) fn scalar(&mut self, mut value: Value) -> Flow<Operand> {
        loop {
            match value {
                Value::Scalar(operand) => return Ok(operand),
                Value::Ref(place) => value = self.read(&place)?,
                _ => return self.expected("a number"),
            }
        }
    }

    /// What kind of compound lies at a place, and how many fields its first variant has.
    pub(super) fn head(&mut self, place: &Place) -> Flow<(Head, usize)> {
        for location in place.locations() {
            match &location.base {
                Base::Frozen(Value::Compound(compound)) => {
                    let fields = compound.variants.first().and_then(Option::as_ref).map_or(0, Vec::len);
                    return Ok((compound.head.clone(), fields));
                }
                Base::Cell(cell, _) => match self.observe(*cell) {
                    Shape::Compound { head, variants, .. } => {
                        return Ok((head, variants.first().and_then(Option::as_ref).map_or(0, |fields| fields.len())));
                    }
                    Shape::Empty => continue,
                    _ => {}
                },
                Base::Memory(_, _, ty) => {
                    if let TypeKind::Adt { adt, .. } = ty.kind() {
                        return Ok((Head::Adt(adt), ty.fields(0).len()));
                    }
                }
                Base::Frozen(_) => {}
            }
            return self.expected("a struct, a tuple or an enum");
        }
        Err(Stop::Diverged)
    }

    pub(super) fn tag(&mut self, place: &Place) -> Flow<Operand> {
        let tag = self.choose(place, |l, location| {
            l.note_access(location);
            Ok(Value::Scalar(match &location.base {
                Base::Frozen(Value::Compound(compound)) => compound.tag,
                Base::Frozen(_) => return l.expected("an enum"),
                Base::Cell(cell, indices) => l.cell_tag(*cell, indices)?,
                Base::Memory(memory, path, ty) => l.memory_tag(*memory, path, ty),
            }))
        })?;
        self.scalar(tag)
    }

    /// What `as` gives for the enum at a place.
    pub(super) fn discriminant(&mut self, place: &Place, to: crate::Scalar) -> Flow<Operand> {
        let (Head::Adt(adt), _) = self.head(place)? else { return self.expected("an enum") };
        let tag = self.tag(place)?;
        let mut result = self.cast(tag, to);
        for (index, variant) in adt.variants.iter().enumerate().filter(|(i, v)| v.discriminant != *i as i128) {
            let is = self.binary(crate::ir::Binary::Eq, tag, super::value::tag(index));
            result = self.compute(Rvalue::Select(is, Operand::int(to, variant.discriminant), result));
        }
        Ok(result)
    }

    pub(super) fn field(&mut self, place: &Place, variant: usize, index: usize) -> Flow<Place> {
        self.project(place, |l, location| {
            let found = match &location.base {
                Base::Frozen(Value::Compound(compound)) => compound
                    .variants
                    .get(variant)
                    .and_then(|fields| fields.as_ref()?.get(index).cloned())
                    .map(Location::of),
                Base::Frozen(_) => return l.expected("a value with fields"),
                Base::Cell(cell, indices) => match l.observe(*cell) {
                    Shape::Compound { variants, .. } => variants
                        .get(variant)
                        .and_then(|fields| fields.as_ref()?.get(index).copied())
                        .map(|field| Base::Cell(field, indices.clone()).into()),
                    _ => None,
                },
                Base::Memory(memory, path, ty) => ty.fields(variant).get(index).map(|field| {
                    Base::Memory(*memory, extended(path, Step::Field { variant, index }), field.ty.clone()).into()
                }),
            };
            found.map(|field| l.lend(location, field)).ok_or(Stop::Diverged)
        })
    }

    pub(super) fn named_field(&mut self, place: &Place, variant: usize, name: &str) -> Flow<Place> {
        let index = match self.head(place)? {
            (Head::Adt(adt), count) if adt.kind == AdtKind::Tuple => name.parse().ok().filter(|index| *index < count),
            (Head::Adt(adt), _) if adt.kind == AdtKind::Matrix => return self.matrix_element(place, name),
            (Head::Adt(adt), _) => adt.variants.get(variant).and_then(|v| v.fields.iter().position(|f| *f == name)),
            _ => None,
        };
        match index {
            Some(index) => self.field(place, variant, index),
            None => self.expected(&format!("a value with a field `{name}`")),
        }
    }

    /// rustc has checked that a matrix of this shape has the name.
    fn matrix_element(&mut self, matrix: &Place, name: &str) -> Flow<Place> {
        let columns = self.field(matrix, 0, 0)?;
        let coordinate = ["x", "y", "z", "w", "a", "b"].iter().position(|known| *known == name);
        let (row, column) = match (coordinate, name.as_bytes()) {
            (Some(row), _) if self.len(&columns)?.integer() == Some(1) => (row, 0),
            (Some(column), _) => (0, column),
            (None, &[b'm', row @ b'1'..=b'9', column @ b'1'..=b'9']) => ((row - b'1').into(), (column - b'1').into()),
            _ => return self.error(format_args!("device code cannot use a matrix's `{name}`; index the matrix")),
        };
        let column = self.element(&columns, Operand::usize(column))?;
        self.element(&column, Operand::usize(row))
    }
}
