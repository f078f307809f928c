//! The host's `sin_pi` and `cos_pi`. They reduce the angle exactly, before π brings in its rounding.

use std::f64::consts::PI;

pub(super) fn sin(x: f64) -> f64 {
    let angle = libm::remainder(x, 2.0);
    let acute = angle.abs().min(1.0 - angle.abs());
    if acute == 0.0 { acute.copysign(x) } else { (PI * acute).sin().copysign(angle) }
}

pub(super) fn cos(x: f64) -> f64 {
    let angle = libm::remainder(x, 2.0).abs();
    if angle < 0.25 { (PI * angle).cos() } else { (PI * (0.5 - angle)).sin() }
}
