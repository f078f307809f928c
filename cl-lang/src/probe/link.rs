//! Probes for calls.

use super::{Sig, Slot, Table, Thunk, callee, run};
use crate::library::twin;
use cl_codegen::definition::{Callee, RustType};

/// Holds for a function whose companion is `G`. Having the same arguments and result gives both the same generics.
#[diagnostic::on_unimplemented(
    message = "this function is not available in device code",
    label = "not a `#[device]` function",
    note = "mark the function `#[device]`, or compute its result on the host and pass that in"
)]
pub trait Companion<G, Signature> {
    const CALLEE: Callee;
}

macro_rules! arities {
    ($($first:ident $($rest:ident)*)?) => {
        #[diagnostic::do_not_recommend]
        impl<Fun, Comp, R, T: Thunk, Mode, $($first, $($rest),*)?> Companion<Comp, (R, T, Mode, $($first, $($rest),*)?)> for Fun
        where
            Fun: Fn($($first, $($rest),*)?) -> R,
            Comp: Fn($($first, $($rest),*)?) -> Sig<R, T, Mode>,
        {
            const CALLEE: Callee = run::<T>;
        }

        $(arities!($($rest)*);)?
    };
}

arities!(A B C D E F G H I J K L M N O P);

pub fn link<F, G>(_: Slot<(F, G)>, (function, _): (F, G)) -> F {
    function
}

#[inline]
pub fn function<F: Companion<G, S>, G, S>(table: &mut Table, id: u32, _: Slot<(F, G)>) {
    table.put_path(id, F::CALLEE, RustType::of::<F>(), RustType::of::<G>());
}

#[inline]
pub fn method<C: Thunk, M>(table: &mut Table, id: u32, slot: Slot<(C, M)>) {
    table.put_callee(id, callee(slot));
}

/// The definition behind a companion of one argument.
pub(crate) fn unary<A, R, C: Thunk, M>(_: impl FnOnce(A) -> Sig<R, C, M>) -> Callee {
    run::<C>
}

pub(crate) fn binary<A, B, R, C: Thunk, M>(_: impl FnOnce(A, B) -> Sig<R, C, M>) -> Callee {
    run::<C>
}

pub(crate) fn ternary<A, B, D, R, C: Thunk, M>(_: impl FnOnce(A, B, D) -> Sig<R, C, M>) -> Callee {
    run::<C>
}

#[inline]
pub fn into_iter<I: twin::IntoIterator>(table: &mut Table, id: u32, _: Slot<I>) {
    table.put_callee(id, unary(I::into_iter_on_the_device));
}

#[inline]
pub fn next<I: twin::IntoIterator>(table: &mut Table, id: u32, _: Slot<I>) {
    table.put_callee(id, unary(<I::Device as twin::Iterator>::next_on_the_device));
}
