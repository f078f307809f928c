//! A sketch with a nest of loops that overwrite the same places in each iteration, so that only the last one counts.

use super::Generator;
use super::integers::wrapping;
use super::scope::{Size, Variable};
use super::writing::mixed;
use crate::library::arithmetic::Integer;
use crate::number::Number::{self, Usize};
use crate::program::{Block, Expr, Local, Stmt};
use cl_codegen::syntax::{BinaryOp, Unroll};

const ARRAY_LEN: usize = 24;

/// What the loops write to.
#[derive(Clone, Copy)]
struct Targets {
    ty: Number,
    array: Local,
    variable: Local,
}

impl Generator {
    pub(super) fn last_values(&mut self, out: &mut Block) {
        // A driver makes vectors of a loop only if it has no items to make them of.
        self.kernel.works_alone = true;
        let ty = self.random.pick(&Number::INTEGER_WORDS);
        let targets = Targets { ty, array: self.new_local("array", true), variable: self.new_local("last", true) };
        out.push(Stmt::Let(targets.array, Expr::Repeat(self.item().cast(Usize, ty).into(), ty, ARRAY_LEN)));
        out.push(Stmt::Let(targets.variable, Expr::whole(ty, 77)));
        let rounds = self.uniform_if(true, |generator| generator.count(Usize));
        let rounds = wrapping(BinaryOp::Mul, Usize, rounds, Expr::usize(3))
            .call(Integer::Min.of(Usize), [Expr::usize(ARRAY_LEN)]);
        out.push(self.overwriting_loop(targets, rounds, &[]));

        let (counter, total) = (self.new_local("k", false), Expr::from(targets.variable));
        let add = Stmt::Assign(total.clone(), mixed(ty, total, Expr::from(targets.array).at(counter.into())));
        out.push(self.plain_loop(counter, Expr::usize(ARRAY_LEN), Unroll::Auto, vec![add]));
        out.push(self.store_of(Variable::new(targets.variable, ty, Size::Any)));
    }

    /// `end` is at most the array's length.
    fn overwriting_loop(&mut self, targets: Targets, end: Expr, outer_counters: &[Local]) -> Stmt {
        let counter = self.new_local("k", false);
        let counters = [outer_counters, &[counter]].concat();
        let mut body = Block::new();
        for _ in 0..1 + self.random.below(3) {
            if counters.len() < 3 && self.random.percent(40) {
                let end = Expr::usize(self.random.pick(&[2, 4, 17]));
                body.push(self.overwriting_loop(targets, end, &counters));
                continue;
            }
            let element = |index: Expr| Expr::from(targets.array).at(index);
            let place = self.random.pick(&[element(counter.into()), element(Expr::usize(3)), targets.variable.into()]);
            let value = Expr::from(self.random.pick(&counters)) * Expr::usize(self.random.pick(&[1, 4]));
            body.push(Stmt::Assign(place, value.cast(Usize, targets.ty)));
        }
        let unroll = self.random.weighted(&[(4, Unroll::Auto), (1, Unroll::Fully), (1, Unroll::By(4))]);
        self.plain_loop(counter, end, unroll, body)
    }
}
