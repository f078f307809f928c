//! Short kernels around one rare shape. Each shape takes so many things at once that chance alone hardly ever makes it.

use super::integers::wrapping;
use super::scope::{Array, Size, Variable};
use super::writing::mixed;
use super::{Generator, group_call};
use crate::library::cooperation::Group;
use crate::number::Number::{self, U32, Usize};
use crate::program::{Block, Expr, Stmt};
use cl_codegen::syntax::{BinaryOp, Unroll};

#[derive(Clone, Copy)]
pub enum Sketch {
    SharedVariableUnderLock,
    StateAcrossPause,
    IndexFromChangedVariable,
    BarrierSteeredByArray,
    ReturnBeforeBarrier,
    PrivateArray,
    OverlappingRuns,
    CarryInLoop,
    RevisitedRow,
    PivotedArray,
    PeriodicIndex,
    FlaggedNeighbour,
    CarriedInteger,
    Stencil,
    SumOfQuotients,
    SearchWithTwoExits,
    CounterBoundedByData,
    ClampedFloat,
    AsyncCopy,
    LongLoops,
    LastValues,
}

impl Sketch {
    pub const ALL: [Self; 21] = [
        Self::SharedVariableUnderLock,
        Self::StateAcrossPause,
        Self::IndexFromChangedVariable,
        Self::BarrierSteeredByArray,
        Self::ReturnBeforeBarrier,
        Self::PrivateArray,
        Self::OverlappingRuns,
        Self::CarryInLoop,
        Self::RevisitedRow,
        Self::PivotedArray,
        Self::PeriodicIndex,
        Self::FlaggedNeighbour,
        Self::CarriedInteger,
        Self::Stencil,
        Self::SumOfQuotients,
        Self::SearchWithTwoExits,
        Self::CounterBoundedByData,
        Self::ClampedFloat,
        Self::AsyncCopy,
        Self::LongLoops,
        Self::LastValues,
    ];

    pub fn is_grouped(self) -> bool {
        use Sketch::*;
        matches!(
            self,
            SharedVariableUnderLock
                | StateAcrossPause
                | IndexFromChangedVariable
                | BarrierSteeredByArray
                | ReturnBeforeBarrier
                | AsyncCopy
                | LongLoops
                | LastValues
        )
    }
}

fn barrier() -> Stmt {
    Stmt::Call(group_call(Group::Barrier))
}

impl Generator {
    pub(super) fn sketch(&mut self, sketch: Sketch) -> Block {
        let mut body = Block::new();
        if self.random.percent(30) {
            self.statement(&mut body);
        }
        match sketch {
            Sketch::SharedVariableUnderLock => self.shared_variable_under_lock(&mut body),
            Sketch::StateAcrossPause => self.state_across_pause(&mut body),
            Sketch::IndexFromChangedVariable => self.index_from_changed_variable(&mut body),
            Sketch::BarrierSteeredByArray => self.barrier_steered_by_array(&mut body),
            Sketch::ReturnBeforeBarrier => return self.return_before_barrier(body),
            Sketch::PrivateArray if self.random.percent(50) => self.array_changed_in_branch(&mut body),
            Sketch::PrivateArray => {
                let array = self.array_of_own_values(&mut body);
                body.push(self.store_of_element(array));
            }
            Sketch::OverlappingRuns => self.overlapping_runs(&mut body),
            Sketch::CarryInLoop => self.carry_in_loop(&mut body),
            Sketch::PivotedArray => self.pivoted_array(&mut body),
            Sketch::PeriodicIndex => self.periodic_index(&mut body),
            Sketch::FlaggedNeighbour => self.flagged_neighbour(&mut body),
            Sketch::CarriedInteger => self.carried_integer(&mut body),
            Sketch::Stencil => self.stencil(&mut body),
            Sketch::SumOfQuotients => self.sum_of_quotients(&mut body),
            Sketch::SearchWithTwoExits => self.search_with_two_exits(&mut body),
            Sketch::CounterBoundedByData => self.counter_bounded_by_data(&mut body),
            Sketch::LongLoops => self.long_loops(&mut body),
            Sketch::LastValues => self.last_values(&mut body),
            Sketch::ClampedFloat => self.clamped_float(&mut body),
            // A later statement could write to the tile while others still read it.
            Sketch::AsyncCopy => return self.async_copy(body),
            // With nothing after it, the driver's loop over work-items can become vector code.
            Sketch::RevisitedRow => return self.revisited_row(),
        }
        if self.random.percent(30) {
            self.statement(&mut body);
        }
        body
    }

    /// A uniform variable that a loop has changed, so that no pass knows what it holds.
    fn opaque_variable(&mut self, ty: Number, out: &mut Block) -> Variable {
        let local = self.new_local("v", true);
        out.push(Stmt::Let(local, self.uniform_if(true, |generator| generator.small(ty, 0))));
        let variable = Variable { is_mutable: true, is_uniform: true, ..Variable::new(local, ty, Size::Any) };
        out.push(self.changing_loop(&variable));
        variable
    }

    fn changing_loop(&mut self, variable: &Variable) -> Stmt {
        let Variable { place, ty, .. } = variable.clone();
        let counter = self.new_local("k", false);
        let rounds = self.uniform_if(true, |generator| generator.count(Usize));
        let change = Stmt::Assign(place.clone(), mixed(ty, place, Expr::whole(ty, 1)));
        self.plain_loop(counter, rounds, Unroll::Auto, vec![change])
    }

    /// Its elements differ between items.
    fn array_of_own_values(&mut self, out: &mut Block) -> Array {
        let ty = self.random.pick(&Number::INTEGER_WORDS);
        let len = 2 + self.random.below(3);
        let elements =
            (0..len).map(|_| wrapping(BinaryOp::Add, ty, self.item().cast(Usize, ty), self.literal(ty, 0, 99)));
        let elements = Expr::Array(elements.collect());
        let local = self.new_local("array", true);
        out.push(Stmt::Let(local, elements));
        Array { local, ty, len, is_mutable: true }
    }

    fn store_of_element(&mut self, array: Array) -> Stmt {
        let element = Expr::from(array.local).at(self.item() % Expr::usize(array.len));
        self.store_of(Variable::new(element, array.ty, Size::Any))
    }

    /// Only some items change an element of an array that is too long to become variables.
    fn array_changed_in_branch(&mut self, out: &mut Block) {
        let array = Array { local: self.new_local("array", true), ty: U32, len: 9, is_mutable: true };
        out.push(Stmt::Let(array.local, Expr::Repeat(self.item().cast(Usize, U32).into(), array.ty, array.len)));
        let is_chosen = (self.item() % Expr::usize(2)).binary(BinaryOp::Eq, self.literal(Usize, 0, 1));
        let changes =
            (0..array.len).map(|at| Stmt::Assign(Expr::from(array.local).at(Expr::usize(at)), Expr::whole(U32, 77)));
        out.push(Stmt::when(is_chosen, changes.collect()));
        out.push(self.store_of_element(array));
    }

    /// A loop over an array exchanges each element with one at a computed index.
    fn pivoted_array(&mut self, out: &mut Block) {
        let array = self.array_of_own_values(out);
        let (counter, saved) = (self.new_local("k", false), self.new_local("v", false));
        let own = Expr::from(array.local).at(counter.into());
        let pivot = Expr::from(array.local).at((self.item() + counter.into()) % Expr::usize(array.len));
        let body = vec![
            Stmt::Let(saved, own.clone()),
            Stmt::Assign(own.clone(), mixed(array.ty, own, pivot.clone())),
            Stmt::Assign(pivot, saved.into()),
        ];
        out.push(self.plain_loop(counter, Expr::usize(array.len), Unroll::Auto, body));
        out.push(self.store_of_element(array));
    }

    /// A sum or a difference is compared with its own term, which lies near where the counter makes it wrap.
    fn carry_in_loop(&mut self, out: &mut Block) {
        let ty = self.random.pick(&[U32, Usize]);
        let op = self.random.pick(&[BinaryOp::Add, BinaryOp::Sub]);
        let term = self.new_local("v", false);
        out.push(Stmt::Let(term, wrapping(BinaryOp::Sub, ty, self.literal(ty, 0, 9), self.item().cast(Usize, ty))));
        let carries = Variable::new(self.new_local("carries", true), U32, Size::Any);
        out.push(Stmt::Let(carries.place.locals()[0], Expr::whole(U32, 0)));

        let counter = self.new_local("k", false);
        let result = wrapping(op, ty, term.into(), Expr::from(counter).cast(Usize, ty));
        let comparison = self.random.pick(&[BinaryOp::Lt, BinaryOp::Le, BinaryOp::Gt, BinaryOp::Ge]);
        let count = Stmt::Assign(carries.place.clone(), mixed(U32, carries.place.clone(), Expr::whole(U32, 1)));
        let rounds = self.count(Usize);
        let body = vec![Stmt::when(result.binary(comparison, term.into()), vec![count])];
        out.push(self.plain_loop(counter, rounds, Unroll::Auto, body));
        out.push(self.store_of(carries));
    }

    /// Lanes could share the variable, but changing it must not make them take turns.
    fn shared_variable_under_lock(&mut self, out: &mut Block) {
        let shared = self.opaque_variable(U32, out);
        out.push(barrier());
        let section = vec![self.store_of(shared.clone()), self.changing_loop(&shared)];
        out.push(self.critical_section(section));
        out.push(self.store_of(shared));
    }

    /// A lock that is let go for a barrier makes the kernel resumable. A flag and an array then live across a pause.
    fn state_across_pause(&mut self, out: &mut Block) {
        let array = self.array_of_own_values(out);
        let flag = Variable::new(self.new_local("flag", true), Number::Bool, Size::Any);
        let is_set = self.uniform_if(true, |generator| generator.condition(0));
        out.push(Stmt::Let(flag.place.locals()[0], is_set));
        out.push(self.changing_loop(&flag));

        let pause = self.pause_under_lock();
        let section = vec![Stmt::when(self.uniform_if(true, |generator| generator.condition(0)), vec![pause])];
        out.push(self.critical_section(section));
        let then = vec![self.changing_loop(&flag), barrier(), self.store_of_element(array)];
        out.push(Stmt::when(flag.place.clone(), then));
        out.push(self.store_of(flag));
    }

    /// The index is uniform, and yet the element is not.
    fn barrier_steered_by_array(&mut self, out: &mut Block) {
        let array = self.array_of_own_values(out);
        let index = self.uniform_if(true, |generator| generator.count(Usize)) % Expr::usize(array.len);
        let low_bit = Expr::from(array.local).at(index) & Expr::whole(array.ty, 1);
        let is_even = low_bit.binary(BinaryOp::Eq, Expr::whole(array.ty, 0));
        out.push(Stmt::when(is_even, vec![barrier(), self.store_of_element(array)]));
    }

    /// Both sides of a branch end the kernel, so the compiler may take either for the early exit.
    fn return_before_barrier(&mut self, mut body: Block) -> Block {
        let mut early: Block = (0..1 + self.random.below(6)).map(|_| self.store()).collect();
        early.push(Stmt::Return);
        body.push(Stmt::when(self.condition(0), early));
        body.push(barrier());
        body.push(self.store());
        if self.random.percent(50) {
            body.push(Stmt::Return);
        } else {
            self.any_loop(&mut body);
        }
        body
    }

    /// The index is cheap to compute again behind the barrier, but by then it would be another.
    fn index_from_changed_variable(&mut self, out: &mut Block) {
        let shared = self.opaque_variable(Usize, out);
        let index = self.new_local("at", false);
        out.push(Stmt::Let(index, wrapping(BinaryOp::Add, Usize, self.item(), shared.place.clone())));
        out.push(barrier());
        out.push(self.changing_loop(&shared));
        out.push(self.store_of(Variable::new(index, Usize, Size::Any)));
        out.push(self.store_of(shared));
    }
}
