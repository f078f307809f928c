//! Arithmetic, comparisons and casts of vectors. Each gives `None` for what must go lane by lane.

use crate::Scalar;
use crate::emit::Emitter;
use crate::ir::{Binary, Operand, Unary};

impl Emitter<'_> {
    pub(super) fn vector_unary(&mut self, op: Unary, operand: Operand) -> Option<String> {
        let ty = self.symbols.type_of(operand);
        let a = self.vector(operand);
        Some(match op {
            Unary::Not => format!("~{a}"),
            Unary::Neg if ty.is_float() => format!("-{a}"),
            Unary::Neg => self.vector_binary(Binary::Sub, Operand::int(ty, 0), operand)?,
            Unary::Cast(Scalar::Bool) | Unary::FromHalf | Unary::ToHalf | Unary::LaunchHasFaulted => return None,
            Unary::Cast(to) if ty == Scalar::Bool => self.convert(&format!("-{a}"), to),
            Unary::Cast(to) if ty.is_float() && !to.is_float() => self.float_to_integer(&a, ty, to),
            Unary::Cast(to) => self.convert(&a, to),
            Unary::Reinterpret(to) => self.reinterpret(&a, to),
            Unary::CountOnes => self.convert(&format!("popcount({a})"), Scalar::U32),
            Unary::LeadingZeros => self.convert(&format!("clz({a})"), Scalar::U32),
        })
    }

    fn float_to_integer(&mut self, a: &str, from: Scalar, to: Scalar) -> String {
        let floats = self.vector_type(from);
        let zero = format!("({floats})0");
        let general = format!("convert_{}_sat({a} == {a} ? {a} : {zero})", self.vector_type(to));
        if to.size() < 8 {
            return general;
        }
        // Most CPUs convert only to 32 bits as a vector, which is enough for nearly every index.
        let is_large = self.convert(&format!("!({a} >= {zero} && {a} < ({floats})0x1p31f)"), Scalar::Bool);
        let small = self.convert(a, Scalar::I32);
        format!("{}({is_large}) == 0u ? {} : {general}", self.lane_bits(), self.convert(&small, to))
    }

    pub(super) fn vector_binary(&mut self, op: Binary, left: Operand, right: Operand) -> Option<String> {
        use Binary::*;
        let (op, left, right) = self.without_zero_bound(op, left, right);
        let ty = self.symbols.type_of(left);
        let a = self.vector(left);
        let b = self.vector(right);
        let test = match op {
            Add | AddExact => return Some(self.wrapping(&a, "+", &b, ty)),
            Sub | SubExact => return Some(self.wrapping(&a, "-", &b, ty)),
            Mul | MulExact => return Some(self.wrapping(&a, "*", &b, ty)),
            Shl => {
                let count = self.convert(&b, ty);
                return Some(self.wrapping(&a, "<<", &count, ty));
            }
            Shr => return Some(format!("{a} >> {}", self.convert(&b, ty))),
            // It must be exact, and only the `fmod` for scalars has been tested for that.
            Rem if ty.is_float() => return None,
            Div => return Some(format!("{a} / {b}")),
            Rem => return Some(format!("{a} % {b}")),
            And => return Some(format!("{a} & {b}")),
            Or => return Some(format!("{a} | {b}")),
            Xor => return Some(format!("{a} ^ {b}")),
            // True is the lesser in a vector.
            Lt | Le | Min | Max if ty == Scalar::Bool => return None,
            Min => return Some(format!("min({a}, {b})")),
            Max => return Some(format!("max({a}, {b})")),
            MulHigh => return Some(format!("mul_hi({a}, {b})")),
            Eq => format!("{a} == {b}"),
            Lt => format!("{a} < {b}"),
            Le => format!("{a} <= {b}"),
            AddOverflows if ty.is_signed() => {
                format!("({} < {a}) != ({b} < {})", self.wrapped(&a, "+", &b, ty), self.zero(ty))
            }
            SubOverflows if ty.is_signed() => {
                format!("({} > {a}) != ({b} < {})", self.wrapped(&a, "-", &b, ty), self.zero(ty))
            }
            AddOverflows => format!("~{a} < {b}"),
            SubOverflows => format!("{a} < {b}"),
            MulOverflows => return None,
        };
        // A comparison gives lanes as wide as its operands.
        Some(if ty == Scalar::Bool || ty.size() == 4 { test } else { self.convert(&test, Scalar::Bool) })
    }

    fn zero(&mut self, ty: Scalar) -> String {
        self.vector(Operand::int(ty, 0))
    }

    fn wrapping(&mut self, a: &str, operator: &str, b: &str, ty: Scalar) -> String {
        if ty.is_signed() && !ty.is_float() { self.wrapped(a, operator, b, ty) } else { format!("{a} {operator} {b}") }
    }

    /// An operation on signed integers, done on unsigned ones. Idle lanes may overflow even where it is exact.
    fn wrapped(&mut self, a: &str, operator: &str, b: &str, ty: Scalar) -> String {
        let [a, b] = [a, b].map(|vector| self.reinterpret(vector, ty.unsigned()));
        self.reinterpret(&format!("{a} {operator} {b}"), ty)
    }
}
