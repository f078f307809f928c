//! Removes what no effect depends on.
//!
//! ```text
//! let a = x[0];
//! let b = x[1];
//! private[0] = b;       =>    let a = x[0];
//! out[0] = a;                 out[0] = a;
//! ```

use crate::ir::{Block, Kernel, MemoryId, Space, Stmt, Symbols, Var, statements};
use std::collections::{HashMap, HashSet};

/// Something that holds values for later statements.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Var(Var),
    Memory(MemoryId),
}

pub fn run(Kernel { symbols, body, .. }: &mut Kernel) {
    // Removing a branch frees its condition, so go round until none goes.
    loop {
        let live = liveness(symbols, body);
        let is_live = |stmt: &Stmt| only_effect(symbols, stmt).is_none_or(|holder| live.contains(&holder));
        let removed_branch = sweep(body, &is_live);
        if !removed_branch {
            return;
        }
    }
}

/// The variable or private array that a statement writes, if that is all it does.
fn only_effect(symbols: &Symbols, stmt: &Stmt) -> Option<Holder> {
    let effects = stmt.effects();
    if effects.communicates || effects.reports || effects.jump.is_some() {
        return None;
    }
    match (effects.assigns, effects.stores) {
        (Some(var), None) => Some(Holder::Var(var)),
        (None, Some(memory)) if symbols[memory].space == Space::Private => Some(Holder::Memory(memory)),
        _ => None,
    }
}

fn liveness(symbols: &Symbols, body: &[Stmt]) -> HashSet<Holder> {
    let mut sources = HashMap::<Holder, Vec<Holder>>::new();
    let mut pending = Vec::new();
    for stmt in statements(body) {
        let needs = match only_effect(symbols, stmt) {
            Some(holder) => sources.entry(holder).or_default(),
            None => &mut pending,
        };
        stmt.reads(|var| needs.push(Holder::Var(var)));
        needs.extend(stmt.effects().loads.map(Holder::Memory));
        if let Stmt::Call(call) = stmt {
            needs.extend(call.memories.iter().map(|address| Holder::Memory(address.memory)));
        }
    }
    let mut live = HashSet::new();
    while let Some(holder) = pending.pop() {
        live.insert(holder);
        pending.extend(sources.remove(&holder).unwrap_or_default());
    }
    live
}

/// Returns whether it removed a branch or a label.
fn sweep(block: &mut Block, is_live: &impl Fn(&Stmt) -> bool) -> bool {
    let mut removed_branch = false;
    block.retain_mut(|stmt| {
        for inner in stmt.blocks_mut() {
            removed_branch |= sweep(inner, is_live);
        }
        let is_empty = matches!(stmt, Stmt::If(..) | Stmt::Labelled(..)) && stmt.blocks().all(Vec::is_empty);
        removed_branch |= is_empty;
        !is_empty && is_live(stmt)
    });
    removed_branch
}
