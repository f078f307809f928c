//! The range of values that an integer operation can give.

use crate::Scalar;
use crate::ir::{Binary, Unary};

/// Both ends are included. A `bool` is 0 or 1; the interval of a float means nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub const fn point(value: i128) -> Self {
        Self::new(value, value)
    }

    pub const fn of(ty: Scalar) -> Self {
        Self::new(ty.min_value(), ty.max_value())
    }

    fn truth(always: bool, never: bool) -> Self {
        Self::new(always.into(), (!never).into())
    }

    pub fn single(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn contains(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn fits(self, ty: Scalar) -> bool {
        ty.holds(self.low) && ty.holds(self.high)
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn intersection(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    pub fn shifted(self, by: i128) -> Self {
        Self::new(self.low + by, self.high + by)
    }

    /// For an operation that is monotonic in each operand, the extremes lie at the corners.
    fn corners(self, other: Self, op: impl Fn(i128, i128) -> i128) -> Self {
        let corners = [self.low, self.high].map(|a| [other.low, other.high].map(|b| Self::point(op(a, b))));
        corners.as_flattened().iter().copied().fold(corners[0][0], Self::union)
    }

    /// What is left after wrapping into the type.
    fn wrapped(self, ty: Scalar) -> Self {
        let is_saturated = self.low <= i128::MIN / 2 || self.high >= i128::MAX / 2;
        let wraps = |value: i128| (value - ty.min_value()).div_euclid(1 << ty.bits());
        if is_saturated || wraps(self.low) != wraps(self.high) {
            return Self::of(ty);
        }
        self.shifted(-(wraps(self.low) << ty.bits()))
    }
}

/// The result of an addition, subtraction or multiplication before it wraps.
pub fn unbounded(op: Binary, a: Interval, b: Interval) -> Option<Interval> {
    match op.wrapping() {
        Binary::Add => Some(Interval::new(a.low + b.low, a.high + b.high)),
        Binary::Sub => Some(Interval::new(a.low - b.high, a.high - b.low)),
        Binary::Mul => Some(a.corners(b, i128::saturating_mul)),
        _ => None,
    }
}

/// `ty` is the operand's type, an integer or `bool`.
pub fn unary(op: Unary, ty: Scalar, a: Interval) -> Interval {
    match op {
        Unary::Not if ty == Scalar::Bool => Interval::new(1 - a.high, 1 - a.low),
        Unary::Not => Interval::new(!a.high, !a.low).wrapped(ty),
        Unary::Neg => Interval::new(-a.high, -a.low).wrapped(ty),
        Unary::Cast(to) | Unary::Reinterpret(to) => a.wrapped(to),
        Unary::FromHalf | Unary::ToHalf | Unary::LaunchHasFaulted => Interval::of(op.result(ty)),
        Unary::CountOnes | Unary::LeadingZeros => Interval::new(0, ty.bits().into()),
    }
}

/// `ty` is the left operand's type, an integer or `bool`.
pub fn binary(op: Binary, ty: Scalar, a: Interval, b: Interval) -> Interval {
    let any = Interval::of(ty);
    if let Some(exact) = unbounded(op, a, b) {
        return match op.result(ty) {
            Scalar::Bool => Interval::truth(exact.intersection(any).is_empty(), exact.fits(ty)),
            _ if op.is_exact() && !exact.intersection(any).is_empty() => exact.intersection(any),
            _ => exact.wrapped(ty),
        };
    }
    let neither_negative = a.low >= 0 && b.low >= 0;
    let all_ones = |value: i128| (value as u128 + 1).next_power_of_two() as i128 - 1;
    let count = b.intersection(Interval::new(0, (ty.bits() - 1).into()));
    match op {
        Binary::Lt => Interval::truth(a.high < b.low, a.low >= b.high),
        Binary::Eq => Interval::truth(a.single().is_some() && a == b, a.intersection(b).is_empty()),
        Binary::Min => a.corners(b, i128::min),
        Binary::Max => a.corners(b, i128::max),
        Binary::And if ty == Scalar::Bool => a.corners(b, |a, b| a & b),
        Binary::Or if ty == Scalar::Bool => a.corners(b, |a, b| a | b),
        Binary::And if neither_negative => Interval::new(0, a.high.min(b.high)),
        Binary::And if a.low >= 0 => Interval::new(0, a.high),
        Binary::And if b.low >= 0 => Interval::new(0, b.high),
        Binary::Or if neither_negative => {
            Interval::new(a.low.max(b.low), all_ones(a.high.max(b.high)).min(a.high + b.high))
        }
        Binary::Xor if neither_negative => Interval::new(0, all_ones(a.high.max(b.high))),
        Binary::Shr if !count.is_empty() => a.corners(count, |a, count| a >> count),
        Binary::Shl if !count.is_empty() => a.corners(count, |a, count| a.saturating_mul(1 << count)).wrapped(ty),
        // A divisor is never zero.
        Binary::Div if b.low >= 0 && b.high > 0 => a.corners(Interval::new(b.low.max(1), b.high), |a, b| a / b),
        Binary::Rem => {
            let bound = (b.low.abs().max(b.high.abs()) - 1).max(0);
            Interval::new(a.low.max(-bound).min(0), a.high.min(bound).max(0))
        }
        Binary::MulHigh if neither_negative => a.corners(b, |a, b| ((a as u128 * b as u128) >> ty.bits()) as i128),
        _ => Interval::of(op.result(ty)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::{Const, Operand, Rvalue, fold};

    /// A wrong interval removes a check that was needed, so try every operation on every pair of edge intervals.
    #[test]
    fn every_result_lies_in_its_interval() {
        use Binary::*;
        let ops = [Add, Sub, Mul, AddOverflows, SubOverflows, MulOverflows, MulHigh, Div, Rem, And, Or, Xor, Shl, Shr];
        for ty in [Scalar::U8, Scalar::I8, Scalar::I32, Scalar::U64, Scalar::I64] {
            let Interval { low: min, high: max } = Interval::of(ty);
            let mut edges = vec![min, min + 1, -3, -1, 0, 1, 2, 5, 7, max / 2, max - 1, max];
            edges.retain(|value| ty.holds(*value));
            let pairs = || edges.iter().flat_map(|a| edges.iter().map(|b| (*a, *b)));
            let intervals: Vec<_> = pairs().filter(|(a, b)| a <= b).map(|(a, b)| Interval::new(a, b)).collect();
            let inside = |range: Interval| edges.iter().copied().filter(move |x| range.low <= *x && *x <= range.high);
            let operand = |value| Operand::Const(Const::int(ty, value));
            let check = |value: Rvalue, range: Interval| {
                let result = fold(&value).and_then(Operand::integer).unwrap();
                assert!(range.low <= result && result <= range.high, "{value:?} is not in {range:?}");
            };
            for &a in &intervals {
                for op in [Unary::Not, Unary::Neg, Unary::Cast(Scalar::I8), Unary::Cast(Scalar::U64)] {
                    inside(a).for_each(|x| check(Rvalue::Unary(op, operand(x)), unary(op, ty, a)));
                }
                for (&b, op) in
                    intervals.iter().flat_map(|b| ops.iter().chain(&[Min, Max, Eq, Lt]).map(move |op| (b, *op)))
                {
                    let valid = |x: i128, y: i128| match op {
                        Div | Rem => y != 0 && ty.holds(x / y),
                        Shl | Shr => (0..ty.bits().into()).contains(&y),
                        _ => true,
                    };
                    let range = binary(op, ty, a, b);
                    for (x, y) in inside(a).flat_map(|x| inside(b).map(move |y| (x, y))).filter(|(x, y)| valid(*x, *y))
                    {
                        check(Rvalue::Binary(op, operand(x), operand(y)), range);
                    }
                }
            }
        }
    }
}
