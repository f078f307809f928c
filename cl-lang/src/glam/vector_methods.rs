//! The methods that vectors of every length have.

use super::lanes::Lanes;
use super::masks::Mask;
use crate::{DeviceFloat, DeviceNum};
use cl_macros::library;
use std::ops::{Add, Div, Index, Mul, Sub};

#[library]
pub trait NumberVector<T: DeviceNum + PartialOrd>:
    Lanes<T> + Index<usize, Output = T> + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    type Mask: Mask;

    /// Whether glam computes with SSE2, which combines lanes in another order and loses the sign of some zeros.
    const SSE2: bool = false;

    fn splat(value: T) -> Self {
        Self::BLANK.map(|_| value)
    }

    fn map<F: FnMut(T) -> T>(self, mut f: F) -> Self {
        self.zip_lanes(self, |_, a, _| f(a))
    }

    fn select(mask: Self::Mask, if_true: Self, if_false: Self) -> Self {
        if_true.zip_lanes(if_false, |index, a, b| if mask.test(index as usize) { a } else { b })
    }

    fn mask_of<F: Fn(T, T) -> bool>(self, other: Self, test: F) -> Self::Mask {
        <Self::Mask as Mask>::NONE.with_bitmask(self.test_lanes(other, test))
    }

    fn cmpeq(self, other: Self) -> Self::Mask {
        self.mask_of(other, |a, b| a == b)
    }

    fn cmpne(self, other: Self) -> Self::Mask {
        self.mask_of(other, |a, b| a != b)
    }

    fn cmplt(self, other: Self) -> Self::Mask {
        self.mask_of(other, |a, b| a < b)
    }

    fn cmple(self, other: Self) -> Self::Mask {
        self.mask_of(other, |a, b| a <= b)
    }

    fn cmpgt(self, other: Self) -> Self::Mask {
        other.cmplt(self)
    }

    fn cmpge(self, other: Self) -> Self::Mask {
        other.cmple(self)
    }

    fn min(self, other: Self) -> Self {
        self.zip_lanes(other, |_, a, b| if a < b { a } else { b })
    }

    fn max(self, other: Self) -> Self {
        self.zip_lanes(other, |_, a, b| if a > b { a } else { b })
    }

    fn clamp(self, min: Self, max: Self) -> Self {
        self.max(min).min(max)
    }

    /// Combines four lanes as two pairs, and fewer from left to right.
    fn reduce_pairs<F: Fn(T, T) -> T>(self, f: F) -> T {
        if <Self::Mask as Mask>::LANES == 4 {
            f(f(self[0], self[1]), f(self[2], self[3]))
        } else {
            self.reduce_lanes(f)
        }
    }

    fn min_element(self) -> T {
        self.reduce_pairs(|a, b| if a < b { a } else { b })
    }

    fn max_element(self) -> T {
        self.reduce_pairs(|a, b| if a > b { a } else { b })
    }

    fn element_sum(self) -> T {
        let sum = if Self::SSE2 { self.reduce_pairs(|a, b| a + b) } else { self.reduce_lanes(|a, b| a + b) };
        if Self::SSE2 && <Self::Mask as Mask>::LANES == 3 { sum + T::zero() } else { sum }
    }

    fn element_product(self) -> T {
        if Self::SSE2 { self.reduce_pairs(|a, b| a * b) } else { self.reduce_lanes(|a, b| a * b) }
    }

    fn dot(self, other: Self) -> T {
        let terms = self * other;
        if Self::SSE2 && <Self::Mask as Mask>::LANES == 4 {
            (terms[0] + terms[2]) + (terms[1] + terms[3])
        } else {
            terms.reduce_lanes(|a, b| a + b)
        }
    }

    fn length_squared(self) -> T {
        self.dot(self)
    }

    fn distance_squared(self, other: Self) -> T {
        (self - other).length_squared()
    }
}

macro_rules! float_vector {
    (each: $($each:ident)*; rounding: $($rounding:ident)*;) => {
        #[library]
        pub trait FloatVector<T: DeviceFloat>:
            NumberVector<T> + Mul<T, Output = Self> + Div<Output = Self> + Div<T, Output = Self>
        {
            const FLOORS_QUOTIENTS: bool = false;

            $(fn $each(self) -> Self { self.map(|a| a.$each()) })*
            $(fn $rounding(self) -> Self { self.map(|a| if Self::SSE2 { a.$rounding() + T::zero() } else { a.$rounding() }) })*

            fn fract(self) -> Self { self - self.trunc() }
            fn fract_gl(self) -> Self { self - self.floor() }
            fn saturate(self) -> Self { self.clamp(self.map(|_| T::zero()), self.map(|_| T::one())) }
            fn powf(self, exponent: T) -> Self { self.map(|a| a.powf(exponent)) }
            fn copysign(self, signs: Self) -> Self { self.zip_lanes(signs, |_, a, b| a.copysign(b)) }
            fn is_finite(self) -> bool { self.test_lanes(self, |a, _| !a.is_finite()) == 0 }
            fn is_nan(self) -> bool { self.test_lanes(self, |a, _| a.is_nan()) != 0 }
            fn length(self) -> T { self.length_squared().sqrt() }
            fn length_recip(self) -> T { self.length().recip() }
            fn distance(self, other: Self) -> T { (self - other).length() }
            fn normalize(self) -> Self { if Self::SSE2 { self / self.length() } else { self * self.length_recip() } }
            fn normalize_or(self, fallback: Self) -> Self { self.try_normalize().unwrap_or(fallback) }
            fn normalize_or_zero(self) -> Self { self.normalize_or(self.map(|_| T::zero())) }
            fn is_normalized(self) -> bool { (self.length_squared() - T::one()).abs() <= T::from(2e-4).unwrap() }
            fn lerp(self, other: Self, share: T) -> Self { self * (T::one() - share) + other * share }
            fn midpoint(self, other: Self) -> Self { (self + other) * T::from(0.5).unwrap() }
            fn project_onto(self, other: Self) -> Self { other * (self.dot(other) / other.length_squared()) }
            fn reject_from(self, other: Self) -> Self { self - self.project_onto(other) }
            fn reflect(self, normal: Self) -> Self { self - normal * (self.dot(normal) + self.dot(normal)) }

            fn try_normalize(self) -> Option<Self> {
                let scale = self.length_recip();
                (scale > T::zero() && scale.is_finite()).then_some(self * scale)
            }

            fn mul_add(self, factors: Self, terms: Self) -> Self {
                self.zip_lanes(factors, |index, a, b| a.mul_add(b, terms[index as usize]))
            }

            fn abs_diff_eq(self, other: Self, tolerance: T) -> bool {
                self.mask_of(other, |a, b| (a - b).abs() <= tolerance).all()
            }

            fn clamp_length_max(self, max: T) -> Self {
                if self.length_squared() > max * max { self / self.length() * max } else { self }
            }

            fn clamp_length(self, min: T, max: T) -> Self {
                if self.length_squared() < min * min { self / self.length() * min } else { self.clamp_length_max(max) }
            }

            fn refract(self, normal: Self, ratio: T) -> Self {
                let incoming = self.dot(normal);
                let outgoing = T::one() - ratio * ratio * (T::one() - incoming * incoming);
                let bent = self * ratio - normal * (ratio * incoming + outgoing.sqrt());
                bent.map(|lane| if outgoing >= T::zero() { lane } else { T::zero() })
            }
        }
    };
}

float_vector! {
    each: abs signum recip sqrt exp exp2 ln log2 sin cos;
    rounding: floor ceil round trunc;
}
