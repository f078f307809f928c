//! Iterators over ranges, slices and arrays.

use super::Hint;
use crate::library::integer::Integer;
use crate::library::intrinsics::{self as i, cast};
use crate::library::twin;
use cl_macros::library;
use std::marker::PhantomData;
use std::ops::{Range, RangeFrom, RangeInclusive};

/// `to - from`, which must not be negative.
#[library]
fn distance<T: Integer>(from: T, to: T) -> u64 {
    cast(i::wrapping_sub(to, from).cast_unsigned())
}

/// The hint for a count, which is `None` if it does not fit.
#[library]
fn exactly(count: Option<u64>) -> Hint {
    let count = count.filter(|count| *count <= usize::MAX as u64).map(|count| count as usize);
    (count.unwrap_or(usize::MAX), count)
}

#[library]
impl<T: Integer> twin::Iterator for Range<T>
where
    Self: super::std_traits::Iterator<Item = T>,
{
    const STEPS_EAGERLY: bool = true;

    fn next(&mut self) -> Option<T> {
        let item = self.start;
        if item < self.end {
            self.start = i::exact_add(item, T::one());
            return Some(item);
        }
        None
    }

    fn next_stepping(&mut self, step: usize, _: bool) -> Option<T> {
        let item = self.start;
        if item < self.end {
            self.start = match step as u64 <= cast(T::GREATEST) {
                true => item.saturating_add(cast(step)),
                false if (step as u64) < distance(item, self.end) => item.wrapping_add(cast(step)),
                false => self.end,
            };
            return Some(item);
        }
        None
    }

    fn nth(&mut self, n: usize) -> Option<T> {
        if self.start < self.end {
            self.start = self.start.wrapping_add(cast((n as u64).min(distance(self.start, self.end))));
        }
        self.next()
    }

    fn size_hint(&self) -> Hint {
        exactly(Some(if self.start < self.end { distance(self.start, self.end) } else { 0 }))
    }

    fn last(self) -> Option<T> {
        (self.start < self.end).then(|| i::exact_sub(self.end, T::one()))
    }

    fn max(self) -> Option<T> {
        self.last()
    }

    fn min(mut self) -> Option<T> {
        self.next()
    }
}

#[library]
impl<T: Integer> twin::DoubleEndedIterator for Range<T>
where
    Self: super::std_traits::DoubleEndedIterator<Item = T>,
{
    fn next_back(&mut self) -> Option<T> {
        if self.start < self.end {
            self.end = i::exact_sub(self.end, T::one());
            return Some(self.end);
        }
        None
    }

    fn nth_back(&mut self, n: usize) -> Option<T> {
        if self.start < self.end {
            self.end = self.end.min(self.end.wrapping_sub(cast((n as u64).min(distance(self.start, self.end)))));
        }
        self.next_back()
    }
}

#[library]
impl<T: Integer> twin::ExactSizeIterator for Range<T>
where
    Self: super::std_traits::ExactSizeIterator<Item = T>,
{
    fn len(&self) -> usize {
        if self.start < self.end { distance(self.start, self.end) as usize } else { 0 }
    }
}

#[library]
impl<T: Integer> twin::Iterator for RangeFrom<T>
where
    Self: super::std_traits::Iterator<Item = T>,
{
    fn next(&mut self) -> Option<T> {
        let item = self.start;
        self.start = item + T::one();
        Some(item)
    }

    fn size_hint(&self) -> Hint {
        (usize::MAX, None)
    }
}

/// The private fields of a `RangeInclusive`, as the compiler knows them.
pub struct Inclusive<T> {
    pub start: T,
    pub end: T,
    pub exhausted: bool,
}

#[library(extension = InclusiveRangeMethods)]
impl<T: PartialOrd> RangeInclusive<T> {
    fn fields(&self) -> &mut Inclusive<T> {
        i::same(self)
    }

    fn start(&self) -> &T {
        &self.fields().start
    }

    fn end(&self) -> &T {
        &self.fields().end
    }

    fn is_empty(&self) -> bool {
        self.fields().exhausted || !(*self.start() <= *self.end())
    }

    fn contains(&self, item: &T) -> bool {
        *self.start() <= *item && if self.fields().exhausted { *item < *self.end() } else { *item <= *self.end() }
    }
}

#[library]
impl<T: Integer> twin::Iterator for RangeInclusive<T>
where
    Self: super::std_traits::Iterator<Item = T>,
{
    const STEPS_EAGERLY: bool = true;

    fn next(&mut self) -> Option<T> {
        self.next_stepping(1, true)
    }

    /// Steps past the end, and needs `exhausted` only where the type ends too. Mostly the compiler can rule that out.
    fn next_stepping(&mut self, step: usize, _: bool) -> Option<T> {
        let (range, item) = (self.fields(), self.fields().start);
        if range.exhausted || range.end < item {
            return None;
        }
        let fits = step as u64 <= cast(T::GREATEST);
        if fits && !i::add_overflows(item, cast(step)) {
            range.start = i::exact_add(item, cast(step));
        } else if !fits && step as u64 <= distance(item, range.end) {
            range.start = item.wrapping_add(cast(step));
        } else {
            range.exhausted = true;
        }
        Some(item)
    }

    fn nth(&mut self, n: usize) -> Option<T> {
        if n > 0 {
            self.next_stepping(n, true)?;
        }
        self.next()
    }

    fn size_hint(&self) -> Hint {
        exactly(if self.is_empty() { Some(0) } else { distance(*self.start(), *self.end()).checked_add(1) })
    }

    fn last(self) -> Option<T> {
        (!self.is_empty()).then(|| *self.end())
    }

    fn max(self) -> Option<T> {
        self.last()
    }

    fn min(mut self) -> Option<T> {
        self.next()
    }
}

#[library]
impl<T: Integer> twin::DoubleEndedIterator for RangeInclusive<T>
where
    Self: super::std_traits::DoubleEndedIterator<Item = T>,
{
    fn next_back(&mut self) -> Option<T> {
        let (range, item) = (self.fields(), self.fields().end);
        if range.exhausted || item < range.start {
            return None;
        }
        if item == T::LEAST {
            range.exhausted = true
        } else {
            range.end = i::exact_sub(item, T::one())
        }
        Some(item)
    }

    fn nth_back(&mut self, n: usize) -> Option<T> {
        let range = self.fields();
        if range.start <= range.end && n as u64 <= distance(range.start, range.end) {
            range.end = range.end.wrapping_sub(cast(n));
        } else {
            range.exhausted = true;
        }
        self.next_back()
    }
}

#[library]
impl<T: Integer> twin::ExactSizeIterator for RangeInclusive<T>
where
    Self: super::std_traits::ExactSizeIterator<Item = T>,
{
    fn len(&self) -> usize {
        if self.is_empty() { 0 } else { distance(*self.start(), *self.end()) as usize + 1 }
    }
}

/// Implements the iterator traits for a struct with `indices: Range<usize>`, given the item at each index.
macro_rules! indexed {
    ([$($generics:tt)*] $ty:ty, |$this:ident, $index:ident| -> $item:ty $body:block) => {
        #[library]
        impl<$($generics)*> $ty {
            fn item(&self, $index: usize) -> $item {
                let $this = self;
                $body
            }
        }

        #[library(with_std)]
        impl<$($generics)*> Iterator for $ty {
            type Item = $item;

            fn next(&mut self) -> Option<$item> { Some(self.item(self.indices.next()?)) }
            fn nth(&mut self, n: usize) -> Option<$item> { Some(self.item(self.indices.nth(n)?)) }
            fn size_hint(&self) -> Hint { self.indices.size_hint() }
        }

        #[library(with_std)]
        impl<$($generics)*> DoubleEndedIterator for $ty {
            fn next_back(&mut self) -> Option<$item> { Some(self.item(self.indices.next_back()?)) }
            fn nth_back(&mut self, n: usize) -> Option<$item> { Some(self.item(self.indices.nth_back(n)?)) }
        }

        #[library(with_std)]
        impl<$($generics)*> ExactSizeIterator for $ty {
            fn len(&self) -> usize { self.indices.len() }
        }
    };
}

/// `R` is `&T` or `&mut T`.
#[library]
pub struct Elements<'a, T, R> {
    slice: &'a [T],
    indices: Range<usize>,
    item: PhantomData<R>,
}

#[library]
impl<'a, T, R> Elements<'a, T, R> {
    pub fn over(slice: &'a [T]) -> Self {
        Self { slice, indices: 0..slice.len(), item: PhantomData }
    }

    pub fn clone(&self) -> Self {
        i::read(self)
    }
}

indexed!(['a, T, R] Elements<'a, T, R>, |this, index| -> R { i::same(i::element(this.slice, index)) });

/// Windows and chunks. `R` is `&[T]` or `&mut [T]`.
#[library]
pub struct Chunks<'a, T, R> {
    slice: &'a [T],
    size: usize,
    stride: usize,
    /// Whether every item has the full size.
    whole: bool,
    indices: Range<usize>,
    item: PhantomData<R>,
}

#[library]
impl<'a, T, R> Chunks<'a, T, R> {
    pub fn over(slice: &'a [T], size: usize, stride: usize, count: usize, whole: bool) -> Self {
        Self { slice, size, stride, whole, indices: 0..count, item: PhantomData }
    }

    pub fn remainder(&self) -> &'a [T] {
        &self.slice[self.slice.len() - self.slice.len() % self.size..]
    }
}

indexed!(['a, T, R] Chunks<'a, T, R>, |this, index| -> R {
    let start = i::exact_mul(index, this.stride);
    let len = if this.whole { this.size } else { this.size.min(i::exact_sub(this.slice.len(), start)) };
    i::same(i::window(this.slice, start, len))
});

#[library]
pub struct Owned<T, const N: usize> {
    array: [T; N],
    indices: Range<usize>,
}

indexed!([T, const N: usize] Owned<T, N>, |this, index| -> T { i::read(i::element(&this.array, index)) });

macro_rules! iterables {
    ($([$($generics:tt)*] $ty:ty => $iterator:ty, |$this:ident| $body:expr;)*) => {$(
        #[library]
        impl<$($generics)*> twin::IntoIterator for $ty {
            type Device = $iterator;

            fn into_iter(self) -> $iterator {
                let $this = self;
                $body
            }
        }
    )*};
}

iterables! {
    ['a, T] &'a [T] => Elements<'a, T, &'a T>, |slice| Elements::over(slice);
    ['a, T] &'a mut [T] => Elements<'a, T, &'a mut T>, |slice| Elements::over(slice);
    ['a, T, const N: usize] &'a [T; N] => Elements<'a, T, &'a T>, |array| Elements::over(array);
    ['a, T, const N: usize] &'a mut [T; N] => Elements<'a, T, &'a mut T>, |array| Elements::over(array);
    [T, const N: usize] [T; N] => Owned<T, N>, |array| Owned { array, indices: 0..N };
    [T] Option<T> => AtMostOne<T>, |item| AtMostOne { item };
}

#[library]
pub struct AtMostOne<T> {
    item: Option<T>,
}

#[library(with_std)]
impl<T> Iterator for AtMostOne<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.item.take()
    }

    fn size_hint(&self) -> Hint {
        exactly(Some(self.item.is_some() as u64))
    }
}
