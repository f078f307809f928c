//! Probes for operators.
//!
//! Asking for an operator's twin at once would steer inference: if only `Mul<f32>` is marked, `m * 2.0` would mean that
//! impl on the device while the host picks an unmarked `Mul<f64>`. So each reader takes the type of a `0`, and asks
//! through a trait that stays ambiguous until that literal falls back to `i32`, when the operands' types are settled.

use super::link::{binary, unary};
use super::{Pair, Primitive, Slot, Table, any};
use crate::library::twin;
use cl_codegen::definition::{Callee, Probe};

pub trait Late<Op, L: ?Sized, R: ?Sized> {
    fn callee() -> Callee {
        any()
    }
}

#[diagnostic::do_not_recommend]
impl<Op, L: ?Sized, R: ?Sized> Late<Op, L, R> for u8 {}

#[diagnostic::do_not_recommend]
impl<Op, L: ?Sized, R: ?Sized> Late<Op, L, R> for u16 {}

impl<Op: Operator<L, R>, L: ?Sized, R: ?Sized> Late<Op, L, R> for i32 {
    fn callee() -> Callee {
        Op::callee()
    }
}

pub trait Operator<L: ?Sized, R: ?Sized> {
    fn callee() -> Callee;
}

/// The slots of the `0` and of an operator.
///
/// rustc goes over every open obligation at each step, so one for each operator would take quadratic time. It merges
/// those that are equal when they are raised, and a method's are raised after its receiver's types are known.
pub struct Operands<Z, P>(pub Slot<Z>, pub Slot<P>);

macro_rules! operators {
    ($($reader:ident: [$($bounds:tt)*] $callee:expr;)*) => {
        #[allow(non_camel_case_types)]
        mod names {
            $(pub enum $reader {})*
        }

        $(impl<$($bounds)*> Operator<L, R> for names::$reader {
            fn callee() -> Callee {
                $callee
            }
        })*

        #[allow(clippy::should_implement_trait)]
        impl<Z, L: ?Sized, R: ?Sized> Operands<Z, Pair<L, R>> {
            $(#[inline]
            pub fn $reader(self, table: &mut Table, id: u32)
            where
                Z: Late<names::$reader, L, R>,
            {
                table.put_callee(id, Z::callee());
            })*
        }
    };
}

operators! {
    neg: [L: twin::Neg, R] unary(L::neg_on_the_device);
    not: [L: twin::Not, R] unary(L::not_on_the_device);
    add: [L: twin::Add<R>, R] binary(L::add_on_the_device);
    sub: [L: twin::Sub<R>, R] binary(L::sub_on_the_device);
    mul: [L: twin::Mul<R>, R] binary(L::mul_on_the_device);
    div: [L: twin::Div<R>, R] binary(L::div_on_the_device);
    rem: [L: twin::Rem<R>, R] binary(L::rem_on_the_device);
    bitand: [L: twin::BitAnd<R>, R] binary(L::bitand_on_the_device);
    bitor: [L: twin::BitOr<R>, R] binary(L::bitor_on_the_device);
    bitxor: [L: twin::BitXor<R>, R] binary(L::bitxor_on_the_device);
    shl: [L: twin::Shl<R>, R] binary(L::shl_on_the_device);
    shr: [L: twin::Shr<R>, R] binary(L::shr_on_the_device);
    add_assign: [L: twin::AddAssign<R>, R] binary(L::add_assign_on_the_device);
    sub_assign: [L: twin::SubAssign<R>, R] binary(L::sub_assign_on_the_device);
    mul_assign: [L: twin::MulAssign<R>, R] binary(L::mul_assign_on_the_device);
    div_assign: [L: twin::DivAssign<R>, R] binary(L::div_assign_on_the_device);
    rem_assign: [L: twin::RemAssign<R>, R] binary(L::rem_assign_on_the_device);
    bitand_assign: [L: twin::BitAndAssign<R>, R] binary(L::bitand_assign_on_the_device);
    bitor_assign: [L: twin::BitOrAssign<R>, R] binary(L::bitor_assign_on_the_device);
    bitxor_assign: [L: twin::BitXorAssign<R>, R] binary(L::bitxor_assign_on_the_device);
    shl_assign: [L: twin::ShlAssign<R>, R] binary(L::shl_assign_on_the_device);
    shr_assign: [L: twin::ShrAssign<R>, R] binary(L::shr_assign_on_the_device);
    eq: [L: twin::PartialEq<R> + ?Sized, R: ?Sized] binary(L::eq_on_the_device);
    ne: [L: twin::PartialEq<R> + ?Sized, R: ?Sized] binary(L::ne_on_the_device);
    lt: [L: twin::PartialOrd<R> + ?Sized, R: ?Sized] binary(L::lt_on_the_device);
    le: [L: twin::PartialOrd<R> + ?Sized, R: ?Sized] binary(L::le_on_the_device);
    gt: [L: twin::PartialOrd<R> + ?Sized, R: ?Sized] binary(L::gt_on_the_device);
    ge: [L: twin::PartialOrd<R> + ?Sized, R: ?Sized] binary(L::ge_on_the_device);
}

/// How `?` on `Self` converts the error for a function that returns `R`.
#[diagnostic::on_unimplemented(
    message = "`?` cannot turn `{Self}` into `{R}` in device code",
    note = "mark the error's `From` impl `#[device]`"
)]
pub trait Residual<R> {
    fn conversion() -> Callee;
}

impl<T, U> Residual<Option<U>> for Option<T> {
    fn conversion() -> Callee {
        super::undefined
    }
}

impl<T, E, U, F: twin::From<E>> Residual<Result<U, F>> for Result<T, E> {
    fn conversion() -> Callee {
        unary(F::from_on_the_device)
    }
}

/// Method lookup finds this first where both operands are written as primitives, which Rust evaluates right to left.
pub trait OrderOfPrimitives {
    fn order_of_operands(&self) -> [(); 1] {
        any()
    }
}

impl<L: Primitive, R: Primitive> OrderOfPrimitives for Slot<Pair<L, R>> {}

pub trait OrderOfGenerics {
    fn order_of_operands(&self) -> [(); 0] {
        any()
    }
}

impl<T: ?Sized> OrderOfGenerics for &Slot<T> {}

pub mod read {
    use super::*;

    #[inline]
    pub fn conversion<L: Residual<R>, R>(table: &mut Table, id: u32, _: Slot<Pair<L, R>>) {
        table.put_callee(id, L::conversion());
    }

    #[inline]
    pub fn order<const VALUE_FIRST: usize>(table: &mut Table, id: u32, _: Slot<[(); VALUE_FIRST]>) {
        table.put(id, Probe::Flag(VALUE_FIRST == 1));
    }
}
