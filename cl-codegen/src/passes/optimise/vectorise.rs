//! Finds the short loops over arrays of floats that a CPU should run as one vector.
//!
//! ```text
//! loop {                                  #[one_vector(8)] loop {
//!     if !(k < 8) { break 'a; }               if !(k < 8) { break 'a; }
//!     sums[k] = sums[k] + x[k];     =>        sums[k] = sums[k] + x[k];
//!     k = exact(k + 1);                       k = exact(k + 1);
//! }                                       }
//! ```
//!
//! The hint also lets the driver reorder a sum, so no iteration may pass anything to the next.

use crate::analysis::loops::CountedLoop;
use crate::ir::{Address, Binary, Kernel, LoopHint, Operand, Rvalue, Stmt, Symbols, Unary, for_each_stmt_mut};

pub fn run(Kernel { symbols, body, mapping, .. }: &mut Kernel) {
    // With several items in a group, the loop over those is the better one to vectorise.
    if mapping.merged.or(mapping.group_size) != Some([1; 3]) {
        return;
    }
    for_each_stmt_mut(body, &mut |stmt| {
        if let Stmt::Loop(body, hint @ LoopHint::None) = stmt
            && let Some(counted) = CountedLoop::of(body)
            && let Some(width @ (4 | 8 | 16)) = counted.end().integer()
            && counted.test.is_bare()
            && counted.step.stride() == Some(1)
            && has_independent_iterations(symbols, &counted)
        {
            *hint = LoopHint::OneVector(width as u32);
        }
    });
}

fn has_independent_iterations(symbols: &Symbols, counted: &CountedLoop) -> bool {
    let stores = counted.work.iter().filter(|stmt| matches!(stmt, Stmt::Store(..)));
    let stored: Vec<&Address> = stores.filter_map(Stmt::address).collect();
    let is_independent = |stmt: &Stmt| match stmt {
        Stmt::Assign(var, _) if symbols[*var].mutable => false,
        Stmt::Assign(_, Rvalue::Load(address)) => {
            stored.contains(&address) || stored.iter().all(|other| other.memory != address.memory)
        }
        // The driver prints a warning for a loop that it cannot vectorise, such as one that calls a function.
        Stmt::Assign(_, Rvalue::Binary(op, ..)) => op.wrapping().wraps(),
        Stmt::Assign(_, value) => matches!(value, Rvalue::Use(_) | Rvalue::Unary(Unary::Neg, _)),
        Stmt::Store(address, _) => {
            symbols.type_at(address).is_float() && address.indices().any(|index| follows_counter(counted, index))
        }
        _ => false,
    };
    !stored.is_empty() && counted.work.iter().all(is_independent)
}

/// Whether the index is the counter, or an invariant plus the counter.
fn follows_counter(counted: &CountedLoop, index: Operand) -> bool {
    let counter = Operand::Var(counted.counter());
    let definition =
        |operand: Operand| counted.work.iter().find(|stmt| stmt.target().map(Operand::Var) == Some(operand));
    match definition(index) {
        Some(Stmt::Assign(_, Rvalue::Binary(Binary::Add | Binary::AddExact, start, added))) => {
            *added == counter && *start != counter && definition(*start).is_none()
        }
        _ => index == counter,
    }
}
