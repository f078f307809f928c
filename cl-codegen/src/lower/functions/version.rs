//! Lowers a real function for arguments of one form.
//!
//! Numbers come in as parameters, and memory as pointers. Each number that goes back is stored in an array of the
//! caller's: those of the result, and the new values of the variables that the function has borrowed.

use super::transplant::{Transplant, Way};
use super::{HAS_BARRIER, Target};
use crate::analysis::uses::Uses;
use crate::analysis::waiting::atomics_in;
use crate::ir::{
    Address, Atomics, Axis, Block, Jump, Kernel, MemoryId, Operand, Parameters, Query, Rvalue, Space, Stmt,
};
use crate::ir::{Symbols, Var, for_each_stmt_mut, memories_in};
use crate::lower::cell::{Cell, Shape};
use crate::lower::join::apply_patches;
use crate::lower::value::{CellId, Place, Value};
use crate::lower::{Lowering, Stop};
use crate::{Mapping, Scalar, Type};
use std::collections::BTreeMap;
use std::rc::Rc;

/// All that a function is lowered from. Its variables, cells and memories are the function's first ones.
#[derive(PartialEq)]
pub struct Start {
    pub arguments: Vec<Value>,
    pub captured: Option<Vec<Option<Place>>>,
    /// Of each cell, with the lengths of the arrays around it.
    pub shapes: Vec<(Shape, Rc<[usize]>)>,
    pub variables: Vec<Scalar>,
    pub memories: Vec<(Space, Type)>,
}

/// What a caller passes for a parameter.
#[derive(Clone, Copy)]
pub enum Source {
    /// What this variable of the [`Start`] stands for.
    Variable(Var),
    /// A function cannot ask about its item, which need not be the work-item.
    Query(Query),
}

pub struct Version {
    pub start: Start,
    /// Its place among the kernel's functions.
    pub number: usize,
    pub sources: Vec<Source>,
    pub memories: Vec<MemoryId>,
    pub atomics: Atomics,
    /// As they are at its end.
    pub cells: Vec<Cell>,
    pub symbols: Symbols,
    /// `None` if it never returns.
    pub result: Option<Value>,
    /// Each variable that goes back, and where it is stored.
    pub outputs: Vec<(Var, Address)>,
    /// If it may panic, where it stores whether it has returned.
    pub has_returned: Option<Address>,
}

impl Lowering {
    /// Lowers the function that this lowering has been started for. An `Err` is an obstacle to that.
    pub(super) fn version(&mut self, target: Target, start: Start) -> Result<(Version, Block), &'static str> {
        let name = target.function.name;
        let closure = target.closure.zip(start.captured.clone()).map(|((code, _), captured)| (code, captured));
        let target = Target { closure, ..target };
        let result = match self.join(|l, dest| l.enter(target, start.arguments.clone(), dest)) {
            Ok(value) => Some(value),
            Err(Stop::Diverged) => None,
            // If it is the user's error, inlining meets it again.
            Err(Stop::Error(_)) => return Err("needs the values of its arguments"),
        };
        let mut body = apply_patches(std::mem::take(&mut self.block), &mut self.patches);
        if body.iter().any(Stmt::has_barrier) {
            return Err(HAS_BARRIER);
        }
        let changed = match &result {
            Some(result) => self.hand_back(&start, result, &body)?,
            None => Vec::new(),
        };
        let (outputs, has_returned) = self.store_outputs(name, &changed, &mut body);
        self.name_item_in_reports(&mut body);
        let sources = self.read_parameters(&start, &mut body);

        let mut memories = memories_in(&body);
        memories.retain(|memory| self.symbols[*memory].space != Space::Private);
        let version = Version {
            start,
            number: self.shared.functions.bodies.len(),
            sources,
            memories: memories.into_iter().collect(),
            atomics: atomics_in(&self.symbols, &body),
            cells: std::mem::take(&mut self.cells),
            symbols: self.symbols.clone(),
            result,
            outputs,
            has_returned,
        };
        Ok((version, body))
    }

    /// Of all that the caller will see, it gives the variables that it needs new values for, and borrows the new arrays.
    fn hand_back(&mut self, start: &Start, result: &Value, body: &[Stmt]) -> Result<Vec<Var>, &'static str> {
        let mut any_caller = Self::default();
        let mut transplant = Transplant::new(Way::Out, &self.cells, &self.symbols, &mut any_caller);
        transplant.value(result);
        for cell in (0..start.shapes.len()).map(CellId) {
            transplant.cell(cell, None);
        }
        let seen = transplant.counterparts;
        if seen.has_loans_in_cells || !seen.loans.is_empty() {
            return Err("returns a reference into shared memory");
        }
        // The caller would see a new array with each attempt at a loop, and so never settle.
        if seen.cells.keys().any(|cell| self.cells[self.cells[cell.0].root].stands_for.is_some()) {
            return Err("returns a reference into an immutable array");
        }
        for memory in seen.memories.into_keys() {
            if self.symbols[memory].space == Space::Private {
                self.symbols[memory].space = Space::Borrowed;
            }
        }
        let uses = Uses::of(body);
        let variables = seen.originals.into_iter().filter_map(Operand::variable);
        Ok(variables.filter(|var| var.0 >= start.variables.len() || uses.assigns(*var)).collect())
    }

    /// Gives the place of each variable, and that of the flag which a panic leaves false.
    fn store_outputs(&mut self, name: &str, vars: &[Var], body: &mut Block) -> (Vec<(Var, Address)>, Option<Address>) {
        let may_panic = body.iter().flat_map(Stmt::exits).any(|jump| matches!(jump, Jump::Fault | Jump::Break(_)));
        let mut by_type = BTreeMap::<Scalar, Vec<Operand>>::new();
        for value in vars.iter().copied().map(Operand::Var).chain(may_panic.then_some(Operand::TRUE)) {
            by_type.entry(self.symbols.type_of(value)).or_default().push(value);
        }
        let mut outputs = Vec::new();
        let mut has_returned = None;
        for (ty, values) in by_type {
            let array = self.symbols.new_memory(name, Space::Borrowed, Type::array(Type::scalar(ty), values.len()));
            for (index, value) in values.into_iter().enumerate() {
                let address = Address::element(array, Operand::usize(index));
                body.push(Stmt::Store(address.clone(), value));
                match value {
                    Operand::Var(var) => outputs.push((var, address)),
                    Operand::Const(_) => has_returned = Some(address),
                }
            }
        }
        body.splice(..0, has_returned.clone().map(|flag| Stmt::Store(flag, Operand::FALSE)));
        (outputs, has_returned)
    }

    fn name_item_in_reports(&mut self, body: &mut Block) {
        for_each_stmt_mut(body, &mut |stmt| {
            if let Stmt::Fault(report) | Stmt::Report(report) = stmt {
                let item = [0, 1, 2].map(|dimension| self.query(Query::Axis(Axis::GlobalId, dimension)));
                report.values.splice(..0, item);
            }
        });
    }

    /// Starts the body with the parameters that it needs.
    fn read_parameters(&mut self, start: &Start, body: &mut Block) -> Vec<Source> {
        let uses = Uses::of(body);
        let mut sources = Vec::new();
        let mut parameter = |var: Var, source| {
            sources.push(source);
            Stmt::Assign(var, Rvalue::Query(Query::Parameter(sources.len() - 1, self.symbols[var].ty)))
        };
        let needed = (0..start.variables.len()).map(Var).filter(|var| uses.reads(*var) > 0);
        let mut prologue: Block = needed.map(|var| parameter(var, Source::Variable(var))).collect();
        for stmt in std::mem::take(&mut self.prologue) {
            prologue.push(match stmt {
                Stmt::Assign(var, Rvalue::Query(query @ Query::Axis(..))) => parameter(var, Source::Query(query)),
                about_the_device => about_the_device,
            });
        }
        body.splice(..0, prologue);
        sources
    }
}

impl Version {
    /// Its sites are filled in with the kernel's.
    pub fn function(&self, target: &Target, kernel: &Kernel, body: Block) -> Kernel {
        let type_of = |source: &Source| match source {
            Source::Variable(var) => self.symbols[*var].ty,
            Source::Query(_) => Scalar::USIZE,
        };
        Kernel {
            name: target.function.name,
            file: target.function.file,
            line: target.function.position.line,
            floats: kernel.floats,
            mapping: Mapping { reports_name_items: true, ..Mapping::default() },
            parameters: Some(Parameters {
                numbers: self.sources.iter().map(type_of).collect(),
                memories: self.memories.clone(),
            }),
            symbols: self.symbols.clone(),
            body,
            ..Kernel::default()
        }
    }
}
