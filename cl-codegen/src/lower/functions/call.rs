//! Calls a real function, after lowering it if no call so far had arguments of the same form.

use super::Target;
use super::transplant::{Counterparts, Transplant, Way};
use super::version::{Source, Start, Version};
use crate::ir::{Address, Call, Label, Operand, Rvalue, Stmt, Var};
use crate::lower::cell::Shape;
use crate::lower::loans::Marks;
use crate::lower::value::{CellId, Value};
use crate::lower::{Flow, Lowering, Stop};
use std::rc::Rc;

/// Of one function.
const MAX_VERSIONS: usize = 256;

/// A function's lowering before its first statement.
struct Callee {
    lowering: Lowering,
    start: Start,
    /// Of the caller's things.
    counterparts: Counterparts,
}

impl Lowering {
    /// The result, or `None` if the call must be inlined after all.
    pub(super) fn real_call(&mut self, target: &Target, arguments: &[Value]) -> Flow<Option<Value>> {
        let mut callee = self.start_callee(Way::In, target, arguments);
        if callee.start.shapes.iter().any(|(shape, _)| matches!(shape, Shape::Ref { .. })) {
            callee = self.start_callee(Way::InKeepingTargets, target, arguments);
        }
        let Callee { lowering, start, counterparts } = callee;
        if counterparts.has_loans_in_cells {
            self.history(target.id()).obstacle = Some("borrows a variable that refers to shared memory");
            return Ok(None);
        }
        let versions = &self.history(target.id()).versions;
        let version = match versions.iter().find(|version| version.start == start) {
            Some(known) => Some(Rc::clone(known)),
            None if versions.len() < MAX_VERSIONS => self.add_version(target, lowering, start),
            None => None,
        };
        version.map(|version| self.call_version(&version, &counterparts)).transpose()
    }

    fn start_callee(&self, way: Way, target: &Target, arguments: &[Value]) -> Callee {
        let mut lowering = Self { loan_marks: self.loan_marks.as_ref().map(|_| Marks::new()), ..Self::default() };
        let mut transplant = Transplant::new(way, &self.cells, &self.symbols, &mut lowering);
        let arguments = arguments.iter().map(|argument| transplant.value(argument)).collect();
        let captured = target.closure.as_ref().map(|(_, captured)| {
            captured.iter().map(|place| place.as_ref().map(|place| transplant.place(place))).collect()
        });
        let counterparts = transplant.counterparts;
        let start = Start {
            arguments,
            captured,
            shapes: lowering.cells.iter().map(|cell| (cell.shape.clone(), cell.lengths.clone())).collect(),
            variables: lowering.symbols.vars.iter().map(|variable| variable.ty).collect(),
            memories: lowering.symbols.memories.iter().map(|it| (it.space.clone(), it.ty.clone())).collect(),
        };
        Callee { lowering, start, counterparts }
    }

    fn add_version(&mut self, target: &Target, mut callee: Self, start: Start) -> Option<Rc<Version>> {
        // A call from within is then inlined, which is where recursion is found.
        self.history(target.id()).obstacle = Some("is recursive");
        self.shared.functions.size_elsewhere += self.growth.size;
        callee.shared = std::mem::take(&mut self.shared);
        let outcome = callee.version(target.clone(), start);
        self.shared = callee.shared;
        self.shared.functions.size_elsewhere -= self.growth.size;
        self.history(target.id()).obstacle = outcome.as_ref().err().copied();

        let (version, body) = outcome.ok()?;
        let functions = &mut self.shared.functions;
        functions.bodies.push(version.function(target, &self.shared.kernel, body));
        functions.size_elsewhere += callee.growth.size;
        functions.end_of_sites = self.shared.sites.len();
        let version = Rc::new(version);
        self.history(target.id()).versions.push(Rc::clone(&version));
        Some(version)
    }

    fn call_version(&mut self, version: &Version, passed: &Counterparts) -> Flow<Value> {
        for cell in passed.cells.keys() {
            self.observe(*cell);
        }
        for loan in &passed.loans {
            self.note_use_of(*loan);
        }
        let argument = |source: &Source| match *source {
            Source::Variable(var) => passed.originals[var.0],
            Source::Query(query) => self.query(query),
        };
        let arguments = version.sources.iter().map(argument).collect();

        let mut back = Transplant::new(Way::Out, &version.cells, &version.symbols, self);
        back.counterparts = reversed(passed);
        let result = version.result.as_ref().map(|result| back.value(result));
        for (cell, (shape, _)) in version.start.shapes.iter().enumerate() {
            if result.is_some() && version.cells[cell].shape != *shape {
                back.grow_counterpart(CellId(cell));
            }
        }
        let outputs: Vec<Var> = version.outputs.iter().map(|(var, _)| back.variable(*var)).collect();
        let mut in_caller = |address: &Address| Address { memory: back.memory(address.memory), ..address.clone() };
        let loads: Vec<Address> = version.outputs.iter().map(|(_, address)| in_caller(address)).collect();
        let has_returned = version.has_returned.as_ref().map(&mut in_caller);
        let mut memories: Vec<Address> = version.memories.iter().map(|id| in_caller(&Address::whole(*id))).collect();
        for address in &mut memories {
            address.memory = self.symbols.equal_table(&self.symbols[address.memory]).unwrap_or(address.memory);
        }

        self.emit(Stmt::Call(Call { function: version.number, arguments, memories, atomics: version.atomics }));
        let has_returned = match (&result, has_returned) {
            (None, _) => Operand::FALSE,
            (_, Some(flag)) => self.compute(Rvalue::Load(flag)),
            (_, None) => Operand::TRUE,
        };
        // The function has reported its panic.
        self.unless(has_returned, |l| {
            l.emit(Stmt::Break(Label::EXIT));
            Err(Stop::Diverged)
        })?;
        for (var, address) in outputs.into_iter().zip(loads) {
            self.emit(Stmt::Assign(var, Rvalue::Load(address)));
        }
        result.ok_or(Stop::Diverged)
    }
}

/// What the things that a function starts with stand for in the caller.
fn reversed(passed: &Counterparts) -> Counterparts {
    Counterparts {
        vars: (0..).map(Var).zip(passed.originals.iter().copied()).collect(),
        cells: passed.cells.iter().map(|(original, counterpart)| (*counterpart, *original)).collect(),
        memories: passed.memories.iter().map(|(original, counterpart)| (*counterpart, *original)).collect(),
        ..Counterparts::default()
    }
}
