//! Constants, and the evaluation of operations on them.

use super::{Binary, Math, Operand, Rvalue, Unary};
use crate::Scalar;

/// A scalar, as its bits zero-extended to 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Const {
    pub ty: Scalar,
    pub bits: u64,
}

impl Const {
    pub const fn bool(value: bool) -> Self {
        Self { ty: Scalar::Bool, bits: value as u64 }
    }

    /// Wraps `value` into the type.
    pub fn int(ty: Scalar, value: i128) -> Self {
        Self { ty, bits: value as u64 & (u64::MAX >> (64 - ty.bits())) }
    }

    /// Rounds `value` into the type.
    pub fn float(ty: Scalar, value: f64) -> Self {
        Self { ty, bits: if ty == Scalar::F32 { (value as f32).to_bits().into() } else { value.to_bits() } }
    }

    pub fn read(ty: Scalar, bytes: &[u8]) -> Self {
        let mut word = [0; 8];
        let at = if cfg!(target_endian = "little") { 0 } else { 8 - ty.size() };
        word[at..at + ty.size()].copy_from_slice(&bytes[..ty.size()]);
        Self { ty, bits: u64::from_ne_bytes(word) }
    }

    /// The inverse of [`read`](Self::read).
    pub fn write(self, bytes: &mut [u8]) {
        let size = self.ty.size();
        let at = if cfg!(target_endian = "little") { 0 } else { 8 - size };
        bytes[..size].copy_from_slice(&self.bits.to_ne_bytes()[at..at + size]);
    }

    pub fn integer(self) -> i128 {
        let unused = 64 - self.ty.bits();
        if self.ty.is_signed() { ((self.bits << unused) as i64 >> unused).into() } else { self.bits.into() }
    }

    pub fn real(self) -> f64 {
        if self.ty == Scalar::F32 { f32::from_bits(self.bits as u32).into() } else { f64::from_bits(self.bits) }
    }

    /// Whether it is +0 or −0.
    pub fn is_float_zero(self) -> bool {
        self.ty.is_float() && self.real() == 0.0
    }

    /// `None` for what is left to the device, such as the conversions of `f16`.
    pub fn unary(self, op: Unary) -> Option<Self> {
        let ty = self.ty;
        Some(match op {
            Unary::FromHalf | Unary::ToHalf | Unary::LaunchHasFaulted => return None,
            Unary::Neg if ty.is_float() => Self { ty, bits: self.bits ^ self.sign_bit() },
            Unary::Neg => Self::int(ty, -self.integer()),
            Unary::Not if ty == Scalar::Bool => Self::bool(self.bits == 0),
            Unary::Not => Self::int(ty, !self.integer()),
            Unary::Cast(to) => self.cast(to),
            Unary::Reinterpret(to) => Self { ty: to, bits: self.bits },
            Unary::CountOnes => Self::int(Scalar::U32, self.bits.count_ones().into()),
            Unary::LeadingZeros => Self::int(Scalar::U32, (self.bits.leading_zeros() - (64 - ty.bits())).into()),
        })
    }

    /// `None` if the type does not have the operation.
    pub fn binary(self, op: Binary, other: Self) -> Option<Self> {
        if self.ty.is_float() { real(op, self, other) } else { Some(integer(op, self, other)) }
    }

    /// For a float that is a power of two, the factor that gives the same bits as a division by it.
    pub fn exact_reciprocal(self) -> Option<Self> {
        let has_no_fraction = self.real().to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - 1;
        // A device may flush a subnormal factor to zero.
        let is_moderate = (1e-30..1e30).contains(&self.real().abs());
        (self.ty.is_float() && has_no_fraction && is_moderate).then(|| Self::float(self.ty, self.real().recip()))
    }

    fn sign_bit(self) -> u64 {
        1 << (self.ty.bits() - 1)
    }

    fn cast(self, to: Scalar) -> Self {
        match (self.ty.is_float(), to.is_float()) {
            (true, true) => Self::float(to, self.real()),
            (true, false) => Self::int(to, (self.real() as i128).clamp(to.min_value(), to.max_value())),
            (false, true) if to == Scalar::F32 => Self::float(to, (self.integer() as f32).into()),
            (false, true) => Self::float(to, self.integer() as f64),
            (false, false) => Self::int(to, self.integer()),
        }
    }
}

/// The operand that `value` is known to equal, from its constant operands alone.
pub fn fold(value: &Rvalue) -> Option<Operand> {
    match *value {
        Rvalue::Unary(op, a) => a.constant()?.unary(op).map(Operand::Const),
        Rvalue::Binary(op, Operand::Const(a), Operand::Const(b)) => a.binary(op, b).map(Operand::Const),
        Rvalue::Binary(op, a, b) => identity(op, a, b),
        Rvalue::Math(op, ref args) => math(op, args[0].constant()?).map(Operand::Const),
        Rvalue::Select(_, a, b) if a == b => Some(a),
        Rvalue::Select(condition, Operand::TRUE, Operand::FALSE) => Some(condition),
        Rvalue::Select(condition, a, b) => Some(if condition.integer()? != 0 { a } else { b }),
        Rvalue::Use(a) => a.constant().map(Operand::Const),
        Rvalue::Load(_) | Rvalue::Query(_) => None,
    }
}

fn integer(op: Binary, a: Const, b: Const) -> Const {
    let ty = a.ty;
    let x = a.integer();
    let y = b.integer();
    let overflows = |value: Option<i128>| Const::bool(!value.is_some_and(|value| ty.holds(value)));
    let value = match op {
        Binary::Add | Binary::AddExact => x + y,
        Binary::Sub | Binary::SubExact => x - y,
        Binary::Mul | Binary::MulExact => x.wrapping_mul(y),
        Binary::AddOverflows => return overflows(Some(x + y)),
        Binary::SubOverflows => return overflows(Some(x - y)),
        Binary::MulOverflows => return overflows(x.checked_mul(y)),
        Binary::MulHigh => x.wrapping_mul(y) >> ty.bits(),
        // Only unreachable code divides by zero, but drivers warn of it all the same.
        Binary::Div => x.checked_div(y).unwrap_or(0),
        Binary::Rem => x.checked_rem(y).unwrap_or(0),
        Binary::And => x & y,
        Binary::Or => x | y,
        Binary::Xor => x ^ y,
        Binary::Shl => x << (y & 63),
        Binary::Shr => x >> (y & 63),
        Binary::Min => x.min(y),
        Binary::Max => x.max(y),
        Binary::Eq => return Const::bool(x == y),
        Binary::Lt => return Const::bool(x < y),
        Binary::Le => return Const::bool(x <= y),
    };
    Const::int(ty, value)
}

/// `f64` has more than twice the digits of `f32`, so computing in it and rounding again is exact.
#[expect(clippy::wildcard_enum_match_arm, reason = "leaving an operation unfolded is always right")]
fn real(op: Binary, a: Const, b: Const) -> Option<Const> {
    let x = a.real();
    let y = b.real();
    let value = match op {
        Binary::Add => x + y,
        Binary::Sub => x - y,
        Binary::Mul => x * y,
        Binary::Div => x / y,
        Binary::Rem => x % y,
        Binary::Eq => return Some(Const::bool(x == y)),
        Binary::Lt => return Some(Const::bool(x < y)),
        Binary::Le => return Some(Const::bool(x <= y)),
        _ => return None,
    };
    Some(Const::float(a.ty, value))
}

/// Only the functions whose result is the same on every device are folded.
#[expect(clippy::wildcard_enum_match_arm, reason = "leaving an operation unfolded is always right")]
fn math(op: Math, a: Const) -> Option<Const> {
    let exact: fn(f64) -> f64 = match op {
        Math::Abs => return Some(Const { bits: a.bits & !a.sign_bit(), ..a }),
        Math::Floor => f64::floor,
        Math::Ceil => f64::ceil,
        Math::Round => f64::round,
        Math::Trunc => f64::trunc,
        Math::Sqrt => f64::sqrt,
        _ => return None,
    };
    Some(Const::float(a.ty, exact(a.real())))
}

/// For an operation with one constant operand, such as `x + 0`.
fn identity(op: Binary, a: Operand, b: Operand) -> Option<Operand> {
    use Binary::*;
    let commutes = matches!(op.wrapping(), Add | Mul | And | Or | Xor);
    let (variable, fixed) = match (a, b) {
        (_, Operand::Const(fixed)) => (a, fixed),
        (Operand::Const(fixed), _) if commutes => (b, fixed),
        _ => return None,
    };
    if fixed.ty.is_float() {
        return None;
    }
    let all_ones = Some(fixed) == Const::int(fixed.ty, 0).unary(Unary::Not);
    match (op, fixed.integer()) {
        (AddOverflows | SubOverflows, 0) | (MulOverflows, 0 | 1) => Some(Operand::FALSE),
        (Add | AddExact | Sub | SubExact | Or | Xor | Shl | Shr, 0) | (Mul | MulExact | Div, 1) => Some(variable),
        (Mul | MulExact | And, 0) => Some(Operand::Const(fixed)),
        (Rem, 1) | (Div | Rem, 0) => Some(Operand::int(fixed.ty, 0)),
        (And, _) if all_ones => Some(variable),
        (Or, _) if all_ones => Some(Operand::Const(fixed)),
        _ => None,
    }
}
