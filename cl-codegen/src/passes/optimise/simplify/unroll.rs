//! Writes out the short loops of an `Item` kernel, and the longer ones that index small arrays. Then proofs see each
//! element of a table, and the pass `scalarise` can turn a private array into variables.
//!
//! ```text
//! let mut k = 0;
//! 'a: { loop {
//!     if !(k < 2) { break 'a; }
//!     private[k] = x[i + OFFSETS[k]];     =>      private[0] = x[i + 3];
//!     k = exact(k + 1);                           private[1] = x[i + 7];
//! } }
//! ```
//!
//! It peels one iteration after another, and simplifies each, until control no longer comes to the next. So it needs no
//! count of the iterations, and takes loops of any form.

use super::{Flow, Simplifier};
use crate::Type;
use crate::analysis::assignment::read_before_assignment;
use crate::analysis::uses::Uses;
use crate::ir::{Address, Binary, Block, Jump, Kernel, LoopHint, Operand, Rvalue, Space, Stmt, Summary, Symbols};
use crate::ir::{rename_temporaries, statements};
use std::collections::HashSet;

/// How much a loop may grow.
#[derive(Clone, Copy)]
struct Limits {
    iterations: usize,
    statements: usize,
    /// Whether the copies may still have loops.
    allows_loops: bool,
}

const FOR_ANY_LOOP: Limits = Limits { iterations: 8, statements: 512, allows_loops: false };
const FOR_SMALL_ARRAYS: Limits = Limits { iterations: 64, statements: 4096, allows_loops: true };
/// A larger array would not fit a GPU's registers anyway.
const MAX_ARRAY_BYTES: usize = 512;
/// For all loops of a kernel. It counts those of failed attempts too, and so bounds the time that this takes.
pub const MAX_COPIED_STATEMENTS: usize = 40_000;

pub fn has_work(kernel: &Kernel) -> bool {
    !kernel.grouped && statements(&kernel.body).any(may_unroll)
}

/// Each copy of a loop has its own temporaries, so what the code behind the loop reads must be mutable.
pub fn free_temporaries(Kernel { symbols, body, .. }: &mut Kernel) {
    let in_kernel = Uses::of(body);
    let mut escaping = Vec::new();
    for stmt in statements(body).filter(|stmt| may_unroll(stmt)) {
        let in_loop = Uses::of(std::slice::from_ref(stmt));
        let assigned = stmt.with_nested().filter_map(Stmt::target);
        escaping.extend(assigned.filter(|var| in_loop.reads(*var) < in_kernel.reads(*var)));
    }
    for var in escaping {
        symbols[var].mutable = true;
    }
}

fn may_unroll(stmt: &Stmt) -> bool {
    matches!(stmt, Stmt::Loop(_, LoopHint::None | LoopHint::Unroll)) && !stmt.has_barrier()
}

impl Simplifier<'_> {
    /// All iterations of a loop, if they are few and worth writing out. Otherwise it leaves no trace.
    pub(super) fn unrolled(&mut self, stmt: &Stmt) -> Option<Block> {
        let Stmt::Loop(body, _) = stmt else { return None };
        if self.copies_left == 0 || !may_unroll(stmt) {
            return None;
        }
        let start = self.known.mark();
        let paths_before: Vec<usize> = self.labels.iter().map(|open| open.paths.len()).collect();
        let limits = if counts_through_small_array(self.symbols, body) { FOR_SMALL_ARRAYS } else { FOR_ANY_LOOP };
        let copies = self.peel_all(body, limits);
        if copies.is_none() {
            self.known.rewind(start);
            for (open, count) in self.labels.iter_mut().zip(paths_before) {
                open.paths.truncate(count);
            }
        }
        copies
    }

    fn peel_all(&mut self, body: &[Stmt], limits: Limits) -> Option<Block> {
        let size = Summary::of(body).statements;
        let mut copies = Block::new();
        let mut written = 0;
        // The last copy only finds that the loop has ended.
        for _ in 0..=limits.iterations {
            self.copies_left = self.copies_left.checked_sub(size)?;
            let mut copy = body.to_vec();
            rename_temporaries(self.symbols, &mut copy);
            self.known.make_room(self.symbols.vars.len());
            self.seen.resize(self.symbols.vars.len(), None);

            let mut simplified = Block::new();
            let flow = self.block(copy, &mut simplified);
            let has_settled_a_test = breaks_out(&simplified) < breaks_out(body);
            written += statements(&simplified).filter(|stmt| !is_copy(stmt)).count();
            let has_loop = simplified.iter().any(Stmt::has_loop);
            copies.append(&mut simplified);
            if written > limits.statements || (has_loop && !limits.allows_loops) {
                return None;
            } else if flow == Flow::Leaves {
                return Some(copies);
            } else if !has_settled_a_test {
                return None;
            }
        }
        None
    }
}

fn breaks_out(block: &[Stmt]) -> usize {
    block.iter().flat_map(Stmt::exits).filter(|jump| *jump != Jump::Fault).count()
}

fn is_copy(stmt: &Stmt) -> bool {
    matches!(stmt, Stmt::Assign(_, Rvalue::Use(_)))
}

/// Whether a loop's counters index a small array, or bound an inner loop that does.
fn counts_through_small_array(symbols: &Symbols, body: &[Stmt]) -> bool {
    if !indexes_small_array(symbols, body) {
        return false;
    }
    let assigned: HashSet<_> = statements(body).filter_map(Stmt::target).collect();
    let carried = read_before_assignment(symbols, body);
    let mut counted: HashSet<_> =
        carried.into_iter().filter(|var| assigned.contains(var) && !symbols[*var].ty.is_float()).collect();
    for inner in statements(body) {
        let is_counted = |operand: Operand| operand.variable().is_some_and(|var| counted.contains(&var));
        let is_bound = |stmt: &Stmt| matches!(*stmt, Stmt::Assign(_, Rvalue::Binary(Binary::Lt, a, b)) if is_counted(a) || is_counted(b));
        if let Stmt::Loop(inner_body, _) = inner {
            if indexes_small_array(symbols, inner_body) && inner_body.iter().any(is_bound) {
                return true;
            }
        } else if let Some(address) = inner.address() {
            if indices_into_small_arrays(symbols, address).any(is_counted) {
                return true;
            }
        } else if inner.reads_any(|var| counted.contains(&var)) {
            counted.extend(inner.target().filter(|var| !symbols[*var].ty.is_float()));
        }
    }
    false
}

fn indexes_small_array(symbols: &Symbols, block: &[Stmt]) -> bool {
    let addresses = statements(block).filter_map(Stmt::address);
    addresses.flat_map(|address| indices_into_small_arrays(symbols, address)).any(|index| index.variable().is_some())
}

/// The elements of a slice may be such arrays too.
fn indices_into_small_arrays(symbols: &Symbols, address: &Address) -> impl Iterator<Item = Operand> {
    let memory = &symbols[address.memory];
    let (size, skipped) = match memory.space {
        Space::Private | Space::Borrowed | Space::Constant(_) | Space::Argument(_) => (memory.ty.size(), 0),
        _ => (memory.ty.element().map_or(usize::MAX, Type::size), 1),
    };
    address.indices().skip(skipped).filter(move |_| size <= MAX_ARRAY_BYTES)
}
