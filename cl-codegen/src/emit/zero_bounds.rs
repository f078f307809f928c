//! Writes comparisons with zero so that a driver cannot take a choice of −0 for a minimum or a maximum.
//!
//! LLVM 15 may turn `x < 0 ? -0.0 : x` into `x > -0.0 ? x : -0.0`, which is wrong for +0. No float lies between zero and the least
//! subnormal, so a comparison with that has the same answers:
//!
//! ```text
//! x < 0.0     =>     x <= -1e-45
//! x <= 0.0    =>     x < 1e-45
//! ```

use super::Emitter;
use crate::DeviceProfile;
use crate::definition::FloatMode;
use crate::ir::{Binary, Const, Kernel, Operand, statements};

/// Only a program that has the constant −0 can choose it. With `fast_math` its sign is free, and subnormals may be flushed.
pub fn are_avoided(kernel: &Kernel, profile: &DeviceProfile) -> bool {
    profile.workarounds.compare_with_subnormals
        && kernel.floats != FloatMode::Fast
        && (has_negative_zero(kernel) || kernel.called_functions().iter().any(|(_, called)| has_negative_zero(called)))
}

fn has_negative_zero(function: &Kernel) -> bool {
    let mut is_found = false;
    for stmt in statements(&function.body) {
        stmt.operands(&mut |operand| is_found |= float_zero(*operand).is_some_and(|zero| zero.bits != 0));
    }
    is_found
}

fn float_zero(operand: Operand) -> Option<Const> {
    operand.constant().filter(|value| value.is_float_zero())
}

/// The subnormal next to zero, on the side of the sign.
fn least_subnormal(zero: Const, sign: f64) -> Operand {
    let sign_bit = Const::float(zero.ty, 0.0f64.copysign(sign)).bits;
    Operand::Const(Const { ty: zero.ty, bits: sign_bit | 1 })
}

impl Emitter<'_> {
    /// The operation to write in place of this one.
    pub(super) fn without_zero_bound(&self, op: Binary, a: Operand, b: Operand) -> (Binary, Operand, Operand) {
        if !self.avoids_zero_bounds {
            return (op, a, b);
        }
        match (op, float_zero(a), float_zero(b)) {
            (Binary::Lt, None, Some(zero)) => (Binary::Le, a, least_subnormal(zero, -1.0)),
            (Binary::Le, None, Some(zero)) => (Binary::Lt, a, least_subnormal(zero, 1.0)),
            (Binary::Lt, Some(zero), None) => (Binary::Le, least_subnormal(zero, 1.0), b),
            (Binary::Le, Some(zero), None) => (Binary::Lt, least_subnormal(zero, -1.0), b),
            _ => (op, a, b),
        }
    }
}
