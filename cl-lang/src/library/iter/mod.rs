//! Iterators. In a companion, `iter()` and the adapters give the types of this module in place of std's, whose fields
//! are private. Once inlined, they are plain loops.

mod adapters;
mod sources;

pub use sources::{AtMostOne, Chunks, Elements, Inclusive, InclusiveRangeMethods};

use super::intrinsics as i;
use super::number::Number;
use super::twin;
use adapters::*;
use cl_macros::library;
use std::cmp::Ordering;
use std::ops::{Add, Mul};

/// The bounds that `size_hint` gives.
type Hint = (usize, Option<usize>);

/// Under this path the macro adds no twin, which a twin's own supertrait must not have.
mod std_traits {
    pub use std::iter::{DoubleEndedIterator, ExactSizeIterator, IntoIterator, Iterator, Product, Sum};
}

#[library]
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an iterator in device code",
    note = "mark its `Iterator` impl `#[device]`"
)]
pub trait Iterator: std_traits::Iterator + Sized {
    /// Whether `next_stepping` skips ahead after each item, not before the next. Only an iterator whose skipping has
    /// no effects may; it makes for a simpler loop.
    #[doc(hidden)]
    const STEPS_EAGERLY: bool = false;

    fn next(&mut self) -> Option<Self::Item>;

    fn next_stepping(&mut self, step: usize, first: bool) -> Option<Self::Item> {
        self.nth(if first { 0 } else { step - 1 })
    }

    fn size_hint(&self) -> Hint {
        (0, None)
    }

    fn nth(&mut self, n: usize) -> Option<Self::Item> {
        let mut left = n;
        loop {
            let item = self.next()?;
            if left == 0 {
                return Some(item);
            }
            left -= 1;
        }
    }

    fn by_ref(&mut self) -> &mut Self {
        self
    }

    fn map<B, F: FnMut(Self::Item) -> B>(self, f: F) -> Map<Self, F> {
        Map { inner: self, f }
    }

    fn filter<P: FnMut(&Self::Item) -> bool>(self, test: P) -> Filter<Self, P> {
        Filter { inner: self, test }
    }

    fn filter_map<B, F: FnMut(Self::Item) -> Option<B>>(self, f: F) -> FilterMap<Self, F> {
        FilterMap { inner: self, f }
    }

    fn flat_map<U: twin::IntoIterator, F: FnMut(Self::Item) -> U>(self, f: F) -> Flatten<Map<Self, F>, U::Device> {
        Flatten { outer: self.map(f), current: None }
    }

    fn flatten(self) -> Flatten<Self, <Self::Item as twin::IntoIterator>::Device>
    where
        Self::Item: twin::IntoIterator,
    {
        Flatten { outer: self, current: None }
    }

    fn copied<'a, T: Copy + 'a>(self) -> Cloned<Self>
    where
        Self: std_traits::Iterator<Item = &'a T>,
    {
        Cloned { inner: self }
    }

    fn cloned<'a, T: Clone + 'a>(self) -> Cloned<Self>
    where
        Self: std_traits::Iterator<Item = &'a T>,
    {
        Cloned { inner: self }
    }

    fn enumerate(self) -> Enumerate<Self> {
        Enumerate { inner: self, count: 0 }
    }

    fn zip<U: twin::IntoIterator>(self, other: U) -> Zip<Self, U::Device> {
        Zip { first: self, second: other.into_iter() }
    }

    fn chain<U: twin::IntoIterator<Item = Self::Item>>(self, other: U) -> Chain<Self, U::Device> {
        Chain { first: self, second: other.into_iter(), first_ended: false }
    }

    fn rev(self) -> Rev<Self>
    where
        Self: twin::DoubleEndedIterator,
    {
        Rev { inner: self }
    }

    fn step_by(self, step: usize) -> StepBy<Self> {
        assert!(step != 0);
        StepBy { inner: self, step, first: true }
    }

    fn take(self, n: usize) -> Take<Self> {
        Take { inner: self, left: n }
    }

    fn skip(self, n: usize) -> Skip<Self> {
        Skip { inner: self, pending: n }
    }

    fn take_while<P: FnMut(&Self::Item) -> bool>(self, test: P) -> TakeWhile<Self, P> {
        TakeWhile { inner: self, test, ended: false }
    }

    fn skip_while<P: FnMut(&Self::Item) -> bool>(self, test: P) -> SkipWhile<Self, P> {
        SkipWhile { inner: self, test, started: false }
    }

    fn scan<S, B, F: FnMut(&mut S, Self::Item) -> Option<B>>(self, state: S, f: F) -> Scan<Self, S, F> {
        Scan { inner: self, state, f }
    }

    fn peekable(self) -> Peekable<Self, Self::Item> {
        Peekable { inner: self, peeked: None, has_peeked: false }
    }

    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, init: B, mut f: F) -> B {
        let mut total = init;
        for item in self {
            total = f(total, item);
        }
        total
    }

    fn reduce<F: FnMut(Self::Item, Self::Item) -> Self::Item>(mut self, f: F) -> Option<Self::Item> {
        let first = self.next()?;
        Some(self.fold(first, f))
    }

    fn for_each<F: FnMut(Self::Item)>(self, mut f: F) {
        for item in self {
            f(item);
        }
    }

    fn count(self) -> usize {
        self.fold(0, |count, _| i::wrapping_add(count, 1))
    }

    fn last(self) -> Option<Self::Item> {
        self.fold(None, |_, item| Some(item))
    }

    fn sum<S: twin::Sum<Self::Item>>(self) -> S {
        <S as std::iter::Sum<Self::Item>>::sum(self)
    }

    fn product<P: twin::Product<Self::Item>>(self) -> P {
        <P as std::iter::Product<Self::Item>>::product(self)
    }

    fn find_map<B, F: FnMut(Self::Item) -> Option<B>>(&mut self, mut f: F) -> Option<B> {
        loop {
            if let Some(found) = f(self.next()?) {
                return Some(found);
            }
        }
    }

    fn find<P: FnMut(&Self::Item) -> bool>(&mut self, mut test: P) -> Option<Self::Item> {
        self.find_map(|item| if test(&item) { Some(item) } else { None })
    }

    fn position<P: FnMut(Self::Item) -> bool>(&mut self, mut test: P) -> Option<usize> {
        self.enumerate().find_map(|(index, item)| test(item).then_some(index))
    }

    fn any<F: FnMut(Self::Item) -> bool>(&mut self, mut test: F) -> bool {
        for item in self {
            if test(item) {
                return true;
            }
        }
        false
    }

    fn all<F: FnMut(Self::Item) -> bool>(&mut self, mut test: F) -> bool {
        !self.any(|item| !test(item))
    }

    fn max_by<F: FnMut(&Self::Item, &Self::Item) -> Ordering>(self, mut order: F) -> Option<Self::Item> {
        self.reduce(|best, item| if order(&best, &item).is_gt() { best } else { item })
    }

    fn min_by<F: FnMut(&Self::Item, &Self::Item) -> Ordering>(self, mut order: F) -> Option<Self::Item> {
        self.reduce(|best, item| if order(&best, &item).is_gt() { item } else { best })
    }

    fn max_by_key<B: Ord, F: FnMut(&Self::Item) -> B>(self, mut key: F) -> Option<Self::Item> {
        Some(self.map(|item| (key(&item), item)).max_by(|a, b| a.0.cmp(&b.0))?.1)
    }

    fn min_by_key<B: Ord, F: FnMut(&Self::Item) -> B>(self, mut key: F) -> Option<Self::Item> {
        Some(self.map(|item| (key(&item), item)).min_by(|a, b| a.0.cmp(&b.0))?.1)
    }

    fn max(self) -> Option<Self::Item>
    where
        Self::Item: Ord,
    {
        self.max_by(|a, b| a.cmp(b))
    }

    fn min(self) -> Option<Self::Item>
    where
        Self::Item: Ord,
    {
        self.min_by(|a, b| a.cmp(b))
    }
}

#[library]
pub trait DoubleEndedIterator: std_traits::DoubleEndedIterator + twin::Iterator {
    fn next_back(&mut self) -> Option<Self::Item>;

    fn nth_back(&mut self, n: usize) -> Option<Self::Item> {
        for _ in 0..n {
            self.next_back()?;
        }
        self.next_back()
    }

    fn rfind<P: FnMut(&Self::Item) -> bool>(&mut self, test: P) -> Option<Self::Item> {
        self.rev().find(test)
    }

    fn rposition<P: FnMut(Self::Item) -> bool>(&mut self, mut test: P) -> Option<usize>
    where
        Self: twin::ExactSizeIterator,
    {
        while !test(self.next_back()?) {}
        Some(self.len())
    }
}

#[library]
pub trait ExactSizeIterator: std_traits::ExactSizeIterator + twin::Iterator {
    fn len(&self) -> usize {
        let (lower, upper) = self.size_hint();
        assert_eq!(upper, Some(lower));
        lower
    }
}

#[library]
#[diagnostic::on_unimplemented(
    message = "device code cannot iterate over `{Self}`",
    note = "it can over ranges, arrays, slices, and iterators whose impls are marked `#[device]`"
)]
pub trait IntoIterator: std_traits::IntoIterator + Sized {
    #[doc(hidden)]
    type Device: twin::Iterator<Item = Self::Item>;

    fn into_iter(self) -> Self::Device;
}

#[library]
#[diagnostic::do_not_recommend]
impl<I: twin::Iterator> IntoIterator for I {
    type Device = I;

    fn into_iter(self) -> I {
        self
    }
}

#[library]
pub trait Sum<A = Self>: std_traits::Sum<A> {
    fn sum<I: twin::Iterator<Item = A>>(items: I) -> Self;
}

#[library]
pub trait Product<A = Self>: std_traits::Product<A> {
    fn product<I: twin::Iterator<Item = A>>(items: I) -> Self;
}

#[library]
impl<T: Number + std_traits::Sum<A> + Add<A, Output = T>, A> Sum<A> for T {
    fn sum<I: twin::Iterator<Item = A>>(items: I) -> T {
        // An empty sum of floats is -0.0, which alone leaves every addend as it is.
        items.fold(if T::IS_FLOAT { i::cast(-0.0f32) } else { T::zero() }, |sum, item| <T as Add<A>>::add(sum, item))
    }
}

#[library]
impl<T: Number + std_traits::Product<A> + Mul<A, Output = T>, A> Product<A> for T {
    fn product<I: twin::Iterator<Item = A>>(items: I) -> T {
        items.fold(T::one(), |product, item| <T as Mul<A>>::mul(product, item))
    }
}
