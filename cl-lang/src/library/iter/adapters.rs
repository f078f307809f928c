//! Iterator adapters. Each calls its closures and its inner iterators in the order that std's does.

use super::Hint;
use crate::library::intrinsics as i;
use crate::library::twin;
use cl_macros::library;

macro_rules! adapters {
    ($($name:ident<$($param:ident),*> { $($field:ident: $ty:ty),* })*) => {$(
        #[library]
        pub struct $name<$($param),*> { $(pub(super) $field: $ty),* }

        #[library]
        impl<$($param),*> $name<$($param),*> {
            pub fn clone(&self) -> Self { i::read(self) }
        }
    )*};
}

adapters! {
    Map<I, F> { inner: I, f: F }
    Filter<I, P> { inner: I, test: P }
    FilterMap<I, F> { inner: I, f: F }
    Flatten<I, J> { outer: I, current: Option<J> }
    Cloned<I> { inner: I }
    Enumerate<I> { inner: I, count: usize }
    Zip<A, B> { first: A, second: B }
    Chain<A, B> { first: A, second: B, first_ended: bool }
    Rev<I> { inner: I }
    StepBy<I> { inner: I, step: usize, first: bool }
    Take<I> { inner: I, left: usize }
    Skip<I> { inner: I, pending: usize }
    TakeWhile<I, P> { inner: I, test: P, ended: bool }
    SkipWhile<I, P> { inner: I, test: P, started: bool }
    Scan<I, S, F> { inner: I, state: S, f: F }
    Peekable<I, T> { inner: I, peeked: Option<T>, has_peeked: bool }
}

#[library]
fn least(a: Hint, b: Hint) -> Hint {
    (a.0.min(b.0), a.1.zip(b.1).map(|(a, b)| a.min(b)).or(a.1).or(b.1))
}

#[library]
fn each_bound((lower, upper): Hint, f: impl Fn(usize) -> usize) -> Hint {
    (f(lower), upper.map(&f))
}

/// Implements `Iterator`, and optionally `DoubleEndedIterator` and `ExactSizeIterator`, each with its own bounds.
macro_rules! iterator {
    (
        [$($generics:tt)*] $ty:ty, $item:ty, where [$($forward:tt)*] { $($next:tt)* }
        $(back where [$($backward:tt)*] { $($next_back:tt)* })?
        $(sized where [$($sized:tt)*] { $($len:tt)* })?
    ) => {
        #[library(with_std)]
        impl<$($generics)*> Iterator for $ty where $($forward)* {
            type Item = $item;
            $($next)*
        }

        iterator!(@also DoubleEndedIterator [$($generics)*] $ty $(, [$($backward)*] { $($next_back)* })?);
        iterator!(@also ExactSizeIterator [$($generics)*] $ty $(, [$($sized)*] { $($len)* })?);
    };
    (@also $name:ident [$($generics:tt)*] $ty:ty) => {};
    (@also $name:ident [$($generics:tt)*] $ty:ty, [$($bounds:tt)*] { $($methods:tt)* }) => {
        #[library(with_std)]
        impl<$($generics)*> $name for $ty where $($bounds)* { $($methods)* }
    };
}

iterator!([I, B, F: FnMut(I::Item) -> B] Map<I, F>, B, where [I: Iterator] {
    fn size_hint(&self) -> Hint { self.inner.size_hint() }
    fn next(&mut self) -> Option<B> { Some((self.f)(self.inner.next()?)) }
} back where [I: DoubleEndedIterator] {
    fn next_back(&mut self) -> Option<B> { Some((self.f)(self.inner.next_back()?)) }
} sized where [I: ExactSizeIterator] {
    fn len(&self) -> usize { self.inner.len() }
});

iterator!([I, P: FnMut(&I::Item) -> bool] Filter<I, P>, I::Item, where [I: Iterator] {
    fn size_hint(&self) -> Hint { (0, self.inner.size_hint().1) }
    fn next(&mut self) -> Option<I::Item> { self.inner.find(&mut self.test) }
} back where [I: DoubleEndedIterator] {
    fn next_back(&mut self) -> Option<I::Item> { self.inner.rfind(&mut self.test) }
});

iterator!([I, B, F: FnMut(I::Item) -> Option<B>] FilterMap<I, F>, B, where [I: Iterator] {
    fn size_hint(&self) -> Hint { (0, self.inner.size_hint().1) }
    fn next(&mut self) -> Option<B> { self.inner.find_map(&mut self.f) }
} back where [I: DoubleEndedIterator] {
    fn next_back(&mut self) -> Option<B> { self.inner.by_ref().rev().find_map(&mut self.f) }
});

iterator!([I, J] Flatten<I, J>, J::Item, where [I: Iterator<Item: twin::IntoIterator<Device = J>>, J: Iterator] {
    fn size_hint(&self) -> Hint {
        let (lower, upper) = self.current.as_ref().map_or((0, Some(0)), |current| current.size_hint());
        (lower, upper.filter(|_| self.outer.size_hint().1 == Some(0)))
    }
    fn next(&mut self) -> Option<J::Item> {
        loop {
            if let Some(current) = &mut self.current && let Some(item) = current.next() {
                return Some(item);
            }
            self.current = None;
            self.current = Some(self.outer.next()?.into_iter());
        }
    }
});

iterator!(['a, I, T: Clone + 'a] Cloned<I>, T, where [I: Iterator<Item = &'a T>] {
    fn size_hint(&self) -> Hint { self.inner.size_hint() }
    fn next(&mut self) -> Option<T> { self.inner.next().cloned() }
    fn nth(&mut self, n: usize) -> Option<T> { self.inner.nth(n).cloned() }
} back where [I: DoubleEndedIterator<Item = &'a T>] {
    fn next_back(&mut self) -> Option<T> { self.inner.next_back().cloned() }
} sized where [I: ExactSizeIterator<Item = &'a T>] {
    fn len(&self) -> usize { self.inner.len() }
});

iterator!([I] Enumerate<I>, (usize, I::Item), where [I: Iterator] {
    fn size_hint(&self) -> Hint { self.inner.size_hint() }
    fn next(&mut self) -> Option<(usize, I::Item)> {
        let (item, index) = (self.inner.next()?, self.count);
        self.count = i::exact_add(index, 1);
        Some((index, item))
    }

    fn nth(&mut self, n: usize) -> Option<(usize, I::Item)> {
        let (item, index) = (self.inner.nth(n)?, i::wrapping_add(self.count, n));
        self.count = i::wrapping_add(index, 1);
        Some((index, item))
    }
} back where [I: DoubleEndedIterator + ExactSizeIterator] {
    fn next_back(&mut self) -> Option<(usize, I::Item)> {
        let item = self.inner.next_back()?;
        Some((i::exact_add(self.count, self.inner.len()), item))
    }
} sized where [I: ExactSizeIterator] {
    fn len(&self) -> usize { self.inner.len() }
});

iterator!([A, B] Zip<A, B>, (A::Item, B::Item), where [A: Iterator, B: Iterator] {
    fn size_hint(&self) -> Hint { least(self.first.size_hint(), self.second.size_hint()) }
    fn next(&mut self) -> Option<(A::Item, B::Item)> { Some((self.first.next()?, self.second.next()?)) }
} back where [A: DoubleEndedIterator + ExactSizeIterator, B: DoubleEndedIterator + ExactSizeIterator] {
    fn next_back(&mut self) -> Option<(A::Item, B::Item)> {
        let (first, second) = (self.first.len(), self.second.len());
        Some((self.first.nth_back(first.saturating_sub(second))?, self.second.nth_back(second.saturating_sub(first))?))
    }
} sized where [A: ExactSizeIterator, B: ExactSizeIterator] {
    fn len(&self) -> usize { self.first.len().min(self.second.len()) }
});

iterator!([A, B] Chain<A, B>, A::Item, where [A: Iterator, B: Iterator<Item = A::Item>] {
    fn size_hint(&self) -> Hint {
        let (first, second) = (if self.first_ended { (0, Some(0)) } else { self.first.size_hint() }, self.second.size_hint());
        (first.0.saturating_add(second.0), first.1.zip(second.1).and_then(|(a, b)| a.checked_add(b)))
    }
    fn next(&mut self) -> Option<A::Item> {
        if !self.first_ended && let Some(item) = self.first.next() {
            return Some(item);
        }
        self.first_ended = true;
        self.second.next()
    }
} back where [A: DoubleEndedIterator, B: DoubleEndedIterator<Item = A::Item>] {
    fn next_back(&mut self) -> Option<A::Item> { self.second.next_back().or_else(|| self.first.next_back()) }
});

iterator!([I] Rev<I>, I::Item, where [I: DoubleEndedIterator] {
    fn size_hint(&self) -> Hint { self.inner.size_hint() }
    fn next(&mut self) -> Option<I::Item> { self.inner.next_back() }
    fn nth(&mut self, n: usize) -> Option<I::Item> { self.inner.nth_back(n) }
} back where [I: DoubleEndedIterator] {
    fn next_back(&mut self) -> Option<I::Item> { self.inner.next() }
    fn nth_back(&mut self, n: usize) -> Option<I::Item> { self.inner.nth(n) }
} sized where [I: DoubleEndedIterator + ExactSizeIterator] {
    fn len(&self) -> usize { self.inner.len() }
});

iterator!([I] StepBy<I>, I::Item, where [I: Iterator] {
    fn size_hint(&self) -> Hint { each_bound(self.inner.size_hint(), |n| if self.first { n.div_ceil(self.step) } else { n / self.step }) }
    fn next(&mut self) -> Option<I::Item> {
        let first = std::mem::replace(&mut self.first, I::STEPS_EAGERLY);
        self.inner.next_stepping(self.step, first)
    }
} back where [I: DoubleEndedIterator + ExactSizeIterator] {
    fn next_back(&mut self) -> Option<I::Item> {
        let beyond_first = self.inner.len().checked_sub(self.first as usize)?;
        self.inner.nth_back(beyond_first % self.step)
    }
} sized where [I: ExactSizeIterator] {
    fn len(&self) -> usize {
        if self.first { self.inner.len().div_ceil(self.step) } else { self.inner.len() / self.step }
    }
});

iterator!([I] Take<I>, I::Item, where [I: Iterator] {
    fn size_hint(&self) -> Hint { least(self.inner.size_hint(), (self.left, Some(self.left))) }
    fn next(&mut self) -> Option<I::Item> {
        self.left = self.left.checked_sub(1)?;
        self.inner.next()
    }
} back where [I: DoubleEndedIterator + ExactSizeIterator] {
    fn next_back(&mut self) -> Option<I::Item> {
        let excess = self.inner.len().saturating_sub(self.left);
        self.left = self.left.checked_sub(1)?;
        self.inner.nth_back(excess)
    }
} sized where [I: ExactSizeIterator] {
    fn len(&self) -> usize { self.inner.len().min(self.left) }
});

iterator!([I] Skip<I>, I::Item, where [I: Iterator] {
    fn size_hint(&self) -> Hint { each_bound(self.inner.size_hint(), |n| n.saturating_sub(self.pending)) }
    fn next(&mut self) -> Option<I::Item> { self.inner.nth(std::mem::replace(&mut self.pending, 0)) }
} back where [I: DoubleEndedIterator + ExactSizeIterator] {
    fn next_back(&mut self) -> Option<I::Item> { if self.inner.len() > self.pending { self.inner.next_back() } else { None } }
} sized where [I: ExactSizeIterator] {
    fn len(&self) -> usize { self.inner.len().saturating_sub(self.pending) }
});

iterator!([I, P: FnMut(&I::Item) -> bool] TakeWhile<I, P>, I::Item, where [I: Iterator] {
    fn size_hint(&self) -> Hint { (0, if self.ended { Some(0) } else { self.inner.size_hint().1 }) }
    fn next(&mut self) -> Option<I::Item> {
        if self.ended {
            return None;
        }
        let item = self.inner.next()?;
        self.ended = !(self.test)(&item);
        if self.ended { None } else { Some(item) }
    }
});

iterator!([I, P: FnMut(&I::Item) -> bool] SkipWhile<I, P>, I::Item, where [I: Iterator] {
    fn size_hint(&self) -> Hint { (0, self.inner.size_hint().1) }
    fn next(&mut self) -> Option<I::Item> {
        let item = self.inner.find(|item| self.started || !(self.test)(item))?;
        self.started = true;
        Some(item)
    }
});

iterator!([I, S, B, F: FnMut(&mut S, I::Item) -> Option<B>] Scan<I, S, F>, B, where [I: Iterator] {
    fn size_hint(&self) -> Hint { (0, self.inner.size_hint().1) }
    fn next(&mut self) -> Option<B> {
        let item = self.inner.next()?;
        (self.f)(&mut self.state, item)
    }
});

iterator!([I, T] Peekable<I, T>, T, where [I: Iterator<Item = T>] {
    fn size_hint(&self) -> Hint {
        if self.has_peeked && self.peeked.is_none() {
            return (0, Some(0));
        }
        let (held, (lower, upper)) = (self.has_peeked as usize, self.inner.size_hint());
        (lower.saturating_add(held), upper.and_then(|upper| upper.checked_add(held)))
    }
    fn next(&mut self) -> Option<T> {
        if std::mem::replace(&mut self.has_peeked, false) { self.peeked.take() } else { self.inner.next() }
    }
} sized where [I: ExactSizeIterator<Item = T>] {});

#[library]
impl<I: Iterator<Item = T>, T> Peekable<I, T> {
    pub fn peek_mut(&mut self) -> Option<&mut T> {
        if !std::mem::replace(&mut self.has_peeked, true) {
            self.peeked = self.inner.next();
        }
        self.peeked.as_mut()
    }

    pub fn peek(&mut self) -> Option<&T> {
        Some(&*self.peek_mut()?)
    }

    pub fn next_if(&mut self, test: impl FnOnce(&T) -> bool) -> Option<T> {
        if test(self.peek()?) { self.next() } else { None }
    }

    pub fn next_if_eq<U: ?Sized>(&mut self, expected: &U) -> Option<T>
    where
        T: PartialEq<U>,
    {
        self.next_if(|item| *item == *expected)
    }
}

#[library]
impl<I: Iterator> twin::Iterator for &mut I {
    fn next(&mut self) -> Option<I::Item> {
        (**self).next()
    }

    fn nth(&mut self, n: usize) -> Option<I::Item> {
        (**self).nth(n)
    }

    fn size_hint(&self) -> Hint {
        (**self).size_hint()
    }
}

#[library]
impl<I: DoubleEndedIterator> twin::DoubleEndedIterator for &mut I {
    fn next_back(&mut self) -> Option<I::Item> {
        (**self).next_back()
    }
}

#[library]
impl<I: ExactSizeIterator> twin::ExactSizeIterator for &mut I {
    fn len(&self) -> usize {
        (**self).len()
    }
}
