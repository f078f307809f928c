//! Rust's `as`, for generic code.

use cl_runtime::KernelClosure;
use cl_runtime::prelude::*;

/// An integer, a float or `bool`: what [`cast`](crate::Expression::cast) converts between.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an integer, a float or `bool`",
    note = "convert it with `map`"
)]
pub trait Primitive: sealed::Convert {}

mod sealed {
    use super::*;

    /// An integer passes through the widest of its sign, which changes no result.
    #[device]
    pub trait Convert: DeviceType {
        fn converted<U: Convert>(self) -> U;
        fn of_signed(value: i64) -> Self;
        fn of_unsigned(value: u64) -> Self;
        fn of_single(value: f32) -> Self;
        fn of_double(value: f64) -> Self;
    }
}

use sealed::Convert;

macro_rules! numbers {
    ($($from:ident($wide:ty): $($ty:ty),*;)*) => {$($(
        impl Primitive for $ty {}

        #[device]
        #[allow(clippy::unnecessary_cast)]
        impl Convert for $ty {
            fn converted<U: Convert>(self) -> U { U::$from(self as $wide) }
            fn of_signed(value: i64) -> Self { value as $ty }
            fn of_unsigned(value: u64) -> Self { value as $ty }
            fn of_single(value: f32) -> Self { value as $ty }
            fn of_double(value: f64) -> Self { value as $ty }
        }
    )*)*};
}

numbers! {
    of_signed(i64): i8, i16, i32, i64, isize;
    of_unsigned(u64): u8, u16, u32, u64, usize;
    of_single(f32): f32;
    of_double(f64): f64;
}

impl Primitive for bool {}

#[device]
impl Convert for bool {
    fn converted<U: Convert>(self) -> U {
        U::of_unsigned(u64::from(self))
    }

    fn of_signed(value: i64) -> Self {
        value != 0
    }

    fn of_unsigned(value: u64) -> Self {
        value != 0
    }

    fn of_single(value: f32) -> Self {
        value != 0.0
    }

    fn of_double(value: f64) -> Self {
        value != 0.0
    }
}

pub fn cast<T: Primitive, U: Primitive>() -> impl KernelClosure<Native: Fn(T) -> U> {
    closure!(|value: T| value.converted::<U>())
}
