//! What a closure without `move` takes from a mutable variable.
//!
//! Rust captures field by field, and moves what the closure consumes, so the function may go on to assign to the
//! variable while the closure lives. The closure therefore shares only the parts that it writes or borrows, which the
//! borrow checker protects, and has copies of the rest. A type is not known to be `Copy` here, so any use by value may
//! be a move.

use super::cell::{Shape, field_name};
use super::value::{Base, CellId, Location, Place, Value};
use super::{Flow, Lowering};
use crate::definition::{FnDef, Probe};
use crate::syntax::{BindingMode, Expr, LocalId, Pat, ProbeId, Stmt};

/// What a closure does with a place.
#[derive(Clone, Copy)]
enum Use {
    /// Moved or copied.
    Taken,
    /// Borrowed or assigned.
    Borrowed,
    /// This and the next go through any references.
    Indexed,
    Called,
    Receiver(ProbeId),
}

impl Lowering {
    /// The cells, of the current function's variables, that `body` must share with it.
    pub(super) fn shared_cells(&mut self, body: &'static Expr) -> Vec<CellId> {
        let mut shared = Vec::new();
        for (expr, usage) in uses_in(body) {
            let Some(cell) = self.cell_named(expr) else { continue };
            let references = match usage {
                Use::Taken => 0,
                Use::Borrowed => usize::MAX,
                Use::Indexed | Use::Called => 1,
                Use::Receiver(method) => self.receiver_depth(method).unwrap_or(1),
            };
            if self.depth_at(&Base::Cell(cell, Vec::new()).into()) < references {
                shared.push(cell);
            }
        }
        shared
    }

    /// The variables that `body` neither borrows nor changes, and of which it may move an array. A copy of such a variable
    /// is right whether that is a move or not.
    pub(super) fn moved_variables(&mut self, body: &'static Expr) -> Vec<LocalId> {
        let mut moved = Vec::new();
        let mut needed_in_place = Vec::new();
        for (expr, usage) in uses_in(body) {
            let is_taken = match usage {
                Use::Indexed => continue,
                Use::Taken => true,
                Use::Borrowed | Use::Called => false,
                Use::Receiver(method) => self.receiver_depth(method) == Some(0),
            };
            if !is_taken {
                needed_in_place.extend(variable_of(expr));
            } else if self.cell_named(expr).is_some_and(|cell| self.is_shared(cell, &[])) {
                moved.extend(variable_of(expr));
            }
        }
        moved.retain(|local| !needed_in_place.contains(local));
        moved
    }

    fn receiver_depth(&mut self, method: ProbeId) -> Option<usize> {
        let definition = self.define(self.callee(method).ok()?);
        let FnDef::Source(function, probes) = &*definition else { return None };
        let Probe::Type(ty) = probes.get(function.code.params.first()?.1 as usize)? else { return None };
        Some(ty.references())
    }

    /// The cell of a variable or of a field of one, unless the way to it leads through a reference or an array.
    fn cell_named(&self, expr: &Expr) -> Option<CellId> {
        match expr {
            Expr::Local(local) => whole_cell(self.frame().locals.get(*local as usize)?.as_ref()?),
            Expr::Field(base, name) => {
                let Shape::Compound { head, variants, .. } = &self.cells[self.cell_named(base)?.0].shape else {
                    return None;
                };
                let fields = variants.first()?.as_ref()?;
                let named = (0..fields.len()).find(|field| field_name(head, 0, *field) == Some(name));
                fields.get(named.or(name.parse().ok())?).copied()
            }
            _ => None,
        }
    }

    /// Whether all or part of the cell stays shared. Arrays do, since a copy of one is not free.
    pub(super) fn is_shared(&self, cell: CellId, shared: &[CellId]) -> bool {
        shared.contains(&cell)
            || match &self.cells[cell.0].shape {
                Shape::Empty | Shape::Array(..) => true,
                Shape::Compound { variants, .. } => {
                    variants.iter().flatten().flat_map(|fields| &**fields).any(|field| self.is_shared(*field, shared))
                }
                Shape::Scalar(_) | Shape::Ref { .. } => false,
            }
    }

    /// A cell that has the shared parts of `cell`, and copies of the others.
    pub(super) fn partial_copy(&mut self, name: &str, cell: CellId, shared: &[CellId]) -> Flow<CellId> {
        let copy = self.new_cell(name);
        if !self.is_shared(cell, shared) {
            let value = self.read_cell(cell, &[])?;
            self.write_cell(copy, &[], &value)?;
            return Ok(copy);
        }
        match self.cells[cell.0].shape.clone() {
            Shape::Compound { head, tag: None, variants } if !shared.contains(&cell) => {
                let fields = variants.iter().flatten().flat_map(|fields| &**fields);
                let fields = fields.map(|field| self.partial_copy(name, *field, shared)).collect::<Flow<_>>()?;
                self.cells[copy.0].shape = Shape::Compound { head, tag: None, variants: vec![Some(fields)] };
                Ok(copy)
            }
            _ => Ok(cell),
        }
    }
}

pub fn whole_cell(place: &Place) -> Option<CellId> {
    match &place.0[..] {
        [(_, Location { base: Base::Cell(cell, indices), window: None, .. })] if indices.is_empty() => Some(*cell),
        _ => None,
    }
}

pub fn reference_to(cell: CellId) -> Value {
    Value::Ref(Location::from(Base::Cell(cell, Vec::new())).into())
}

/// The variable that a place is a part of, or is reached through.
fn variable_of(place: &Expr) -> Option<LocalId> {
    match place {
        Expr::Local(local) => Some(*local),
        Expr::Field(base, _) | Expr::Index(base, ..) | Expr::Deref(base) => variable_of(base),
        _ => None,
    }
}

fn uses_in(body: &'static Expr) -> Vec<(&'static Expr, Use)> {
    let mut uses = Vec::new();
    find_uses(body, true, &mut uses);
    uses
}

/// With `is_taken`, the value of `expr` is wanted, and not just its place.
fn find_uses(expr: &'static Expr, is_taken: bool, uses: &mut Vec<(&'static Expr, Use)>) {
    if is_taken && matches!(expr, Expr::Local(_) | Expr::Field(..)) {
        uses.push((expr, Use::Taken));
    }
    let mut inner: Vec<&'static Expr> = Vec::new();
    let mut matched = |pat: &'static Pat, scrutinee: &'static Expr, inner: &mut Vec<_>| {
        inner.push(scrutinee);
        // What lies behind a `&` is no part of the scrutinee.
        let mut behind_reference: Vec<&Pat> = Vec::new();
        super::pattern::walk(pat, &mut |pat| match pat {
            Pat::Reference(inner) => super::pattern::walk(inner, &mut |pat| behind_reference.push(pat)),
            Pat::Bind(..) if behind_reference.iter().any(|other| std::ptr::eq(*other, pat)) => {}
            Pat::Bind(_, BindingMode::Ref | BindingMode::RefMut, _) => uses.push((scrutinee, Use::Borrowed)),
            Pat::Assign(target) => {
                uses.push((target, Use::Borrowed));
                inner.push(target);
            }
            _ => {}
        });
    };
    match expr {
        Expr::Literal(_) | Expr::Local(_) | Expr::Item(_) | Expr::Constructor(..) | Expr::Continue(_) => {}
        Expr::Tuple(all, _) | Expr::Array(all, _) | Expr::Call(_, all, _) | Expr::Method(_, all, _) => {
            inner.extend(*all)
        }
        Expr::Record(_, _, fields, rest) => inner.extend(fields.iter().map(|(_, field)| field).chain(*rest)),
        Expr::Repeat(one, _)
        | Expr::Field(one, _)
        | Expr::Deref(one)
        | Expr::Borrow(one)
        | Expr::BorrowMut(one)
        | Expr::Unary(_, one, ..)
        | Expr::Cast(one, _)
        | Expr::Labelled(_, one)
        | Expr::Loop(_, one, _)
        | Expr::Try(one, ..) => inner.push(one),
        Expr::Index(a, b, ..)
        | Expr::Binary(_, a, b, ..)
        | Expr::And(a, b)
        | Expr::Or(a, b)
        | Expr::Assign(a, b)
        | Expr::Compound(_, a, b, ..) => inner.extend([a, b]),
        Expr::Destructure(pat, value) | Expr::Let(pat, value) => matched(pat, value, &mut inner),
        Expr::Invoke(callee, args, _) => inner.extend(args.iter().chain([*callee])),
        Expr::Closure(closure) if closure.by_move => {
            uses.extend(uses_in(&closure.code.body).into_iter().map(|(place, _)| (place, Use::Taken)));
        }
        Expr::Closure(closure) => inner.push(&closure.code.body),
        Expr::Block(stmts, tail) => {
            for stmt in *stmts {
                match stmt {
                    Stmt::Let(pat, _, init, otherwise) => {
                        init.iter().for_each(|init| matched(pat, init, &mut inner));
                        inner.extend(otherwise);
                    }
                    Stmt::Expr(expr) => inner.push(expr),
                }
            }
            inner.extend(tail);
        }
        Expr::If(condition, then, otherwise) => inner.extend([*condition, *then].into_iter().chain(*otherwise)),
        Expr::Match(scrutinee, arms) => {
            for arm in *arms {
                matched(&arm.pat, scrutinee, &mut Vec::new());
                inner.extend(arm.guard.iter().chain([&arm.body]));
            }
            inner.push(scrutinee);
        }
        Expr::For(for_loop) => inner.extend([&for_loop.iterable, &for_loop.body]),
        Expr::Break(_, value) | Expr::Return(value) => inner.extend(value),
        Expr::Panic(format, _) | Expr::Print(format, ..) => inner.extend(format.args),
    }
    let place_use = match *expr {
        Expr::Borrow(place) | Expr::BorrowMut(place) | Expr::Assign(place, _) | Expr::Compound(_, place, ..) => {
            Some((place, Use::Borrowed))
        }
        Expr::Index(base, ..) => Some((base, Use::Indexed)),
        Expr::Invoke(callee, ..) => Some((callee, Use::Called)),
        Expr::Method(method, [receiver, ..], _) => Some((receiver, Use::Receiver(method))),
        _ => None,
    };
    uses.extend(place_use);
    for part in inner {
        let is_place = matches!(expr, Expr::Field(..) | Expr::Deref(_))
            || place_use.is_some_and(|(place, _)| std::ptr::eq(place, part));
        find_uses(part, !is_place, uses);
    }
}
