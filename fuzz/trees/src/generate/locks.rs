//! Critical sections. They hang if a pass stops the item that holds the lock, and lets another run.

use super::cooperation::{atomic, ordered_atomic};
use super::integers::wrapping;
use super::scope::{Size, Target};
use super::{Generator, group_call};
use crate::library::cooperation::AtomicMethod::{CompareExchange, Load, Store, Swap};
use crate::library::cooperation::Group;
use crate::number::Number::{Bool, U32, Usize};
use crate::program::{Block, Expr, Head, Kind, Stmt};
use cl_codegen::syntax::{BinaryOp, Unroll};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

const FREE: i128 = 0;
const TAKEN: i128 = 1;

impl Generator {
    /// Takes a lock, adds to what it guards with any statements in between, and releases it.
    pub(super) fn locked(&mut self, out: &mut Block) {
        self.kernel.takes_locks = true;
        let is_atomic = !self.style.has_ordered_lock;
        let guarded = Expr::from(self.parameter(Kind::Guarded { is_atomic }, 100));
        // Items may go through this loop in lockstep, and share the variables that it changes.
        if self.random.percent(40) {
            self.any_loop(out);
        }
        let acquire = self.acquire();

        let outer = self.context;
        let targets = std::mem::take(&mut self.scope.targets);
        self.context.holds_lock = true;
        self.context.is_provable = true;
        self.context.nesting += 1;
        let mut section = Block::new();
        if self.random.percent(40) {
            section.push(self.early_release(&targets));
        }
        let seen = self.new_local("seen", false);
        let element = guarded.clone().at(Expr::whole(Usize, 0));
        section.push(Stmt::Let(seen, if is_atomic { atomic(guarded.clone(), U32, Load, []) } else { element.clone() }));
        self.critical_work(&mut section);
        let sum = wrapping(BinaryOp::Add, U32, seen.into(), self.small(U32, 0));
        section.push(match is_atomic {
            true => Stmt::Call(atomic(guarded, U32, Store, [sum])),
            false => Stmt::Assign(element, sum),
        });
        self.context = outer;
        self.scope.targets = targets;
        out.push(Stmt::Protected(acquire.into(), section, self.release().into()));
    }

    pub(super) fn critical_section(&mut self, section: Block) -> Stmt {
        self.kernel.takes_locks = true;
        Stmt::Protected(self.acquire().into(), section, self.release().into())
    }

    /// Releases the lock for the length of a barrier.
    pub(super) fn pause_under_lock(&mut self) -> Stmt {
        Stmt::Protected(self.release().into(), vec![Stmt::Call(group_call(Group::Barrier))], self.acquire().into())
    }

    fn critical_work(&mut self, out: &mut Block) {
        let shared = self.variable(|variable| {
            variable.is_mutable && variable.is_uniform && variable.size == Size::Any && variable.ty != Bool
        });
        match (self.random.below(10), shared) {
            (0..=5, Some(variable)) => {
                out.push(self.store_of(variable.clone()));
                out.push(self.change_of(&variable));
                out.push(self.store_of(variable));
            }
            (0..=7, _) => self.any_loop(out),
            _ => self.statement(out),
        }
    }

    /// Under a uniform condition, it releases the lock and jumps, or releases it for the length of a barrier.
    fn early_release(&mut self, targets: &[Target]) -> Stmt {
        let condition = self.uniform_if(true, |generator| generator.condition(0));
        let may_pause = self.kernel.is_grouped && !self.context.is_divergent && !self.context.shares_tiles;
        let (between, last) = match self.random.recent(targets) {
            _ if may_pause && self.random.percent(60) => (vec![Stmt::Call(group_call(Group::Barrier))], self.acquire()),
            Some(target) => (Block::new(), Stmt::Break(target.label)),
            None => (Block::new(), Stmt::Return),
        };
        Stmt::when(condition, vec![Stmt::Protected(self.release().into(), between, last.into())])
    }

    fn acquire(&mut self) -> Stmt {
        let order = if self.style.has_ordered_lock { Acquire } else { Relaxed };
        let lock = Expr::from(self.parameter(Kind::Lock, 100));
        let [free, taken] = [FREE, TAKEN].map(|state| Expr::whole(U32, state));
        let must_wait = match self.random.percent(50) {
            true => ordered_atomic(lock, U32, Swap, [taken], order).binary(BinaryOp::Ne, free),
            false => !ordered_atomic(lock, U32, CompareExchange, [free, taken], order),
        };
        Stmt::Loop(self.new_label(), Unroll::Auto, Head::While(must_wait), Block::new())
    }

    fn release(&mut self) -> Stmt {
        let lock = Expr::from(self.parameter(Kind::Lock, 100));
        let order = if self.style.has_ordered_lock { Release } else { Relaxed };
        Stmt::Call(ordered_atomic(lock, U32, Store, [Expr::whole(U32, FREE)], order))
    }
}
