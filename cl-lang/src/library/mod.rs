//! The device's side of std, num-traits and num-complex, written in the kernel language.
//!
//! `#[library]` keeps only the companions of what it marks, so this code is type-checked but never borrow-checked or
//! run on the host. To add a method, write it in the block for its type, with std's signature and std's meaning.

#![allow(missing_docs)]

pub mod bounds;
pub mod compare;
mod complex;
pub(crate) mod convert;
mod float;
pub mod functions;
pub(crate) mod integer;
pub(crate) mod intrinsics;
pub(crate) mod iter;
pub(crate) mod number;
mod operators;
mod option;
mod refused;
mod slice;

/// The twin of each foreign trait holds the companions of its methods.
pub mod twin {
    pub use super::bounds::DeviceInt as PrimInt;
    pub use super::compare::{Ord, PartialEq, PartialEq as Eq, PartialOrd};
    pub use super::convert::{Clone, Default, From, FromPrimitive, Into, NumCast, ToPrimitive};
    pub use super::float::{Float, FloatConst};
    pub use super::iter::{DoubleEndedIterator, ExactSizeIterator, IntoIterator, Iterator, Product, Sum};
    pub use super::number::{Num, NumAssign, One, Signed, Zero};
    pub use super::operators::traits::*;
}

/// The traits in scope in every companion. `NumCast` and `Signed` are left out: their methods have the names of more
/// common ones, and generic code finds them through its bounds.
pub mod shadows {
    pub use super::compare::{
        OrderingMethods as _, RangeFromMethods as _, RangeMethods as _, RangeToInclusiveMethods as _,
        RangeToMethods as _,
    };
    pub use super::complex::{ComplexMethods as _, FloatComplexMethods as _};
    pub use super::convert::{CharMethods as _, CloneRange as _, FromInteger as _, IntoInteger as _};
    pub use super::float::FloatBits as _;
    pub use super::integer::Integer as _;
    pub use super::iter::InclusiveRangeMethods as _;
    pub use super::operators::in_scope::*;
    pub use super::option::{BoolMethods as _, OptionMethods as _, OptionOfReference as _, ResultMethods as _};
    pub use super::refused::{on_iterators::*, on_slices::*};
    pub use super::slice::{ArrayMethods as _, SliceMethods as _};
    pub use super::twin::{
        Clone as _, Default as _, DoubleEndedIterator as _, ExactSizeIterator as _, Float as _, FloatConst as _,
        From as _, FromPrimitive as _, Into as _, IntoIterator as _, Iterator as _, One as _, Ord as _, PartialEq as _,
        PartialOrd as _, ToPrimitive as _, Zero as _,
    };
    pub use crate::arena::HandleMethods as _;
    pub use crate::async_copy::{BarrierMethods as _, CopyMethods as _};
    pub use crate::atomic::AtomicMethods as _;
    pub use crate::fragment::primitives::FragmentPrimitives as _;
    #[cfg(feature = "glam-0_34")]
    pub use crate::glam::in_scope::*;
    pub use crate::group::GroupPrimitives as _;
    #[cfg(feature = "half-2")]
    pub use crate::half::in_scope::*;
    pub use crate::item::{ItemMethods as _, NdItemMethods as _};
    pub use crate::local::LocalMethods as _;
    pub use crate::mailbox::MailboxPrimitives as _;
    #[cfg(feature = "nalgebra-0_35")]
    pub use crate::nalgebra::in_scope::*;
    pub use crate::probe::{
        AnyBase as _, AnyFunction as _, CommonBase as _, OrderOfGenerics as _, OrderOfPrimitives as _,
    };
}
