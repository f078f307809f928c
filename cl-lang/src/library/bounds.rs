//! The bounds that generic host code names.

use super::integer::Integer;
use super::twin;
use crate::{AtomicNumber, DeviceType, Plain};
use std::fmt::{Debug, Display, LowerExp, UpperExp};

macro_rules! alias {
    ($(#[$attribute:meta])* $name:ident: $($bounds:tt)*) => {
        $(#[$attribute])*
        pub trait $name: $($bounds)* {}

        #[diagnostic::do_not_recommend]
        impl<T: $($bounds)*> $name for T {}
    };
}

alias! {
    /// A number that kernels can compute with: an integer, a float or a `Complex`.
    ///
    /// It implies `num_traits::NumAssign`, `Sum` and `Product`. Device code can simply be bounded by `Num`; generic
    /// *host* code that launches it needs this bound, which also says that the device has those operations.
    #[diagnostic::on_unimplemented(message = "`{Self}` is not a number that kernels can compute with")]
    DeviceNum: DeviceType + Debug + Default + twin::NumAssign + twin::Sum + twin::Product
}

alias! {
    /// `f32` or `f64`, for generic code.
    ///
    /// It implies [`DeviceNum`], [`AtomicNumber`], `Display`, `LowerExp`, and num-traits' `Float`, `FloatConst` and
    /// `FromPrimitive`. `T::from(0.5).unwrap()` is worked out at compile time, so an `f32` kernel written this way needs
    /// no `f64` on the device.
    #[diagnostic::on_unimplemented(message = "`{Self}` is not `f32` or `f64`")]
    DeviceFloat: DeviceNum + Plain + twin::Float + twin::FloatConst + twin::FromPrimitive + AtomicNumber
        + for<'a> twin::Sum<&'a Self> + for<'a> twin::Product<&'a Self> + Display + LowerExp + UpperExp
}

alias! {
    /// An integer of up to 64 bits, for generic code. It implies [`DeviceNum`], `Display` and `num_traits::PrimInt`.
    #[diagnostic::on_unimplemented(message = "`{Self}` is not an integer of up to 64 bits")]
    DeviceInt: DeviceNum + Plain + num_traits::PrimInt + Integer + twin::NumCast + twin::Shl<usize> + twin::Shr<usize>
        + for<'a> twin::Sum<&'a Self> + for<'a> twin::Product<&'a Self> + Display
}

alias! {
    /// A [`DeviceType`] that kernels can compare, for generic code. It implies `PartialOrd`.
    #[diagnostic::on_unimplemented(
        message = "kernels cannot compare values of `{Self}`",
        note = "a type of your own needs `#[device]` above `#[derive(Clone, Copy, PartialEq, PartialOrd, DeviceType)]`"
    )]
    DevicePartialOrd: DeviceType + twin::PartialOrd
}
