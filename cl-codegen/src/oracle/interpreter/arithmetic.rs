//! Operations on values that may be unspecified.

use super::Value;
use crate::Scalar;
use crate::ir::{AtomicOp, Binary, Const, Math, Unary};
use half::f16;
use std::f64::consts::PI;

pub fn unary(op: Unary, a: Value) -> Value {
    let a = a?;
    match op {
        Unary::FromHalf => Some(Const::float(Scalar::F32, f16::from_bits(a.bits as u16).to_f64())),
        Unary::ToHalf => Some(Const::int(Scalar::U16, f16::from_f32(a.real() as f32).to_bits().into())),
        // A group that is waited for has ended, so no wait is long.
        Unary::LaunchHasFaulted => Some(Const::bool(false)),
        _ => a.unary(op),
    }
}

/// `ty` is that of `a`. An `Err` says what is undefined.
pub fn binary(op: Binary, ty: Scalar, a: Value, b: Value) -> Result<Value, &'static str> {
    if matches!(op, Binary::Div | Binary::Rem) && !ty.is_float() {
        let divisor = b.ok_or("divides by an unspecified value")?.integer();
        let may_be_least = a.is_none_or(|a| a.integer() == ty.min_value());
        if divisor == 0 || (divisor == -1 && may_be_least) {
            return Err("divides by zero, or with overflow");
        }
    }
    let (Some(a), Some(b)) = (a, b) else {
        // A flagged loop clamps an index that may be unspecified, and the clamp bounds it all the same.
        if op == Binary::Min && !ty.is_signed() && !ty.is_float() {
            return Ok(a.or(b));
        }
        // As in C, one side of `&&` or `||` can decide it.
        let deciding = match op {
            Binary::And => Some(Const::bool(false)),
            Binary::Or => Some(Const::bool(true)),
            _ => None,
        };
        return Ok(deciding.filter(|_| a == deciding || b == deciding));
    };
    if op.is_exact() && op.wrapping().overflow_test().and_then(|test| a.binary(test, b)) == Some(Const::bool(true)) {
        return Err("overflows in an exact operation");
    }
    if matches!(op, Binary::Shl | Binary::Shr) && b.bits >= u64::from(ty.bits()) {
        return Ok(None);
    }
    Ok(a.binary(op, b))
}

/// Devices may round most of these otherwise, but no pass can tell.
pub fn math(op: Math, args: &[Const]) -> Const {
    let ty = args[0].ty;
    let [x, y, z] = std::array::from_fn(|at| args.get(at).map_or(0.0, |arg| arg.real()));
    let value = match op {
        Math::Abs => x.abs(),
        Math::Floor => x.floor(),
        Math::Ceil => x.ceil(),
        Math::Round => x.round(),
        Math::RoundTiesEven => x.round_ties_even(),
        Math::Trunc => x.trunc(),
        Math::Sqrt | Math::NativeSqrt => x.sqrt(),
        Math::Cbrt => x.cbrt(),
        Math::Exp | Math::NativeExp => x.exp(),
        Math::Exp2 | Math::NativeExp2 => x.exp2(),
        Math::ExpM1 => x.exp_m1(),
        Math::Ln | Math::NativeLn => x.ln(),
        Math::Ln1p => x.ln_1p(),
        Math::Log2 | Math::NativeLog2 => x.log2(),
        Math::Log10 => x.log10(),
        Math::Sin | Math::NativeSin => x.sin(),
        Math::Cos | Math::NativeCos => x.cos(),
        Math::Tan => x.tan(),
        Math::Asin => x.asin(),
        Math::Acos => x.acos(),
        Math::Atan => x.atan(),
        Math::Sinh => x.sinh(),
        Math::Cosh => x.cosh(),
        Math::Tanh => x.tanh(),
        Math::Asinh => x.asinh(),
        Math::Acosh => x.acosh(),
        Math::Atanh => x.atanh(),
        Math::Atan2 => x.atan2(y),
        Math::Pow => x.powf(y),
        Math::Hypot => x.hypot(y),
        Math::Min => x.min(y),
        Math::Max => x.max(y),
        Math::Minimum | Math::Maximum if x.is_nan() => x,
        Math::Minimum | Math::Maximum if y.is_nan() => y,
        Math::Minimum => std::cmp::min_by(x, y, f64::total_cmp),
        Math::Maximum => std::cmp::max_by(x, y, f64::total_cmp),
        Math::Copysign => x.copysign(y),
        Math::NativeRecip => x.recip(),
        Math::Rsqrt | Math::NativeRsqrt => x.sqrt().recip(),
        Math::Erf => libm::erf(x),
        Math::Erfc => libm::erfc(x),
        Math::Gamma => libm::tgamma(x),
        Math::LnGamma => libm::lgamma(x),
        Math::Exp10 => libm::exp10(x),
        Math::SinPi => (x % 2.0 * PI).sin(),
        Math::CosPi => (x % 2.0 * PI).cos(),
        Math::Logb if x == 0.0 || !x.is_finite() => x.abs().ln(),
        Math::Logb => libm::ilogb(x).into(),
        Math::Ldexp => libm::ldexp(x, y as i32),
        Math::Remainder => libm::remainder(x, y),
        Math::NextAfter if ty == Scalar::F32 => libm::nextafterf(x as f32, y as f32).into(),
        Math::NextAfter => libm::nextafter(x, y),
        // Rounding to `f64` first could change the last bit.
        Math::MulAdd if ty == Scalar::F32 => (x as f32).mul_add(y as f32, z as f32).into(),
        Math::MulAdd => x.mul_add(y, z),
    };
    Const::float(ty, value)
}

/// What an atomic operation leaves in memory.
pub fn atomic(op: AtomicOp, old: Const, operands: &[Const]) -> Value {
    match op {
        AtomicOp::Load => Some(old),
        AtomicOp::Swap => Some(operands[0]),
        AtomicOp::CompareExchange => Some(if old == operands[0] { operands[1] } else { old }),
        AtomicOp::AddFloat => {
            let float = Unary::Reinterpret(if old.ty.size() == 8 { Scalar::F64 } else { Scalar::F32 });
            let sum = old.unary(float)?.binary(Binary::Add, operands[0].unary(float)?)?;
            sum.unary(Unary::Reinterpret(old.ty))
        }
        _ => old.binary(op.binary()?, operands[0]),
    }
}
