//! The device's fastest versions of some functions, for one call at a time.
//!
//! For `f32` these are OpenCL's `native_` functions, whose error and range are the driver's affair. GPUs have an
//! instruction for each, which is good to about six digits for arguments of moderate size. In `f64`, and on the host, they
//! are the ordinary functions.

use super::function::{functions, number};
use std::f64::consts::LN_2;

functions! {
    |x, y|

    /// The sine. Keep `x` between -π and π.
    sin: f64::sin, native::sin, cos(x);

    /// The cosine. Keep `x` between -π and π.
    cos: f64::cos, native::cos, -sin(x);

    /// e to the power of `x`.
    exp: f64::exp, native::exp, y;

    /// 2 to the power of `x`.
    exp2: f64::exp2, native::exp2, y * number(LN_2);

    /// The natural logarithm.
    ln: f64::ln, native::ln, recip(x);

    /// The logarithm to base 2.
    log2: f64::log2, native::log2, recip(x * number(LN_2));

    /// The square root.
    sqrt: f64::sqrt, native::sqrt, recip(y + y);

    /// `1 / sqrt(x)`.
    rsqrt: super::reciprocal_root, native::rsqrt, number::<T>(-0.5) * y * y * y;

    /// `1 / x`.
    recip: f64::recip, native::recip, -(y * y);
}

mod native {
    use crate::DeviceFloat;
    use crate::library::intrinsics as i;
    use cl_macros::library;

    macro_rules! natives {
        (|$x:ident| $($name:ident $native:ident $ordinary:expr;)*) => {$(
            #[library]
            pub(super) fn $name<T: DeviceFloat>($x: T) -> T {
                if const { size_of::<T>() == size_of::<f32>() } { i::$native($x) } else { $ordinary }
            }
        )*};
    }

    natives! {
        |x|
        sin native_sin x.sin();
        cos native_cos x.cos();
        exp native_exp x.exp();
        exp2 native_exp2 x.exp2();
        ln native_ln x.ln();
        log2 native_log2 x.log2();
        sqrt native_sqrt x.sqrt();
        rsqrt native_rsqrt i::rsqrt(x);
        recip native_recip x.recip();
    }
}
