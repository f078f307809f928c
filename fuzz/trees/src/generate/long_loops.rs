//! A sketch with loops over a private array that are long enough for a CPU's vectors. Some only look independent.

use super::Generator;
use super::integers::wrapping;
use super::scope::{Size, Variable};
use super::writing::mixed;
use crate::number::Number::{self, Usize};
use crate::program::{Block, Expr, Stmt};
use cl_codegen::syntax::{BinaryOp, Unroll};

impl Generator {
    pub(super) fn long_loops(&mut self, out: &mut Block) {
        self.kernel.works_alone = true;
        let ty = self.random.pick(&[Number::U8, Number::I16, Number::U32, Number::I32, Number::U64]);
        let (array, len) = (self.new_local("array", true), 34 + self.random.below(40));
        out.push(Stmt::Let(array, Expr::Repeat(self.item().cast(Usize, ty).into(), ty, len + 1)));

        let counter = self.new_local("k", false);
        let element = |shift: usize| Expr::from(array).at(Expr::from(counter) + Expr::usize(shift));
        let (to, from) = self.random.weighted(&[(4, (0, 0)), (1, (1, 0)), (1, (0, 1))]);
        let change = Stmt::Assign(element(to), mixed(ty, element(from), Expr::from(counter).cast(Usize, ty)));
        out.push(self.plain_loop(counter, Expr::usize(len), Unroll::Auto, vec![change]));

        let (total, total_type) = (self.new_local("total", true), self.random.pick(&Number::INTEGER_WORDS));
        out.push(Stmt::Let(total, Expr::whole(total_type, 1)));
        let counter = self.new_local("k", false);
        let element = Expr::from(array).at(counter.into());
        let term = match self.random.percent(50) {
            true => element.cast(ty, total_type),
            false => element.binary(BinaryOp::Lt, self.literal(ty, 0, 99)).cast(Number::Bool, total_type),
        };
        let next = match self.random.pick(&[BinaryOp::Add, BinaryOp::Sub, BinaryOp::BitOr, BinaryOp::BitXor]) {
            op @ (BinaryOp::Add | BinaryOp::Sub) => wrapping(op, total_type, total.into(), term),
            op => Expr::from(total).binary(op, term),
        };
        let end = Expr::usize(len) - self.item() % Expr::usize(len);
        out.push(self.plain_loop(counter, end, Unroll::Auto, vec![Stmt::Assign(total.into(), next)]));
        out.push(self.store_of(Variable::new(total, total_type, Size::Any)));
    }
}
