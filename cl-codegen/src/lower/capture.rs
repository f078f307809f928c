//! What a closure without `move` takes from a mutable variable.
//!
//! Rust captures field by field, and moves what the closure consumes, so the function may go on to assign to the
//! variable while the closure lives. The closure therefore shares only the parts that it writes or borrows, which the
//! borrow checker protects, and has copies of the rest.

use super::cell::{Shape, field_name};
use super::value::{Base, CellId, Location, Place, Value};
use super::{Flow, Lowering};
use crate::definition::{FnDef, Probe};
use crate::syntax::{Expr, Pat, ProbeId, Stmt};

/// A use of a place that may need the place itself, and not just its value.
#[derive(Clone, Copy)]
enum Use {
    Borrowed,
    /// Indexed or called, which goes through any references.
    Through,
    Receiver(ProbeId),
}

impl Lowering {
    /// The cells, of the current function's variables, that `body` must share with it.
    pub(super) fn shared_cells(&mut self, body: &'static Expr) -> Vec<CellId> {
        let mut uses = Vec::new();
        find_uses(body, &mut uses);
        let mut shared = Vec::new();
        for (expr, usage) in uses {
            let Some(cell) = self.cell_named(expr) else { continue };
            let references = match usage {
                Use::Borrowed => usize::MAX,
                Use::Through => 1,
                Use::Receiver(method) => self.receiver_depth(method).unwrap_or(1),
            };
            if self.depth_at(&Base::Cell(cell, Vec::new()).into()) < references {
                shared.push(cell);
            }
        }
        shared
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

fn find_uses(expr: &'static Expr, uses: &mut Vec<(&'static Expr, Use)>) {
    let mut inner: Vec<&'static Expr> = Vec::new();
    let mut matched = |pat: &'static Pat, scrutinee: &'static Expr, inner: &mut Vec<_>| {
        inner.push(scrutinee);
        super::pattern::walk(pat, &mut |pat| match pat {
            Pat::Bind(_, mode, _) if *mode != crate::syntax::BindingMode::Default => {
                uses.push((scrutinee, Use::Borrowed));
            }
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
        Expr::Closure(closure) => inner.extend((!closure.by_move).then_some(&closure.code.body)),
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
    uses.extend(match *expr {
        Expr::Borrow(place) | Expr::BorrowMut(place) | Expr::Assign(place, _) | Expr::Compound(_, place, ..) => {
            Some((place, Use::Borrowed))
        }
        Expr::Index(base, ..) | Expr::Invoke(base, ..) => Some((base, Use::Through)),
        Expr::Method(method, [receiver, ..], _) => Some((receiver, Use::Receiver(method))),
        _ => None,
    });
    inner.into_iter().for_each(|expr| find_uses(expr, uses));
}
