//! What `closure!` can capture: values and other closures, which it copies, and buffers, views and arenas, which it reads.

use super::{Cut, Inputs, KernelClosure, Many, Param, Shaped, Whole};
use crate::launch::Arguments;
use crate::{Arena, ArenaRef, DeviceType, Slice, Strided, View};
use cl_codegen::Adt;
use cl_codegen::definition::Parameter;
use cl_lang::__private::Slot;
use std::ops::Deref;

/// One captured variable.
pub trait Capture: Copy + Send + Sync {
    /// Its type inside the closure.
    type Seen;

    fn parameter() -> Parameter;

    fn bind<'k>(self, arguments: &mut Arguments<'k>)
    where
        Self: 'k;

    fn on_host(inputs: &mut Inputs) -> Self::Seen;
}

#[diagnostic::do_not_recommend]
impl<T: DeviceType> Capture for T {
    type Seen = T;

    fn parameter() -> Parameter {
        <T as Param<Whole>>::parameter()
    }

    fn bind<'k>(self, arguments: &mut Arguments<'k>)
    where
        Self: 'k,
    {
        arguments.value(self);
    }

    fn on_host(inputs: &mut Inputs) -> T {
        <T as Param<Whole>>::on_host(inputs)
    }
}

/// The argument for a parameter that only reads.
#[derive(Clone, Copy, Debug)]
pub struct Lent<A>(A);

macro_rules! lent {
    ($([$($generics:tt)*] $argument:ty => $seen:ty, $form:ident;)*) => {$(
        impl<'a, T: DeviceType, $($generics)*> Capture for Lent<$argument> {
            type Seen = $seen;

            fn parameter() -> Parameter {
                <$seen as Param<$form>>::parameter()
            }

            fn bind<'k>(self, arguments: &mut Arguments<'k>)
            where
                Self: 'k,
            {
                <$seen as Param<$form>>::bind(self.0, arguments);
            }

            fn on_host(inputs: &mut Inputs) -> $seen {
                // SAFETY: only the kernel gets the closure, and device code has nowhere to keep it past the launch.
                <$seen as Param<$form>>::on_host(unsafe { inputs.unbounded() })
            }
        }
    )*};
}

lent! {
    [] &'a Slice<T> => &'a [T], Many;
    [const D: usize] Shaped<&'a Slice<T>, D> => View<'a, T, D>, Many;
    [const D: usize] Cut<&'a Slice<T>, D> => Strided<'a, T, D>, Whole;
    [] &'a Arena<T> => ArenaRef<'a, T>, Many;
}

/// A closure that another has captured.
#[derive(Clone, Copy, Debug)]
pub struct Nested<F>(F);

impl<F> Nested<F> {
    pub fn lend_to_closure(self) -> Self {
        self
    }
}

impl<F: KernelClosure> Capture for Nested<F> {
    type Seen = F::Native;

    fn parameter() -> Parameter {
        F::parameter()
    }

    fn bind<'k>(self, arguments: &mut Arguments<'k>)
    where
        Self: 'k,
    {
        self.0.bind(arguments);
    }

    fn on_host(inputs: &mut Inputs) -> F::Native {
        F::on_host(inputs)
    }
}

/// A tuple of all that a closure captures. Its items are those of `Capture`, for each in turn.
pub trait Captures: Copy + Send + Sync {
    type Seen;

    fn parameter() -> Parameter;

    fn bind<'k>(self, arguments: &mut Arguments<'k>)
    where
        Self: 'k;

    fn on_host(inputs: &mut Inputs) -> Self::Seen;

    fn slot(&self) -> Slot<Self::Seen> {
        Slot::NEW
    }
}

macro_rules! tuples {
    ($(($($index:tt $element:ident),*))*) => {$(
        #[allow(unused_variables, clippy::unused_unit)]
        #[diagnostic::do_not_recommend]
        impl<$($element: Capture),*> Captures for ($($element,)*) {
            type Seen = ($($element::Seen,)*);

            fn parameter() -> Parameter {
                Parameter::Struct(Adt::TUPLE, vec![$($element::parameter()),*])
            }

            fn bind<'k>(self, arguments: &mut Arguments<'k>)
            where
                Self: 'k,
            {
                $(self.$index.bind(arguments);)*
            }

            fn on_host(inputs: &mut Inputs) -> Self::Seen {
                ($($element::on_host(inputs),)*)
            }
        }
    )*};
}

cl_lang::for_tuples!(tuples);

/// A variable whose type rustc may not know yet, and on which it would then refuse to call a method.
pub struct Variable<'a, T>(pub &'a T);

/// These are chosen unless the variable is known not to be a value.
impl<T: DeviceType> Variable<'_, T> {
    pub fn into_receiver(self) -> Self {
        self
    }

    pub fn lend_to_closure(self) -> T {
        *self.0
    }
}

/// Method lookup finds the buffer or the value behind any number of references and guards.
pub mod capturing {
    use super::*;

    pub trait LeadsToMemory {}

    impl<T: Deref> LeadsToMemory for T {}
    impl<S, const D: usize> LeadsToMemory for Shaped<S, D> {}
    impl<S, const D: usize> LeadsToMemory for Cut<S, D> {}
    impl<T: DeviceType> LeadsToMemory for Arena<T> {}

    pub trait MemoryVariable<'a, T> {
        fn into_receiver(self) -> &'a T;
    }

    impl<'a, T: LeadsToMemory> MemoryVariable<'a, T> for Variable<'a, T> {
        fn into_receiver(self) -> &'a T {
            self.0
        }
    }

    pub trait ClosureVariable<F> {
        fn into_receiver(self) -> Nested<F>;
    }

    impl<F: KernelClosure> ClosureVariable<F> for Variable<'_, F> {
        fn into_receiver(self) -> Nested<F> {
            Nested(*self.0)
        }
    }

    /// Nothing implements it. Its type is then unknown, which keeps rustc from adding a second error.
    #[diagnostic::on_unimplemented(
        message = "a device closure cannot capture `{Self}`",
        label = "not a `DeviceType` or a buffer",
        note = "for a struct or enum of your own, add `#[derive(Clone, Copy, DeviceType)]`"
    )]
    pub trait Capturable {
        type Receiver;
    }

    /// Any other variable gets here.
    pub trait OtherVariable<T> {
        #[allow(clippy::wrong_self_convention)]
        fn into_receiver(&self) -> T::Receiver
        where
            T: Capturable,
        {
            unreachable!("no other variable can be captured")
        }
    }

    impl<T> OtherVariable<T> for Variable<'_, T> {}

    pub trait CaptureValue: DeviceType {
        fn lend_to_closure(self) -> Self {
            self
        }
    }

    impl<T: DeviceType> CaptureValue for T {}

    pub trait CaptureMemory {
        fn lend_to_closure(&self) -> Lent<&Self> {
            Lent(self)
        }
    }

    impl<T> CaptureMemory for Slice<T> {}
    impl<T: DeviceType> CaptureMemory for Arena<T> {}

    pub trait CaptureCut<T, const D: usize> {
        fn lend_to_closure(&self) -> Lent<Cut<&Slice<T>, D>>;
    }

    impl<T, S: Deref<Target = Slice<T>>, const D: usize> CaptureCut<T, D> for Cut<S, D> {
        fn lend_to_closure(&self) -> Lent<Cut<&Slice<T>, D>> {
            Lent(self.shared())
        }
    }

    pub trait CaptureView<T, const D: usize> {
        fn lend_to_closure(&self) -> Lent<Shaped<&Slice<T>, D>>;
    }

    impl<T, S: Deref<Target = Slice<T>>, const D: usize> CaptureView<T, D> for Shaped<S, D> {
        fn lend_to_closure(&self) -> Lent<Shaped<&Slice<T>, D>> {
            Lent(self.0.shaped(self.1))
        }
    }
}
