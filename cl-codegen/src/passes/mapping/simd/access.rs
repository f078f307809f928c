//! Loads and stores at places that differ between lanes.
//!
//! The emitter makes one instruction of an access to `x[first + lane]`, and takes any other lane by lane. So an index
//! is written in that form where it is known to have it, or else tested for it where it [often](super::patterns) has.
//! An idle lane stores nothing, and loads the first element, which exists because an active lane loads another.

use super::divergence::Divergence;
use super::mask::Masker;
use super::patterns::Pattern;
use crate::Scalar;
use crate::ir::{Address, Axis, Binary, Block, Builder, Operand, Query, Rvalue, Space, Step, Stmt, Unary, Var};
use std::collections::HashMap;

/// All lanes then lie so close together that an index which wraps between them is negative or huge.
const MAX_STEP: i128 = 1 << 16;

/// The integer `first + lane * step`, which wraps in its type.
#[derive(Clone, Copy)]
struct Progression {
    first: Operand,
    step: i128,
}

/// The temporaries that are progressions.
#[derive(Default)]
pub struct Progressions(HashMap<Var, Progression>);

impl Progressions {
    /// Learns of an assignment that all lanes make, and appends the computation of its first lane.
    pub fn follow(&mut self, var: Var, value: &Rvalue, divergence: &Divergence, out: &mut Builder) {
        let ty = out.symbols[var].ty;
        if out.symbols[var].mutable || !divergence.varies(var.into()) || ty.is_float() || ty.size() < 4 {
            return;
        }
        if let Some((first, step)) = self.derive(value, divergence, out).filter(|(_, step)| step.abs() <= MAX_STEP) {
            let first = out.compute(first);
            // Folding may have left a variable that changes.
            let first = if out.symbols.is_immutable(first) { first } else { out.compute(Rvalue::Use(first)) };
            self.0.insert(var, Progression { first, step });
        }
    }

    fn derive(&self, value: &Rvalue, divergence: &Divergence, out: &Builder) -> Option<(Rvalue, i128)> {
        let of = |operand: Operand| match operand {
            Operand::Var(var) if divergence.varies(operand) => self.0.get(&var).copied(),
            first => Some(Progression { first, step: 0 }),
        };
        match *value {
            Rvalue::Query(Query::Axis(Axis::LocalId, 0)) => Some((Rvalue::Use(Operand::usize(0)), 1)),
            Rvalue::Use(a) => of(a).map(|a| (Rvalue::Use(a.first), a.step)),
            // Widening would show where the lanes have wrapped.
            Rvalue::Unary(cast @ Unary::Cast(to), a) if to.size() <= out.symbols.type_of(a).size() => {
                of(a).map(|a| (Rvalue::Unary(cast, a.first), a.step))
            }
            Rvalue::Binary(op, a, b) if !op.is_overflow_test() => {
                let (left, right) = (of(a)?, of(b)?);
                let step = match (op.wrapping(), a.integer(), b.integer()) {
                    (Binary::Add, ..) => left.step + right.step,
                    (Binary::Sub, ..) => left.step - right.step,
                    (Binary::Mul, Some(factor), _) => right.step * factor,
                    (Binary::Mul, _, Some(factor)) => left.step * factor,
                    (Binary::Shl, _, Some(count @ 0..32)) => left.step << count,
                    _ => return None,
                };
                Some((Rvalue::Binary(op.wrapping(), left.first, right.first), step))
            }
            _ => None,
        }
    }

    /// Only an index of a type in which a wrapped value cannot lie inside a slice.
    fn of_index(&self, index: Operand, out: &Builder) -> Option<Progression> {
        let progression = *self.0.get(&index.variable()?)?;
        (progression.step > 0 && cannot_wrap(out.symbols.type_of(index))).then_some(progression)
    }
}

fn cannot_wrap(index: Scalar) -> bool {
    matches!(index, Scalar::I32 | Scalar::I64 | Scalar::USIZE)
}

/// A better address for an access, and when it may be used.
struct Shortcut {
    condition: Operand,
    address: Address,
}

impl Masker {
    /// A value that active lanes get from the address.
    pub(super) fn load(&self, address: &Address, out: &mut Builder) -> Rvalue {
        if let Some((input, index)) = self.slice_and_index(address, out)
            && let Some(progression) = self.progressions.of_index(index, out)
        {
            let direct = self.along(address, progression, out);
            if self.all_are_active {
                return Rvalue::Load(direct);
            }
            // Idle lanes may load as well, as long as they stay inside the slice.
            let condition = self.lies_inside(input, progression, out);
            return self.load_either(Shortcut { condition, address: direct }, address, out);
        }
        let safe = self.for_all_lanes(address, out);
        match self.likely_shortcut(address, &safe, out) {
            Some(shortcut) => self.load_either(shortcut, address, out),
            None => Rvalue::Load(safe),
        }
    }

    fn load_either(&self, shortcut: Shortcut, address: &Address, out: &mut Builder) -> Rvalue {
        let loaded = out.symbols.new_mutable(out.symbols.type_at(address), "loaded");
        let mut gather = Block::new();
        let safe = self.for_all_lanes(address, &mut out.symbols.append_to(&mut gather));
        gather.push(Stmt::Assign(loaded, Rvalue::Load(safe)));
        out.push(Stmt::If(shortcut.condition, vec![Stmt::Assign(loaded, Rvalue::Load(shortcut.address))], gather));
        Rvalue::Use(loaded.into())
    }

    pub(super) fn store(&self, address: &Address, value: Operand, out: &mut Builder) {
        let is_uniform = address.indices().all(|index| !self.divergence.varies(index));
        if is_uniform && *out.symbols.space_of(address) == Space::Private {
            let mask = self.mask(out);
            let old = out.load(address.clone());
            let blended = out.compute(Rvalue::Select(mask, value, old));
            return out.push(Stmt::Store(address.clone(), blended));
        }
        let Some(shortcut) = self.shortcut_for_store(address, out) else {
            return self.guarded(Stmt::Store(address.clone(), value), out);
        };
        let direct = Stmt::Store(shortcut.address, value);
        if shortcut.condition == Operand::TRUE {
            return out.push(direct);
        }
        let mut scatter = Block::new();
        self.guarded(Stmt::Store(address.clone(), value), &mut out.symbols.append_to(&mut scatter));
        out.push(Stmt::If(shortcut.condition, vec![direct], scatter));
    }

    fn shortcut_for_store(&self, address: &Address, out: &mut Builder) -> Option<Shortcut> {
        let (_, index) = self.slice_and_index(address, out)?;
        let shortcut = match self.progressions.of_index(index, out) {
            Some(progression) => Shortcut { condition: Operand::TRUE, address: self.along(address, progression, out) },
            None if self.patterns.at(out.symbols, address) == Pattern::Consecutive => {
                let safe = self.for_all_lanes(address, out);
                self.likely_shortcut(address, &safe, out)?
            }
            None => Shortcut { condition: Operand::TRUE, address: address.clone() },
        };
        if self.all_are_active {
            return Some(shortcut);
        }
        let mask = self.mask(out);
        let all_are_active = self.all(mask, out);
        Some(Shortcut { condition: out.and(shortcut.condition, all_are_active), ..shortcut })
    }

    /// The input and the index, if the address lies in a slice and no other part of it varies.
    fn slice_and_index(&self, address: &Address, out: &Builder) -> Option<(usize, Operand)> {
        let Space::Global { input, .. } = *out.symbols.space_of(address) else { return None };
        let Step::Index(index) = *address.path.first()? else { return None };
        let others_are_uniform = address.indices().skip(1).all(|index| !self.divergence.varies(index));
        (self.divergence.varies(index) && others_are_uniform).then_some((input, index))
    }

    /// The address with index 0 in the idle lanes.
    fn for_all_lanes(&self, address: &Address, out: &mut Builder) -> Address {
        let mask = self.mask(out);
        let mut safe = address.clone();
        safe.operands_mut(&mut |index| {
            if self.divergence.varies(*index) {
                let zero = Operand::int(out.symbols.type_of(*index), 0);
                *index = out.compute(Rvalue::Select(mask, *index, zero));
            }
        });
        safe
    }

    /// The address with its first index in the form that the emitter knows.
    fn along(&self, address: &Address, progression: Progression, out: &mut Builder) -> Address {
        let first = out.cast(progression.first, Scalar::USIZE);
        let lane = out.query(Axis::LocalId, 0);
        let distance = out.binary(Binary::Mul, lane, Operand::int(Scalar::USIZE, progression.step));
        let mut direct = address.clone();
        direct.path[0] = Step::Index(out.binary(Binary::Add, first, distance));
        direct
    }

    fn lies_inside(&self, input: usize, progression: Progression, out: &mut Builder) -> Operand {
        let len = out.compute(Rvalue::Query(Query::Len(input)));
        let span = Operand::int(Scalar::USIZE, (self.lanes as i128 - 1) * progression.step);
        let len = out.binary(Binary::Max, len, span);
        let limit = out.binary(Binary::SubExact, len, span);
        let first = out.cast(progression.first, Scalar::USIZE);
        out.less(first, limit)
    }

    /// Tests whether the lanes of `safe` have the pattern that those of `address` often have.
    fn likely_shortcut(&self, address: &Address, safe: &Address, out: &mut Builder) -> Option<Shortcut> {
        self.slice_and_index(address, out)?;
        let index = safe.indices().next()?;
        let ty = Some(out.symbols.type_of(index)).filter(|ty| cannot_wrap(*ty))?;
        let step = match self.patterns.at(out.symbols, address) {
            Pattern::Same => 0,
            Pattern::Consecutive => 1,
            Pattern::Scattered => return None,
        };
        let low_bits = out.cast(index, Scalar::U32);
        let first = out.symbols.new_temporary(Scalar::U32);
        out.push(Stmt::Shuffle(first, low_bits, Operand::int(Scalar::U32, 0)));

        let lane = out.query(Axis::LocalId, 0);
        let lane = out.cast(lane, ty);
        let distance = out.binary(Binary::Mul, lane, Operand::int(ty, step));
        let start = out.cast(first.into(), ty);
        let expected = out.binary(Binary::Add, start, distance);
        let is_as_expected = out.equal(index, expected);
        let condition = self.all(is_as_expected, out);
        Some(Shortcut { condition, address: self.along(address, Progression { first: first.into(), step }, out) })
    }
}
