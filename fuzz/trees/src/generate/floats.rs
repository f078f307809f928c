//! Float expressions. They never show the sign or the payload of a NaN, in which devices may differ.

use super::Generator;
use super::scope::Size;
use crate::constant::{Constant, Values};
use crate::library::arithmetic::Float;
use crate::number::Number;
use crate::program::{Block, Expr};
use cl_codegen::syntax::{BinaryOp, UnaryOp};

/// The lesser or the greater of two zeros may be either, but adding zero makes both positive.
pub fn without_negative_zero(value: Expr, ty: Number) -> Expr {
    if ty.is_float() { value + Expr::whole(ty, 0) } else { value }
}

impl Generator {
    pub(super) fn float(&mut self, ty: Number, depth: usize) -> Expr {
        use BinaryOp::*;
        let Some(depth) = depth.checked_sub(1) else { return self.float_leaf(ty, Size::Any) };
        match self.random.below(14) {
            0..=5 => {
                let op = self.random.pick(&[Add, Add, Sub, Mul, Mul, Div]);
                self.float(ty, depth).binary(op, self.float(ty, depth))
            }
            6 => Expr::Unary(UnaryOp::Neg, self.float(ty, depth).into()),
            7 => {
                let method = self.random.pick(&[Float::Abs, Float::Floor, Float::Round, Float::Sqrt]);
                self.float(ty, depth).call(method.of(ty), [])
            }
            8 => self.float(ty, depth).call(Float::MulAdd.of(ty), [self.float(ty, depth), self.float(ty, 0)]),
            9 => {
                let method = self.random.pick(&[Float::Min, Float::Max]);
                without_negative_zero(self.float(ty, depth).call(method.of(ty), [self.float(ty, depth)]), ty)
            }
            10 => {
                let from = self.integer_type();
                self.integer(from, depth).cast(from, ty)
            }
            11 => self.choice(depth, |generator| generator.float(ty, depth)),
            12 if self.random.percent(50) => {
                let value = self.float(ty, depth);
                self.clamped(value, ty)
            }
            _ => self.float_leaf(ty, Size::Any),
        }
    }

    fn clamped(&mut self, value: Expr, ty: Number) -> Expr {
        let bounds = self.random.pick(&[[0.0, 1.0], [0.0, 1.0], [-0.0, 2.5], [-1.0, 0.0], [-3.0, -0.0], [-1.5, 4.0]]);
        value.call(Float::Clamp.of(ty), bounds.map(|bound| Expr::Literal(Constant::float(ty, bound))))
    }

    /// A sketch that clamps values which are often NaN, or a zero of either sign.
    pub(super) fn clamped_float(&mut self, out: &mut Block) {
        use BinaryOp::*;
        let ty = Number::F32;
        for _ in 0..3 {
            let near_zero = (self.item() % Expr::usize(5)).cast(Number::Usize, ty) - self.literal(ty, 0, 3);
            let operand = Expr::Unary(UnaryOp::Neg, near_zero.into());
            let other = self.random.pick(&[operand.clone(), Expr::whole(ty, 0), Expr::whole(ty, 1)]);
            let value = operand.binary(self.random.pick(&[Add, Sub, Mul, Div]), other);
            let clamped = self.clamped(value, ty);
            let result = self.mutable("clamped", ty, clamped, out);
            out.push(self.store_of(result));
        }
    }

    pub(super) fn small_float(&mut self, ty: Number, depth: usize) -> Expr {
        let Some(depth) = depth.checked_sub(1) else { return self.float_leaf(ty, Size::Small) };
        match self.random.below(10) {
            0 | 1 => self.small(ty, depth) + self.small(ty, depth),
            2 => self.small(ty, depth) * Expr::Literal(Constant::float(ty, self.random.pick(&[0.3, 0.5, 1.5]))),
            3 => (self.small(ty, depth) - self.small(ty, depth)).call(Float::Abs.of(ty), []),
            4 => self.small(ty, depth).call(Float::Sqrt.of(ty), []),
            5 => self.float(ty, depth).call(Float::Abs.of(ty), []).call(Float::Min.of(ty), [self.literal(ty, 1, 12)]),
            6 => {
                let from = self.integer_type();
                self.small(from, depth).cast(from, ty)
            }
            _ => self.float_leaf(ty, Size::Small),
        }
    }

    fn float_leaf(&mut self, ty: Number, size: Size) -> Expr {
        let values = if size == Size::Any && self.random.percent(50) { Values::Wild } else { Values::Small };
        let needs_float = self.random.percent(70);
        let fits = |variable_size| size == Size::Any || variable_size == Size::Small;
        match self.random.below(10) {
            0..=3 if let Some(variable) = self.variable(|it| fits(it.size) && (it.ty.is_float() || !needs_float)) => {
                variable.place.cast(variable.ty, ty)
            }
            0..=6 if self.context.may_load() => self.load(ty, values),
            4..=7 => self.argument(ty, values),
            _ => Expr::Literal(Constant::random(ty, values, &mut self.random)),
        }
    }
}
