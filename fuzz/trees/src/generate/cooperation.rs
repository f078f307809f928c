//! What items do together: atomics, reducers, barriers, local memory and group operations.

use super::floats::without_negative_zero;
use super::integers::wrapping;
use super::scope::{Size, Variable};
use super::{Generator, group_call};
use crate::library::arithmetic;
use crate::library::cooperation::{AtomicMethod, Collective, Group, Reduction};
use crate::library::memory::{self, Access};
use crate::number::Number::{self, U32, Usize};
use crate::program::{Block, Expr, Kind, Local, Stmt};
use cl_codegen::syntax::BinaryOp;
use std::sync::atomic::Ordering;

pub fn atomic(target: Expr, ty: Number, method: AtomicMethod, operands: impl IntoIterator<Item = Expr>) -> Expr {
    ordered_atomic(target, ty, method, operands, Ordering::Relaxed)
}

/// A compare-exchange that fails is relaxed.
pub fn ordered_atomic(
    target: Expr,
    ty: Number,
    method: AtomicMethod,
    operands: impl IntoIterator<Item = Expr>,
    order: Ordering,
) -> Expr {
    let orderings = [order, Ordering::Relaxed].map(Expr::Ordering);
    target.call(method.of(ty), operands.into_iter().chain(orderings))
}

impl Generator {
    /// A value to combine with others in any order. Floats that are added are whole and tiny, so no sum is rounded.
    fn contribution(&mut self, ty: Number, is_added: bool) -> Expr {
        if ty.is_float() && is_added {
            return (self.sized(U32, Size::Any) & Expr::whole(U32, 3)).cast(U32, ty);
        }
        without_negative_zero(self.sized(ty, Size::Any), ty)
    }

    pub(super) fn total(&mut self) -> Stmt {
        use AtomicMethod::*;
        let ty = self.random.pick(&Number::WORDS);
        let method = self.random.pick(if ty.is_float() {
            &[Add, Sub, Min, Max]
        } else {
            &[Add, Add, Sub, Min, Max, And, Or, Xor]
        });
        let totals = self.parameter(Kind::Totals(ty, method), 70);
        let index = self.sized(Usize, Size::Small);
        let value = self.contribution(ty, matches!(method, Add | Sub));
        Stmt::Call(ordered_atomic(Expr::from(totals).at(index), ty, method, [value], self.ordering(method)))
    }

    /// One that the method allows. Most are relaxed, since some devices have no other.
    fn ordering(&mut self, method: AtomicMethod) -> Ordering {
        use Ordering::*;
        match method {
            _ if self.random.percent(85) => Relaxed,
            AtomicMethod::Load => self.random.pick(&[Acquire, SeqCst]),
            _ => self.random.pick(&[Acquire, Release, AcqRel, SeqCst]),
        }
    }

    pub(super) fn reduction(&mut self) -> Stmt {
        use Reduction::*;
        let known = self.kernel.parameters.iter().find_map(|parameter| match parameter.kind {
            Kind::Reducer(ty, reduction) => Some((ty, reduction)),
            _ => None,
        });
        let (ty, reduction) = known.filter(|_| self.random.percent(80)).unwrap_or_else(|| {
            let ty = self.random.pick(&Number::WORDS);
            (ty, self.random.pick(if ty.is_float() { &[Sum, Sum, Min, Max] } else { &[Sum, Product, Min, Max] }))
        });
        let reducer = self.parameter(Kind::Reducer(ty, reduction), 100);
        let value = self.contribution(ty, reduction == Sum);
        // An odd factor keeps a product from ending at zero.
        let value = if reduction == Product { value | Expr::whole(ty, 1) } else { value };
        Stmt::Call(Expr::from(reducer).call(reduction.combine(ty), [value]))
    }

    /// Any operation on an atomic that no other item uses, so that its result can be used too.
    pub(super) fn own_atomic(&mut self, out: &mut Block) {
        use AtomicMethod::*;
        let ty = self.random.pick(&Number::INTEGER_WORDS);
        let target = if self.kernel.is_grouped && !self.context.shares_tiles && self.random.percent(70) {
            self.atomic_tile(ty).indexed(memory::atomic_tile_index(ty), self.ids.local_id.into())
        } else {
            Expr::from(self.parameter(Kind::OwnAtomics(ty), 80)).at(self.item())
        };
        for _ in 0..2 {
            let method = self.random.pick(&[Load, Swap, CompareExchange, CompareExchange, Add, Sub, Min, Max, Or, Xor]);
            let count = usize::from(method != Load) + usize::from(method == CompareExchange);
            let operands: Vec<_> = (0..count).map(|_| self.small(ty, 0)).collect();
            let result_type = if method == CompareExchange { Number::Bool } else { ty };
            let order = self.ordering(method);
            self.bind(ordered_atomic(target.clone(), ty, method, operands, order), result_type, out);
        }
    }

    fn bind(&mut self, value: Expr, ty: Number, out: &mut Block) {
        let local = self.new_local("v", false);
        out.push(Stmt::Let(local, value));
        self.scope.variables.push(Variable::new(local, ty, Size::Any));
    }

    pub(super) fn barrier(&mut self) -> Stmt {
        Stmt::Call(group_call(if self.random.percent(85) { Group::Barrier } else { Group::SubGroupBarrier }))
    }

    /// Items write local memory, and between two barriers use each other's.
    pub(super) fn exchange(&mut self, out: &mut Block) {
        let is_atomic = self.random.percent(20);
        let ty = self.random.pick(if is_atomic {
            &Number::INTEGER_WORDS[..]
        } else {
            &Number::WORDS[..2 + 2 * usize::from(self.style.floats > 0)]
        });
        let is_fixed = self.random.percent(50);
        let own = Expr::from(self.ids.local_id);
        let tile = if is_atomic { self.atomic_tile(ty) } else { self.tile(ty, is_fixed) };
        let slot = |index: Expr, access| match is_atomic {
            true => tile.clone().indexed(memory::atomic_tile_index(ty), index),
            false => tile.clone().indexed(memory::tile_index(ty, is_fixed, access), index),
        };
        if !is_atomic && !self.context.shares_tiles {
            let value = wrapping(BinaryOp::Add, ty, self.sized(ty, Size::Any), self.item().cast(Usize, ty));
            out.push(Stmt::Assign(slot(own.clone(), Access::Write), value));
        }

        let outer = self.context;
        // A jump out would skip the second barrier.
        let targets = std::mem::take(&mut self.scope.targets);
        self.context.shares_tiles = true;
        self.context.nesting += 1;
        let mut shared = Block::new();
        let other = slot(self.any_place_in_group(), Access::Read);
        if is_atomic {
            shared.push(Stmt::Call(atomic(other, ty, AtomicMethod::Add, [self.sized(ty, Size::Any)])));
        } else {
            self.bind(other, ty, &mut shared);
        }
        if self.random.percent(40) {
            self.statement(&mut shared);
        }
        self.context = outer;
        self.scope.targets = targets;

        let barrier = Stmt::Call(group_call(Group::Barrier));
        out.push(Stmt::Protected(barrier.clone().into(), shared, barrier.into()));
        if is_atomic && !self.context.shares_tiles {
            self.bind(atomic(slot(own, Access::Read), ty, AtomicMethod::Load, []), ty, out);
        }
    }

    pub(super) fn any_place_in_group(&mut self) -> Expr {
        let own = Expr::from(self.ids.local_id);
        let size = Expr::from(self.ids.group_size);
        match self.random.below(4) {
            0 => size - Expr::usize(1) - own,
            1 => self.offset() % size,
            _ => (own + self.offset() + Expr::usize(1)) % size,
        }
    }

    pub(super) fn tile(&mut self, ty: Number, is_fixed: bool) -> Expr {
        self.cleared(Kind::Tile { ty, is_fixed }, |tile, own| {
            Stmt::Assign(tile.indexed(memory::tile_index(ty, is_fixed, Access::Write), own), Expr::whole(ty, 1))
        })
    }

    fn atomic_tile(&mut self, ty: Number) -> Expr {
        self.cleared(Kind::AtomicTile(ty), |tile, own| {
            let slot = tile.indexed(memory::atomic_tile_index(ty), own);
            Stmt::Call(atomic(slot, ty, AtomicMethod::Store, [Expr::whole(ty, 1)]))
        })
    }

    /// Local memory starts with anything in it, so the prologue writes each item's element of a new parameter.
    fn cleared(&mut self, kind: Kind, clear: impl FnOnce(Expr, Expr) -> Stmt) -> Expr {
        let parameters = self.kernel.parameters.len();
        let tile = Expr::from(self.parameter(kind, 100));
        if self.kernel.parameters.len() > parameters {
            self.kernel.prologue.push(clear(tile.clone(), self.ids.local_id.into()));
        }
        tile
    }

    pub(super) fn collective(&mut self, out: &mut Block) {
        use Collective::*;
        let ty = self.random.pick(&Number::WORDS);
        let method = self.random.pick(&[Broadcast, Shuffle, Reduce, Scan, SubGroupReduce, SubGroupScan, Any, Ballot]);
        let (arguments, result_type) = match method {
            Broadcast => {
                let from = self.uniform_if(true, |generator| generator.offset()) % self.ids.group_size.into();
                (vec![self.sized(ty, Size::Any), from], ty)
            }
            Shuffle => (vec![self.sized(ty, Size::Any), self.offset() % group_call(Group::SubGroupSize)], ty),
            Reduce | Scan | SubGroupReduce | SubGroupScan => (vec![self.contribution(ty, true), self.combiner(ty)], ty),
            Any => (vec![self.condition(1)], Number::Bool),
            Ballot => (vec![self.condition(1)], U32),
        };
        self.bind(Expr::from(Local::ITEM).call(method.of(ty), arguments), result_type, out);
        // No analysis can tell that all items get the same, so what this steers is checked while the kernel runs.
        if let (Broadcast | Reduce | Any, Some(result)) = (method, self.scope.variables.last_mut()) {
            result.is_uniform = true;
        }
    }

    /// An associative closure.
    fn combiner(&mut self, ty: Number) -> Expr {
        let a = self.new_local("a", false);
        let b = self.new_local("b", false);
        let body = match self.random.below(4) {
            0 => Expr::from(a).call(arithmetic::max(ty), [b.into()]),
            1 => Expr::If(Expr::from(a).cast(ty, Number::Bool).into(), Expr::from(a).into(), Expr::from(b).into()),
            _ => wrapping(BinaryOp::Add, ty, a.into(), b.into()),
        };
        Expr::Closure(vec![a, b], body.into())
    }
}
