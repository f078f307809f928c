//! Gives one computation its value number and its range.

use super::Given;
use crate::Scalar;
use crate::analysis::interval::{self, Interval};
use crate::analysis::knowledge::{Knowledge, Value};
use crate::analysis::polynomial;
use crate::ir::{Address, Axis, Binary, MemoryId, Operand, Query, Rvalue, Space, Symbols, Unary, fold};
use std::collections::HashMap;

/// No device has groups nearly this long.
const MAX_LOCAL_SIZE: i128 = 1 << 20;

pub struct Evaluator<'a> {
    /// Present in a proof.
    given: Option<Given<'a>>,
    group_size: Option<[usize; 3]>,
    /// The range of each table of integers that has been read so far.
    tables: HashMap<MemoryId, Option<Interval>>,
}

impl<'a> Evaluator<'a> {
    pub fn new(given: Option<Given<'a>>, group_size: Option<[usize; 3]>) -> Self {
        Self { given, group_size, tables: HashMap::new() }
    }

    /// The operands of the computation are values, and its result has the type `ty`.
    pub fn evaluate(&mut self, symbols: &Symbols, known: &mut Knowledge, ty: Scalar, computation: Rvalue) -> Value {
        // What a proof computes, the device computes again, and may round otherwise. So a proof only copies floats.
        if self.given.is_some() && ty.is_float() && !matches!(computation, Rvalue::Use(_)) {
            return known.unknown(ty);
        }
        if let Some(value) = fold(&computation).or_else(|| identity(known, &computation)) {
            return value;
        }
        if let Some(element) = computation.address().and_then(|address| element_of_table(symbols, address)) {
            return element;
        }
        let range = if ty.is_float() { None } else { self.range_of(symbols, known, &computation) };
        let value = match computation {
            Rvalue::Load(ref address) if !symbols.space_of(address).is_read_only() => known.unknown(ty),
            Rvalue::Binary(op, a, b) if op.is_exact() => known.number(ty, Rvalue::Binary(op.wrapping(), a, b)),
            _ => known.number(ty, computation.clone()),
        };
        if let Some(range) = range {
            known.narrow(value, range);
        }
        if let Rvalue::Query(Query::Axis(axis, dimension)) = computation
            && let Some(size) = axis.bound()
        {
            let size = self.evaluate(symbols, known, ty, Rvalue::Query(Query::Axis(size, dimension)));
            let is_inside = known.number(Scalar::Bool, Rvalue::Binary(Binary::Lt, value, size));
            known.assume(is_inside, true);
        }
        known.resolved(value)
    }

    fn range_of(&mut self, symbols: &Symbols, known: &Knowledge, computation: &Rvalue) -> Option<Interval> {
        if let Some(range) = self.given.and_then(|given| given(computation)) {
            return Some(range);
        }
        match *computation {
            Rvalue::Unary(op, a) if !known.ty(a).is_float() => Some(interval::unary(op, known.ty(a), known.range(a))),
            Rvalue::Binary(op, a, b) if !known.ty(a).is_float() => Some(range_of_binary(known, op, a, b)),
            Rvalue::Select(_, a, b) => Some(known.range(a).union(known.range(b))),
            Rvalue::Query(Query::Axis(axis, dimension)) => self.range_of_axis(axis, dimension),
            Rvalue::Load(ref address) if let Space::Constant(elements) = symbols.space_of(address) => {
                let each = elements.iter().map(|element| Interval::point(element.integer()));
                *self.tables.entry(address.memory).or_insert_with(|| each.reduce(Interval::union))
            }
            _ => None,
        }
    }

    fn range_of_axis(&self, axis: Axis, dimension: u8) -> Option<Interval> {
        match axis {
            Axis::LocalSize if let Some(size) = self.group_size => {
                Some(Interval::point(size[usize::from(dimension)] as i128))
            }
            Axis::LocalSize => Some(Interval::new(1, MAX_LOCAL_SIZE)),
            Axis::LocalId => Some(Interval::new(0, MAX_LOCAL_SIZE - 1)),
            Axis::GlobalSize | Axis::GroupCount => Some(Interval::new(1, Scalar::USIZE.max_value())),
            // No launch gets through half of a 64-bit address space.
            Axis::GlobalId | Axis::GroupId => (usize::BITS == 64).then(|| Interval::new(0, Scalar::ISIZE.max_value())),
        }
    }
}

/// The constant at an address, if that is a fixed place in a table.
fn element_of_table(symbols: &Symbols, address: &Address) -> Option<Value> {
    let Space::Constant(elements) = symbols.space_of(address) else { return None };
    let offset = symbols[address.memory].ty.offset_of(&address.path)?;
    elements.get(offset / symbols.type_at(address).size()).map(|element| Operand::Const(*element))
}

fn range_of_binary(known: &Knowledge, op: Binary, a: Value, b: Value) -> Interval {
    let ty = known.ty(a);
    let from_ranges = interval::binary(op, ty, known.range(a), known.range(b));
    let depends_on_difference = matches!(op, Binary::Lt | Binary::Eq | Binary::Sub | Binary::SubExact);
    if depends_on_difference
        && from_ranges.single().is_none()
        && let Some(difference) = polynomial::difference(known, a, b)
    {
        return from_ranges.intersection(interval::binary(op, ty, difference, Interval::point(0)));
    }
    from_ranges
}

/// An operand, or a truth value, that the computation is known to equal.
fn identity(known: &Knowledge, computation: &Rvalue) -> Option<Value> {
    match *computation {
        Rvalue::Use(value) => Some(value),
        Rvalue::Unary(Unary::Cast(to), value) => {
            let &Rvalue::Unary(Unary::Cast(between), source) = known.definition(value)? else { return None };
            let is_lossless = !to.is_float() && !between.is_float() && between.size() >= to.size();
            (is_lossless && known.ty(source) == to).then_some(source)
        }
        Rvalue::Unary(Unary::Not, value) => {
            let &Rvalue::Unary(Unary::Not, inner) = known.definition(value)? else { return None };
            Some(inner)
        }
        Rvalue::Binary(op, a, b) if !known.ty(a).is_float() => integer_identity(known, op, a, b),
        _ => None,
    }
}

fn integer_identity(known: &Knowledge, op: Binary, a: Value, b: Value) -> Option<Value> {
    let x = known.range(a);
    let y = known.range(b);
    let is_less = |a, b| known.is_true(&Rvalue::Binary(Binary::Lt, a, b));
    let is_remainder_by_b = matches!(known.definition(a), Some(Rvalue::Binary(Binary::Rem, _, by)) if *by == b);
    let is_low_bits = |mask: i128| mask >= 0 && (mask as u128 + 1).is_power_of_two();
    match op {
        Binary::Sub | Binary::SubExact => polynomial::remainder(known, a, b),
        Binary::Eq if a == b => Some(Operand::TRUE),
        Binary::Eq if is_less(a, b) || is_less(b, a) => Some(Operand::FALSE),
        Binary::Lt if a == b || is_less(b, a) => Some(Operand::FALSE),
        Binary::Lt if is_remainder_by_b && y.low >= 0 => Some(Operand::TRUE),
        Binary::Min if x.high <= y.low || a == b => Some(a),
        Binary::Max if x.high <= y.low || a == b => Some(b),
        Binary::Min if y.high <= x.low => Some(b),
        Binary::Max if y.high <= x.low => Some(a),
        Binary::And if x.low >= 0 && x.high <= y.low && y.single().is_some_and(is_low_bits) => Some(a),
        Binary::Rem if x.low >= 0 && x.high < y.low => Some(a),
        _ => None,
    }
}
