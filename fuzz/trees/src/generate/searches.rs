//! Sketches of loops that the data ends early.

use super::Generator;
use super::writing::mixed;
use crate::constant::Values;
use crate::library::iterators::{OverRange, TABLE_LEN};
use crate::number::Number::{F32, U8, U32, Usize};
use crate::program::{Block, Expr, Head, Stmt};
use cl_codegen::syntax::{BinaryOp, Unroll};

impl Generator {
    /// A search with two ways out, each of which sets some of its results. Both conditions may hold at once.
    pub(super) fn search_with_two_exits(&mut self, out: &mut Block) {
        let keys = self.words(Values::Small);
        let results = [1, 2].map(|start| self.mutable("found", U32, Expr::whole(U32, start), out));
        let (label, counter) = (self.new_label(), self.new_local("k", false));
        let mut body = Block::new();
        let key = self.mutable("key", U32, keys.at(self.item() + counter.into()), &mut body).place;
        for _ in 0..2 {
            let mut exit = Block::new();
            for _ in 0..self.random.below(3) {
                let [target, other] = [0, 1].map(|_| self.random.pick(&results).place);
                let constant = self.literal(U32, 3, 99);
                exit.push(Stmt::Assign(target, self.random.pick(&[key.clone(), constant, other])));
            }
            exit.push(if self.random.percent(85) { Stmt::Break(label) } else { Stmt::Continue(label) });
            let comparison = self.random.pick(&[BinaryOp::Lt, BinaryOp::Gt, BinaryOp::Eq]);
            body.push(Stmt::when(key.clone().binary(comparison, self.literal(U32, 1, 8)), exit));
        }
        let sum = results[0].place.clone();
        body.push(Stmt::Assign(sum.clone(), mixed(U32, sum, key)));
        let head =
            Head::For(vec![counter], Expr::usize(0).up_to(self.count(Usize)), OverRange::Plain.of(Usize).iteration);
        out.push(Stmt::Loop(label, Unroll::Auto, head, body));
        for result in results {
            out.push(self.store_of(result));
        }
    }

    /// Only a check against data, which comes after the load, keeps an index that follows the counter inside its table.
    pub(super) fn counter_bounded_by_data(&mut self, out: &mut Block) {
        let (terms, limits) = (self.table(U32, Values::Small, TABLE_LEN), self.words(Values::Small));
        let sum = self.mutable("sum", F32, Expr::whole(F32, 0), out);
        let counter = self.new_local("k", false);
        let k = Expr::from(counter);
        let index = self.random.pick(&[
            k.clone(),
            k.clone() + Expr::usize(1),
            Expr::usize(TABLE_LEN - 1) - k.clone(),
            k.clone() * Expr::usize(2),
            (k.clone() * Expr::usize(3)).cast(Usize, U8).cast(U8, Usize),
            k.clone() ^ Expr::usize(1),
        ]);
        let limit = (limits.at(k.clone() % Expr::usize(2)) % self.literal(U32, 2, 3)).cast(U32, Usize);
        let body = vec![
            Stmt::Assign(sum.place.clone(), mixed(F32, sum.place.clone(), terms.at(index).cast(U32, F32))),
            Stmt::Assert(k.clone().binary(BinaryOp::Lt, limit), k),
        ];
        let end = (self.count(Usize) + self.item()) % Expr::usize(12);
        out.push(self.plain_loop(counter, end, Unroll::Auto, body));
        out.push(self.store_of(sum));
    }
}
