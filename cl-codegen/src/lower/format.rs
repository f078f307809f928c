//! `panic!` and `println!`.

use super::expr::Access;
use super::value::{Compound, Head, Place, Value, tag};
use super::{Flow, Lowering};
use crate::ir::{Binary, Const, Operand, Report, Rvalue, Stmt};
use crate::message::{Part, SiteKind};
use crate::program::REPORT_VALUES;
use crate::syntax::{Format, Piece, Position, Spec, Stream};
use crate::{AdtKind, Variant};

/// Longer arrays end in `..`.
const ELEMENTS_SHOWN: usize = 8;

impl Lowering {
    pub(super) fn panic(&mut self, format: &'static Format, position: Position) -> Flow<Value> {
        let (parts, values) = self.message(format, position)?;
        self.fault(parts, values)
    }

    pub(super) fn print(&mut self, format: &'static Format, stream: Stream, position: Position) -> Flow<Value> {
        let (parts, values) = self.message(format, position)?;
        let site = self.site(SiteKind::Print(stream), parts);
        self.emit(Stmt::Report(Report { site, values }));
        Ok(Value::unit())
    }

    fn message(&mut self, format: &'static Format, position: Position) -> Flow<(Vec<Part>, Vec<Operand>)> {
        let args = format.args.iter().map(|arg| self.place(arg, Access::Read)).collect::<Flow<Vec<_>>>()?;
        self.move_to(position);
        let mut parts = Vec::new();
        let mut values = Vec::new();
        for piece in format.pieces {
            match piece {
                Piece::Text(text) => parts.push(Part::Text(text)),
                Piece::Arg(index, spec) => parts.extend(self.show(args[*index].clone(), *spec, &mut values)?),
            }
        }
        Ok((parts, values))
    }

    /// Describes a value as a derived `Debug` would, and adds its numbers to `values`.
    fn show(&mut self, place: Place, spec: Spec, values: &mut Vec<Operand>) -> Flow<Vec<Part>> {
        let place = self.innermost(place)?;
        if let Ok(len) = self.len(&place) {
            let count = len.integer().unwrap_or(0) as usize;
            let mut parts = vec![Part::Text("[")];
            for index in 0..count.min(ELEMENTS_SHOWN) {
                parts.extend((index > 0).then_some(Part::Text(", ")));
                let element = self.element(&place, Operand::usize(index))?;
                parts.extend(self.show(element, spec, values)?);
            }
            parts.push(Part::Text(match len.integer() {
                None => "..]",
                Some(_) if count > ELEMENTS_SHOWN => ", ..]",
                Some(_) => "]",
            }));
            return Ok(parts);
        }
        if place.0.len() > 1 && matches!(self.head(&place), Ok((Head::Text(_), _))) {
            return self.show_chosen_text(&place, spec, values);
        }
        let mut slot = |operand| slot(operand, values);
        Ok(match self.read(&place)? {
            Value::Scalar(operand) => {
                vec![slot(operand).map_or(Part::Text(".."), |at| Part::Value(at, self.symbols.type_of(operand), spec))]
            }
            Value::Compound(compound) if compound.variants.len() == 1 => {
                self.show_variant(&compound, 0, spec, values)?
            }
            Value::Compound(compound) => match slot(compound.tag) {
                Some(at) => {
                    let variants = (0..compound.variants.len()).map(|v| self.show_variant(&compound, v, spec, values));
                    vec![Part::Choice(at, variants.collect::<Flow<_>>()?)]
                }
                None => vec![Part::Text("..")],
            },
            _ => vec![Part::Text("..")],
        })
    }

    fn show_chosen_text(&mut self, place: &Place, spec: Spec, values: &mut Vec<Operand>) -> Flow<Vec<Part>> {
        let mut which = tag(place.0.len() - 1);
        for (index, (chosen, _)) in place.0.iter().enumerate().rev().skip(1) {
            which = self.compute(Rvalue::Select(*chosen, tag(index), which));
        }
        let Some(at) = slot(which, values) else { return Ok(vec![Part::Text("..")]) };
        let texts = place.locations().map(|text| self.show(text.clone().into(), spec, values));
        Ok(vec![Part::Choice(at, texts.collect::<Flow<_>>()?)])
    }

    fn show_variant(
        &mut self,
        compound: &Compound,
        variant: usize,
        spec: Spec,
        values: &mut Vec<Operand>,
    ) -> Flow<Vec<Part>> {
        let (adt, fields) = match (&compound.head, &compound.variants[variant]) {
            (Head::Text(text), _) if spec == Spec::DISPLAY => return Ok(vec![Part::Text(text)]),
            (Head::Text(text), _) => return Ok(vec![Part::Formatted(text, spec)]),
            (Head::Adt(adt), Some(fields)) => (adt, fields),
            _ => return Ok(vec![Part::Text("..")]),
        };
        let declared = adt.variants.get(variant).unwrap_or(&Variant { name: "", fields: &[], discriminant: 0 });
        let named = declared.fields.first().is_some_and(|name| *name != "0");
        let (open, close) = match (named, fields.len(), adt.kind) {
            (true, ..) => (" { ", " }"),
            (_, 1, AdtKind::Tuple) => ("(", ",)"),
            (_, 0, AdtKind::Struct | AdtKind::Enum) => ("", ""),
            _ => ("(", ")"),
        };
        let mut parts = vec![Part::Text(declared.name), Part::Text(open)];
        for (index, field) in fields.iter().enumerate() {
            parts.extend((index > 0).then_some(Part::Text(", ")));
            parts.extend(named.then(|| [declared.fields[index], ": "].map(Part::Text)).into_iter().flatten());
            // A reference in a variant that is not the live one may point anywhere.
            let field = match field {
                Value::Ref(_) if compound.tag.constant().is_none() => self.number_if_live(compound, variant, field)?,
                _ => Some(field.clone()),
            };
            match field {
                Some(field) => parts.extend(self.show(Place::frozen(field), spec, values)?),
                None => parts.push(Part::Text("..")),
            }
        }
        parts.push(Part::Text(close));
        Ok(parts)
    }

    /// The number behind a reference in a variant, which is read only if that variant is the live one.
    fn number_if_live(&mut self, compound: &Compound, variant: usize, reference: &Value) -> Flow<Option<Value>> {
        let mut number = None;
        let mut read = self.branch(|l| {
            let place = l.innermost(Place::frozen(reference.clone()))?;
            if l.len(&place).is_err() && l.head(&place).is_err() {
                number = Some(l.scalar(Value::Ref(place))?);
            }
            Ok(())
        })?;
        let Some(number) = number else { return Ok(None) };
        let ty = self.symbols.type_of(number);
        let shown = self.symbols.new_mutable(ty, "shown");
        self.emit(Stmt::Assign(shown, Rvalue::Use(Operand::Const(Const { ty, bits: 0 }))));
        read.push(Stmt::Assign(shown, Rvalue::Use(number)));
        let live = self.binary(Binary::Eq, compound.tag, tag(variant));
        self.emit(Stmt::If(live, read, Vec::new()));
        Ok(Some(Value::Scalar(self.compute(Rvalue::Use(Operand::Var(shown))))))
    }
}

/// Where the report carries an operand, if it has room.
fn slot(operand: Operand, values: &mut Vec<Operand>) -> Option<usize> {
    let known = values.iter().position(|value| *value == operand);
    known.or_else(|| (values.len() < REPORT_VALUES).then(|| values.push(operand)).map(|()| values.len() - 1))
}
