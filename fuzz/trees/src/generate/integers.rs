//! Integer expressions.

use super::Generator;
use super::scope::Size;
use crate::constant::{Constant, Values};
use crate::library::arithmetic::{self, Integer};
use crate::library::cooperation::Query;
use crate::number::Number;
use crate::program::Expr;
use cl_codegen::syntax::{BinaryOp, UnaryOp};

/// `a op b`, where `op` adds, subtracts or multiplies, in a form that cannot fault.
pub fn wrapping(op: BinaryOp, ty: Number, a: Expr, b: Expr) -> Expr {
    let method = match op {
        _ if ty.is_float() => return a.binary(op, b),
        BinaryOp::Add => Integer::WrappingAdd,
        BinaryOp::Sub => Integer::WrappingSub,
        _ => Integer::WrappingMul,
    };
    a.call(method.of(ty), [b])
}

impl Generator {
    pub(super) fn integer(&mut self, ty: Number, depth: usize) -> Expr {
        let Some(depth) = depth.checked_sub(1) else { return self.integer_leaf(ty) };
        match self.random.below(26) {
            0..=5 => {
                let op = self.random.pick(&[BinaryOp::Add, BinaryOp::Add, BinaryOp::Sub, BinaryOp::Mul]);
                let a = self.integer(ty, depth);
                let b = self.operand(ty, depth);
                self.arithmetic(op, ty, a, b)
            }
            6 | 7 => {
                let op = self.random.pick(&[BinaryOp::BitAnd, BinaryOp::BitOr, BinaryOp::BitXor]);
                self.integer(ty, depth).binary(op, self.operand(ty, depth))
            }
            8 | 9 => {
                let op = self.random.pick(&[BinaryOp::Div, BinaryOp::Rem]);
                self.integer(ty, depth).binary(op, self.divisor(ty, depth))
            }
            10 | 11 => {
                let op = self.random.pick(&[BinaryOp::Shl, BinaryOp::Shr]);
                self.integer(ty, depth).binary(op, self.shift_count(ty, depth))
            }
            12 | 13 => self.integer_method(ty, depth),
            14..=16 => {
                let from =
                    if self.random.percent(70) { self.number_type() } else { self.random.pick(&Number::INTEGERS) };
                self.value(from, depth).cast(from, ty)
            }
            17 => self.choice(depth, |generator| generator.integer(ty, depth)),
            18 => match self.random.below(3) {
                0 if ty.is_signed() => Expr::Unary(UnaryOp::Neg, self.small(ty, depth).into()),
                1 => self.integer(ty, depth).call(Integer::WrappingNeg.of(ty), []),
                _ => !self.integer(ty, depth),
            },
            19 | 20 => wrapping(BinaryOp::Sub, ty, self.small(ty, depth), self.small(ty, depth)),
            21 => {
                let base = self.integer(ty, depth);
                let first = self.related(base.clone(), ty);
                wrapping(BinaryOp::Sub, ty, first, self.related(base, ty))
            }
            22 => self.small(ty, depth + 1),
            23 | 24 => self.guarded_operation(ty),
            _ => self.integer_leaf(ty),
        }
    }

    fn integer_leaf(&mut self, ty: Number) -> Expr {
        match self.random.below(20) {
            0..=9 if let Some(variable) = self.variable(|_| true) => variable.place.cast(variable.ty, ty),
            10..=12 if self.context.may_load() => self.load(ty, Values::Wild),
            13 | 14 => self.argument(ty, Values::Wild),
            15 => Expr::Literal(Constant::random(ty, Values::Wild, &mut self.random)),
            16 => self.any_query().cast(Number::Usize, ty),
            _ => self.small_leaf(ty),
        }
    }

    fn any_query(&mut self) -> Expr {
        use Query::*;
        let queries: &[_] = match (self.kernel.is_grouped, self.context.wants_uniform) {
            (true, true) => &[GlobalSize, LocalSize, GroupId, GroupCount],
            (true, false) => &[GlobalId, GlobalSize, LocalId, LocalSize, GroupId, GroupCount],
            (false, true) => &[GlobalSize],
            (false, false) => &[GlobalId, GlobalSize],
        };
        let query = self.random.pick(queries);
        let dimension = self.random.below(self.kernel.rank);
        self.query(query, dimension)
    }

    /// A second operand. A small one leaves the result with a range that says something.
    fn operand(&mut self, ty: Number, depth: usize) -> Expr {
        if self.random.percent(55) { self.small(ty, depth) } else { self.integer(ty, depth) }
    }

    /// With the plain operator where that is unlikely to fault.
    pub(super) fn arithmetic(&mut self, op: BinaryOp, ty: Number, a: Expr, b: Expr) -> Expr {
        let is_plain = if self.kernel.overflow_checks { self.takes_risk() } else { self.random.percent(80) };
        if is_plain { a.binary(op, b) } else { wrapping(op, ty, a, b) }
    }

    pub(super) fn divisor(&mut self, ty: Number, depth: usize) -> Expr {
        match self.random.below(6) {
            _ if self.takes_risk() => self.integer(ty, depth),
            0 | 3 if ty.is_signed() => self.literal(ty, -9, -2),
            1 | 2 => self.small(ty, depth) + Expr::whole(ty, 1),
            _ => self.literal(ty, 1, 17),
        }
    }

    /// A small result of an operation that only the test before it keeps from faulting.
    fn guarded_operation(&mut self, ty: Number) -> Expr {
        let is_uniform = self.random.percent(60);
        let [a, b] = self.uniform_if(is_uniform, |generator| [(); 2].map(|()| generator.small(ty, 0)));
        let (is_safe, result) = match self.random.below(4) {
            0 => (a.clone().binary(BinaryOp::Ge, b.clone()), a - b),
            1 => (a.clone().binary(BinaryOp::Gt, Expr::whole(ty, 3)), a - Expr::whole(ty, 4)),
            _ => {
                let divisor = b & Expr::whole(ty, self.random.pick(&[1, 2, 6]));
                let op = self.random.pick(&[BinaryOp::Div, BinaryOp::Rem]);
                (divisor.clone().binary(BinaryOp::Gt, Expr::whole(ty, 0)), a.binary(op, divisor))
            }
        };
        Expr::If(is_safe.into(), result.into(), self.literal(ty, 0, 9).into())
    }

    fn shift_count(&mut self, ty: Number, depth: usize) -> Expr {
        match self.random.below(4) {
            _ if self.takes_risk() => self.small(Number::U32, depth),
            0 => self.small(Number::U32, depth) & Expr::whole(Number::U32, ty.bits() - 1),
            1 => self.literal(Number::U32, 0, ty.bits() - 1),
            _ => self.literal(Number::U32, 1, 4),
        }
    }

    fn integer_method(&mut self, ty: Number, depth: usize) -> Expr {
        use Integer::*;
        let receiver = self.integer(ty, depth);
        if self.random.percent(8) {
            return receiver.call(arithmetic::rotate_left(ty), [self.small(Number::U32, 0)]);
        }
        let methods =
            [Min, Max, Min, Max, SaturatingAdd, SaturatingSub, CheckedAddOr, CheckedSubOr, CheckedMulOr, Midpoint];
        let chain = self.random.pick(&methods).of(ty);
        let arguments: Vec<_> = (0..chain.arguments()).map(|_| self.operand(ty, depth)).collect();
        receiver.call(chain, arguments)
    }

    /// A value that is computed from another in a way that the compiler may see through.
    pub(super) fn related(&mut self, base: Expr, ty: Number) -> Expr {
        let offset = self.small(ty, 0);
        match self.random.below(10) {
            0 | 1 => base,
            2..=4 => self.arithmetic(BinaryOp::Add, ty, base, offset),
            5 => self.arithmetic(BinaryOp::Sub, ty, base, offset),
            6 => self.arithmetic(BinaryOp::Mul, ty, base, offset),
            7 => {
                let next = self.arithmetic(BinaryOp::Add, ty, base, Expr::whole(ty, 1));
                self.arithmetic(BinaryOp::Mul, ty, next, offset)
            }
            8 if !ty.is_float() => self.integer(ty, 0) % self.nonzero(base, ty),
            _ => {
                let between =
                    if self.random.percent(20) { self.style.float } else { self.random.pick(&Number::INTEGERS) };
                base.cast(ty, between).cast(between, ty)
            }
        }
    }

    fn nonzero(&mut self, value: Expr, ty: Number) -> Expr {
        if self.takes_risk() { value } else { value.call(Integer::Max.of(ty), [Expr::whole(ty, 1)]) }
    }

    pub(super) fn small_integer(&mut self, ty: Number, depth: usize) -> Expr {
        let Some(depth) = depth.checked_sub(1) else { return self.small_leaf(ty) };
        match self.random.below(24) {
            0..=3 => {
                let from = self.integer_type();
                let value = self.integer(from, depth);
                self.bounded(value, from).cast(from, ty)
            }
            4..=6 => self.small(ty, depth) + self.small(ty, depth),
            7 => self.small(ty, depth) * self.literal(ty, 2, 3),
            8 => self.small(ty, depth) / (self.small(ty, 0) + Expr::whole(ty, 1)),
            9 => self.small(ty, depth) % (self.small(ty, 0) + Expr::whole(ty, 1)),
            10 => {
                let op = self.random.pick(&[BinaryOp::Shl, BinaryOp::Shr]);
                self.small(ty, depth).binary(op, self.literal(Number::U32, 1, 2))
            }
            11 if ty.is_signed() => {
                (self.small(ty, depth) - self.small(ty, depth)).call(Integer::Max.of(ty), [Expr::whole(ty, 0)])
            }
            11 => self.small(ty, depth).call(Integer::SaturatingSub.of(ty), [self.small(ty, depth)]),
            12 | 13 => {
                let method = self.random.pick(&[Integer::Min, Integer::Max, Integer::Midpoint]);
                self.small(ty, depth).call(method.of(ty), [self.small(ty, depth)])
            }
            14 | 15 => {
                let op = self.random.pick(&[BinaryOp::BitAnd, BinaryOp::BitOr, BinaryOp::BitXor]);
                self.small(ty, depth).binary(op, self.small(ty, depth))
            }
            16 => self.choice(depth, |generator| generator.small(ty, depth)),
            17 if self.style.floats > 0 => {
                let float = self.style.float;
                let value = self.small(float, depth).cast(float, ty);
                self.trusted(value, ty)
            }
            18 => self.condition(depth).cast(Number::Bool, ty),
            19 => {
                let from = self.integer_type();
                let count = self.random.pick(&arithmetic::bit_counts(from));
                self.integer(from, depth).call(count, []).cast(Number::U32, ty)
            }
            20 | 21 => self.guarded_operation(ty),
            _ => self.small_leaf(ty),
        }
    }

    fn small_leaf(&mut self, ty: Number) -> Expr {
        match self.random.below(20) {
            0..=8 if let Some(variable) = self.variable(|variable| variable.size == Size::Small) => {
                let value = variable.place.cast(variable.ty, ty);
                if variable.is_mutable || variable.ty.is_float() { self.trusted(value, ty) } else { value }
            }
            0..=2 | 9..=11 if self.context.may_load() => {
                let value = self.load(ty, Values::Small);
                self.trusted(value, ty)
            }
            3..=5 | 12..=14 => self.argument(ty, Values::Small),
            6 | 15 | 16 if !self.context.wants_uniform => {
                self.bounded(self.item(), Number::Usize).cast(Number::Usize, ty)
            }
            _ => self.literal(ty, 0, 9),
        }
    }

    /// A value that is small in practice, though no proof can tell. It gets a bound where one is needed.
    fn trusted(&mut self, value: Expr, ty: Number) -> Expr {
        if self.context.is_provable { self.bounded(value, ty) } else { value }
    }

    /// Makes any integer small, in a way that a proof can follow.
    pub(super) fn bounded(&mut self, value: Expr, ty: Number) -> Expr {
        let limit = self.literal(ty, 2, 17);
        match (self.random.below(7), ty.is_signed()) {
            (0, _) => value & limit,
            (1 | 2, false) => value % limit,
            (1, true) => value.call(Integer::RemEuclid.of(ty), [limit]),
            (2, true) => value % limit.clone() + limit,
            (3, false) => value.call(Integer::Min.of(ty), [limit]),
            (3, true) => value.call(Integer::Clamp.of(ty), [Expr::whole(ty, 0), limit]),
            (4, false) if self.random.percent(40) => value >> Expr::whole(Number::U32, ty.bits() - 3),
            _ => value & Expr::whole(ty, self.random.pick(&[1, 3, 7, 15])),
        }
    }
}
