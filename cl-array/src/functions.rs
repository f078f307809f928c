//! The closures behind the methods of an expression. They are generic only over the elements, so expressions share them.

use cl_runtime::KernelClosure;
use cl_runtime::prelude::*;

pub trait Unary<T, U>: KernelClosure<Native: Fn(T) -> U> {}

impl<T, U, F: KernelClosure<Native: Fn(T) -> U>> Unary<T, U> for F {}

pub trait Binary<A, B, U>: KernelClosure<Native: Fn(A, B) -> U> {}

impl<A, B, U, F: KernelClosure<Native: Fn(A, B) -> U>> Binary<A, B, U> for F {}

/// These keep the impls of [`Analytic`] and [`Signed`] apart. rustc infers which one it is.
pub enum OfInteger {}
pub enum OfReal {}
pub enum OfComplex {}

macro_rules! analytic {
    ($($name:ident)*) => {
        /// A float or a complex number.
        #[diagnostic::on_unimplemented(
            message = "`{Self}` is not a float or a complex number",
            note = "convert the elements first, as in `.cast::<f32>()`"
        )]
        pub trait Analytic<Kind>: DeviceNum {
            $(fn $name() -> impl Unary<Self, Self>;)*
            fn powi(exponent: i32) -> impl Unary<Self, Self>;
        }

        #[diagnostic::do_not_recommend]
        impl<T: DeviceFloat> Analytic<OfReal> for T {
            $(fn $name() -> impl Unary<T, T> { closure!(|x: T| x.$name()) })*
            fn powi(exponent: i32) -> impl Unary<T, T> { closure!(|x: T| x.powi(exponent)) }
        }

        #[diagnostic::do_not_recommend]
        impl<T: DeviceFloat> Analytic<OfComplex> for Complex<T> {
            $(fn $name() -> impl Unary<Self, Self> { closure!(|z: Complex<T>| z.$name()) })*
            fn powi(exponent: i32) -> impl Unary<Self, Self> { closure!(|z: Complex<T>| z.powi(exponent)) }
        }
    };
}

analytic!(sqrt cbrt exp exp2 ln log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh);

/// A float or a signed integer.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a float or a signed integer",
    note = "the magnitude of a complex number is its `norm`"
)]
pub trait Signed<Kind>: DeviceNum {
    fn abs() -> impl Unary<Self, Self>;
    fn signum() -> impl Unary<Self, Self>;
}

macro_rules! signed {
    ($([$($generics:tt)*] $number:ty: $kind:ident),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Signed<$kind> for $number {
            fn abs() -> impl Unary<Self, Self> { closure!(|x: $number| x.abs()) }
            fn signum() -> impl Unary<Self, Self> { closure!(|x: $number| x.signum()) }
        }
    )*};
}

signed!([T: DeviceFloat] T: OfReal, [] i8: OfInteger, [] i16: OfInteger, [] i32: OfInteger, [] i64: OfInteger, [] isize: OfInteger);

macro_rules! methods {
    ($($input:ty => $output:ty: $($name:ident)*;)*) => {$($(
        pub fn $name<T: DeviceFloat>() -> impl Unary<$input, $output> {
            closure!(|x: $input| x.$name())
        }
    )*)*};
}

methods! {
    T => T: floor ceil round trunc fract recip exp_m1 ln_1p;
    T => bool: is_nan is_infinite is_finite;
    Complex<T> => T: norm norm_sqr arg;
    Complex<T> => Complex<T>: conj;
}

pub fn re<T: DeviceFloat>() -> impl Unary<Complex<T>, T> {
    closure!(|z: Complex<T>| z.re)
}

pub fn im<T: DeviceFloat>() -> impl Unary<Complex<T>, T> {
    closure!(|z: Complex<T>| z.im)
}

pub fn pow2<T: DeviceNum>() -> impl Unary<T, T> {
    closure!(|x: T| x * x)
}

pub fn clamp<T: DevicePartialOrd>(least: T, most: T) -> impl Unary<T, T> {
    closure!(|x: T| if x < least {
        least
    } else if x > most {
        most
    } else {
        x
    })
}

pub fn minimum<T: DevicePartialOrd>() -> impl Binary<T, T, T> {
    closure!(|a: T, b: T| if (b < a) | is_unordered(b) { b } else { a })
}

pub fn maximum<T: DevicePartialOrd>() -> impl Binary<T, T, T> {
    closure!(|a: T, b: T| if (b > a) | is_unordered(b) { b } else { a })
}

/// Whether it is a NaN, or the like in another type.
#[device]
pub fn is_unordered<T: Copy + PartialOrd>(value: T) -> bool {
    value.partial_cmp(&value).is_none()
}

macro_rules! of_two_floats {
    ($($name:ident)*) => {$(
        pub fn $name<T: DeviceFloat>() -> impl Binary<T, T, T> {
            closure!(|a: T, b: T| a.$name(b))
        }
    )*};
}

of_two_floats!(powf hypot atan2);

macro_rules! comparisons {
    ($($name:ident $op:tt),*) => {$(
        pub fn $name<T: DevicePartialOrd>() -> impl Binary<T, T, bool> {
            closure!(|a: T, b: T| a $op b)
        }
    )*};
}

comparisons!(lt <, le <=, gt >, ge >=, eq ==, ne !=);

pub fn choose<T: DeviceType>() -> impl Binary<bool, (T, T), T> {
    closure!(|condition: bool, values: (T, T)| if condition { values.0 } else { values.1 })
}
