//! Checks the rules of the IR. Tests and the fuzzer run it after every pass.
//!
//! In every phase:
//! - Each variable, memory and site that a statement names exists.
//! - Each operation has operands of the [types](types) that it takes, and each variable gets values of its own type.
//! - Each address follows its memory's type to a scalar. Stores go to writable memory, and atomics to shared memory.
//! - One statement at most assigns a temporary, and it comes before each read in the text.
//! - Each label is defined once, and each break lies inside its label.
//! - No mark of `lockstep` is left.
//! - A call fits its function, which comes before the caller. A function has no barrier, asks nothing about the launch,
//!   and uses no memory but its parameters and its private arrays.
//!
//! By [`Phase`]:
//! - Before `Converged`, every path to a read of a temporary passes its assignment. Later, the two may stand under
//!   separate guards, and only the interpreter can tell.
//! - From `Specialised` on, nothing asks about the device, and PTX, shuffles and native instructions are used only where it has them.
//! - Before `Mapped`, a work-item runs one item.
//! - From `Converged` on, no fault comes before the last barrier.
//! - Before `Vectorised`, there is no wide access.
//! - In vector code, a condition that differs between lanes guards one store, atomic operation or report.

mod types;

use crate::analysis::assignment::read_before_assignment;
use crate::analysis::vectors::Vectors;
use crate::ir::{AtomicOp, Barrier, Kernel, Label, Phase, Query, Report, Rvalue, Stmt, Summary, Var, statements};
use crate::ir::{MemoryId, Parameters, Space, Symbols};
use crate::print;
use crate::profile::Capabilities;
use crate::program::REPORT_VALUES;
use std::collections::HashSet;
use std::fmt;

/// A rule that a kernel breaks, and where.
#[derive(Debug)]
pub struct Violation {
    pub rule: &'static str,
    place: String,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, at `{}`", self.rule, self.place)
    }
}

/// An `Err` says what is wrong.
type Checked = Result<(), &'static str>;

fn require(holds: bool, otherwise: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(otherwise) }
}

pub fn verify(kernel: &Kernel, capabilities: &Capabilities) -> Result<(), Violation> {
    for (number, function) in kernel.functions.iter().enumerate() {
        verify_body(function, &kernel.functions[..number], capabilities)?;
    }
    verify_body(kernel, &kernel.functions, capabilities)
}

fn verify_body(kernel: &Kernel, callees: &[Kernel], capabilities: &Capabilities) -> Result<(), Violation> {
    let mut verifier = Verifier {
        kernel,
        callees,
        capabilities,
        is_assigned: vec![false; kernel.symbols.vars.len()],
        labels: HashSet::from([Label::EXIT]),
        open_labels: vec![Label::EXIT],
    };
    verifier.block(&kernel.body)?;

    let in_kernel = |rule| Violation { rule, place: kernel.name.into() };
    if kernel.phase < Phase::Mapped && kernel.mapping.merged.is_some() {
        return Err(in_kernel("items are merged too early"));
    }
    if kernel.vector_width.is_some() && kernel.mapping.merged.is_some() {
        check_masks(kernel).map_err(in_kernel)?;
    }
    if kernel.phase >= Phase::Converged {
        let last_barrier = kernel.body.iter().rposition(Stmt::has_barrier);
        let before = last_barrier.map_or(&[][..], |last| &kernel.body[..=last]);
        return require(Summary::of(before).faults == 0, "a fault may keep a work-item from a barrier")
            .map_err(in_kernel);
    }
    let unassigned = read_before_assignment(&kernel.symbols, &kernel.body);
    match unassigned.into_iter().find(|var| !kernel.symbols[*var].mutable) {
        Some(var) => {
            let assignment = statements(&kernel.body).find(|stmt| stmt.target() == Some(var));
            let place = assignment.map_or(format!("{var:?}"), |stmt| print::headline(kernel, stmt));
            Err(Violation { rule: "some path reads a temporary without passing its assignment", place })
        }
        None => Ok(()),
    }
}

fn check_in_function(symbols: &Symbols, parameters: &Parameters, stmt: &Stmt) -> Checked {
    let is_own = |id: MemoryId| symbols[id].space == Space::Private || parameters.memories.contains(&id);
    require(stmt.addresses().all(|address| is_own(address.memory)), "a function uses memory that it is not given")?;
    match stmt {
        Stmt::Barrier(_) => Err("a function has a barrier"),
        Stmt::Assign(_, Rvalue::Query(Query::Axis(..) | Query::Len(_))) => Err("a function asks about the launch"),
        Stmt::Assign(_, Rvalue::Query(Query::Parameter(number, ty))) => {
            require(parameters.numbers.get(*number) == Some(ty), "no such parameter")
        }
        _ => Ok(()),
    }
}

fn check_masks(kernel: &Kernel) -> Checked {
    let vectors = Vectors::of(kernel);
    let is_fit = |stmt: &Stmt| match stmt {
        Stmt::If(condition, then, otherwise) if vectors.contains(*condition) => {
            otherwise.is_empty() && matches!(then[..], [Stmt::Store(..) | Stmt::Atomic(..) | Stmt::Report(_)])
        }
        _ => true,
    };
    require(statements(&kernel.body).all(is_fit), "the lanes of a vector take different ways")
}

struct Verifier<'a> {
    kernel: &'a Kernel,
    callees: &'a [Kernel],
    capabilities: &'a Capabilities,
    /// For each variable, whether the text so far assigns it.
    is_assigned: Vec<bool>,
    labels: HashSet<Label>,
    open_labels: Vec<Label>,
}

impl Verifier<'_> {
    fn block(&mut self, block: &[Stmt]) -> Result<(), Violation> {
        for stmt in block {
            // The printer too needs the names to exist.
            self.check_names(stmt).map_err(|rule| Violation { rule, place: format!("{stmt:?}") })?;
            self.check(stmt).map_err(|rule| Violation { rule, place: print::headline(self.kernel, stmt) })?;
            let depth = self.open_labels.len();
            if let Stmt::Labelled(label, _) = stmt {
                self.open_labels.push(*label);
            }
            for inner in stmt.blocks() {
                self.block(inner)?;
            }
            self.open_labels.truncate(depth);
        }
        Ok(())
    }

    fn check_names(&self, stmt: &Stmt) -> Checked {
        let symbols = &self.kernel.symbols;
        let is_unknown = |var: Var| var.0 >= symbols.vars.len();
        let effects = stmt.effects();
        require(!stmt.reads_any(is_unknown) && !effects.assigns.is_some_and(is_unknown), "no such variable")?;
        let mut memories = effects.loads.into_iter().chain(effects.stores);
        require(memories.all(|memory| memory.0 < symbols.memories.len()), "no such memory")?;
        let site = match stmt {
            Stmt::Fault(report) | Stmt::Report(report) => Some(report.site),
            Stmt::Barrier(barrier) => barrier.site(),
            _ => None,
        };
        require(site.is_none_or(|site| site < self.kernel.sites.len()), "no such site")
    }

    fn check(&mut self, stmt: &Stmt) -> Checked {
        let symbols = &self.kernel.symbols;
        types::check(symbols, stmt)?;
        self.check_phase(stmt)?;
        if let Some(parameters) = &self.kernel.parameters {
            check_in_function(symbols, parameters, stmt)?;
        }
        let is_unassigned_temporary = |var: Var| !symbols[var].mutable && !self.is_assigned[var.0];
        require(!stmt.reads_any(is_unassigned_temporary), "a temporary is read before it is assigned")?;
        if let Some(var) = stmt.target() {
            require(symbols[var].mutable || !self.is_assigned[var.0], "a temporary is assigned twice")?;
            self.is_assigned[var.0] = true;
        }
        match stmt {
            Stmt::Labelled(label, _) => require(self.labels.insert(*label), "a label is defined twice"),
            Stmt::Break(label) => require(self.open_labels.contains(label), "a break lies outside its label"),
            Stmt::Barrier(barrier) => require(*barrier != Barrier::Lockstep, "a mark of `lockstep` is left"),
            Stmt::Fault(report) | Stmt::Report(report) => self.check_report(report),
            Stmt::Call(call) => {
                types::check_call(symbols, call, self.callees.get(call.function).ok_or("no such function")?)
            }
            _ => Ok(()),
        }
    }

    fn check_report(&self, report: &Report) -> Checked {
        let ids = if self.kernel.mapping.reports_name_items { 3 } else { 0 };
        require((ids..=ids + REPORT_VALUES).contains(&report.values.len()), "a report does not fit its record")
    }

    fn check_phase(&self, stmt: &Stmt) -> Checked {
        let phase = self.kernel.phase;
        match stmt {
            Stmt::Assign(_, Rvalue::Query(Query::Has(_))) => {
                require(phase < Phase::Specialised, "a question about the device is left")
            }
            Stmt::Shuffle(_, _, lane) if self.kernel.vector_width.is_some() => {
                require(lane.integer() == Some(0), "vector code can share only its first lane")
            }
            Stmt::Ballot(..) if self.kernel.vector_width.is_some() => Ok(()),
            Stmt::Shuffle(..) | Stmt::Ballot(..) if self.kernel.mapping.merged.is_some() => {
                require(false, "a work-item that runs several items has no lanes to exchange values with")
            }
            Stmt::Shuffle(..) | Stmt::Ballot(..) | Stmt::Barrier(Barrier::Shuffle(_) | Barrier::Warp(_)) => {
                let has_shuffles = self.capabilities.has_shuffles(self.kernel.mapping.group_size);
                require(phase < Phase::Specialised || has_shuffles, "the device has no shuffles for this group")
            }
            Stmt::Atomic(_, AtomicOp::AddFloat, ..) => {
                require(phase < Phase::Specialised || self.capabilities.inline_ptx, "the device does not take PTX")
            }
            Stmt::Native(native) if native.done.is_none() => {
                require(phase < Phase::Specialised || self.capabilities.matrix_units, "the device has no matrix units")
            }
            Stmt::Native(_) => require(phase < Phase::Mapped, "an attempt is not settled"),
            Stmt::Wide(..) => require(phase >= Phase::Vectorised, "a wide access comes too early"),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests;
