//! The functions that the compiler implements. They check nothing: the library around them does.

#![allow(non_camel_case_types, dead_code)]

use crate::fragment::Factor;
use crate::probe::{Primitive, Shared, Sig, Thunk, any};
use cl_codegen::definition::{AtomicOp, Axis, Binary, Fence, FnDef, Intrinsic, Math, Unary};

/// The result of a companion whose function is an intrinsic.
macro_rules! intrinsic {
    ($intrinsic:expr) => {
        $crate::probe::Sig::new(|| cl_codegen::definition::FnDef::Intrinsic($intrinsic))
    };
}

/// The result of a companion whose function takes nothing, and is evaluated by the host.
macro_rules! on_host {
    ($value:expr) => {
        $crate::probe::Sig::new(|| cl_codegen::definition::FnDef::Constant($crate::probe::constant_of($value)))
    };
}

pub(crate) use {intrinsic, on_host};

macro_rules! declare {
    ($($name:ident[$($generics:tt)*]($($param:ty),*) -> $result:ty = $intrinsic:expr;)*) => {$(
        #[allow(clippy::too_many_arguments, clippy::extra_unused_type_parameters, reason = "it only stands for an intrinsic")]
        pub fn $name<$($generics)*>($(_: $param),*) -> $result {
            any::<fn() -> !>()()
        }

        pub enum $name {}

        impl $name {
            #[allow(clippy::too_many_arguments, reason = "as above")]
            pub fn __device<$($generics)*>($(_: $param),*) -> Sig<$result, impl Thunk, Shared> {
                Sig::new(|| FnDef::Intrinsic($intrinsic))
            }
        }
    )*};
}

declare! {
    cast[T, U: Primitive](T) -> U = Intrinsic::Unary(Unary::Cast(U::SCALAR));
    reinterpret[T, U: Primitive](T) -> U = Intrinsic::Unary(Unary::Reinterpret(U::SCALAR));
    launch_has_faulted[](u32) -> bool = Intrinsic::Unary(Unary::LaunchHasFaulted);
    count_ones[T](T) -> u32 = Intrinsic::Unary(Unary::CountOnes);
    leading_zeros[T](T) -> u32 = Intrinsic::Unary(Unary::LeadingZeros);
    add_overflows[T](T, T) -> bool = Intrinsic::Binary(Binary::AddOverflows);
    sub_overflows[T](T, T) -> bool = Intrinsic::Binary(Binary::SubOverflows);
    mul_overflows[T](T, T) -> bool = Intrinsic::Binary(Binary::MulOverflows);
    shl[T](T, u32) -> T = Intrinsic::Binary(Binary::Shl);
    shr[T](T, u32) -> T = Intrinsic::Binary(Binary::Shr);
    select[T: Primitive](bool, T, T) -> T = Intrinsic::Select;
    overflow_checks[]() -> bool = Intrinsic::OverflowChecks;
    mul_add[T](T, T, T) -> T = Intrinsic::Math(Math::MulAdd);
    same[T, U](T) -> U = Intrinsic::Identity;
    read[T](&T) -> T = Intrinsic::Read;
    discriminant[T](&T) -> i64 = Intrinsic::Discriminant;
    first_field['a, T: ?Sized, U](&'a T) -> &'a mut U = Intrinsic::FirstField;
    len[T](&[T]) -> usize = Intrinsic::Len;
    element['a, T](&[T], usize) -> &'a mut T = Intrinsic::IndexUnchecked;
    window['a, T](&[T], usize, usize) -> &'a mut [T] = Intrinsic::Window;
    blank_array[T, const N: usize]() -> [T; N] = Intrinsic::BlankArray(N);
    barrier[]() -> () = Intrinsic::Barrier;
    barrier_except_copies[const BATCHES: usize]() -> () = Intrinsic::BarrierExceptCopies(BATCHES);
    try_copy_async[T](&mut T, &T, usize) -> bool = Intrinsic::TryCopyAsync;
    try_load_fragment[W, T](&mut W, &T, usize, usize, usize, bool, bool, bool) -> bool = Intrinsic::TryLoadFragment;
    has_matrix_units[T: Factor]() -> bool = Intrinsic::HasMatrixUnits(T::FACTORS);
    multiply_add[T: Factor, W, S](W, W, S) -> S = Intrinsic::MultiplyAdd(T::FACTORS);
    collective[]() -> () = Intrinsic::Collective;
    has_ptx[]() -> bool = Intrinsic::HasPtx;
    has_shuffles[]() -> bool = Intrinsic::HasShuffles;
    shuffle[T](T, usize) -> T = Intrinsic::Shuffle;
    ballot[](u32) -> u32 = Intrinsic::Ballot;
    warp_barrier[]() -> () = Intrinsic::WarpBarrier;
    scratch['a, T: crate::DeviceType](usize) -> &'a mut T = Intrinsic::Scratch(T::device_type);
    word_count[T: crate::DeviceType]() -> usize = Intrinsic::WordCount(T::device_type);
    encode_words['a, T: crate::DeviceType](T) -> &'a [u32] = Intrinsic::EncodeWords(T::device_type);
    decode_words[T: crate::DeviceType](&[u32]) -> T = Intrinsic::DecodeWords(T::device_type);
    from_half[](u16) -> f32 = Intrinsic::Unary(Unary::FromHalf);
    to_half[](f32) -> u16 = Intrinsic::Unary(Unary::ToHalf);
    local_id_along[const D: u8]() -> usize = Intrinsic::FixedAxis(Axis::LocalId, D);
    local_size_along[const D: u8]() -> usize = Intrinsic::FixedAxis(Axis::LocalSize, D);
    group_id_along[const D: u8]() -> usize = Intrinsic::FixedAxis(Axis::GroupId, D);
    group_count_along[const D: u8]() -> usize = Intrinsic::FixedAxis(Axis::GroupCount, D);
    acq_rel_fence[]() -> () = Intrinsic::Fence(Fence::AcqRel);
    seq_cst_fence[]() -> () = Intrinsic::Fence(Fence::SeqCst);
    atomic_load[A, T](&A) -> T = Intrinsic::Atomic(AtomicOp::Load);
    atomic_compare_exchange[A, T](&A, T, T) -> T = Intrinsic::Atomic(AtomicOp::CompareExchange);
}

macro_rules! families {
    ($($generics:tt $params:tt -> $result:ty = $wrap:path: $($name:ident $op:expr),*;)*) => {
        $($(declare!($name $generics $params -> $result = $wrap($op););)*)*
    };
}

families! {
    [T](T, T) -> T = Intrinsic::Binary:
        wrapping_add Binary::Add, wrapping_sub Binary::Sub, wrapping_mul Binary::Mul, mul_high Binary::MulHigh,
        exact_add Binary::AddExact, exact_sub Binary::SubExact, exact_mul Binary::MulExact,
        valid_div Binary::Div, valid_rem Binary::Rem, least Binary::Min, greatest Binary::Max;
    [T](T) -> T = Intrinsic::Math:
        abs Math::Abs, floor Math::Floor, ceil Math::Ceil, round Math::Round, round_ties_even Math::RoundTiesEven,
        trunc Math::Trunc, sqrt Math::Sqrt, cbrt Math::Cbrt, exp Math::Exp, exp2 Math::Exp2, exp_m1 Math::ExpM1,
        ln Math::Ln, ln_1p Math::Ln1p, log2 Math::Log2, log10 Math::Log10, sin Math::Sin, cos Math::Cos, tan Math::Tan,
        asin Math::Asin, acos Math::Acos, atan Math::Atan, sinh Math::Sinh, cosh Math::Cosh, tanh Math::Tanh,
        asinh Math::Asinh, acosh Math::Acosh, atanh Math::Atanh,
        erf Math::Erf, erfc Math::Erfc, gamma Math::Gamma, ln_gamma Math::LnGamma, rsqrt Math::Rsqrt, exp10 Math::Exp10,
        sin_pi Math::SinPi, cos_pi Math::CosPi, logb Math::Logb,
        native_sin Math::NativeSin, native_cos Math::NativeCos, native_exp Math::NativeExp, native_exp2 Math::NativeExp2,
        native_ln Math::NativeLn, native_log2 Math::NativeLog2, native_sqrt Math::NativeSqrt,
        native_rsqrt Math::NativeRsqrt, native_recip Math::NativeRecip;
    [T](T, T) -> T = Intrinsic::Math:
        atan2 Math::Atan2, powf Math::Pow, hypot Math::Hypot, min Math::Min, max Math::Max, copysign Math::Copysign,
        ldexp Math::Ldexp, next_after Math::NextAfter, remainder Math::Remainder;
    [](usize) -> usize = Intrinsic::Axis:
        global_id Axis::GlobalId, global_size Axis::GlobalSize, local_id Axis::LocalId, local_size Axis::LocalSize,
        group_id Axis::GroupId, group_count Axis::GroupCount;
    [A, T](&A, T) -> T = Intrinsic::Atomic:
        atomic_swap AtomicOp::Swap, atomic_add AtomicOp::Add, atomic_add_float AtomicOp::AddFloat,
        atomic_sub AtomicOp::Sub, atomic_and AtomicOp::And,
        atomic_or AtomicOp::Or, atomic_xor AtomicOp::Xor, atomic_min AtomicOp::Min, atomic_max AtomicOp::Max;
}
