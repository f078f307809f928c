//! Closures, and functions used as values.

use super::capture::{reference_to, whole_cell};
use super::expr::Access;
use super::functions::Target;
use super::join::Dest;
use super::value::{Base, ClosureType, Head, Place, Value};
use super::{Flow, Lowering};
use crate::syntax::{Closure, Expr, Position};
use std::rc::Rc;

impl Lowering {
    pub(super) fn closure(&mut self, syntax: &'static Closure) -> Flow<Value> {
        let mut captures = Vec::new();
        let mut fields = Vec::new();
        let shared = if syntax.by_move { Vec::new() } else { self.shared_cells(&syntax.code.body) };
        let moved = if syntax.by_move { Vec::new() } else { self.moved_variables(&syntax.code.body) };
        for local in syntax.captures.iter().map(|capture| capture.local) {
            let Some(place) = self.frame().locals[local as usize].clone() else { continue };
            if captures.iter().any(|(known, _)| *known == local) {
                continue;
            }
            let cell = whole_cell(&place);
            let name = self.frame().function.locals[local as usize].name;
            let rebinds = syntax.captures.iter().any(|capture| capture.local == local && capture.rebinds);
            let by_value = match cell {
                _ if syntax.by_move || moved.contains(&local) => true,
                Some(cell) => !self.is_shared(cell, &shared),
                // Rust captures what a reference points to, so the variable may go on to point elsewhere.
                None => !rebinds && self.depth_in(&place) > 0,
            };
            fields.push(match cell {
                _ if by_value => self.read(&place)?,
                Some(cell) => reference_to(self.partial_copy(name, cell, &shared)?),
                None => Value::Ref(place),
            });
            captures.push((local, by_value));
        }
        let function = self.frame().function;
        let definition = self.frame().definition.clone();
        Ok(Value::record(Head::Closure(Rc::new(ClosureType { syntax, function, definition, captures })), fields))
    }

    pub(super) fn invoke_expr(
        &mut self,
        callee: &'static Expr,
        args: &'static [Expr],
        position: Position,
        dest: Dest,
    ) -> Flow<()> {
        let callee = self.place(callee, Access::Read)?;
        let callee = self.innermost(callee)?;
        let mut args = self.values(args)?;
        self.move_to(position);
        match self.head(&callee)?.0 {
            Head::Function(function) => self.call_into(function, args, dest),
            Head::Constructor(adt, variant) => self.deliver(dest, Value::variant(adt, variant, args)),
            Head::HostClosure(function) => {
                let captures = self.field(&callee, 0, 0)?;
                args.insert(0, self.read(&captures)?);
                self.call_into(function, args, dest)
            }
            Head::Closure(closure) => {
                let locals = self.captured_variables(&closure, &callee)?;
                let code = Some((&closure.syntax.code, locals));
                let target =
                    Target { function: closure.function, definition: closure.definition.clone(), closure: code };
                self.enter(target, args, dest)
            }
            _ => self.expected("a function or a closure"),
        }
    }

    fn captured_variables(&mut self, closure: &ClosureType, at: &Place) -> Flow<Vec<Option<Place>>> {
        let mut locals = vec![None; closure.function.locals.len()];
        for (index, &(local, by_value)) in closure.captures.iter().enumerate() {
            let declared = &closure.function.locals[local as usize];
            let field = self.field(at, 0, index)?;
            let frozen = field.locations().any(|location| matches!(location.base, Base::Frozen(_)));
            locals[local as usize] = Some(match by_value {
                false => self.dereference(&field)?,
                true if !closure.syntax.by_move => Place::frozen(self.read(&field)?),
                // A closure that is called once may change its state without being held in a `mut` variable.
                true if declared.mutable && (frozen || matches!(at.0[0].1.base, Base::Frozen(_))) => {
                    let value = self.read(&field)?;
                    self.variable(declared.name, &value)?.into()
                }
                true => field,
            });
        }
        Ok(locals)
    }
}
