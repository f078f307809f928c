//! Patterns.

use super::expr::Access;
use super::join::Dest;
use super::value::{Array, Head, Place, Value, tag};
use super::{Flow, Lowering, Stop};
use crate::Declaration;
use crate::ir::{Binary, Operand};
use crate::syntax::{BinaryOp, BindingMode, Bound, Expr, LocalId, Pat};

/// The progress of one attempt to match.
struct Matching<'a> {
    /// Absent where the pattern is known to match.
    failed: Option<Dest>,
    guarded: bool,
    /// The alternative to take at each or-pattern that is tried in turn, and how many there are.
    choices: &'a mut Vec<(usize, usize)>,
    choices_made: usize,
    bound: Vec<(LocalId, Value)>,
    assigned: Vec<(&'static Expr, Value)>,
}

impl Lowering {
    /// Matches a place and tests the guard, then binds the variables; or jumps to `failed`.
    pub(super) fn bind(
        &mut self,
        pat: &'static Pat,
        place: &Place,
        guard: Option<&'static Expr>,
        failed: Option<Dest>,
    ) -> Flow<()> {
        let mut splits = false;
        walk(pat, &mut |pat| splits |= is_tried_in_turn(pat, guard.is_some()));
        if !splits {
            return self.attempt(pat, place, guard, failed, &mut Vec::new());
        }
        // Each way to match binds other values, and Rust tries the guard with each in turn.
        let mut names = locals(pat);
        guard.into_iter().for_each(|guard| guard_locals(guard, &mut names));
        let values = self.join(|l, matched| {
            let mut choices = Vec::new();
            loop {
                l.escape(|l, next| {
                    l.attempt(pat, place, guard, Some(next), &mut choices)?;
                    let places: Vec<Place> =
                        names.iter().filter_map(|n| l.frame().locals[*n as usize].clone()).collect();
                    let values = places.iter().map(|place| l.read(place)).collect::<Flow<_>>()?;
                    l.deliver(matched, Value::tuple(values))
                })?;
                while choices.pop_if(|(taken, count)| *taken + 1 == *count).is_some() {}
                match choices.last_mut() {
                    Some((taken, _)) => *taken += 1,
                    None => return l.leave(failed.ok_or(Stop::Diverged)?),
                }
            }
        })?;
        let Value::Compound(values) = values else { return self.expected("bindings") };
        names.iter().zip(values.fields()).try_for_each(|(local, value)| self.define_local(*local, value.clone()))
    }

    fn attempt(
        &mut self,
        pat: &'static Pat,
        place: &Place,
        guard: Option<&'static Expr>,
        failed: Option<Dest>,
        choices: &mut Vec<(usize, usize)>,
    ) -> Flow<()> {
        let mut matching = Matching {
            failed,
            guarded: guard.is_some(),
            choices,
            choices_made: 0,
            bound: Vec::new(),
            assigned: Vec::new(),
        };
        self.pattern(pat, place.clone(), false, &mut matching)?;
        matching.bound.into_iter().try_for_each(|(local, value)| self.define_local(local, value))?;
        matching.assigned.into_iter().try_for_each(|(target, value)| self.assign(target, &value))?;
        guard.zip(failed).map_or(Ok(()), |(guard, failed)| self.require(guard, true, failed))
    }

    pub(super) fn define_local(&mut self, local: LocalId, value: Value) -> Flow<()> {
        let function = self.frame().function;
        let declared = &function.locals[local as usize];
        let place = if declared.mutable {
            self.variable(declared.name, &value)?.into()
        } else {
            if !function.library {
                self.lend_name(declared.name, &value);
            }
            Place::frozen(self.settled(declared.name, value)?)
        };
        if !function.library {
            self.claim_arrays(&place.0[0].1, Declaration::new(declared.name, function.file, declared.position));
        }
        self.frame_mut().locals[local as usize] = Some(place);
        Ok(())
    }

    fn test(&mut self, holds: Operand, matching: &Matching) -> Flow<()> {
        match matching.failed {
            Some(failed) => self.unless(holds, |l| l.leave(failed)),
            None if holds == Operand::FALSE => Err(Stop::Diverged),
            None => Ok(()),
        }
    }

    /// `by_ref` is Rust's default binding mode.
    fn pattern(&mut self, pat: &'static Pat, mut place: Place, mut by_ref: bool, matching: &mut Matching) -> Flow<()> {
        let sees_through_references =
            !matches!(pat, Pat::Wild | Pat::Rest | Pat::Bind(..) | Pat::Reference(_) | Pat::Or(_) | Pat::Assign(_));
        if sees_through_references && self.depth_in(&place) > 0 {
            place = self.innermost(place)?;
            by_ref = true;
        }
        match pat {
            Pat::Wild | Pat::Rest => Ok(()),
            Pat::Assign(target) => {
                matching.assigned.push((target, self.read(&place)?));
                Ok(())
            }
            Pat::Bind(local, mode, inner) => {
                if let Some(inner) = inner {
                    self.pattern(inner, place.clone(), by_ref, matching)?;
                }
                let mutable = self.frame().function.locals[*local as usize].mutable;
                let borrows = *mode != BindingMode::Default || (by_ref && !mutable);
                matching.bound.push((*local, if borrows { Value::Ref(place) } else { self.read(&place)? }));
                Ok(())
            }
            Pat::Reference(inner) => {
                let place = self.dereference(&place)?;
                self.pattern(inner, place, false, matching)
            }
            Pat::Value(Bound::Constant(probe)) => {
                let expected = self.item(*probe)?;
                self.equals(&place, &expected, matching)
            }
            Pat::Value(bound) => self.bounded(&place, BinaryOp::Eq, bound, matching),
            Pat::Range { start, end, inclusive } => {
                start.iter().try_for_each(|start| self.bounded(&place, BinaryOp::Ge, start, matching))?;
                let below = if *inclusive { BinaryOp::Le } else { BinaryOp::Lt };
                end.iter().try_for_each(|end| self.bounded(&place, below, end, matching))
            }
            Pat::Tuple(pats) => {
                let (_, count) = self.head(&place)?;
                self.positional(pats, &place, 0, count, by_ref, matching)
            }
            Pat::Positional(name, pats) => {
                let (variant, count) = self.variant(&place, name, &[], matching)?;
                self.positional(pats, &place, variant, count, by_ref, matching)
            }
            Pat::Named(name, fields) => {
                let names: Vec<&str> = fields.iter().map(|(name, _)| *name).collect();
                let (variant, _) = self.variant(&place, name, &names, matching)?;
                fields.iter().try_for_each(|(name, pat)| {
                    let field = self.named_field(&place, variant, name)?;
                    self.pattern(pat, field, by_ref, matching)
                })
            }
            Pat::Slice(pats) => self.slice_pattern(pats, &place, by_ref, matching),
            Pat::Or(pats) if !is_tried_in_turn(pat, matching.guarded) => {
                let Some(failed) = matching.failed else { return Ok(()) };
                self.escape(|l, matched| {
                    for pat in *pats {
                        l.escape(|l, next| {
                            l.attempt(pat, &place, None, Some(next), &mut Vec::new())?;
                            l.leave(matched)
                        })?;
                    }
                    l.leave(failed)
                })
            }
            Pat::Or(pats) => {
                if matching.choices_made == matching.choices.len() {
                    matching.choices.push((0, pats.len()));
                }
                let (taken, _) = matching.choices[matching.choices_made];
                matching.choices_made += 1;
                self.pattern(&pats[taken], place, by_ref, matching)
            }
        }
    }

    /// Tests for the named variant. Gives its index and its number of fields.
    fn variant(&mut self, place: &Place, name: &str, fields: &[&str], matching: &Matching) -> Flow<(usize, usize)> {
        let (Head::Adt(adt), _) = self.head(place)? else { return self.expected("a struct or an enum") };
        let variant = self.variant_named(adt, name, fields)?;
        self.is_variant(place, variant, matching)?;
        Ok((variant, adt.variants.get(variant).map_or(0, |variant| variant.fields.len())))
    }

    fn is_variant(&mut self, place: &Place, variant: usize, matching: &Matching) -> Flow<()> {
        let stored = self.tag(place)?;
        let is = self.binary(Binary::Eq, stored, tag(variant));
        self.test(is, matching)
    }

    fn positional(
        &mut self,
        pats: &'static [Pat],
        place: &Place,
        variant: usize,
        count: usize,
        by_ref: bool,
        matching: &mut Matching,
    ) -> Flow<()> {
        let rest = pats.iter().position(is_rest).unwrap_or(pats.len());
        for (at, pat) in pats.iter().enumerate().filter(|(at, _)| *at != rest) {
            let field = self.field(place, variant, if at < rest { at } else { count + at - pats.len() })?;
            self.pattern(pat, field, by_ref, matching)?;
        }
        Ok(())
    }

    fn slice_pattern(
        &mut self,
        pats: &'static [Pat],
        place: &Place,
        by_ref: bool,
        matching: &mut Matching,
    ) -> Flow<()> {
        let len = self.len(place)?;
        let rest = pats.iter().position(is_rest);
        let needed = Operand::usize(pats.len() - usize::from(rest.is_some()));
        let fits = self.compare(if rest.is_some() { BinaryOp::Ge } else { BinaryOp::Eq }, len, needed);
        self.test(fits, matching)?;
        for (at, pat) in pats.iter().enumerate() {
            let part = match rest {
                Some(rest) if at == rest => {
                    let covered = self.binary(Binary::Sub, len, needed);
                    self.window(place, Operand::usize(at), covered)?
                }
                Some(rest) if at > rest => {
                    let index = self.binary(Binary::Sub, len, Operand::usize(pats.len() - at));
                    self.element(place, index)?
                }
                _ => self.element(place, Operand::usize(at))?,
            };
            self.pattern(pat, part, by_ref, matching)?;
        }
        Ok(())
    }

    fn bounded(&mut self, place: &Place, op: BinaryOp, bound: &Bound, matching: &Matching) -> Flow<()> {
        let value = self.read(place)?;
        let value = self.scalar(value)?;
        let bound = match bound {
            Bound::Literal(literal) => self.literal(literal, Some(self.symbols.type_of(value)))?,
            Bound::Constant(probe) => self.item(*probe)?,
        };
        let bound = self.scalar(bound)?;
        let holds = self.compare(op, value, bound);
        self.test(holds, matching)
    }

    /// A constant matches structurally.
    fn equals(&mut self, place: &Place, expected: &Value, matching: &Matching) -> Flow<()> {
        match expected {
            Value::Scalar(expected) => {
                let value = self.read(place)?;
                let value = self.scalar(value)?;
                let equal = self.binary(Binary::Eq, value, *expected);
                self.test(equal, matching)
            }
            Value::Compound(compound) => {
                let variant = compound.tag.integer().unwrap_or(0) as usize;
                self.is_variant(place, variant, matching)?;
                compound.fields().enumerate().try_for_each(|(index, expected)| {
                    let field = self.field(place, variant, index)?;
                    self.equals(&field, expected, matching)
                })
            }
            Value::Array(Array::Elements(elements)) => {
                let len = self.len(place)?;
                let fits = self.binary(Binary::Eq, len, Operand::usize(elements.len()));
                self.test(fits, matching)?;
                elements.iter().enumerate().try_for_each(|(index, expected)| {
                    let element = self.element(place, Operand::usize(index))?;
                    self.equals(&element, expected, matching)
                })
            }
            Value::Ref(expected) => {
                let expected = self.read(expected)?;
                self.equals(place, &expected, matching)
            }
            Value::Array(_) => self.expected("a constant"),
        }
    }
}

fn is_rest(pat: &Pat) -> bool {
    matches!(pat, Pat::Rest | Pat::Bind(_, _, Some(Pat::Rest)))
}

pub fn walk(pat: &'static Pat, visit: &mut impl FnMut(&'static Pat)) {
    visit(pat);
    match pat {
        Pat::Bind(_, _, Some(inner)) | Pat::Reference(inner) => walk(inner, visit),
        Pat::Tuple(pats) | Pat::Positional(_, pats) | Pat::Slice(pats) | Pat::Or(pats) => {
            pats.iter().for_each(|pat| walk(pat, visit));
        }
        Pat::Named(_, fields) => fields.iter().for_each(|(_, pat)| walk(pat, visit)),
        _ => {}
    }
}

/// The variables that a pattern binds.
pub fn locals(pat: &'static Pat) -> Vec<LocalId> {
    let mut locals = Vec::new();
    walk(pat, &mut |pat| match pat {
        Pat::Bind(local, ..) if !locals.contains(local) => locals.push(*local),
        _ => {}
    });
    locals
}

fn guard_locals(guard: &'static Expr, found: &mut Vec<LocalId>) {
    match guard {
        Expr::Let(pat, _) => found.extend(locals(pat)),
        Expr::And(left, right) => [left, right].into_iter().for_each(|side| guard_locals(side, found)),
        _ => {}
    }
}

/// Whether this is an or-pattern where it shows which alternative matched: it binds, or a guard may run for several.
fn is_tried_in_turn(pat: &'static Pat, guarded: bool) -> bool {
    let Pat::Or(pats) = pat else { return false };
    let may_overlap = !pats.iter().all(|pat| matches!(pat, Pat::Value(_) | Pat::Positional(_, [])));
    (guarded && may_overlap) || !locals(pat).is_empty()
}

/// What matching the pattern may do to its scrutinee.
pub fn access(pat: &'static Pat) -> Access {
    let mut writes = false;
    walk(pat, &mut |pat| writes |= matches!(pat, Pat::Bind(_, BindingMode::RefMut, _)));
    if writes { Access::Write } else { Access::Read }
}
