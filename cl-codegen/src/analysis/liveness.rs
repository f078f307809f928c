//! The variables that live across a barrier. A CPU's driver keeps a copy of each for every work-item of a group.

use super::uniformity::Uniformity;
use crate::ir::{Kernel, Stmt, Var, statements};
use std::collections::HashMap;

/// The bytes that those of one work-item take, roughly: a variable counts if a barrier stands between two of its
/// mentions in the text, and if it differs between work-items.
pub fn bytes_across_barriers(kernel: &Kernel) -> usize {
    if !kernel.has_barrier() {
        return 0;
    }
    // For each variable, how many barriers come before its first mention and before its last.
    let mut spans = HashMap::<Var, (usize, usize)>::new();
    let mut barriers = 0;
    for stmt in statements(&kernel.body) {
        barriers += usize::from(matches!(stmt, Stmt::Barrier(_)));
        let mut mention = |var| spans.entry(var).or_insert((barriers, barriers)).1 = barriers;
        stmt.reads(&mut mention);
        stmt.target().into_iter().for_each(mention);
    }
    let uniformity = Uniformity::of(kernel);
    let kept = spans.into_iter().filter(|(var, (first, last))| first < last && uniformity.varies((*var).into()));
    kept.map(|(var, _)| kernel.symbols[var].ty.size()).sum()
}
