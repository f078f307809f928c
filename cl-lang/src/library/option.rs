//! `Option`, `Result` and `bool`.

use super::compare::compare_variants;
use super::iter::AtMostOne;
use super::twin;
use cl_macros::library;
use std::cmp::Ordering;

#[library(extension = OptionMethods)]
impl<T> Option<T> {
    fn is_some(&self) -> bool {
        matches!(self, Some(_))
    }

    fn is_none(&self) -> bool {
        matches!(self, None)
    }

    fn is_some_and(self, test: impl FnOnce(T) -> bool) -> bool {
        self.map_or(false, test)
    }

    fn is_none_or(self, test: impl FnOnce(T) -> bool) -> bool {
        self.map_or(true, test)
    }

    fn as_ref(&self) -> Option<&T> {
        if let Some(value) = self { Some(value) } else { None }
    }

    fn as_mut(&mut self) -> Option<&mut T> {
        if let Some(value) = self { Some(value) } else { None }
    }

    fn iter(&self) -> AtMostOne<&T> {
        self.as_ref().into_iter()
    }

    fn expect(self, message: &str) -> T {
        if let Some(value) = self { value } else { panic!("{message}") }
    }

    fn unwrap(self) -> T {
        self.expect("called `Option::unwrap()` on a `None` value")
    }

    fn unwrap_or(self, default: T) -> T {
        if let Some(value) = self { value } else { default }
    }

    fn unwrap_or_else<F: FnOnce() -> T>(self, default: F) -> T {
        if let Some(value) = self { value } else { default() }
    }

    fn unwrap_or_default(self) -> T
    where
        T: Default,
    {
        self.unwrap_or(T::default())
    }

    fn map<U, F: FnOnce(T) -> U>(self, f: F) -> Option<U> {
        Some(f(self?))
    }

    fn map_or<U, F: FnOnce(T) -> U>(self, default: U, f: F) -> U {
        if let Some(value) = self { f(value) } else { default }
    }

    fn map_or_else<U, D: FnOnce() -> U, F: FnOnce(T) -> U>(self, default: D, f: F) -> U {
        if let Some(value) = self { f(value) } else { default() }
    }

    fn ok_or<E>(self, error: E) -> Result<T, E> {
        if let Some(value) = self { Ok(value) } else { Err(error) }
    }

    fn ok_or_else<E, F: FnOnce() -> E>(self, error: F) -> Result<T, E> {
        if let Some(value) = self { Ok(value) } else { Err(error()) }
    }

    fn and<U>(self, other: Option<U>) -> Option<U> {
        self.and_then(|_| other)
    }

    fn and_then<U, F: FnOnce(T) -> Option<U>>(self, f: F) -> Option<U> {
        f(self?)
    }

    fn filter<P: FnOnce(&T) -> bool>(self, test: P) -> Option<T> {
        let value = self?;
        if test(&value) { Some(value) } else { None }
    }

    fn or(self, other: Option<T>) -> Option<T> {
        self.or_else(|| other)
    }

    fn or_else<F: FnOnce() -> Option<T>>(self, other: F) -> Option<T> {
        if let Some(value) = self { Some(value) } else { other() }
    }

    fn xor(self, other: Option<T>) -> Option<T> {
        if self.is_some() == other.is_some() { None } else { self.or(other) }
    }

    fn zip<U>(self, other: Option<U>) -> Option<(T, U)> {
        Some((self?, other?))
    }

    fn take(&mut self) -> Option<T> {
        std::mem::replace(self, None)
    }

    fn replace(&mut self, value: T) -> Option<T> {
        std::mem::replace(self, Some(value))
    }

    fn insert(&mut self, value: T) -> &mut T {
        *self = Some(value);
        self.as_mut().unwrap()
    }

    fn get_or_insert(&mut self, value: T) -> &mut T {
        self.get_or_insert_with(|| value)
    }

    fn get_or_insert_with<F: FnOnce() -> T>(&mut self, value: F) -> &mut T {
        if self.is_none() {
            *self = Some(value());
        }
        self.as_mut().unwrap()
    }

    fn flatten<U>(self) -> Option<U>
    where
        T: Is<Option<U>>,
    {
        super::intrinsics::same(self?)
    }
}

pub trait Is<T> {}

impl<T> Is<T> for T {}

#[library(extension = OptionOfReference)]
impl<T: Clone> Option<&T> {
    fn copied(self) -> Option<T> {
        Some(*self?)
    }

    fn cloned(self) -> Option<T> {
        Some(T::clone(self?))
    }
}

#[library(extension = ResultMethods)]
impl<T, E> Result<T, E> {
    fn is_ok(&self) -> bool {
        matches!(self, Ok(_))
    }

    fn is_err(&self) -> bool {
        matches!(self, Err(_))
    }

    fn is_ok_and(self, test: impl FnOnce(T) -> bool) -> bool {
        self.ok().is_some_and(test)
    }

    fn is_err_and(self, test: impl FnOnce(E) -> bool) -> bool {
        self.err().is_some_and(test)
    }

    fn ok(self) -> Option<T> {
        if let Ok(value) = self { Some(value) } else { None }
    }

    fn err(self) -> Option<E> {
        if let Err(error) = self { Some(error) } else { None }
    }

    fn as_ref(&self) -> Result<&T, &E> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => Err(error),
        }
    }

    fn map<U, F: FnOnce(T) -> U>(self, f: F) -> Result<U, E> {
        Ok(f(self?))
    }

    fn map_or<U, F: FnOnce(T) -> U>(self, default: U, f: F) -> U {
        self.ok().map_or(default, f)
    }

    fn map_or_else<U, D: FnOnce(E) -> U, F: FnOnce(T) -> U>(self, default: D, f: F) -> U {
        match self {
            Ok(value) => f(value),
            Err(error) => default(error),
        }
    }

    fn map_err<F, O: FnOnce(E) -> F>(self, f: O) -> Result<T, F> {
        self.or_else(|error| Err(f(error)))
    }

    fn and<U>(self, other: Result<U, E>) -> Result<U, E> {
        self.and_then(|_| other)
    }

    fn and_then<U, F: FnOnce(T) -> Result<U, E>>(self, f: F) -> Result<U, E> {
        f(self?)
    }

    fn or<F>(self, other: Result<T, F>) -> Result<T, F> {
        self.or_else(|_| other)
    }

    fn or_else<F, O: FnOnce(E) -> Result<T, F>>(self, f: O) -> Result<T, F> {
        self.map_or_else(f, Ok)
    }

    fn expect(self, message: &str) -> T {
        self.unwrap_or_else(|error| panic!("{message}: {error:?}"))
    }

    fn unwrap(self) -> T {
        self.expect("called `Result::unwrap()` on an `Err` value")
    }

    fn unwrap_err(self) -> E {
        self.map_or_else(|error| error, |value| panic!("called `Result::unwrap_err()` on an `Ok` value: {value:?}"))
    }

    fn unwrap_or(self, default: T) -> T {
        self.ok().unwrap_or(default)
    }

    fn unwrap_or_else<F: FnOnce(E) -> T>(self, default: F) -> T {
        self.map_or_else(default, |value| value)
    }

    fn unwrap_or_default(self) -> T
    where
        T: Default,
    {
        self.unwrap_or(T::default())
    }
}

#[library(extension = BoolMethods)]
impl bool {
    fn then<T, F: FnOnce() -> T>(self, value: F) -> Option<T> {
        if self { Some(value()) } else { None }
    }

    fn then_some<T>(self, value: T) -> Option<T> {
        if self { Some(value) } else { None }
    }
}

macro_rules! comparisons {
    ($ty:ident<$($param:ident),*>: $($variant:ident),*) => {
        #[library]
        impl<$($param: PartialEq),*> twin::PartialEq for $ty<$($param),*> {
            fn eq(&self, other: &Self) -> bool {
                match (self, other) {
                    $(($variant(a), $variant(b)) => *a == *b,)*
                    _ => compare_variants(self, other).is_eq(),
                }
            }
        }

        #[library]
        impl<$($param: PartialOrd),*> twin::PartialOrd for $ty<$($param),*> {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                match (self, other) {
                    $(($variant(a), $variant(b)) => a.partial_cmp(b),)*
                    _ => Some(compare_variants(self, other)),
                }
            }
        }

        #[library]
        impl<$($param: Ord),*> twin::Ord for $ty<$($param),*> {
            fn cmp(&self, other: &Self) -> Ordering {
                match (self, other) {
                    $(($variant(a), $variant(b)) => a.cmp(b),)*
                    _ => compare_variants(self, other),
                }
            }
        }
    };
}

comparisons!(Option<T>: Some);
comparisons!(Result<T, E>: Ok, Err);
