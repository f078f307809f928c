//! What defines a function of one float: its code for the host, its code for devices, and its slope.

use crate::probe::{Shared, Sig, Thunk};
use crate::{DeviceFloat, Dual};
use cl_macros::device;
use num_traits::Float;

/// A number that the functions of [`math`](super) take: `f32`, `f64`, or a [`Dual`] of those.
///
/// It implies `Float`, and [`DeviceFloat`] implies it. Bound a function by it in order to get its derivatives.
#[device(crate = crate)]
#[diagnostic::on_unimplemented(
    message = "the functions of `math` do not take `{Self}`",
    note = "they take `f32`, `f64` and `Dual`; in generic code, bound it by `math::Special`"
)]
pub trait Special: Float {
    #[doc(hidden)]
    fn special_function<F: Function>(self) -> Self;
}

#[device(crate = crate)]
#[diagnostic::do_not_recommend]
impl<T: DeviceFloat> Special for T {
    fn special_function<F: Function>(self) -> Self {
        F::value(self)
    }
}

#[device(crate = crate)]
impl<T: Special, const N: usize> Special for Dual<T, N> {
    fn special_function<F: Function>(self) -> Self {
        let value = self.value.special_function::<F>();
        self.chain(value, F::slope(self.value, value))
    }
}

#[device(crate = crate)]
pub trait Function: Value {
    /// The derivative at `x`, where the function is `y`.
    #[doc(hidden)]
    fn slope<T: Special>(x: T, y: T) -> T;
}

/// The two sides have different code, so the companion is written out.
pub trait Value {
    fn value<T: DeviceFloat>(x: T) -> T;
    fn value_on_the_device<T: DeviceFloat>(x: T) -> Sig<T, impl Thunk, Shared>;
}

/// A constant. It is converted at compile time, so `f32` code needs no `f64`.
#[device(crate = crate)]
pub(crate) fn number<T: Float>(value: f64) -> T {
    T::from(value).unwrap()
}

/// The host computes in `f64`, and rounds once to `f32`.
pub(super) fn widened<T: DeviceFloat>(x: T) -> f64 {
    x.to_f64().unwrap()
}

/// Defines each `name: host, device, slope;`. The type that `#[device]` declares under a function's name stands for it.
macro_rules! functions {
    (|$x:ident, $y:ident| $($(#[$doc:meta])* $name:ident: $host:path, $($device:ident)::+, $slope:expr;)*) => {$(
        $(#[$doc])*
        #[cl_macros::device(crate = crate)]
        pub fn $name<T: $crate::math::Special>(x: T) -> T {
            x.special_function::<$name>()
        }

        impl $crate::math::function::Value for $name {
            fn value<T: $crate::DeviceFloat>(x: T) -> T {
                $crate::math::function::number($host($crate::math::function::widened(x)))
            }

            fn value_on_the_device<T: $crate::DeviceFloat>(
                x: T,
            ) -> $crate::probe::Sig<T, impl $crate::probe::Thunk, $crate::probe::Shared> {
                $($device)::+::__device(x)
            }
        }

        #[cl_macros::device(crate = crate)]
        #[allow(unused_variables)]
        impl $crate::math::function::Function for $name {
            fn slope<T: $crate::math::Special>($x: T, $y: T) -> T {
                $slope
            }
        }
    )*};
}

pub(super) use functions;
