//! Roots of unity. All are worked out in `f64` on the host, and rounded once.

use cl_runtime::prelude::*;
use std::f64::consts::FRAC_PI_4;

/// The longest transform that a work-item does by itself.
pub const MAX_RADIX: usize = 32;

/// `exp(-2πi k / n)`, to within an ulp however large `n` is.
pub const fn root(k: u64, n: u64) -> Complex<f64> {
    // Whole numbers reduce the angle to the first octant without rounding it.
    let eighths = 8 * (k % n) as u128;
    let (octant, past) = (eighths / n as u128, (eighths % n as u128) as u64);
    let within = if octant % 2 == 0 { past } else { n - past };
    let (sin, cos) = sin_cos(FRAC_PI_4 * (within as f64 / n as f64));
    let (sin, cos) = if matches!(octant, 1 | 2 | 5 | 6) { (cos, sin) } else { (sin, cos) };
    Complex::new(if matches!(octant, 2..=5) { -cos } else { cos }, if octant < 4 { -sin } else { sin })
}

/// Taylor's series, for `x` up to π/4. The method of std is not `const`.
const fn sin_cos(x: f64) -> (f64, f64) {
    let (mut sin_tail, mut cos_tail, mut power) = (0.0, 0.0, 18.0);
    while power > 0.0 {
        sin_tail = x * x / (power * (power + 1.0)) * (1.0 - sin_tail);
        cos_tail = x * x / (power * (power - 1.0)) * (1.0 - cos_tail);
        power -= 2.0;
    }
    (x - x * sin_tail, 1.0 - cos_tail)
}

/// `exp(-πi k² / n)`, the chirp of Bluestein's algorithm.
pub fn chirp(k: usize, n: usize) -> Complex<f64> {
    let period = 2 * n as u64;
    root(((k as u128).pow(2) % u128::from(period)) as u64, period)
}

/// Rounds to `T`.
pub fn rounded<T: DeviceFloat>(value: f64) -> T {
    T::from_f64(value).unwrap_or_else(T::nan)
}

const SMALL_ROOTS: usize = MAX_RADIX * (MAX_RADIX + 1) / 2;

/// The roots of each order up to `MAX_RADIX`, one order after another.
const DOUBLE: [Complex<f64>; SMALL_ROOTS] = {
    let (mut table, mut at, mut k, mut n) = ([Complex::new(0.0, 0.0); SMALL_ROOTS], 0, 0, 1);
    while at < SMALL_ROOTS {
        table[at] = root(k, n);
        (at, k, n) = if k + 1 < n { (at + 1, k + 1, n) } else { (at + 1, 0, n + 1) };
    }
    table
};

/// The same for `f32`, which must not need `f64` on the device.
const SINGLE: [Complex<f32>; SMALL_ROOTS] = {
    let (mut table, mut at) = ([Complex::new(0.0, 0.0); SMALL_ROOTS], 0);
    while at < SMALL_ROOTS {
        table[at] = Complex::new(DOUBLE[at].re as f32, DOUBLE[at].im as f32);
        at += 1;
    }
    table
};

/// [`root`] for `n` up to [`MAX_RADIX`]. In an unrolled loop it becomes a constant.
#[device]
pub fn small_root<T: DeviceFloat>(k: usize, n: usize) -> Complex<T> {
    let at = n * (n - 1) / 2 + k % n;
    if size_of::<T>() == size_of::<f32>() {
        Complex::new(T::from(SINGLE[at].re).unwrap(), T::from(SINGLE[at].im).unwrap())
    } else {
        Complex::new(T::from(DOUBLE[at].re).unwrap(), T::from(DOUBLE[at].im).unwrap())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::f64::consts::TAU;

    #[test]
    fn roots_agree_with_std_and_are_exact_on_the_axes() {
        for n in [1, 2, 3, 7, 8, 360, 1009] {
            for k in 0..2 * n {
                let expected = Complex::cis(-TAU * (k % n) as f64 / n as f64);
                assert!((root(k, n) - expected).norm() < 1.5e-15, "{k} / {n}");
            }
        }
        let quarters = [0, 1, 2, 3].map(|k| root(k << 60, 1 << 62));
        assert_eq!(quarters, [(1.0, 0.0), (0.0, -1.0), (-1.0, 0.0), (0.0, 1.0)].map(|(re, im)| Complex::new(re, im)));
    }
}
