//! Numbers that many work-items may change at once.

use crate::library::integer::Integer;
use crate::library::intrinsics as i;
use crate::library::number::Number;
use crate::{DeviceInt, DeviceType, Plain};
use cl_codegen::{Adt, AdtKind, Field, Type, Variant};
use cl_macros::{device, library};
use std::cell::Cell;

/// A number in a buffer or in local memory, with the methods of std's atomics.
///
/// A kernel takes `&[Atomic<T>]` or `&Atomic<T>`, and the launch passes `&mut` to a buffer of `T`. Every operation is
/// *relaxed*, which is all that OpenCL 1.2 has: it orders nothing but itself. Integers wrap.
#[repr(transparent)]
pub struct Atomic<T>(Cell<T>);

impl<T: Copy + std::fmt::Debug> std::fmt::Debug for Atomic<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.get().fmt(f)
    }
}

/// `u32`, `i32`, `u64`, `i64`, `f32` or `f64`.
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be atomic", note = "32- and 64-bit integers and floats can")]
pub trait AtomicNumber: Plain + Arithmetic + Number {}

/// What the operations do to a value.
#[device(crate = crate)]
pub trait Arithmetic: Sized {
    /// The integer that the device keeps the bits in.
    type Word: Integer;
    const BOTTOM: Self;
    const TOP: Self;

    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    fn lesser(self, other: Self) -> Self;
    fn greater(self, other: Self) -> Self;
    fn has_bits_of(self, other: Self) -> bool;
}

macro_rules! numbers {
    ($($ty:ty: $word:ty, $bottom:ident, $top:ident, |$a:ident, $b:ident| $plus:expr, $minus:expr, $times:expr, $same:expr;)*) => {$(
        impl AtomicNumber for $ty {}

        #[device(crate = crate)]
        impl Arithmetic for $ty {
            type Word = $word;
            const BOTTOM: Self = Self::$bottom;
            const TOP: Self = Self::$top;

            fn plus(self, $b: Self) -> Self { let $a = self; $plus }
            fn minus(self, $b: Self) -> Self { let $a = self; $minus }
            fn times(self, $b: Self) -> Self { let $a = self; $times }
            fn lesser(self, other: Self) -> Self { self.min(other) }
            fn greater(self, other: Self) -> Self { self.max(other) }
            fn has_bits_of(self, $b: Self) -> bool { let $a = self; $same }
        }
    )*};
}

numbers!(u32: u32, MIN, MAX, |a, b| a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b), a == b;);
numbers!(i32: i32, MIN, MAX, |a, b| a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b), a == b;);
numbers!(u64: u64, MIN, MAX, |a, b| a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b), a == b;);
numbers!(i64: i64, MIN, MAX, |a, b| a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b), a == b;);
numbers!(f32: u32, NEG_INFINITY, INFINITY, |a, b| a + b, a - b, a * b, a.to_bits() == b.to_bits(););
numbers!(f64: u64, NEG_INFINITY, INFINITY, |a, b| a + b, a - b, a * b, a.to_bits() == b.to_bits(););

/// The host executor runs a launch on one thread, so a `Cell` is all that it needs.
impl<T: AtomicNumber> Atomic<T> {
    pub(crate) fn from_mut(value: &mut T) -> &Self {
        // SAFETY: `Self` is a transparent `Cell`, and the borrow is exclusive.
        unsafe { &*std::ptr::from_ref(Cell::from_mut(value)).cast() }
    }

    /// The value.
    pub fn load(&self) -> T {
        self.0.get()
    }

    /// Sets the value.
    pub fn store(&self, value: T) {
        self.0.set(value);
    }

    /// Sets the value. This and the `fetch_` methods return the previous one.
    pub fn swap(&self, value: T) -> T {
        self.0.replace(value)
    }

    /// Sets the value to `new` if it has the bits of `current`. Either way, returns the previous one.
    pub fn compare_exchange(&self, current: T, new: T) -> Result<T, T> {
        self.fetch_update(|old| old.has_bits_of(current).then_some(new))
    }

    /// Sets the value to what `update` makes of it, unless that is `None`. `update` may be called many times.
    pub fn fetch_update(&self, mut update: impl FnMut(T) -> Option<T>) -> Result<T, T> {
        update(self.load()).map(|new| self.swap(new)).ok_or(self.load())
    }

    /// Adds.
    pub fn fetch_add(&self, value: T) -> T {
        self.swap(self.load().plus(value))
    }

    /// Subtracts.
    pub fn fetch_sub(&self, value: T) -> T {
        self.swap(self.load().minus(value))
    }

    /// Keeps the lesser.
    pub fn fetch_min(&self, value: T) -> T {
        self.swap(self.load().lesser(value))
    }

    /// Keeps the greater.
    pub fn fetch_max(&self, value: T) -> T {
        self.swap(self.load().greater(value))
    }
}

impl<T: AtomicNumber + DeviceInt> Atomic<T> {
    /// Bitwise and.
    pub fn fetch_and(&self, value: T) -> T {
        self.swap(self.load() & value)
    }

    /// Bitwise or.
    pub fn fetch_or(&self, value: T) -> T {
        self.swap(self.load() | value)
    }

    /// Bitwise exclusive or.
    pub fn fetch_xor(&self, value: T) -> T {
        self.swap(self.load() ^ value)
    }
}

#[library]
fn word<T: AtomicNumber>(value: T) -> T::Word {
    i::reinterpret(value)
}

/// Applies a function that the device has no instruction for. A value that would not change is not written.
#[library]
pub(crate) fn apply<T: AtomicNumber>(atomic: &Atomic<T>, f: impl Fn(T) -> T) -> T {
    let (Ok(old) | Err(old)) = atomic.fetch_update(|old| Some(f(old)).filter(|new| !new.has_bits_of(old)));
    old
}

#[library(extension = AtomicMethods)]
impl<T: AtomicNumber> Atomic<T> {
    fn load(&self) -> T {
        i::reinterpret(i::atomic_load::<_, T::Word>(self))
    }

    fn store(&self, value: T) {
        i::atomic_swap(self, word(value));
    }

    fn swap(&self, value: T) -> T {
        i::reinterpret(i::atomic_swap(self, word(value)))
    }

    fn compare_exchange(&self, current: T, new: T) -> Result<T, T> {
        let old: T = i::reinterpret(i::atomic_compare_exchange(self, word(current), word(new)));
        if old.has_bits_of(current) { Ok(old) } else { Err(old) }
    }

    fn fetch_update(&self, mut update: impl FnMut(T) -> Option<T>) -> Result<T, T> {
        let mut old = self.load();
        while let Some(new) = update(old) {
            match self.compare_exchange(old, new) {
                Ok(_) => return Ok(old),
                Err(newer) => old = newer,
            }
        }
        Err(old)
    }

    fn fetch_add(&self, value: T) -> T {
        if !T::IS_FLOAT {
            return i::atomic_add(self, value);
        }
        // Next to an addend of this size no subnormal matters, or can result, so it is harmless that PTX flushes them.
        if i::has_ptx() && i::abs(value) >= i::cast(1e-30f32) {
            return i::reinterpret(i::atomic_add_float(self, word(value)));
        }
        apply(self, |old| old.plus(value))
    }

    fn fetch_sub(&self, value: T) -> T {
        if T::IS_FLOAT { self.fetch_add(value.times(i::cast(-1))) } else { i::atomic_sub(self, value) }
    }

    fn fetch_min(&self, value: T) -> T {
        if T::IS_FLOAT { apply(self, |old| old.lesser(value)) } else { i::atomic_min(self, value) }
    }

    fn fetch_max(&self, value: T) -> T {
        if T::IS_FLOAT { apply(self, |old| old.greater(value)) } else { i::atomic_max(self, value) }
    }

    fn fetch_and(&self, value: T) -> T {
        i::atomic_and(self, value)
    }

    fn fetch_or(&self, value: T) -> T {
        i::atomic_or(self, value)
    }

    fn fetch_xor(&self, value: T) -> T {
        i::atomic_xor(self, value)
    }
}

/// What memory that work-items share can hold.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be stored on the device",
    note = "for a struct or enum of your own, add `#[derive(Clone, Copy, DeviceType)]`"
)]
pub trait Element: sealed::Element {
    /// A type with the same layout on the host.
    type Stored: DeviceType;

    /// The layout on the device.
    fn element_type() -> Type;
}

mod sealed {
    pub trait Element {}

    impl<T: crate::DeviceType> Element for T {}
    impl<T> Element for super::Atomic<T> {}
}

#[diagnostic::do_not_recommend]
impl<T: DeviceType> Element for T {
    type Stored = T;

    fn element_type() -> Type {
        T::device_type()
    }
}

impl<T: AtomicNumber> Element for Atomic<T> {
    type Stored = T;

    fn element_type() -> Type {
        const VARIANT: Variant = Variant { name: "Atomic", fields: &["bits"], discriminant: 0 };
        const ADT: &Adt = &Adt { name: "Atomic", kind: AdtKind::Atomic, variants: &[VARIANT] };
        Type::record(ADT, vec![Field { ty: T::Word::device_type(), offset: 0 }], size_of::<T>(), true)
    }
}
