//! Conditions, and the checks that show what the compiler believes.

use super::Generator;
use super::scope::{Size, Variable};
use crate::constant::{Constant, Values};
use crate::element::Element;
use crate::number::Number;
use crate::program::{Block, Expr, Kind, Stmt};
use cl_codegen::syntax::BinaryOp::{self, Eq, Ge, Gt, Le, Lt, Ne};

const COMPARISONS: [BinaryOp; 8] = [Lt, Lt, Le, Gt, Gt, Ge, Eq, Ne];

impl Generator {
    pub(super) fn condition(&mut self, depth: usize) -> Expr {
        let inner = depth.saturating_sub(1);
        let op = self.random.pick(&COMPARISONS);
        match self.random.below(20) {
            0 | 1 if depth > 0 => Expr::And(self.condition(inner).into(), self.condition(inner).into()),
            2 if depth > 0 => Expr::Or(self.condition(inner).into(), self.condition(inner).into()),
            3 | 4 if depth > 0 => {
                let op = self.random.pick(&[BinaryOp::BitAnd, BinaryOp::BitOr, BinaryOp::BitOr, BinaryOp::BitXor]);
                let both = self.condition(inner).binary(op, self.condition(inner));
                if self.random.percent(30) { !both } else { both }
            }
            5 if depth > 0 => self.choice(inner, |generator| generator.condition(inner)),
            6 if let Some(flag) = self.variable(|variable| variable.ty == Number::Bool) => flag.place,
            7 => self.argument(Number::Bool, Values::Small),
            8..=15 if let Some(variable) = self.variable(|variable| variable.ty != Number::Bool) => {
                self.dwell_on(&variable);
                self.comparison_with(variable, op, inner)
            }
            17 if self.random.percent(60) => {
                let ty = if self.random.percent(50) { Number::I32 } else { self.integer_type() };
                let divisor = self.divisor(ty, inner);
                (self.integer(ty, inner) % divisor.clone()).binary(op, divisor)
            }
            16 => {
                let ty = self.number_type();
                self.value(ty, inner).binary(op, self.value(ty, inner))
            }
            _ => {
                let ty = self.number_type();
                self.small(ty, inner).binary(op, self.small(ty, inner))
            }
        }
    }

    fn comparison_with(&mut self, variable: Variable, op: BinaryOp, depth: usize) -> Expr {
        let Variable { place, ty, size, .. } = variable;
        let other = match self.random.below(10) {
            0 | 1 => self.related(place.clone(), ty),
            2 if size == Size::Any => self.value(ty, depth),
            3 if size == Size::Any => Expr::Literal(Constant::random(ty, Values::Wild, &mut self.random)),
            2..=5 => self.literal(ty, 0, 9),
            _ => self.small(ty, depth),
        };
        let subject = if self.random.percent(25) { self.related(place, ty) } else { place };
        if self.random.percent(75) { subject.binary(op, other) } else { other.binary(op, subject) }
    }

    /// A check of a value against a length or a limit that the launch gives. Some launches put that at the very edge,
    /// so the check is lost if the compiler takes the value's range to be any smaller than it is.
    pub(super) fn probe(&mut self) -> Stmt {
        let known = self.variable(|variable| variable.ty != Number::Bool).filter(|_| self.random.percent(65));
        let subject = known.unwrap_or_else(|| {
            let ty = self.integer_type();
            let size = if self.random.percent(40) { Size::Small } else { Size::Any };
            Variable::new(self.sized(ty, size), ty, size)
        });
        self.check_of(subject)
    }

    pub(super) fn check_of(&mut self, subject: Variable) -> Stmt {
        let Variable { place, ty, size, .. } = subject;
        if size == Size::Small && self.random.percent(40) {
            let kind = Kind::Input { element: Element::Number(self.number_type()), values: Values::Wild, per_item: 1 };
            let slice = self.parameter(kind, 30);
            return Stmt::Let(self.new_local("unused", false), Expr::from(slice).at(place.cast(ty, Number::Usize)));
        }
        // No limit would let a NaN pass.
        let (value, ty) = if ty.is_float() { (place.cast(ty, Number::I32), Number::I32) } else { (place, ty) };
        let (op, limit) = self.random.pick(&[(Le, Values::Greatest), (Le, Values::Greatest), (Ge, Values::Least)]);
        Stmt::Assert(value.clone().binary(op, self.argument(ty, limit)), value)
    }

    /// The same check before and after statements that may change what it tests.
    pub(super) fn recheck(&mut self, out: &mut Block) {
        let subject = self.changeable(out);
        let check = self.check_of(subject.clone());
        out.push(check.clone());
        self.dwell_on(&subject);
        let change = self.change_of(&subject);
        match self.random.below(4) {
            0 => out.push(change),
            1 => out.push(self.loop_around(change)),
            _ => out.push(Stmt::when(self.condition(1), vec![change])),
        }
        out.push(match check {
            Stmt::Let(_, element) => Stmt::Let(self.new_local("unused", false), element),
            assertion => assertion,
        });
    }

    /// An assertion against a constant, which mostly holds. What follows it may rely on it.
    pub(super) fn assertion(&mut self) -> Stmt {
        let variable = self.variable(|variable| variable.ty != Number::Bool).expect("the item's id is always in scope");
        self.dwell_on(&variable);
        let Variable { place, ty, size, .. } = variable;
        let margin = self.random.between(1, 60);
        let condition = match (size, self.random.below(3)) {
            _ if self.takes_risk() => self.condition(1),
            (Size::Small, _) => place.clone().binary(Lt, self.literal(ty, 12, 120)),
            (Size::Any, 0) if ty.is_signed() => place.clone().binary(Ge, Expr::whole(ty, ty.least() + margin)),
            (Size::Any, 1) => place.clone().binary(Le, Expr::whole(ty, ty.greatest() - margin)),
            (Size::Any, _) => place.clone().binary(Ne, self.literal(ty, 0, 100)),
        };
        Stmt::Assert(condition, place)
    }
}
