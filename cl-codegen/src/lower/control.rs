//! Statements, branches and loops.

use super::capture::whole_cell;
use super::cell::Shape;
use super::expr::Access;
use super::join::{Dest, Sieve};
use super::value::{Array, Base, Location, Place, Value};
use super::{Flow, Lowering, Scope, Stop};
use crate::definition::{FnDef, Intrinsic};
use crate::ir::Operand;
use crate::syntax::{Arm, Expr, For, LocalId, Pat, Position, ProbeId, ScopeId, Stmt, UnaryOp};
use std::rc::Rc;

impl Lowering {
    /// Lowers an expression whose value goes to `dest`. Control does not come out of it.
    pub(super) fn value_into(&mut self, expr: &'static Expr, dest: Dest) -> Flow<()> {
        let value = match expr {
            Expr::Block(stmts, Some(tail)) => {
                self.statements(stmts)?;
                return self.value_into(tail, dest);
            }
            Expr::Labelled(id, body) => {
                return self.in_scope(Scope { id: *id, exit: dest, next: None }, |l| l.value_into(body, dest));
            }
            Expr::If(condition, then, otherwise) => {
                self.escape(|l, failed| {
                    l.require(condition, true, failed)?;
                    l.value_into(then, dest)
                })?;
                return match otherwise {
                    Some(otherwise) => self.value_into(otherwise, dest),
                    None => self.leave(dest),
                };
            }
            Expr::And(left, right) | Expr::Or(left, right) => {
                let goes_on = matches!(expr, Expr::And(..));
                self.escape(|l, decided| {
                    l.require(left, goes_on, decided)?;
                    l.value_into(right, dest)
                })?;
                Value::Scalar(if goes_on { Operand::FALSE } else { Operand::TRUE })
            }
            Expr::Let(..) => {
                self.escape(|l, failed| {
                    l.require(expr, true, failed)?;
                    l.deliver(dest, Value::Scalar(Operand::TRUE))
                })?;
                Value::Scalar(Operand::FALSE)
            }
            Expr::Match(scrutinee, arms) => return self.match_into(scrutinee, arms, dest),
            Expr::Loop(id, body, unroll) => {
                return self.repeat(*unroll, |l| l.iteration(*id, dest, |l, next| l.value_into(body, next)));
            }
            Expr::For(for_loop) => return self.for_loop(for_loop, dest),
            Expr::Break(id, value) => return self.optional_into(*value, self.scope(*id)?.exit),
            Expr::Continue(id) => return self.leave(self.scope(*id)?.next.ok_or(Stop::Diverged)?),
            Expr::Return(value) => return self.optional_into(*value, self.frame().returns),
            Expr::Call(probe, args, position) => return self.call_expr(*probe, args, *position, dest),
            Expr::Method(probe, args, position) => return self.method_call(*probe, args, *position, dest),
            Expr::Invoke(callee, args, position) => return self.invoke_expr(callee, args, *position, dest),
            Expr::Local(local) if let Some(array) = self.returned_array(*local, dest) => {
                self.note_native_size(expr, &array);
                array
            }
            _ => self.value(expr)?,
        };
        self.deliver(dest, value)
    }

    /// An array that a function returns from a variable of its own needs no copy, since nothing can change it afterwards.
    fn returned_array(&mut self, local: LocalId, dest: Dest) -> Option<Value> {
        let frame = self.frame();
        let place = frame.locals.get(local as usize)?.as_ref();
        let cell = whole_cell(place.filter(|_| !frame.is_closure && dest.is_same_join(frame.returns))?)?;
        let whole = Location::from(Base::Cell(cell, Vec::new()));
        matches!(self.observe(cell), Shape::Array(..)).then(|| Value::Array(Array::Stored(Rc::new(whole))))
    }

    fn optional_into(&mut self, expr: Option<&'static Expr>, dest: Dest) -> Flow<()> {
        match expr {
            Some(expr) => self.value_into(expr, dest),
            None => self.leave(dest),
        }
    }

    pub(super) fn statements(&mut self, stmts: &'static [Stmt]) -> Flow<()> {
        for stmt in stmts {
            match stmt {
                Stmt::Expr(expr) => drop(self.place(expr, Access::Read)?),
                Stmt::Let(pat, ty, None, _) => {
                    for local in super::pattern::locals(pat) {
                        let cell = self.new_cell(self.frame().function.locals[local as usize].name);
                        let ty = ty.filter(|_| matches!(pat, Pat::Bind(..)));
                        self.cells[cell.0].depth = ty.and_then(|ty| self.depth_of(ty));
                        let place = Location::from(Base::Cell(cell, Vec::new())).into();
                        self.frame_mut().locals[local as usize] = Some(place);
                    }
                }
                Stmt::Let(pat, ty, Some(init), None) => self.match_expr(pat, *ty, init, None)?,
                Stmt::Let(pat, ty, Some(init), Some(otherwise)) => self.escape(|l, matched| {
                    l.escape(|l, failed| {
                        l.match_expr(pat, *ty, init, Some(failed))?;
                        l.leave(matched)
                    })?;
                    l.value(otherwise).map(drop)
                })?,
            }
        }
        Ok(())
    }

    /// Binds a pattern to an expression, or jumps to `failed`.
    fn match_expr(
        &mut self,
        pat: &'static Pat,
        ty: Option<ProbeId>,
        init: &'static Expr,
        failed: Option<Dest>,
    ) -> Flow<()> {
        let access = super::pattern::access(pat);
        let is_place = matches!(init, Expr::Local(_) | Expr::Field(..) | Expr::Index(..) | Expr::Deref(_));
        let mut place = match (pat, failed) {
            (Pat::Positional(name, _) | Pat::Named(name, _), Some(failed)) if !is_place => {
                let value = self.sieved(Some(Sieve::Variant(name, failed)), |l, dest| l.value_into(init, dest))?;
                self.temporary(value, access)?
            }
            _ => self.place(init, access)?,
        };
        if let Some(depth) = ty.and_then(|ty| self.depth_of(ty)).filter(|depth| self.depth_in(&place) > *depth) {
            let value = self.read(&place)?;
            place = Place::frozen(self.coerce(value, Some(depth))?);
        }
        self.bind(pat, &place, None, failed)
    }

    /// Goes on if the condition equals `wanted`, and jumps to `otherwise` if not.
    pub(super) fn require(&mut self, condition: &'static Expr, wanted: bool, otherwise: Dest) -> Flow<()> {
        match condition {
            Expr::And(left, right) | Expr::Or(left, right) if wanted == matches!(condition, Expr::And(..)) => {
                self.require(left, wanted, otherwise)?;
                self.require(right, wanted, otherwise)
            }
            Expr::And(left, right) | Expr::Or(left, right) => self.escape(|l, holds| {
                l.require(left, !wanted, holds)?;
                l.require(right, wanted, otherwise)?;
                l.leave(holds)
            }),
            Expr::Let(pat, scrutinee) if wanted => self.match_expr(pat, None, scrutinee, Some(otherwise)),
            Expr::Unary(UnaryOp::Not, inner, probe, _)
                if matches!(*self.define(self.callee(*probe)?), FnDef::Intrinsic(Intrinsic::UnaryOperator(_))) =>
            {
                self.require(inner, !wanted, otherwise)
            }
            _ => self.sieved(Some(Sieve::Truth(wanted, otherwise)), |l, dest| l.value_into(condition, dest)).map(drop),
        }
    }

    fn match_into(&mut self, scrutinee: &'static Expr, arms: &'static [Arm], dest: Dest) -> Flow<()> {
        let writes = arms.iter().any(|arm| super::pattern::access(&arm.pat) == Access::Write);
        let place = self.place(scrutinee, if writes { Access::Write } else { Access::Read })?;
        for (index, arm) in arms.iter().enumerate() {
            self.escape(|l, next| {
                // rustc has shown the match to be exhaustive, so the last arm needs no test.
                let failed = (index + 1 < arms.len() || arm.guard.is_some()).then_some(next);
                l.bind(&arm.pat, &place, arm.guard.as_ref(), failed)?;
                l.value_into(&arm.body, dest)
            })?;
        }
        Err(Stop::Diverged)
    }

    pub(super) fn question_mark(
        &mut self,
        operand: &'static Expr,
        convert: ProbeId,
        position: Position,
    ) -> Flow<Value> {
        self.move_to(position);
        let sieve = Sieve::Success(self.callee(convert)?, self.frame().returns);
        let Value::Compound(success) = self.sieved(Some(sieve), |l, dest| l.value_into(operand, dest))? else {
            return self.expected("an `Option` or a `Result`");
        };
        success.fields().next().cloned().ok_or(Stop::Diverged)
    }

    fn for_loop(&mut self, for_loop: &'static For, dest: Dest) -> Flow<()> {
        let iterable = self.value(&for_loop.iterable)?;
        self.move_to(for_loop.position);
        if let Some(items) = self.short_table(&iterable, for_loop.unroll) {
            self.unroll_table(for_loop, items)?;
            return self.leave(dest);
        }
        let iterator = self.call(self.callee(for_loop.into_iter)?, vec![iterable])?;
        let name = super::pattern::locals(&for_loop.pat)
            .first()
            .map_or("i", |local| self.frame().function.locals[*local as usize].name);
        let iterator = Value::Ref(self.variable(name, &iterator)?.into());
        let next = self.callee(for_loop.next)?;
        self.escape(|l, done| {
            l.repeat(for_loop.unroll, |l| {
                l.move_to(for_loop.position);
                let some = Some(Sieve::Variant("Some", done));
                let item = l.sieved(some, |l, dest| l.call_into(next, vec![iterator.clone()], dest))?;
                let item = l.temporary(item, super::pattern::access(&for_loop.pat))?;
                let item = l.field(&item, 1, 0)?;
                l.bind(&for_loop.pat, &item, None, None)?;
                l.iteration(for_loop.scope, done, |l, next| l.value_into(&for_loop.body, next))
            })
        })?;
        self.leave(dest)
    }

    pub(super) fn iteration(
        &mut self,
        id: ScopeId,
        exit: Dest,
        body: impl FnOnce(&mut Self, Dest) -> Flow<()>,
    ) -> Flow<()> {
        self.escape(|l, next| l.in_scope(Scope { id, exit, next: Some(next) }, |l| body(l, next)))
    }

    fn in_scope(&mut self, scope: Scope, body: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<()> {
        self.frame_mut().scopes.push(scope);
        let outcome = body(self);
        self.frame_mut().scopes.pop();
        outcome
    }

    fn scope(&self, id: ScopeId) -> Flow<Scope> {
        match self.frame().scopes.iter().rfind(|scope| scope.id == id) {
            Some(scope) => Ok(*scope),
            None => self.expected("an enclosing loop"),
        }
    }
}
