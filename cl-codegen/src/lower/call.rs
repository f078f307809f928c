//! Calls, and inlining them.

use super::capture::whole_cell;
use super::expr::Access;
use super::functions::Target;
use super::join::Dest;
use super::value::{Head, Value};
use super::{Flow, Frame, Lowering};
use crate::AdtKind;
use crate::definition::{Callee, FnDef, Probe, RustType};
use crate::syntax::{Code, Expr, Function, Position, ProbeId};
use std::rc::Rc;

/// Recursion that passes through a closure shows only as depth.
const MAX_DEPTH: usize = 400;

impl Lowering {
    pub(super) fn callee(&self, probe: ProbeId) -> Flow<Callee> {
        match *self.probe(probe) {
            Probe::Callee(callee) => Ok(callee),
            Probe::Path(callee, function, companion) => {
                // An unmarked function can hide a marked one of its name. Only std's functions have companions
                // elsewhere, and a trait's method has no path of its own.
                let path = function.path();
                let foreign = [
                    "::",
                    "core::",
                    "std::",
                    "num_complex::",
                    "num_traits::",
                    "glam::",
                    "half::",
                    "nalgebra::",
                    "cl_lang::",
                ];
                if companion.path().starts_with(&path) || foreign.iter().any(|start| path.starts_with(start)) {
                    Ok(callee)
                } else {
                    self.error(format_args!(
                        "`{path}` is not a `#[device]` function, though it hides one; mark or rename it"
                    ))
                }
            }
            _ => self.expected("a function"),
        }
    }

    pub(super) fn define(&mut self, callee: Callee) -> Rc<FnDef> {
        self.shared.definitions.entry(callee as usize).or_insert_with(|| Rc::new(callee())).clone()
    }

    pub(super) fn depth_of(&self, probe: ProbeId) -> Option<usize> {
        if let Probe::Type(ty) = self.probe(probe) { Some(ty.references()) } else { None }
    }

    pub(super) fn values(&mut self, exprs: &'static [Expr]) -> Flow<Vec<Value>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    pub(super) fn call_expr(
        &mut self,
        probe: ProbeId,
        args: &'static [Expr],
        position: Position,
        dest: Dest,
    ) -> Flow<()> {
        let args = self.values(args)?;
        self.move_to(position);
        self.call_into(self.callee(probe)?, args, dest)
    }

    pub(super) fn method_call(
        &mut self,
        probe: ProbeId,
        args: &'static [Expr],
        position: Position,
        dest: Dest,
    ) -> Flow<()> {
        let callee = self.callee(probe)?;
        let receiver = match &*self.define(callee) {
            FnDef::Source(function, probes) => {
                match function.code.params.first().map(|(_, ty)| &probes[*ty as usize]) {
                    Some(Probe::Type(ty)) => self.receiver(&args[0], *ty)?,
                    _ => return self.expected("a method"),
                }
            }
            _ => Value::Ref(self.place(&args[0], Access::Write)?),
        };
        let mut values = vec![receiver];
        values.extend(self.values(&args[1..])?);
        self.move_to(position);
        self.call_into(callee, values, dest)
    }

    /// Repeats rustc's autoref and autoderef, given the type of `self`.
    fn receiver(&mut self, expr: &'static Expr, ty: RustType) -> Flow<Value> {
        let mut place = self.place(expr, if ty.is_mutable_reference() { Access::Write } else { Access::Read })?;
        while self.depth_in(&place) > ty.references() {
            place = self.dereference(&place)?;
        }
        if self.depth_in(&place) < ty.references() { Ok(Value::Ref(place)) } else { self.read(&place) }
    }

    pub(super) fn call(&mut self, callee: Callee, args: Vec<Value>) -> Flow<Value> {
        match &*self.define(callee) {
            FnDef::Intrinsic(intrinsic) => self.intrinsic(*intrinsic, args),
            FnDef::Constant(constant) => Ok(super::memory::constant(constant)),
            FnDef::Source(..) => self.join(|l, dest| l.call_into(callee, args, dest)),
        }
    }

    pub(super) fn call_into(&mut self, callee: Callee, args: Vec<Value>, dest: Dest) -> Flow<()> {
        let definition = self.define(callee);
        let FnDef::Source(function, _) = *definition else {
            let value = self.call(callee, args)?;
            return self.deliver(dest, value);
        };
        let mut callers = self.frames.iter().rev().take_while(|frame| !frame.is_closure);
        if callers.any(|frame| Rc::ptr_eq(&frame.definition, &definition)) {
            return self.recursion(function);
        }
        self.enter(Target { function, definition, closure: None }, args, dest)
    }

    fn recursion(&self, function: &Function) -> Flow<()> {
        self.error(format_args!(
            "`{}` is recursive, and devices have no call stack; use a loop, with an array as the stack if it needs one",
            function.name
        ))
    }

    pub(super) fn inline(&mut self, target: Target, arguments: Vec<Value>, returns: Dest) -> Flow<()> {
        let Target { function, definition, closure } = target;
        if self.frames.len() >= MAX_DEPTH {
            return self.recursion(function);
        }
        let is_closure = closure.is_some();
        let (code, locals) = closure.unwrap_or_else(|| (&function.code, vec![None; function.locals.len()]));
        let scopes = Vec::new();
        let position = function.position;
        self.frames.push(Frame { function, definition, is_closure, arguments, locals, scopes, returns, position });
        let outcome = self.run(code);
        // A closure's variables may be those of the function around it.
        let ended = self.frames.pop().filter(|frame| !frame.is_closure);
        for cell in ended.iter().flat_map(|frame| frame.locals.iter().flatten()).filter_map(whole_cell) {
            self.cells[cell.0].is_final = true;
        }
        outcome
    }

    fn run(&mut self, code: &'static Code) -> Flow<()> {
        for (index, (pat, probe)) in code.params.iter().enumerate() {
            let Some(value) = self.frame().arguments.get(index).cloned() else { return self.expected("an argument") };
            let value = self.coerce(value, self.depth_of(*probe))?;
            self.check_argument(&value, *probe)?;
            self.frame_mut().arguments[index] = value.clone();
            let place = self.temporary(value, super::pattern::access(pat))?;
            self.bind(pat, &place, None, None)?;
        }
        let dest = self.frame().returns.coercing_to(code.returns.and_then(|probe| self.depth_of(probe)));
        self.frame_mut().returns = dest;
        self.value_into(&code.body, dest)
    }

    /// A `Deref` impl leaves no trace in the tree, but the argument that went through it has the wrong type.
    fn check_argument(&mut self, value: &Value, probe: ProbeId) -> Flow<()> {
        let (Probe::Type(ty), Value::Ref(place), false) = (self.probe(probe), value, self.frame().function.library)
        else {
            return Ok(());
        };
        let expected = ty.head();
        match (self.depth_in(place) == 0).then(|| self.head(place)) {
            Some(Ok((Head::Adt(adt), _))) if adt.kind != AdtKind::Tuple && adt.name != expected => {
                self.error(format_args!(
                    "a `{}` is passed as a `{expected}` through `Deref`, which device code cannot do; name the field",
                    adt.name
                ))
            }
            _ => Ok(()),
        }
    }
}
