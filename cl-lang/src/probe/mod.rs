//! How types, callees and constants get from code that never runs into a function's table of probes.
//!
//! The functions here that give back a value are only ever type-checked. What crosses from the dead code to the live
//! is a type: a [`Slot`]'s, which may be that of a closure that captures nothing, and so can be made from nothing and
//! called.

#![allow(missing_docs)]

mod index;
mod link;
mod operators;
mod refusals;
mod table;
mod values;

pub use index::{AnyBase, CommonBase, Indexing, key};
pub use link::{AnyFunction, Companion, OpaqueResult, link};
pub(crate) use link::{binary, ternary};
pub use operators::{Operands, OrderOfGenerics, OrderOfPrimitives};
pub use refusals::{Alias, not_capturing, not_lending};
pub use table::Table;
pub use values::Primitive;
pub(crate) use values::constant_of;

/// The functions that fill one entry of a table each.
pub mod read {
    pub use super::link::{function, into_iter, math_function, method, next, random_function};
    pub use super::operators::read::*;
    pub use super::values::read::*;

    #[inline]
    pub fn group<G: Fn(&mut super::Table)>(table: &mut super::Table, _: super::Slot<G>) {
        super::conjure_any::<G>()(table);
    }
}

use cl_codegen::definition::{Callee, FnDef};
use cl_codegen::syntax::{Code, Expr, Format, Function, Piece, Position};
use std::marker::PhantomData;

/// Holds a type, and nothing else.
pub struct Slot<T: ?Sized>(PhantomData<fn(&T) -> &T>);

impl<T: ?Sized> Clone for Slot<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Slot<T> {}

impl<T: ?Sized> Slot<T> {
    pub const NEW: Self = Self(PhantomData);

    pub fn of(_: &mut T) -> Self {
        Self::NEW
    }
}

/// Cheaper to check than `Slot::NEW`.
pub fn slot<T: ?Sized>() -> Slot<T> {
    Slot::NEW
}

/// The two operands of an operator.
pub struct Pair<L: ?Sized, R: ?Sized>(PhantomData<L>, PhantomData<R>);

/// A closure that builds a function's definition.
pub trait Thunk: Copy + Fn() -> FnDef {}

impl<C: Copy + Fn() -> FnDef> Thunk for C {}

/// What a companion returns: the function's result type, its thunk, and how it takes `self`.
pub struct Sig<R: ?Sized, C, M>(PhantomData<R>, PhantomData<(C, M)>);

pub enum Shared {}
pub enum Mutable {}

pub const SHARED: Slot<((), Shared)> = Slot::NEW;
pub const MUTABLE: Slot<((), Mutable)> = Slot::NEW;

impl<R: ?Sized, C: Thunk, M> Sig<R, C, M> {
    pub fn new(_: C) -> Self {
        Self(PhantomData, PhantomData)
    }

    /// For a function that returns `impl Trait`, whose type its body puts in the slot.
    pub fn giving(_: Slot<R>, thunk: C) -> Self {
        Self::new(thunk)
    }

    /// For a method that forwards to a free function.
    #[cfg(feature = "glam-0_34")]
    pub(crate) fn in_mode<N>(self) -> Sig<R, C, N> {
        Sig(PhantomData, PhantomData)
    }

    pub fn returned(self, _: Slot<(C, M)>) -> R
    where
        R: Sized,
    {
        any()
    }
}

pub trait Returns {
    type Output;
}

impl<R> Returns for fn() -> R {
    type Output = R;
}

/// `!`, which stable Rust cannot name otherwise.
pub type Never = <fn() -> ! as Returns>::Output;

/// Makes a closure that captures nothing.
#[inline]
pub fn conjure<C: Copy>() -> C {
    *conjure_any()
}

/// Whether a closure is `Copy` stays an open obligation to the end of its function, and those are costly in numbers.
#[inline]
fn conjure_any<'a, C>() -> &'a C {
    const { assert!(size_of::<C>() == 0, "device code cannot use a variable from outside") };
    // SAFETY: `C` is a closure of slots, which have no invariant, or of nothing. It has no bytes to get wrong.
    unsafe { &*std::ptr::dangling() }
}

#[inline]
pub fn callee<C: Thunk, M>(_: Slot<(C, M)>) -> Callee {
    run::<C>
}

fn run<C: Thunk>() -> FnDef {
    conjure_any::<C>()()
}

#[inline]
pub fn define<G: Copy + Fn(&mut Table)>(tree: &'static Function, probes: usize, root: Slot<G>) -> FnDef {
    let mut table = Table::new(probes);
    read::group(&mut table, root);
    table.finish(tree)
}

/// The definition of a function that has no body for the device.
pub fn undefined() -> FnDef {
    const NOWHERE: Position = Position { line: 0, column: 0 };
    const BODY: Expr =
        Expr::Panic(&Format { args: &[], pieces: &[Piece::Text("this function has no device code")] }, NOWHERE);
    const CODE: Code = Code { params: &[], returns: None, body: BODY };
    FnDef::Source(
        &Function { name: "", file: "", position: NOWHERE, library: true, locals: &[], code: CODE },
        Vec::new(),
    )
}

pub fn any<T>() -> T {
    unreachable!("companions are never run")
}

pub fn group<G: Fn(&mut Table)>(_: Slot<G>, _: G) {}

pub fn get<T>(_: Slot<T>) -> T {
    any()
}

/// Records a value's type after any coercion, and passes the expected type inward.
pub fn tie<T>(_: Slot<T>, value: T) -> T {
    value
}

pub fn giving<R>(_: Slot<R>, _: impl FnOnce() -> R) {}

pub fn at<T: ?Sized>(_: Slot<T>, _: &T) {}

pub fn left<'a, L: ?Sized, R: ?Sized>(_: Slot<Pair<L, R>>, _: *const L) -> &'a L {
    any()
}

pub fn right<'a, L: ?Sized, R: ?Sized>(_: Slot<Pair<L, R>>, _: *const R) -> &'a R {
    any()
}

pub fn only<'a, T: ?Sized>(_: Slot<Pair<T, ()>>, _: *const T) -> &'a T {
    any()
}

pub fn get_only<T>(_: Slot<Pair<T, ()>>) -> T {
    any()
}

pub fn get_right<L, R>(_: Slot<Pair<L, R>>) -> R {
    any()
}

/// Ties a constant, or a constructor, as a closure that gives it.
pub fn evaluate<T, C: Fn() -> T>(_: Slot<(T, C)>, constant: C) -> T {
    constant()
}

/// Records a value's type as it is. Nothing expected of the result reaches the value, so errors stay the user's own.
pub struct Id<T>(pub T);

impl<T> Id<T> {
    pub fn tie(self, _: Slot<T>) -> T {
        self.0
    }

    pub fn tie_left<R>(self, _: Slot<Pair<T, R>>) -> T {
        self.0
    }
}

/// Evaluates two things in order, and keeps the first.
pub fn then<T>(value: T, _: &bool) -> T {
    value
}

/// Needs a mutable borrow, and does nothing with it.
pub fn touch<T: ?Sized>(_: &mut T) {}
