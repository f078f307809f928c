//! Slices and arrays.

use super::intrinsics::{self as i, element, window};
use super::iter::{Chunks, Elements, Inclusive};
use super::twin;
use cl_macros::library;
use std::cmp::Ordering;
use std::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};
use std::slice::SliceIndex;

/// A range that can index a slice.
#[library]
pub trait SliceRange: Sized {
    /// The start and the end as written, and whether the end is included.
    fn ends(&self, len: usize) -> (usize, usize, bool);

    fn select_checked<'a, T>(self, slice: &[T]) -> &'a mut [T] {
        let (len, (start, end, inclusive)) = (slice.len(), self.ends(slice.len()));
        if inclusive {
            assert!(end < len || start > len, "range end index {end} out of range for slice of length {len}");
        }
        let end = end.wrapping_add(inclusive as usize);
        assert!(start <= len, "range start index {start} out of range for slice of length {len}");
        assert!(end <= len, "range end index {end} out of range for slice of length {len}");
        assert!(start <= end, "slice index starts at {start} but ends at {end}");
        window(slice, start, i::exact_sub(end, start))
    }
}

macro_rules! slice_ranges {
    ($($ty:ty: |$range:pat_param, $len:pat_param| $ends:expr;)*) => {$(
        #[library]
        impl SliceRange for $ty {
            fn ends(&self, $len: usize) -> (usize, usize, bool) {
                let $range = self;
                $ends
            }
        }
    )*};
}

slice_ranges! {
    Range<usize>: |range, _| (range.start, range.end, false);
    RangeFrom<usize>: |range, len| (range.start, len, false);
    RangeTo<usize>: |range, _| (0, range.end, false);
    RangeFull: |_, len| (0, len, false);
    RangeToInclusive<usize>: |range, _| (0, range.end, true);
    RangeInclusive<usize>: |range, _| {
        let range: &Inclusive<usize> = i::same(range);
        (if range.exhausted { range.end.wrapping_add(1) } else { range.start }, range.end, true)
    };
}

/// An index or a range.
#[library]
pub trait SliceKey<T>: SliceIndex<[T]> + Sized {
    fn fits(&self, len: usize) -> bool;
    fn select<'a>(self, slice: &[T]) -> &'a mut Self::Output;
}

#[library]
impl<T> SliceKey<T> for usize {
    fn fits(&self, len: usize) -> bool {
        *self < len
    }

    fn select<'a>(self, slice: &[T]) -> &'a mut T {
        element(slice, self)
    }
}

#[library]
impl<T, R: SliceRange + SliceIndex<[T], Output = [T]>> SliceKey<T> for R {
    fn fits(&self, len: usize) -> bool {
        let (start, end, inclusive) = self.ends(len);
        if inclusive { end < len && start <= end + 1 } else { end <= len && start <= end }
    }

    fn select<'a>(self, slice: &[T]) -> &'a mut [T] {
        let (start, end, inclusive) = self.ends(slice.len());
        window(slice, start, end.wrapping_add(inclusive as usize).wrapping_sub(start))
    }
}

macro_rules! indexing {
    ($([$($generics:tt)*] $ty:ty;)*) => {$(
        impl<T, $($generics)*> twin::Index<usize> for $ty {}
        impl<T, $($generics)*> twin::IndexMut<usize> for $ty {}

        #[library]
        impl<T, R: SliceRange + SliceIndex<[T], Output = [T]>, $($generics)*> twin::Index<R> for $ty {
            fn index(&self, range: R) -> &[T] {
                range.select_checked(self)
            }
        }

        #[library]
        impl<T, R: SliceRange + SliceIndex<[T], Output = [T]>, $($generics)*> twin::IndexMut<R> for $ty {
            fn index_mut(&mut self, range: R) -> &mut [T] {
                range.select_checked(self)
            }
        }
    )*};
}

indexing!([] [T]; [const N: usize] [T; N];);

#[library(extension = SliceMethods)]
impl<T> [T] {
    fn len(&self) -> usize {
        i::len(self)
    }

    fn is_empty(&self) -> bool {
        self.len() == 0
    }

    fn get<K: SliceKey<T>>(&self, key: K) -> Option<&K::Output> {
        if key.fits(self.len()) { Some(key.select(self)) } else { None }
    }

    fn get_mut<K: SliceKey<T>>(&mut self, key: K) -> Option<&mut K::Output> {
        if key.fits(self.len()) { Some(key.select(self)) } else { None }
    }

    fn get_unchecked<K: SliceKey<T>>(&self, key: K) -> &K::Output {
        key.select(self)
    }

    fn get_unchecked_mut<K: SliceKey<T>>(&mut self, key: K) -> &mut K::Output {
        key.select(self)
    }

    fn first(&self) -> Option<&T> {
        self.get(0)
    }

    fn first_mut(&mut self) -> Option<&mut T> {
        self.get_mut(0)
    }

    fn last(&self) -> Option<&T> {
        Some(element(self, self.len().checked_sub(1)?))
    }

    fn last_mut(&mut self) -> Option<&mut T> {
        Some(element(self, self.len().checked_sub(1)?))
    }

    fn split_first(&self) -> Option<(&T, &[T])> {
        if let [first, rest @ ..] = self { Some((first, rest)) } else { None }
    }

    fn split_last(&self) -> Option<(&T, &[T])> {
        if let [rest @ .., last] = self { Some((last, rest)) } else { None }
    }

    fn split_at(&self, mid: usize) -> (&[T], &[T]) {
        assert!(mid <= self.len(), "mid > len");
        (window(self, 0, mid), window(self, mid, i::exact_sub(self.len(), mid)))
    }

    fn split_at_mut(&mut self, mid: usize) -> (&mut [T], &mut [T]) {
        i::same(self.split_at(mid))
    }

    fn iter(&self) -> Elements<'_, T, &T> {
        Elements::over(self)
    }

    fn iter_mut(&mut self) -> Elements<'_, T, &mut T> {
        Elements::over(self)
    }

    fn windows(&self, size: usize) -> Chunks<'_, T, &[T]> {
        assert!(size != 0, "window size must be non-zero");
        Chunks::over(self, size, 1, self.len().saturating_sub(size - 1), true)
    }

    fn chunks(&self, size: usize) -> Chunks<'_, T, &[T]> {
        assert!(size != 0, "chunk size must be non-zero");
        Chunks::over(self, size, size, self.len().div_ceil(size), false)
    }

    fn chunks_mut(&mut self, size: usize) -> Chunks<'_, T, &mut [T]> {
        i::same(self.chunks(size))
    }

    fn chunks_exact(&self, size: usize) -> Chunks<'_, T, &[T]> {
        assert!(size != 0, "chunk size must be non-zero");
        Chunks::over(self, size, size, self.len() / size, true)
    }

    fn chunks_exact_mut(&mut self, size: usize) -> Chunks<'_, T, &mut [T]> {
        i::same(self.chunks_exact(size))
    }

    fn swap(&mut self, a: usize, b: usize) {
        std::mem::swap(&mut self[a], &mut self[b]);
    }

    fn reverse(&mut self) {
        for low in 0..self.len() / 2 {
            std::mem::swap(element(self, low), element(self, self.len().wrapping_sub(low + 1)));
        }
    }

    fn fill(&mut self, value: T)
    where
        T: Clone,
    {
        self.iter_mut().for_each(|element| *element = value.clone());
    }

    fn copy_from_slice(&mut self, source: &[T])
    where
        T: Copy,
    {
        let (from, to) = (source.len(), self.len());
        assert!(
            from == to,
            "copy_from_slice: source slice length ({from}) does not match destination slice length ({to})"
        );
        for index in 0..to {
            *element(self, index) = *element(source, index);
        }
    }

    fn contains(&self, value: &T) -> bool
    where
        T: PartialEq,
    {
        self.iter().any(|element| *element == *value)
    }

    /// The number of steps depends on the length alone, so neighbouring items stay together and no branch is mispredicted.
    fn partition_point<P: FnMut(&T) -> bool>(&self, mut is_before: P) -> usize {
        let (mut first, mut left) = (0, self.len());
        while left > 1 {
            let middle = i::exact_add(first, left / 2);
            first = if is_before(element(self, middle)) { middle } else { first };
            left = left.wrapping_sub(left / 2);
        }
        if left == 1 && is_before(element(self, first)) { i::exact_add(first, 1) } else { first }
    }

    /// Of equal elements it finds the last, as std's does.
    fn binary_search_by<'a, F: FnMut(&'a T) -> Ordering>(&'a self, mut order: F) -> Result<usize, usize>
    where
        T: 'a,
    {
        if self.is_empty() {
            return Err(0);
        }
        let (mut first, mut left) = (0, self.len());
        while left > 1 {
            let middle = i::exact_add(first, left / 2);
            first = if order(element(self, middle)).is_gt() { first } else { middle };
            left = left.wrapping_sub(left / 2);
        }
        match order(element(self, first)) {
            Ordering::Equal => Ok(first),
            Ordering::Less => Err(i::exact_add(first, 1)),
            Ordering::Greater => Err(first),
        }
    }

    fn binary_search(&self, value: &T) -> Result<usize, usize>
    where
        T: Ord,
    {
        self.binary_search_by(|element| element.cmp(value))
    }

    fn binary_search_by_key<'a, K: Ord, F: FnMut(&'a T) -> K>(&'a self, wanted: &K, mut key: F) -> Result<usize, usize>
    where
        T: 'a,
    {
        self.binary_search_by(|element| key(element).cmp(wanted))
    }

    fn is_sorted(&self) -> bool
    where
        T: PartialOrd,
    {
        self.windows(2).all(|pair| pair[0] <= pair[1])
    }

    fn sort(&mut self)
    where
        T: Ord,
    {
        insertion_sort(self, |a, b| *a < *b);
    }

    fn sort_by<F: FnMut(&T, &T) -> Ordering>(&mut self, mut order: F) {
        insertion_sort(self, |a, b| order(a, b).is_lt());
    }

    fn sort_by_key<K: Ord, F: FnMut(&T) -> K>(&mut self, mut key: F) {
        insertion_sort(self, |a, b| key(a) < key(b));
    }

    fn sort_unstable(&mut self)
    where
        T: Ord,
    {
        self.sort();
    }

    fn sort_unstable_by<F: FnMut(&T, &T) -> Ordering>(&mut self, order: F) {
        self.sort_by(order);
    }

    fn sort_unstable_by_key<K: Ord, F: FnMut(&T) -> K>(&mut self, key: F) {
        self.sort_by_key(key);
    }
}

/// It is stable and needs no memory, and std takes it too for the short arrays that a work-item has.
#[library]
fn insertion_sort<T>(slice: &mut [T], mut is_less: impl FnMut(&T, &T) -> bool) {
    for next in 1..slice.len() {
        let (value, mut hole) = (i::read(element(slice, next)), next);
        while hole > 0 && is_less(&value, element(slice, hole.wrapping_sub(1))) {
            *element(slice, hole) = i::read(element(slice, hole.wrapping_sub(1)));
            hole = hole.wrapping_sub(1);
        }
        *element(slice, hole) = value;
    }
}

#[library(extension = ArrayMethods)]
impl<T, const N: usize> [T; N] {
    fn as_slice(&self) -> &[T] {
        self
    }

    fn as_mut_slice(&mut self) -> &mut [T] {
        self
    }

    fn map<F: FnMut(T) -> U, U>(self, mut f: F) -> [U; N] {
        std::array::from_fn(|index| f(i::read(element(&self, index))))
    }
}
