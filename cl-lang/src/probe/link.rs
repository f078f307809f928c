//! Probes for calls.

use super::{Sig, Slot, Table, Thunk, any, callee, run};
use crate::library::twin;
use cl_codegen::definition::{Callee, RustType};
use std::marker::PhantomData;

/// Holds for a function whose companion is `G`. Having the same arguments and result gives both the same generics.
#[diagnostic::on_unimplemented(
    message = "this function is not available in device code",
    label = "not a `#[device]` function",
    note = "if the function is yours, mark it `#[device]`; if not, compute its result on the host and pass that in",
    note = "`cl_runtime::math` has special functions, and `cl_algorithms::random` has random numbers"
)]
pub trait Companion<G, Signature> {
    const CALLEE: Callee;

    /// The types of the function and of its companion, whose names show whether they belong together.
    fn types() -> [RustType; 2];
}

/// A companion that takes the arguments of `F`, with the type of a function that takes those and gives its own result.
pub trait Callable<F, Signature> {
    type Pointer;
}

/// How a call finds a free function's result. A function that returns `impl Trait` has a `__RESULT` of its own.
pub trait AnyFunction {
    const __RESULT: WrittenResult = WrittenResult;
}

impl<T> AnyFunction for T {}

pub struct WrittenResult;

impl WrittenResult {
    pub fn pair<F, G>(self, function: F, companion: G) -> (F, G) {
        (function, companion)
    }
}

/// Behind `impl Trait` the function has std's types and its companion has ours, so the call must give the latter.
pub struct OpaqueResult;

pub struct Opaque<F, G>(PhantomData<(F, G)>);

impl OpaqueResult {
    pub fn pair<F, G: Callable<F, S>, S>(self, _: F, _: G) -> (G::Pointer, Opaque<F, G>) {
        any()
    }
}

#[diagnostic::do_not_recommend]
impl<P: Companion<G, S>, F, G, S> Companion<Opaque<F, G>, [S; 1]> for P {
    const CALLEE: Callee = P::CALLEE;

    fn types() -> [RustType; 2] {
        [RustType::of::<F>(), RustType::of::<G>()]
    }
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

            #[inline]
            fn types() -> [RustType; 2] {
                [RustType::of::<Fun>(), RustType::of::<Comp>()]
            }
        }

        impl<Fun, Comp, OnHost, R, T, Mode, $($first, $($rest),*)?> Callable<Fun, (OnHost, R, T, Mode, $($first, $($rest),*)?)> for Comp
        where
            Fun: Fn($($first, $($rest),*)?) -> OnHost,
            Comp: Fn($($first, $($rest),*)?) -> Sig<R, T, Mode>,
        {
            type Pointer = fn($($first, $($rest),*)?) -> R;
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
    let [function, companion] = F::types();
    table.put_path(id, F::CALLEE, function, companion);
}

/// Readers for the functions of well-known crates. A user's own module may have such a name, so they refuse nothing more.
macro_rules! advising {
    ($($reader:ident, $bound:ident: $advice:literal;)*) => {$(
        #[diagnostic::on_unimplemented(
            message = "this function is not available in device code",
            label = "only for the host",
            note = $advice
        )]
        pub trait $bound<G, S> {
            fn read(table: &mut Table, id: u32);
        }

        #[diagnostic::do_not_recommend]
        impl<F: Companion<G, S>, G, S> $bound<G, S> for F {
            fn read(table: &mut Table, id: u32) {
                function::<F, G, S>(table, id, Slot::NEW);
            }
        }

        pub fn $reader<F: $bound<G, S>, G, S>(table: &mut Table, id: u32, _: Slot<(F, G)>) {
            F::read(table, id);
        }
    )*};
}

advising! {
    math_function, MathOnDevices: "use the float's own method, as in `x.exp()`, or `cl_runtime::math`, as in `math::erf(x)`";
    random_function, RandomOnDevices: "use `cl_algorithms::random`, which gives each work-item a stream of its own";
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
