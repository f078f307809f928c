//! Removes what no effect depends on.

use crate::ir::{Block, Kernel, Rvalue, Space, Stmt, for_each_stmt};

pub fn run(kernel: &mut Kernel) {
    // Removing a branch frees its condition, so go round until none goes.
    loop {
        let live = liveness(kernel);
        let mut body = std::mem::take(&mut kernel.body);
        let removed_branch = sweep(&mut body, &|stmt| destination(kernel, stmt).is_none_or(|node| live[node]));
        kernel.body = body;
        if !removed_branch {
            return;
        }
    }
}

/// The variable or private array that a statement only serves. Arrays are numbered after the variables.
fn destination(kernel: &Kernel, stmt: &Stmt) -> Option<usize> {
    match stmt {
        Stmt::Assign(var, _) => Some(var.0),
        Stmt::Store(address, _) if kernel[address.memory].space == Space::Private => {
            Some(kernel.vars.len() + address.memory.0)
        }
        _ => None,
    }
}

fn liveness(kernel: &Kernel) -> Vec<bool> {
    let (mut edges, mut pending) = (Vec::new(), Vec::new());
    for_each_stmt(&kernel.body, &mut |stmt| {
        let destination = destination(kernel, stmt);
        let mut needs = |source: usize| match destination {
            Some(node) => edges.push((node, source)),
            None => pending.push(source),
        };
        stmt.reads(|var| needs(var.0));
        if let Stmt::Assign(_, Rvalue::Load(address)) = stmt {
            needs(kernel.vars.len() + address.memory.0);
        }
    });
    edges.sort_unstable();
    let mut live = vec![false; kernel.vars.len() + kernel.memories.len()];
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut live[node], true) {
            let first = edges.partition_point(|(from, _)| *from < node);
            pending.extend(edges[first..].iter().take_while(|(from, _)| *from == node).map(|(_, source)| *source));
        }
    }
    live
}

fn sweep(block: &mut Block, is_live: &impl Fn(&Stmt) -> bool) -> bool {
    let mut removed_branch = false;
    block.retain_mut(|stmt| {
        stmt.blocks_mut().for_each(|inner| removed_branch |= sweep(inner, is_live));
        let empty = matches!(stmt, Stmt::If(..) | Stmt::Labelled(..)) && stmt.blocks().all(Vec::is_empty);
        removed_branch |= empty;
        !empty && is_live(stmt)
    });
    removed_branch
}
