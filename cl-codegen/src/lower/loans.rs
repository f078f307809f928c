//! Finds a reference into shared memory that is used after a barrier.
//!
//! A device only reads again through it. As native Rust it is undefined behaviour, since another work-item may have
//! changed the value, or the variant that the reference points into. The macros have the borrow checker refuse it
//! wherever they can see the barrier. This check sees every barrier, on a second lowering that is made for it alone.
//!
//! In that lowering, each reference to a part of shared memory carries a *loan*: an extra operand, which goes wherever
//! the reference's indices go. A barrier makes every loan stale.

use super::Lowering;
use super::cell::{Leaf, Shape};
use super::value::{Base, CellId, Location};
use crate::ir::{Label, MemoryId, Operand, Rvalue, Space, Stmt, StmtId, Var};
use crate::{CompileError, Scalar};
use std::collections::{BTreeMap, HashMap};

/// What the assignments to some variables stand for.
pub type Marks = HashMap<Var, Mark>;

#[derive(Clone, Copy)]
pub enum Mark {
    /// The variable is a new loan.
    Loan,
    /// Memory is accessed through the loan that is assigned, in this function and at this file and line.
    Access((&'static str, &'static str, u32)),
    /// The cell is overwritten, also in the variants that the new value lacks.
    Overwrite(CellId),
}

impl Lowering {
    fn mark(&mut self, mark: Mark, value: Operand) -> Option<Operand> {
        let marks = self.loan_marks.as_mut()?;
        let var = self.symbols.new_temporary(Scalar::USIZE);
        marks.insert(var, mark);
        self.emit(Stmt::copy(var, value));
        Some(var.into())
    }

    /// Gives a part of `whole` its loan. A kernel's parameter has none, since the host borrows it anew each time.
    pub(super) fn lend(&mut self, whole: &Location, part: Location) -> Location {
        let Base::Memory(memory, ..) = part.base else { return part };
        let space = &self.symbols[memory].space;
        if !space.is_shared() || *space == Space::Scratch {
            return part;
        }
        let loan = whole.loan.or_else(|| self.mark(Mark::Loan, Operand::usize(0)));
        Location { loan, ..part }
    }

    pub(super) fn note_access(&mut self, location: &Location) {
        if let Some(loan) = location.loan {
            self.note_use_of(loan);
        }
    }

    pub(super) fn note_use_of(&mut self, loan: Operand) {
        self.mark(Mark::Access(self.position()), loan);
    }

    pub(super) fn note_overwrite(&mut self, cell: CellId) {
        self.mark(Mark::Overwrite(cell), Operand::usize(0));
    }

    pub(super) fn check_loans(&self, marks: &Marks, body: &[Stmt]) -> Result<(), CompileError> {
        Search { lowering: self, marks, at_labels: HashMap::new(), at_heads: HashMap::new() }
            .block(body, Some(Loans::new()))
            .map(drop)
    }

    /// Where the references in a cell keep their operands.
    fn reference_holders(&self, cell: CellId) -> Vec<Holder> {
        let holder = |leaf: &Leaf| match *leaf {
            Leaf::Var(var) => Holder::Var(var),
            Leaf::Array(memory) => Holder::Array(memory),
        };
        match &self.cells[cell.0].shape {
            Shape::Empty | Shape::Scalar(_) => Vec::new(),
            Shape::Ref { targets, .. } => targets.iter().flat_map(|(_, leaves)| leaves).map(holder).collect(),
            Shape::Array(element, _) => self.reference_holders(*element),
            Shape::Compound { variants, .. } => {
                let fields = variants.iter().flatten().flat_map(|fields| fields.iter());
                fields.flat_map(|field| self.reference_holders(*field)).collect()
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Holder {
    Var(Var),
    /// It holds the loans of an array of references.
    Array(MemoryId),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Age {
    Fresh,
    Stale,
}

/// The oldest loan that each holder may have, on any path.
type Loans = BTreeMap<Holder, Age>;

/// `None` stands for a point that no path reaches.
fn join(one: Option<Loans>, other: Option<Loans>) -> Option<Loans> {
    let Some(mut joined) = one else { return other };
    for (holder, age) in other.into_iter().flatten() {
        let known = joined.entry(holder).or_insert(age);
        *known = age.max(*known);
    }
    Some(joined)
}

fn age_of(loans: &Loans, operand: Operand) -> Option<Age> {
    loans.get(&Holder::Var(operand.variable()?)).copied()
}

struct Search<'a> {
    lowering: &'a Lowering,
    marks: &'a Marks,
    /// What the breaks so far have brought to the end of each labelled block.
    at_labels: HashMap<Label, Loans>,
    /// What the last visit of each loop found at its head. Starting from there keeps a nest from costing a power of two.
    at_heads: HashMap<StmtId, Loans>,
}

impl Search<'_> {
    fn block(&mut self, block: &[Stmt], mut loans: Option<Loans>) -> Result<Option<Loans>, CompileError> {
        for stmt in block {
            let Some(before) = loans else { break };
            loans = self.statement(stmt, before)?;
        }
        Ok(loans)
    }

    fn statement(&mut self, stmt: &Stmt, mut loans: Loans) -> Result<Option<Loans>, CompileError> {
        match stmt {
            Stmt::Assign(var, value) => self.assign(*var, value, &mut loans)?,
            Stmt::Store(address, value) => {
                if let Some(age) = age_of(&loans, *value) {
                    let known = loans.entry(Holder::Array(address.memory)).or_insert(age);
                    *known = age.max(*known);
                }
            }
            Stmt::Barrier(_) => loans.values_mut().for_each(|age| *age = Age::Stale),
            Stmt::If(_, then, otherwise) => {
                return Ok(join(self.block(then, Some(loans.clone()))?, self.block(otherwise, Some(loans))?));
            }
            Stmt::Loop(body, _) => {
                let mut at_head = join(Some(loans), self.at_heads.remove(&std::ptr::from_ref(stmt)));
                loop {
                    let widened = join(at_head.clone(), self.block(body, at_head.clone())?);
                    if widened == at_head {
                        self.at_heads.extend(at_head.map(|loans| (std::ptr::from_ref(stmt), loans)));
                        return Ok(None);
                    }
                    at_head = widened;
                }
            }
            Stmt::Labelled(label, body) => {
                return Ok(join(self.block(body, Some(loans))?, self.at_labels.remove(label)));
            }
            Stmt::Break(label) => {
                let joined = join(self.at_labels.remove(label), Some(loans));
                self.at_labels.extend(joined.map(|loans| (*label, loans)));
                return Ok(None);
            }
            Stmt::Fault(_) => return Ok(None),
            Stmt::Wide(..)
            | Stmt::Atomic(..)
            | Stmt::Fence(_)
            | Stmt::Native(_)
            | Stmt::Call(_)
            | Stmt::Report(_)
            | Stmt::Shuffle(..)
            | Stmt::Ballot(..) => {}
        }
        Ok(Some(loans))
    }

    fn assign(&self, var: Var, value: &Rvalue, loans: &mut Loans) -> Result<(), CompileError> {
        let mut age = match value {
            Rvalue::Use(operand) => age_of(loans, *operand),
            Rvalue::Select(_, one, other) => age_of(loans, *one).max(age_of(loans, *other)),
            Rvalue::Load(address) => loans.get(&Holder::Array(address.memory)).copied(),
            Rvalue::Unary(..) | Rvalue::Binary(..) | Rvalue::Math(..) | Rvalue::Query(_) => None,
        };
        match self.marks.get(&var) {
            Some(Mark::Loan) => age = Some(Age::Fresh),
            Some(Mark::Access((name, file, line))) if age == Some(Age::Stale) => {
                return Err(CompileError(format!(
                    "in `{name}` near {file}:{line}: a reference into shared memory is used after a barrier, at which \
                     other work-items may have written there; copy the value, or index again after the barrier"
                )));
            }
            Some(Mark::Access(_)) => age = None,
            Some(Mark::Overwrite(cell)) => {
                for holder in self.lowering.reference_holders(*cell) {
                    loans.remove(&holder);
                }
            }
            None => {}
        }
        match age {
            Some(age) => loans.insert(Holder::Var(var), age),
            None => loans.remove(&Holder::Var(var)),
        };
        Ok(())
    }
}
