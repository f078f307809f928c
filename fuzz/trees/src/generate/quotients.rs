//! A sketch that sums quotients over a run of a slice, as a sum of forces does.

use super::Generator;
use super::writing::mixed;
use crate::constant::{Constant, Values};
use crate::library::arithmetic::Integer;
use crate::library::iterators::OverRange;
use crate::library::memory;
use crate::number::Number::{F32, U32, Usize};
use crate::program::{Block, Expr, Head, Stmt};
use cl_codegen::syntax::{BinaryOp, Unroll};

impl Generator {
    pub(super) fn sum_of_quotients(&mut self, out: &mut Block) {
        let (weights, kinds) = (self.words(Values::Small), self.words(Values::Small));
        let sum = self.mutable("sum", F32, Expr::whole(F32, 1), out);
        let carried = self.mutable("carried", U32, Expr::whole(U32, 0), out);
        let counter = self.new_local("k", false);
        let mut body = Block::new();
        let weight = self.mutable("weight", U32, weights.clone().at(counter.into()), &mut body);
        let is_large = sum.place.clone().binary(BinaryOp::Gt, self.literal(F32, 1, 4));
        if self.random.percent(40) {
            body.push(Stmt::when(is_large.clone(), vec![Stmt::Assign(weight.place.clone(), self.literal(U32, 0, 3))]));
        }
        let index = self.random.pick(&[weight.place.clone(), carried.place.clone()]) % Expr::whole(U32, 3);
        let term = mixed(U32, weight.place.clone(), kinds.clone().at(index.cast(U32, Usize))).cast(U32, F32);

        let [a, b] =
            [0, 1].map(|_| Expr::Literal(Constant::float(F32, self.random.pick(&[4.0, -2.0, 0.5, 0.25, 3.0]))));
        let divisor =
            if self.random.percent(50) { Expr::If(is_large.into(), a.into(), b.into()) } else { Expr::whole(F32, 7) };
        body.push(Stmt::Assign(sum.place.clone(), mixed(F32, sum.place.clone(), term / divisor)));
        body.push(Stmt::Assign(carried.place.clone(), weight.place));

        let mut end = self.literal(Usize, 0, 20) + self.count(Usize);
        if self.random.percent(50) {
            end = end.call(Integer::Min.of(Usize), [weights.call(memory::len(U32), [])]);
        }
        // A start beyond 32 bits must not come round to below the end.
        let own = kinds.at(self.item()).cast(U32, Usize);
        let start = self.random.pick(&[
            Expr::usize(0),
            own.clone(),
            own.clone() * Expr::usize(1 << 32),
            own * Expr::usize(1 << 31),
        ]);
        let head = Head::For(vec![counter], start.up_to(end), OverRange::Plain.of(Usize).iteration);
        out.push(Stmt::Loop(self.new_label(), Unroll::Auto, head, body));
        out.push(self.store_of(sum));
    }
}
