//! Finds the loops that a CPU should run as vectors. A short one over floats becomes a single vector.
//!
//! ```text
//! loop {                                  #[one_vector(8)] loop {
//!     if !(k < 8) { break 'a; }               if !(k < 8) { break 'a; }
//!     sums[k] = sums[k] + x[k];     =>        sums[k] = sums[k] + x[k];
//!     k = exact(k + 1);                       k = exact(k + 1);
//! }                                       }
//! ```
//!
//! A hint also lets the driver reorder a sum, so only a total of integers may pass from one iteration to the next. The
//! driver follows a hint even where vectors are slower, so the loop must be plain in other ways too.

use crate::analysis::assignment::read_before_assignment;
use crate::analysis::loops::CountedLoop;
use crate::analysis::uses::Uses;
use crate::ir::{Address, Binary, Kernel, LoopHint, Operand, Rvalue, Stmt, Symbols, Unary, Var};
use crate::ir::{for_each_stmt_mut, statements};
use std::collections::HashMap;

/// The widest vector of any CPU.
const VECTOR_BYTES: usize = 64;
/// A driver unrolls a loop that is known to be shorter.
const LONG_LOOP: i128 = 33;

pub fn run(Kernel { symbols, body, mapping, .. }: &mut Kernel) {
    // With several items in a group, the loop over those is the better one to vectorise.
    if mapping.merged.or(mapping.group_size) != Some([1; 3]) {
        return;
    }
    let in_kernel = Uses::of(body);
    for_each_stmt_mut(body, &mut |stmt| {
        if let Stmt::Loop(body, hint @ LoopHint::None) = stmt
            && let Some(counted) = CountedLoop::of(body)
            && counted.test.is_bare()
            && counted.step.stride() == Some(1)
            && !counted.work.iter().any(Stmt::has_loop)
        {
            let (changes, in_work) = (Changes::in_loop(symbols, &counted), Uses::of(counted.work));
            *hint = Candidate { symbols, counted, changes, in_work, in_kernel: &in_kernel }.hint();
        }
    });
}

/// An innermost loop that counts in steps of one.
struct Candidate<'a> {
    symbols: &'a Symbols,
    counted: CountedLoop<'a>,
    changes: Changes,
    in_work: Uses,
    in_kernel: &'a Uses,
}

impl Candidate<'_> {
    fn hint(&self) -> LoopHint {
        let end = self.counted.end();
        if !self.is_invariant(end) || !self.has_independent_accesses() {
            return LoopHint::None;
        }
        match end.integer() {
            Some(width @ (4 | 8 | 16)) if self.is_arithmetic_of_floats() => LoopHint::OneVector(width as u32),
            Some(..LONG_LOOP) => LoopHint::None,
            _ => self.width_of_long_loop().map_or(LoopHint::None, LoopHint::Vectorise),
        }
    }

    fn stores(&self) -> impl Iterator<Item = &Address> {
        statements(self.counted.work).filter(|stmt| matches!(stmt, Stmt::Store(..))).filter_map(Stmt::address)
    }

    /// Whether each iteration has places of its own to store to, and loads nothing that another stores.
    fn has_independent_accesses(&self) -> bool {
        let stores: Vec<&Address> = self.stores().collect();
        let is_safe = |address| stores.iter().all(|stored| !may_meet_across_iterations(address, stored));
        stores.iter().all(|stored| self.follows_counter(stored))
            && statements(self.counted.work).filter_map(Stmt::address).all(is_safe)
    }

    fn is_arithmetic_of_floats(&self) -> bool {
        let suits = |stmt: &Stmt| match stmt {
            Stmt::Assign(var, _) if self.symbols[*var].mutable => false,
            Stmt::Assign(_, Rvalue::Load(address)) => self.is_in_vector(address),
            Stmt::Assign(var, Rvalue::Binary(Binary::Min | Binary::Max, ..)) => self.is_invariant((*var).into()),
            Stmt::Assign(_, Rvalue::Binary(op, ..)) => op.wraps() || op.is_exact(),
            Stmt::Assign(_, value) => matches!(value, Rvalue::Use(_) | Rvalue::Unary(Unary::Neg, _)),
            Stmt::Store(address, _) => self.symbols.type_at(address).is_float(),
            _ => false,
        };
        self.stores().next().is_some() && self.counted.work.iter().all(suits)
    }

    fn width_of_long_loop(&self) -> Option<u32> {
        let work = self.counted.work;
        let suits = |stmt: &Stmt| match stmt {
            Stmt::Assign(_, Rvalue::Load(address)) => self.is_in_vector(address),
            Stmt::Store(..) => true,
            _ => self.only_computes(stmt),
        };
        let carried = read_before_assignment(self.symbols, work);
        let stays_inside = |var: Var| !carried.contains(&var) && self.in_work.reads(var) == self.in_kernel.reads(var);
        let mut assigned = statements(work).filter_map(Stmt::target);
        if !work.iter().all(suits) || !assigned.all(|var| stays_inside(var) || self.is_total(var)) {
            return None;
        }
        let in_vectors = work.iter().filter_map(Stmt::address).filter(|address| self.follows_counter(address));
        let widest = in_vectors.map(|address| self.symbols.type_at(address).size()).max()?;
        Some((VECTOR_BYTES / widest) as u32)
    }

    /// Whether it takes only instructions that vectors have too.
    fn only_computes(&self, stmt: &Stmt) -> bool {
        use Binary::*;
        match stmt {
            Stmt::If(_, then, otherwise) => then.iter().chain(otherwise).all(|stmt| self.only_computes(stmt)),
            Stmt::Assign(_, Rvalue::Use(_) | Rvalue::Select(..)) => true,
            Stmt::Assign(_, Rvalue::Unary(op, _)) => {
                matches!(op, Unary::Neg | Unary::Not | Unary::Cast(_) | Unary::Reinterpret(_))
            }
            Stmt::Assign(var, Rvalue::Binary(Div, ..)) => self.symbols[*var].ty.is_float(),
            Stmt::Assign(_, Rvalue::Binary(op, ..)) => {
                op.wraps() || op.is_exact() || matches!(op, And | Or | Xor | Shl | Shr | Min | Max | Eq | Lt | Le)
            }
            Stmt::Assign(_, Rvalue::Math(op, _)) => op.is_instruction(),
            _ => false,
        }
    }

    /// Whether each iteration combines a word with one more term, in a way whose order does not matter.
    fn is_total(&self, var: Var) -> bool {
        use Binary::*;
        let ty = self.symbols[var].ty;
        let update = match self.definition(var.into()) {
            Some(&Rvalue::Use(Operand::Var(next))) if self.in_kernel.reads(next) == 1 => self.definition(next.into()),
            update => update,
        };
        let Some(&Rvalue::Binary(Add | AddExact | And | Or | Xor, a, b)) = update else { return false };
        let is_used_once = self.in_work.reads(var) == 1 && self.in_work.assignments(var) == 1;
        !ty.is_float() && ty.size() >= 4 && is_used_once && [a, b].contains(&var.into())
    }

    /// What a statement outside any branch assigns to the variable.
    fn definition(&self, operand: Operand) -> Option<&Rvalue> {
        self.counted.work.iter().find_map(|stmt| match stmt {
            Stmt::Assign(var, value) if operand == Operand::Var(*var) => Some(value),
            _ => None,
        })
    }

    fn is_invariant(&self, operand: Operand) -> bool {
        self.changes.of(operand) == Change::None
    }

    /// Whether the iterations take neighbouring places, or all the same one. A CPU is slow to gather others.
    fn is_in_vector(&self, address: &Address) -> bool {
        self.follows_counter(address) || address.indices().all(|index| self.is_invariant(index))
    }

    /// Whether one index grows with the counter, and the others stay.
    fn follows_counter(&self, address: &Address) -> bool {
        let mut changing = address.indices().filter(|index| !self.is_invariant(*index));
        changing.next().is_some_and(|index| self.changes.of(index) == Change::PlusOne) && changing.next().is_none()
    }
}

/// How a value differs from one iteration to the next.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    None,
    PlusOne,
    Other,
}

/// It holds the counter, and what the loop assigns.
struct Changes(HashMap<Var, Change>);

impl Changes {
    fn in_loop(symbols: &Symbols, counted: &CountedLoop) -> Self {
        let assigned = statements(counted.work).filter_map(Stmt::target);
        let mut changes = Self(assigned.map(|var| (var, Change::Other)).collect());
        changes.0.insert(counted.counter(), Change::PlusOne);
        for stmt in counted.work {
            if let Stmt::Assign(var, Rvalue::Binary(op, a, b)) = *stmt
                && !symbols[var].mutable
            {
                let change = match (op.wrapping(), changes.of(a), changes.of(b)) {
                    (_, Change::None, Change::None) => Change::None,
                    (Binary::Add, change, Change::None) | (Binary::Add, Change::None, change) => change,
                    _ => Change::Other,
                };
                changes.0.insert(var, change);
            }
        }
        changes
    }

    fn of(&self, operand: Operand) -> Change {
        operand.variable().and_then(|var| self.0.get(&var)).copied().unwrap_or(Change::None)
    }
}

fn may_meet_across_iterations(a: &Address, b: &Address) -> bool {
    let pairs = || a.indices().zip(b.indices());
    let are_in_other_rows =
        pairs().any(|pair| matches!(pair, (Operand::Const(a), Operand::Const(b)) if a.integer() != b.integer()));
    a.memory == b.memory && !a.indices().eq(b.indices()) && !are_in_other_rows
}
