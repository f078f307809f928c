//! Sketches whose indices are safe only by what a branch, a flag or an earlier iteration says of them.

use super::Generator;
use super::scope::{Size, Variable};
use super::writing::mixed;
use crate::constant::Values;
use crate::element::Element;
use crate::library::arithmetic::Integer;
use crate::library::memory;
use crate::number::Number::{self, Bool, U32, Usize};
use crate::program::{Block, Expr, Kind, Stmt};
use cl_codegen::syntax::{BinaryOp, Unroll};

impl Generator {
    pub(super) fn words(&mut self, values: Values) -> Expr {
        self.parameter(Kind::Input { element: Element::Number(U32), values, per_item: 1 }, 0).into()
    }

    pub(super) fn mutable(&mut self, name: &'static str, ty: Number, start: Expr, out: &mut Block) -> Variable {
        let local = self.new_local(name, true);
        out.push(Stmt::Let(local, start));
        Variable::new(local, ty, Size::Any)
    }

    /// An index goes round a ring in steps, which may be too long for one subtraction to bring it back.
    pub(super) fn periodic_index(&mut self, out: &mut Block) {
        let slice = self.words(Values::Wild);
        let size = match self.random.below(3) {
            0 => self.ids.items.into(),
            1 => slice.clone().call(memory::len(U32), []),
            _ => self.count(Usize) + Expr::usize(1),
        };
        let start = match self.random.below(3) {
            0 => self.item() + size.clone() - self.literal(Usize, 0, 1),
            1 => self.item() + size.clone() + self.literal(Usize, 0, 2),
            _ => self.item() * Expr::usize(2) + self.literal(Usize, 0, 3),
        };
        let at = self.mutable("at", Usize, start % size.clone(), out);
        let sum = self.mutable("sum", U32, Expr::whole(U32, 0), out);
        let step =
            if self.random.percent(50) { self.literal(Usize, 1, 3) } else { size.clone() + self.literal(Usize, 0, 2) };
        let body = vec![
            Stmt::Assign(sum.place.clone(), mixed(U32, sum.place.clone(), slice.at(at.place.clone()))),
            Stmt::Assign(at.place.clone(), (at.place.clone() + step) % size),
        ];
        let (counter, rounds) = (self.new_local("k", false), self.count(Usize));
        out.push(self.plain_loop(counter, rounds, Unroll::Auto, body));
        out.push(self.store_of(sum));
        out.push(self.store_of(at));
    }

    /// Some paths set a flag and an index, and a later branch on the flag uses the index.
    pub(super) fn flagged_neighbour(&mut self, out: &mut Block) {
        let slice = self.words(Values::Wild);
        let doubled = self.new_local("v", false);
        out.push(Stmt::Let(doubled, self.item() * self.literal(Usize, 1, 2)));
        let is_set = self.random.percent(50);
        let flag = self.mutable("flag", Bool, Expr::whole(Bool, (!is_set).into()), out);
        let start = self.item() + self.literal(Usize, 0, 2);
        let at = self.mutable("at", Usize, start, out);
        let is_odd = (self.item() % Expr::usize(2)).binary(BinaryOp::Eq, Expr::usize(1));
        let chosen = self.new_label();
        let mut choices = Block::new();
        for _ in 0..1 + self.random.below(3) {
            let (guard, neighbour) = if self.random.percent(50) {
                let guard = self.item().binary(BinaryOp::Ge, self.literal(Usize, 0, 2));
                (guard, Expr::from(doubled).call(Integer::WrappingSub.of(Usize), [self.literal(Usize, 0, 3)]))
            } else {
                let guard = (self.item() + self.literal(Usize, 0, 3)).binary(BinaryOp::Lt, self.ids.items.into());
                (guard, Expr::from(doubled) + self.literal(Usize, 0, 3))
            };
            let value = if self.random.percent(60) { Expr::whole(Bool, is_set.into()) } else { is_odd.clone() };
            let mut then = vec![Stmt::Assign(flag.place.clone(), value), Stmt::Assign(at.place.clone(), neighbour)];
            // A jump from inside two branches stays a jump, so that more than two paths meet.
            if self.random.percent(70) {
                then.push(Stmt::Break(chosen));
                let turn = (self.item() % Expr::usize(3)).binary(BinaryOp::Ne, self.literal(Usize, 0, 2));
                then = vec![Stmt::when(turn, then)];
            }
            choices.push(Stmt::when(guard, then));
        }
        out.push(Stmt::Labelled(chosen, choices));
        let found = self.mutable("found", U32, Expr::whole(U32, 0), out);
        let test = if is_set == self.random.percent(75) { flag.place } else { !flag.place };
        out.push(Stmt::when(
            test,
            vec![Stmt::Assign(found.place.clone(), mixed(U32, slice.at(at.place), is_odd.cast(Bool, U32)))],
        ));
        out.push(self.store_of(found));
    }

    /// A loop gathers through indices from memory, and hands an integer on, which may itself be an index.
    pub(super) fn carried_integer(&mut self, out: &mut Block) {
        let (indices, values) = (self.words(Values::Small), self.words(Values::Small));
        let carried = self.mutable("carried", U32, Expr::whole(U32, 0), out);
        let counter = self.new_local("k", false);
        let index = self.new_local("at", false);
        let sum = self.mutable("sum", U32, Expr::whole(U32, 0), out);
        let add = |term| Stmt::Assign(sum.place.clone(), mixed(U32, sum.place.clone(), term));
        let mut body = vec![
            Stmt::Let(index, indices.at(counter.into())),
            add(values.clone().at(Expr::from(index).cast(U32, Usize))),
            Stmt::Assign(carried.place.clone(), index.into()),
        ];
        // Only the check of the iteration before keeps each of these loads inside the slice.
        let earlier = carried.place.clone().cast(U32, Usize);
        let is_below = Expr::from(counter).binary(BinaryOp::Le, earlier.clone());
        let short = 2 + self.random.below(2);
        let at_counter = add(self.table(U32, Values::Wild, short).at(counter.into()));
        if self.random.percent(70) {
            let is_inside = Expr::from(index).binary(BinaryOp::Lt, Expr::whole(U32, short as i128));
            body.insert(1, Stmt::Assert(is_inside, index.into()));
        }
        let first = match self.random.below(4) {
            0 => vec![add(values.at(earlier))],
            1 => vec![Stmt::when(is_below, vec![at_counter])],
            2 => vec![Stmt::Assert(is_below, Expr::whole(U32, 0)), at_counter],
            _ => Block::new(),
        };
        body.splice(..0, first);
        let rounds = self.count(Usize);
        out.push(self.plain_loop(counter, rounds, Unroll::Auto, body));
        out.push(self.store_of(sum));
        out.push(self.store_of(carried));
    }
}
