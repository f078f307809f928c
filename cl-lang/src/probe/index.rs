//! Probes for indexing.

use super::link::binary;
use super::operators::{Late, Operator};
use super::{Id, Mutable, Shared, Slot, Table, any};
use crate::library::twin;
use cl_codegen::definition::Callee;
use std::marker::PhantomData;

/// `base[key]`, where `Depth` counts the references that lead to what is indexed.
pub struct Subscript<Base: ?Sized, Key, Depth>(PhantomData<Base>, PhantomData<(Key, Depth)>);

/// Ties the base, and leaves its depth to be found once the key's type is settled.
pub trait AnyBase<'a, Base: ?Sized> {
    fn base<Key, Depth>(&self, _: Slot<Subscript<Base, Key, Depth>>) -> &'a Base {
        any()
    }
}

impl<'a, Base: ?Sized> AnyBase<'a, Base> for Id<&'a Base> {}

/// Method lookup prefers this. With no depth to find and no lifetime, rustc keeps one obligation for all like subscripts.
pub trait CommonBase<'a, Base: Common + ?Sized>: Sized {
    fn base<Key>(self, _: Slot<Subscript<Base::Elements, Key, ()>>) -> &'a Base {
        any()
    }
}

impl<'a, Base: Common + ?Sized> CommonBase<'a, Base> for Id<&'a Base> {}

/// A slice or an array, or a reference to one.
pub trait Common {
    type Elements: ?Sized;
}

macro_rules! common_bases {
    ($([$($generics:tt)*] $elements:ty;)*) => {$(
        common_bases!([$($generics)*] $elements => $elements);
        common_bases!([$($generics)*] &$elements => $elements);
        common_bases!([$($generics)*] &mut $elements => $elements);
    )*};
    ([$($generics:tt)*] $base:ty => $elements:ty) => {
        impl<$($generics)*> Common for $base {
            type Elements = $elements;
        }
    };
}

common_bases!([T] [T]; [T, const N: usize] [T; N];);

pub fn key<Base: ?Sized, Key, Depth>(_: Slot<Subscript<Base, Key, Depth>>, key: Key) -> Key {
    key
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be indexed by `{I}` in device code",
    note = "mark its `Index` and `IndexMut` impls `#[device]`"
)]
pub trait Indexed<I, Mode, Depth> {
    fn callee() -> Callee;
}

#[diagnostic::do_not_recommend]
impl<L: twin::Index<I> + ?Sized, I> Indexed<I, Shared, ()> for L {
    fn callee() -> Callee {
        binary(L::index_on_the_device)
    }
}

#[diagnostic::do_not_recommend]
impl<L: twin::IndexMut<I> + ?Sized, I> Indexed<I, Mutable, ()> for L {
    fn callee() -> Callee {
        binary(L::index_mut_on_the_device)
    }
}

#[diagnostic::do_not_recommend]
impl<L: Indexed<I, Shared, Depth> + ?Sized, I, Mode, Depth> Indexed<I, Mode, [Depth; 1]> for &L {
    fn callee() -> Callee {
        L::callee()
    }
}

#[diagnostic::do_not_recommend]
impl<L: Indexed<I, Mode, Depth> + ?Sized, I, Mode, Depth> Indexed<I, Mode, [Depth; 1]> for &mut L {
    fn callee() -> Callee {
        L::callee()
    }
}

impl<L: Indexed<I, Mode, Depth> + ?Sized, I, Mode, Depth> Operator<L, I> for (Mode, Depth) {
    fn callee() -> Callee {
        L::callee()
    }
}

/// The slots of the `0`, of how the element is used, and of a subscript. See [`Operands`](super::Operands).
pub struct Indexing<Z, U, S>(pub Slot<Z>, pub Slot<U>, pub Slot<S>);

impl<Z, C, Mode, L: ?Sized, I, Depth> Indexing<Z, (C, Mode), Subscript<L, I, Depth>> {
    #[inline]
    pub fn index(self, table: &mut Table, id: u32)
    where
        Z: Late<(Mode, Depth), L, I>,
    {
        table.put_callee(id, Z::callee());
    }
}
