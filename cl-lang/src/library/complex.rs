//! `Complex`. Each function rounds in the same steps as num-complex's, and treats zeros, infinities and NaN as it does.

use super::number::Number;
use super::twin;
use cl_macros::library;
use num_complex::Complex;
use num_traits::{Float, FloatConst, Num, NumAssign, Signed};
use std::ops::{Add, Neg, Sub};

/// Implements an operator on values, and on references by way of the values.
macro_rules! operator {
    ($name:ident $method:ident $op:tt [$($bounds:tt)*] |$a:ident: $left:ty, $b:ident: $right:ty| $body:expr) => {
        #[library]
        impl<T: $($bounds)*> twin::$name<$right> for $left {
            fn $method(self, $b: $right) -> Complex<T> {
                let $a = self;
                $body
            }
        }
    };
}

macro_rules! arithmetic {
    ($($name:ident $method:ident $op:tt $assign:ident $assign_method:ident
        |$a:ident, $b:ident| $complex:expr, $by_real:expr $(, $of_real:expr)?;)*) => {$(
        operator!($name $method $op [Clone + Num] |$a: Complex<T>, $b: Complex<T>| $complex);
        operator!($name $method $op [Clone + Num] |$a: Complex<T>, $b: T| $by_real);
        $(
            operator!($name $method $op [Number + self::foreign::$name<Complex<T>, Output = Complex<T>>] |$a: T, $b: Complex<T>| $of_real);
        )?
        arithmetic!(@forms $name $method $op $assign $assign_method Complex<T>);
        arithmetic!(@forms $name $method $op $assign $assign_method T);
    )*};
    (@forms $name:ident $method:ident $op:tt $assign:ident $assign_method:ident $right:ty) => {
        operator!($name $method $op [Clone + Num] |a: &Complex<T>, b: $right| *a $op b);
        operator!($name $method $op [Clone + Num] |a: Complex<T>, b: &$right| a $op *b);
        operator!($name $method $op [Clone + Num] |a: &Complex<T>, b: &$right| *a $op *b);

        #[library]
        impl<T: Clone + NumAssign> twin::$assign<$right> for Complex<T> {
            fn $assign_method(&mut self, other: $right) { *self = *self $op other; }
        }

        #[library]
        impl<T: Clone + NumAssign> twin::$assign<&$right> for Complex<T> {
            fn $assign_method(&mut self, other: &$right) { *self = *self $op *other; }
        }
    };
}

/// Under this path the macro adds no twin, which would here be the impl itself.
mod foreign {
    pub use std::ops::{Add, Div, Mul, Sub};
}

arithmetic! {
    Add add + AddAssign add_assign |a, b|
        Complex::new(a.re + b.re, a.im + b.im),
        Complex::new(a.re + b, a.im),
        Complex::new(<T as Add>::add(a, b.re), b.im);
    Sub sub - SubAssign sub_assign |a, b|
        Complex::new(a.re - b.re, a.im - b.im),
        Complex::new(a.re - b, a.im),
        Complex::new(<T as Sub>::sub(a, b.re), <T as Sub>::sub(T::zero(), b.im));
    Mul mul * MulAssign mul_assign |a, b|
        Complex::new(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re),
        Complex::new(a.re * b, a.im * b),
        b.scale(a);
    Div div / DivAssign div_assign |a, b|
        Complex::new(a.re * b.re + a.im * b.im, a.im * b.re - a.re * b.im).unscale(b.norm_sqr()),
        Complex::new(a.re / b, a.im / b),
        {
            let scaled = b.scale(a).unscale(b.norm_sqr());
            Complex::new(scaled.re, <T as Sub>::sub(T::zero(), scaled.im))
        };
    Rem rem % RemAssign rem_assign |a, b|
        {
            let quotient = a / b;
            a - b * (quotient - quotient % T::one())
        },
        Complex::new(a.re % b, a.im % b);
}

#[library]
impl<T: Clone + Num + Neg<Output = T>> twin::Neg for Complex<T> {
    fn neg(self) -> Complex<T> {
        Complex::new(-self.re, -self.im)
    }
}

#[library]
impl<T: Clone + Num + Neg<Output = T>> twin::Neg for &Complex<T> {
    fn neg(self) -> Complex<T> {
        -*self
    }
}

#[library]
impl<T: PartialEq> twin::PartialEq for Complex<T> {
    fn eq(&self, other: &Self) -> bool {
        self.re == other.re && self.im == other.im
    }
}

#[library]
impl<T: Clone + Num> twin::From<T> for Complex<T> {
    fn from(re: T) -> Self {
        Complex::new(re, T::zero())
    }
}

#[library]
impl<T: Clone + Num> twin::Zero for Complex<T> {
    fn zero() -> Self {
        Complex::new(T::zero(), T::zero())
    }

    fn is_zero(&self) -> bool {
        self.re.is_zero() && self.im.is_zero()
    }
}

#[library]
impl<T: Clone + Num> twin::One for Complex<T> {
    fn one() -> Self {
        Complex::new(T::one(), T::zero())
    }
}

impl<T: Clone + twin::Clone + twin::Num> twin::Num for Complex<T> {}

macro_rules! folds {
    ($([$($lifetime:lifetime)?] $item:ty;)*) => {$(
        #[library]
        impl<$($lifetime,)? T: Clone + Num $(+ $lifetime)?> twin::Sum<$item> for Complex<T> {
            fn sum<I: Iterator<Item = $item>>(items: I) -> Self {
                items.fold(Complex::new(T::zero(), T::zero()), |sum, item| sum + item)
            }
        }

        #[library]
        impl<$($lifetime,)? T: Clone + Num $(+ $lifetime)?> twin::Product<$item> for Complex<T> {
            fn product<I: Iterator<Item = $item>>(items: I) -> Self {
                items.fold(Complex::new(T::one(), T::zero()), |product, item| product * item)
            }
        }
    )*};
}

folds!([] Complex<T>; ['a] &'a Complex<T>;);

#[library(extension = ComplexMethods)]
impl<T> Complex<T> {
    fn new(re: T, im: T) -> Complex<T> {
        Complex { re, im }
    }

    fn i() -> Complex<T>
    where
        T: Clone + Num,
    {
        Complex { re: T::zero(), im: T::one() }
    }

    fn norm_sqr(&self) -> T
    where
        T: Clone + Num,
    {
        self.re * self.re + self.im * self.im
    }

    fn scale(&self, factor: T) -> Complex<T>
    where
        T: Clone + Num,
    {
        *self * factor
    }

    fn unscale(&self, divisor: T) -> Complex<T>
    where
        T: Clone + Num,
    {
        *self / divisor
    }

    fn conj(&self) -> Complex<T>
    where
        T: Clone + Num + Neg<Output = T>,
    {
        Complex { re: self.re, im: -self.im }
    }

    fn inv(&self) -> Complex<T>
    where
        T: Clone + Num + Neg<Output = T>,
    {
        self.conj() / self.norm_sqr()
    }

    fn l1_norm(&self) -> T
    where
        T: Clone + Signed,
    {
        self.re.abs() + self.im.abs()
    }

    fn powu(&self, exponent: u32) -> Complex<T>
    where
        T: Clone + Num,
    {
        // Multiplying by one would turn an infinite part into NaN, so the first factor is taken as it is.
        let (mut product, mut square, mut rest) = (None, *self, exponent);
        while rest != 0 {
            if rest & 1 == 1 {
                product = Some(product.map_or(square, |product: Complex<T>| product * square));
            }
            rest >>= 1;
            if rest != 0 {
                square = square * square;
            }
        }
        product.unwrap_or(Complex { re: T::one(), im: T::zero() })
    }

    fn powi(&self, exponent: i32) -> Complex<T>
    where
        T: Clone + Num + Neg<Output = T>,
    {
        if exponent < 0 { self.inv() } else { *self }.powu(exponent.unsigned_abs())
    }
}

#[library]
fn real<T: Float>(value: u8) -> Complex<T> {
    Complex::new(T::from(value).unwrap(), T::zero())
}

#[library(extension = FloatComplexMethods)]
impl<T: Float> Complex<T> {
    fn is_nan(self) -> bool {
        self.re.is_nan() || self.im.is_nan()
    }

    fn is_infinite(self) -> bool {
        !self.is_nan() && !self.is_finite()
    }

    fn is_finite(self) -> bool {
        self.re.is_finite() && self.im.is_finite()
    }

    fn norm(self) -> T {
        self.re.hypot(self.im)
    }

    fn arg(self) -> T {
        self.im.atan2(self.re)
    }

    fn to_polar(self) -> (T, T) {
        (self.norm(), self.arg())
    }

    fn cis(angle: T) -> Complex<T> {
        Complex::new(angle.cos(), angle.sin())
    }

    fn from_polar(radius: T, angle: T) -> Complex<T> {
        Complex::cis(angle) * radius
    }

    fn finv(self) -> Complex<T> {
        self.conj() / self.norm() / self.norm()
    }

    fn fdiv(self, other: Complex<T>) -> Complex<T> {
        self * other.finv()
    }

    fn exp(self) -> Complex<T> {
        let (vanishes, explodes) = (self.re == T::neg_infinity(), self.re == T::infinity());
        match self.im {
            im if vanishes && !im.is_finite() => real(0),
            im if explodes && !im.is_finite() => Complex::new(self.re, T::nan()),
            im if (explodes || self.re.is_nan()) && im.is_zero() => self,
            im => Complex::from_polar(self.re.exp(), im),
        }
    }

    fn ln(self) -> Complex<T> {
        Complex::new(self.norm().ln(), self.arg())
    }

    fn log(self, base: T) -> Complex<T> {
        self.ln() / base.ln()
    }

    fn exp2(self) -> Complex<T>
    where
        T: FloatConst,
    {
        Complex::from_polar(self.re.exp2(), self.im * T::LN_2())
    }

    fn log2(self) -> Complex<T>
    where
        T: FloatConst,
    {
        self.ln() / T::LN_2()
    }

    fn log10(self) -> Complex<T>
    where
        T: FloatConst,
    {
        self.ln() / T::LN_10()
    }

    /// On the axes the result is exact, and the sign of a zero picks the side of the branch cut.
    fn sqrt(self) -> Complex<T> {
        let two = T::one() + T::one();
        let (re, im) = match (self.re.is_zero(), self.im.is_zero()) {
            (_, true) if self.re.is_sign_positive() => (self.re.sqrt(), T::zero()),
            (_, true) => (T::zero(), (-self.re).sqrt()),
            (true, false) => ((self.im.abs() / two).sqrt(), (self.im.abs() / two).sqrt()),
            (false, false) => return Complex::from_polar(self.norm().sqrt(), self.arg() / two),
        };
        Complex::new(re, im.copysign(self.im))
    }

    fn cbrt(self) -> Complex<T> {
        let (two, three) = (real::<T>(2).re, real::<T>(3).re);
        let half_root = (self.re.abs() + self.im.abs()).cbrt() / two;
        let (re, im) = match (self.re.is_zero(), self.im.is_zero()) {
            (_, true) if self.re.is_sign_positive() => (self.re.cbrt(), T::zero()),
            (_, true) => (half_root, three.sqrt() * half_root),
            (true, false) => (three.sqrt() * half_root, half_root),
            (false, false) => return Complex::from_polar(self.norm().cbrt(), self.arg() / three),
        };
        Complex::new(re, im.copysign(self.im))
    }

    fn powf(self, exponent: T) -> Complex<T> {
        if exponent.is_zero() {
            real(1)
        } else {
            Complex::from_polar(self.norm().powf(exponent), self.arg() * exponent)
        }
    }

    fn powc(self, exponent: Complex<T>) -> Complex<T> {
        if exponent.is_zero() { real(1) } else { (exponent * self.ln()).exp() }
    }

    fn expf(self, base: T) -> Complex<T> {
        Complex::from_polar(base.powf(self.re), self.im * base.ln())
    }

    fn sinh(self) -> Complex<T> {
        let turn = Complex::cis(self.im);
        Complex::new(self.re.sinh() * turn.re, self.re.cosh() * turn.im)
    }

    fn cosh(self) -> Complex<T> {
        let turn = Complex::cis(self.im);
        Complex::new(self.re.cosh() * turn.re, self.re.sinh() * turn.im)
    }

    fn tanh(self) -> Complex<T> {
        let twice = self + self;
        Complex::new(twice.re.sinh(), twice.im.sin()) / (twice.re.cosh() + twice.im.cos())
    }

    fn sin(self) -> Complex<T> {
        transposed(transposed(self).sinh())
    }

    fn cos(self) -> Complex<T> {
        transposed(self).cosh().conj()
    }

    fn tan(self) -> Complex<T> {
        transposed(transposed(self).tanh())
    }

    fn asin(self) -> Complex<T> {
        let (i, cosine) = (Complex::<T>::i(), (real::<T>(1) - self * self).sqrt());
        -i * (cosine + i * self).ln()
    }

    fn acos(self) -> Complex<T> {
        let (i, sine) = (Complex::<T>::i(), (real::<T>(1) - self * self).sqrt());
        -i * (i * sine + self).ln()
    }

    fn atan(self) -> Complex<T> {
        let (i, one) = (Complex::<T>::i(), real::<T>(1));
        if self.re.is_zero() && self.im.abs().is_one() {
            return Complex::new(T::zero(), T::infinity() * self.im);
        }
        ((one + i * self).ln() - (one - i * self).ln()) / (real::<T>(2) * i)
    }

    fn asinh(self) -> Complex<T> {
        (self + (real::<T>(1) + self * self).sqrt()).ln()
    }

    fn acosh(self) -> Complex<T> {
        let (one, two) = (real::<T>(1), real::<T>(2));
        let half_root = |z: Complex<T>| (z / two).sqrt();
        two * (half_root(self + one) + half_root(self - one)).ln()
    }

    fn atanh(self) -> Complex<T> {
        if self.im.is_zero() && self.re.abs().is_one() {
            return Complex::new(T::infinity() * self.re, T::zero());
        }
        ((real::<T>(1) + self).ln() - (real::<T>(1) - self).ln()) / real::<T>(2)
    }
}

/// The circular functions are the hyperbolic ones with the parts exchanged.
#[library]
fn transposed<T>(z: Complex<T>) -> Complex<T> {
    Complex { re: z.im, im: z.re }
}
