//! Expressions that give a value or a place.

use super::memory::constant;
use super::value::{Array, Head, Place, Value};
use super::{Flow, Lowering};
use crate::definition::{FnDef, Intrinsic, Probe, RustType};
use crate::ir::{Const, Operand};
use crate::syntax::{Expr, Literal, NumberType, ProbeId};
use crate::{Adt, AdtKind, Scalar};
use std::rc::Rc;

/// Whether a temporary that stands in for a place may be written.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Write,
}

impl Lowering {
    pub(super) fn value(&mut self, expr: &'static Expr) -> Flow<Value> {
        let value = self.evaluate(expr)?;
        self.note_native_size(expr, &value);
        Ok(value)
    }

    fn evaluate(&mut self, expr: &'static Expr) -> Flow<Value> {
        Ok(match expr {
            Expr::Literal(literal) => self.literal(literal, None)?,
            Expr::Local(_) | Expr::Field(..) | Expr::Index(..) | Expr::Deref(_) => {
                let place = self.place(expr, Access::Read)?;
                self.read(&place)?
            }
            Expr::Item(probe) => self.item(*probe)?,
            Expr::Constructor(probe, name) => match *self.probe(*probe) {
                Probe::Adt(adt, _) => {
                    Value::record(Head::Constructor(adt, self.variant_named(adt, name, &[])?), Vec::new())
                }
                _ => self.item(*probe)?,
            },
            Expr::Tuple(elements, probe) => {
                let types = match probe.map(|probe| self.probe(probe)) {
                    Some(Probe::Types(types)) => types.clone(),
                    _ => Vec::new(),
                };
                let values = elements.iter().enumerate().map(|(i, e)| self.value_as(e, types.get(i).copied()));
                Value::tuple(values.collect::<Flow<_>>()?)
            }
            Expr::Array(elements, probe) => {
                let ty = probe.and_then(|probe| self.array_type(probe)).map(|(element, _)| element);
                Value::Array(Array::Elements(elements.iter().map(|e| self.value_as(e, ty)).collect::<Flow<_>>()?))
            }
            Expr::Repeat(element, probe) => {
                let Some((ty, len)) = self.array_type(*probe) else { return self.expected("an array type") };
                Value::Array(Array::Repeat(Rc::new(self.value_as(element, Some(ty))?), len))
            }
            Expr::Record(probe, variant, fields, rest) => self.record(*probe, variant, fields, *rest)?,
            Expr::Borrow(inner) => Value::Ref(self.place(inner, Access::Read)?),
            Expr::BorrowMut(inner) => Value::Ref(self.place(inner, Access::Write)?),
            Expr::Unary(_, operand, probe, position) => {
                let operand = self.value(operand)?;
                self.move_to(*position);
                self.call(self.callee(*probe)?, vec![operand])?
            }
            Expr::Binary(op, left, right, probe, position) => self.operator(*op, left, right, *probe, *position)?,
            Expr::Assign(target, value) => {
                let value = self.value(value)?;
                self.assign(target, &value)?;
                Value::unit()
            }
            Expr::Destructure(pat, value) => {
                let place = Place::frozen(self.value(value)?);
                self.bind(pat, &place, None, None)?;
                Value::unit()
            }
            Expr::Compound(_, target, value, probe, position, order) => {
                self.compound_assignment(target, value, *probe, *position, *order)?;
                Value::unit()
            }
            Expr::Cast(operand, probe) => {
                let Probe::Scalar(to) = *self.probe(*probe) else { return self.expected("a cast to a number") };
                Value::Scalar(match self.value(operand)? {
                    Value::Scalar(operand) => self.cast(operand, to),
                    other => self.discriminant(&Place::frozen(other), to)?,
                })
            }
            Expr::Closure(closure) => self.closure(closure)?,
            Expr::Block(stmts, tail) => {
                self.statements(stmts)?;
                tail.map_or(Ok(Value::unit()), |tail| self.value(tail))?
            }
            Expr::Try(operand, convert, position) => self.question_mark(operand, *convert, *position)?,
            Expr::Panic(format, position) => return self.panic(format, *position),
            Expr::Print(format, stream, position) => self.print(format, *stream, *position)?,
            _ => self.join(|l, dest| l.value_into(expr, dest))?,
        })
    }

    /// The value, coerced to a type.
    pub(super) fn value_as(&mut self, expr: &'static Expr, ty: Option<RustType>) -> Flow<Value> {
        let value = self.value(expr)?;
        self.coerce(value, ty.map(RustType::references))
    }

    pub(super) fn assign(&mut self, target: &'static Expr, value: &Value) -> Flow<()> {
        let place = self.place(target, Access::Write)?;
        self.write(&place, value)
    }

    pub(super) fn place(&mut self, expr: &'static Expr, access: Access) -> Flow<Place> {
        match expr {
            Expr::Local(local) => match self.frame().locals.get(*local as usize) {
                Some(Some(place)) => Ok(place.clone()),
                _ => self.expected("a variable in scope"),
            },
            Expr::Field(base, name) => {
                let base = self.place(base, access)?;
                let base = self.innermost(base)?;
                self.named_field(&base, 0, name)
            }
            Expr::Deref(reference) => {
                let reference = self.value(reference)?;
                self.referent(reference)
            }
            Expr::Index(base, index, probe, position) => {
                let base = self.place(base, access)?;
                let base = self.innermost(base)?;
                let index = self.value(index)?;
                self.move_to(*position);
                let callee = self.callee(*probe)?;
                if let (FnDef::Intrinsic(Intrinsic::Index), Value::Scalar(index)) = (&*self.define(callee), &index) {
                    return self.checked_element(&base, *index);
                }
                let element = self.call(callee, vec![Value::Ref(base), index])?;
                self.referent(element)
            }
            _ => {
                let value = self.value(expr)?;
                self.temporary(value, access)
            }
        }
    }

    pub(super) fn temporary(&mut self, value: Value, access: Access) -> Flow<Place> {
        match (access, &value) {
            (Access::Write, _) => Ok(self.variable("temporary", &value)?.into()),
            (Access::Read, _) => Ok(Place::frozen(value)),
        }
    }

    /// `scrutinee` is the type of what a literal in a pattern is matched against.
    pub(super) fn literal(&mut self, literal: &Literal, scrutinee: Option<Scalar>) -> Flow<Value> {
        let number = |ty: NumberType| match (ty, scrutinee) {
            (NumberType::Suffix(scalar), _) | (NumberType::Scrutinee, Some(scalar)) => Ok(scalar),
            (NumberType::Inferred(probe), _) if let Probe::Scalar(scalar) = self.probe(probe) => Ok(*scalar),
            _ => self.expected("a number"),
        };
        Ok(Value::Scalar(Operand::Const(match *literal {
            Literal::Text(text) => return Ok(Value::text(text)),
            Literal::Bool(value) => Const::bool(value),
            Literal::Char(value) => Const::int(Scalar::Char, u32::from(value).into()),
            Literal::Int(value, ty) => Const::int(number(ty)?, value),
            Literal::Float(single, double, ty) => match number(ty)? {
                Scalar::F32 => Const { ty: Scalar::F32, bits: single.into() },
                ty => Const { ty, bits: double },
            },
        })))
    }

    pub(super) fn item(&mut self, probe: ProbeId) -> Flow<Value> {
        match *self.probe(probe) {
            Probe::Constant(evaluate) => Ok(constant(&evaluate())),
            Probe::Text(text) => Ok(Value::text(text)),
            Probe::Unit(adt, variant) if adt.variants[variant].fields.is_empty() => {
                Ok(Value::variant(adt, variant, Vec::new()))
            }
            Probe::Unit(..) => self.error("a constant in device code needs an upper-case name, such as `LIMIT`"),
            _ => Ok(Value::record(Head::Function(self.callee(probe)?), Vec::new())),
        }
    }

    fn array_type(&self, probe: ProbeId) -> Option<(RustType, usize)> {
        if let Probe::Array(element, len) = *self.probe(probe) { Some((element, len)) } else { None }
    }

    /// A variant imported under another name is known by its fields, where they tell it from the others.
    pub(super) fn variant_named(&self, adt: &Adt, name: &str, fields: &[&str]) -> Flow<usize> {
        if adt.kind != AdtKind::Enum {
            return Ok(0);
        }
        let fits = |variant: usize| fields.iter().all(|field| adt.variants[variant].fields.contains(field));
        let mut fitting = (0..adt.variants.len()).filter(|variant| fits(*variant));
        match (adt.variants.iter().position(|variant| variant.name == name), fitting.next(), fitting.next()) {
            (Some(variant), ..) | (None, Some(variant), None) => Ok(variant),
            _ => self.error(format_args!(
                "`{}` has no variant `{name}`. In device code a variant goes by its own name, \
                 and a constant needs an upper-case one",
                adt.name
            )),
        }
    }

    fn record(
        &mut self,
        probe: ProbeId,
        name: &str,
        written: &'static [(&'static str, Expr)],
        rest: Option<&'static Expr>,
    ) -> Flow<Value> {
        let Probe::Adt(adt, field_types) = *self.probe(probe) else { return self.expected("a struct or an enum") };
        let variant = self.variant_named(adt, name, &written.iter().map(|(name, _)| *name).collect::<Vec<_>>())?;
        let names = adt.variants[variant].fields;
        let types = field_types(variant);
        let mut fields = vec![None; names.len()];
        for (name, expr) in written {
            let Some(index) = names.iter().position(|known| known == name) else { return self.expected("a field") };
            fields[index] = Some(self.value_as(expr, types.get(index).copied())?);
        }
        let rest = rest.map(|rest| self.place(rest, Access::Read)).transpose()?;
        let fields = fields.into_iter().enumerate().map(|(index, field)| match (field, &rest) {
            (Some(value), _) => Ok(value),
            (None, Some(rest)) => self.field(rest, variant, index).and_then(|field| self.read(&field)),
            (None, None) => self.expected("a value for each field"),
        });
        Ok(Value::variant(adt, variant, fields.collect::<Flow<_>>()?))
    }
}
