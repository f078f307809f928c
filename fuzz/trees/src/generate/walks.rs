//! Short loops that do little but move a variable and check it. What the compiler concludes about a loop then decides
//! whether that check stays.

use super::Generator;
use super::scope::{Size, Variable};
use super::writing::mixed;
use crate::constant::Values;
use crate::element::Element;
use crate::number::Number::{self, I16, I32, I64, U8, U32, Usize};
use crate::program::{Block, Expr, Head, Kind, Stmt};
use cl_codegen::syntax::{BinaryOp, Unroll};

impl Generator {
    pub(super) fn walk(&mut self, out: &mut Block) {
        match self.random.below(10) {
            0..=4 => self.strided_walk(out),
            5 | 6 => self.narrow_walk(out),
            _ => self.drift(out),
        }
    }

    /// A counter that goes through a slice, from a start that may differ between launches or between items.
    fn strided_walk(&mut self, out: &mut Block) {
        let ty = self.random.pick(&[Usize, U32, I32, I32, I64, I16]);
        let start = match self.random.below(5) {
            0 | 1 => self.argument(ty, Values::Small),
            2 | 3 => (self.item() % self.literal(Usize, 2, 5)).cast(Usize, ty),
            _ => self.literal(ty, 0, 3),
        };
        let end = if self.random.percent(50) { self.literal(ty, 5, 20) } else { self.argument(ty, Values::Small) };
        let stride = Expr::whole(ty, self.random.pick(&[1, 1, 2, 3, 4]));
        let counter = self.new_local("k", true);
        out.push(Stmt::Let(counter, start));
        let k = Expr::from(counter);
        let body =
            vec![self.add_element(k.clone().cast(ty, Usize), out), Stmt::Compound(BinaryOp::Add, k.clone(), stride)];
        out.push(Stmt::Loop(self.new_label(), Unroll::Auto, Head::While(k.binary(BinaryOp::Lt, end)), body));
    }

    /// A byte that only an assertion keeps from wrapping round for ever.
    fn narrow_walk(&mut self, out: &mut Block) {
        let counter = self.new_local("k", true);
        out.push(Stmt::Let(counter, Expr::whole(U8, 0)));
        let k = Expr::from(counter);
        let stride = self.random.pick(&[16, 24, 32, 64]);
        let body = vec![
            Stmt::Assert(k.clone().binary(BinaryOp::Lt, self.literal(U8, 150, 255 - stride)), k.clone()),
            self.add_element(k.clone().cast(U8, Usize), out),
            Stmt::Compound(BinaryOp::Add, k.clone(), Expr::whole(U8, stride)),
        ];
        let goes_on = k.binary(BinaryOp::Lt, self.argument(U8, Values::Small));
        out.push(Stmt::Loop(self.new_label(), Unroll::Auto, Head::While(goes_on), body));
    }

    /// Declares a sum in `out`, and gives the statement that adds an element of an input to it.
    fn add_element(&mut self, position: Expr, out: &mut Block) -> Stmt {
        let Variable { place: sum, ty, .. } = self.declare(self.style.float, Size::Any, true, out);
        // No test before the loop can stand in for the check of the second index.
        let index = if self.random.percent(70) { position } else { position ^ Expr::usize(1) };
        let kind = Kind::Input { element: Element::Number(ty), values: Values::Wild, per_item: 1 };
        let element = Expr::from(self.parameter(kind, 20)).at(index);
        Stmt::Assign(sum.clone(), mixed(ty, sum, element))
    }

    /// A variable that each iteration moves by an amount of either sign.
    fn drift(&mut self, out: &mut Block) {
        let ty: Number = self.random.pick(&[I16, I32, I64]);
        let local = self.new_local("v", true);
        out.push(Stmt::Let(local, self.literal(ty, 0, 9)));
        let variable = Variable { is_mutable: true, ..Variable::new(local, ty, Size::Any) };
        let amount = self.small(ty, 0) - self.literal(ty, 2, 12);
        let op = self.random.pick(&[BinaryOp::Add, BinaryOp::Sub]);
        let body = vec![self.check_of(variable.clone()), Stmt::Compound(op, local.into(), amount)];
        let counter = self.new_local("k", false);
        let end = self.count(Usize);
        out.push(self.plain_loop(counter, end, Unroll::Auto, body));
        self.scope.variables.push(variable);
    }
}
