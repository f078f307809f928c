//! Leaves statements out of a kernel, to make a failure easier to read. What is left is still free of data races.

use super::{Block, Expr, Head, Kernel, Local, Stmt};

/// The kernel without the statements of these numbers, and without those that need their variables. Statements are
/// numbered in the order of the whole kernel's text.
pub fn without(kernel: &Kernel, numbers: &[usize]) -> Kernel {
    let mut pruner = Pruner { numbers, next: 0, lost: Vec::new(), kept: Vec::new() };
    Kernel { body: pruner.block(&kernel.body), ..kernel.clone() }
}

/// The numbers of the statements that [`without`] keeps.
pub fn kept(kernel: &Kernel, numbers: &[usize]) -> Vec<usize> {
    let mut pruner = Pruner { numbers, next: 0, lost: Vec::new(), kept: Vec::new() };
    pruner.block(&kernel.body);
    pruner.kept
}

struct Pruner<'a> {
    numbers: &'a [usize],
    next: usize,
    /// The variables whose declarations are gone.
    lost: Vec<Local>,
    kept: Vec<usize>,
}

impl Pruner<'_> {
    fn block(&mut self, block: &[Stmt]) -> Block {
        block.iter().filter_map(|stmt| self.stmt(stmt)).collect()
    }

    fn stmt(&mut self, stmt: &Stmt) -> Option<Stmt> {
        let number = self.next;
        self.next += 1;
        let needs_lost =
            own_expressions(stmt).into_iter().flat_map(Expr::locals).any(|local| self.lost.contains(&local));
        let kept_before = self.kept.len();
        self.kept.push(number);

        let mut pruned = stmt.clone();
        for inner in blocks(&mut pruned) {
            *inner = self.block(inner);
        }
        if !needs_lost && !self.numbers.contains(&number) {
            return Some(pruned);
        }
        self.kept.truncate(kept_before);
        self.lose(stmt);
        None
    }

    fn lose(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Let(local, _) => self.lost.push(*local),
            Stmt::Protected(_, block, _) => block.iter().for_each(|inner| self.lose(inner)),
            _ => {}
        }
    }
}

pub(super) fn blocks(stmt: &mut Stmt) -> Vec<&mut Block> {
    match stmt {
        Stmt::If(_, then, otherwise) => vec![then, otherwise],
        Stmt::Loop(.., body) | Stmt::Labelled(_, body) | Stmt::Protected(_, body, _) => vec![body],
        _ => Vec::new(),
    }
}

pub(super) fn own_expressions(stmt: &Stmt) -> Vec<&Expr> {
    match stmt {
        Stmt::Let(_, a) | Stmt::Call(a) | Stmt::If(a, ..) | Stmt::Print(a) => vec![a],
        Stmt::Loop(_, _, Head::While(a) | Head::For(_, a, _), _) => vec![a],
        Stmt::Assign(a, b) | Stmt::Compound(_, a, b) | Stmt::Assert(a, b) => vec![a, b],
        Stmt::Loop(_, _, Head::Forever, _) | Stmt::Labelled(..) | Stmt::Protected(..) => Vec::new(),
        Stmt::Break(_) | Stmt::Continue(_) | Stmt::Return => Vec::new(),
    }
}
