//! What `lambda!` expands to.

use super::{Atomics, Cut, Inputs, Many, Param, Shaped, Whole};
use crate::launch::Arguments;
use crate::{Arena, ArenaMut, ArenaRef, Atomic, AtomicNumber, DeviceType, Item, Launch, Slice, View, ViewMut};
use crate::{Strided, StridedMut};
use cl_codegen::definition::{FloatMode, Inlining, KernelDef, Parameter};
use cl_lang::__private::{Slot, Thunk, callee, conjure};
use std::ops::Deref;

/// Method lookup finds the buffer or the value behind any number of references and guards. Each method binds the
/// capture and gives its type as the lambda sees it.
pub mod lending {
    use super::*;

    pub trait LendSlice<T> {
        fn lend_to_lambda<'k>(&'k self, arguments: &mut Arguments<'k>) -> Slot<&'k [T]>;
        fn lend_to_lambda_for_writing<'k>(&'k mut self, arguments: &mut Arguments<'k>) -> Slot<&'k mut [T]>;
    }

    impl<T: DeviceType> LendSlice<T> for Slice<T> {
        fn lend_to_lambda<'k>(&'k self, arguments: &mut Arguments<'k>) -> Slot<&'k [T]> {
            arguments.read(self);
            Slot::NEW
        }

        fn lend_to_lambda_for_writing<'k>(&'k mut self, arguments: &mut Arguments<'k>) -> Slot<&'k mut [T]> {
            arguments.write(self);
            Slot::NEW
        }
    }

    /// Binds the argument as a kernel's parameter of type `P` would.
    fn lend<'k, P: Param<Form>, Form>(argument: P::Argument<'k>, arguments: &mut Arguments<'k>) -> Slot<P> {
        P::bind(argument, arguments);
        Slot::NEW
    }

    pub trait LendAtomics<T> {
        fn lend_to_lambda_as_atomics<'k>(&'k mut self, arguments: &mut Arguments<'k>) -> Slot<&'k [Atomic<T>]>
        where
            T: AtomicNumber;
    }

    impl<T> LendAtomics<T> for Slice<T> {
        fn lend_to_lambda_as_atomics<'k>(&'k mut self, arguments: &mut Arguments<'k>) -> Slot<&'k [Atomic<T>]>
        where
            T: AtomicNumber,
        {
            lend::<&[Atomic<T>], Atomics>(self, arguments)
        }
    }

    pub trait LendView<T, const D: usize> {
        fn lend_to_lambda<'k>(&'k self, arguments: &mut Arguments<'k>) -> Slot<View<'k, T, D>>;
    }

    impl<T: DeviceType, S: Deref<Target = Slice<T>>, const D: usize> LendView<T, D> for Shaped<S, D> {
        fn lend_to_lambda<'k>(&'k self, arguments: &mut Arguments<'k>) -> Slot<View<'k, T, D>> {
            lend::<View<'k, T, D>, Many>(self.0.shaped(self.1), arguments)
        }
    }

    pub trait LendViewMut<T, const D: usize> {
        fn lend_to_lambda_for_writing<'k>(&'k mut self, arguments: &mut Arguments<'k>) -> Slot<ViewMut<'k, T, D>>;
    }

    impl<T: DeviceType, const D: usize> LendViewMut<T, D> for Shaped<&mut Slice<T>, D> {
        fn lend_to_lambda_for_writing<'k>(&'k mut self, arguments: &mut Arguments<'k>) -> Slot<ViewMut<'k, T, D>> {
            lend::<ViewMut<'k, T, D>, Many>(self.0.shaped_mut(self.1), arguments)
        }
    }

    pub trait LendCut<T, const D: usize> {
        fn lend_to_lambda<'k>(&'k self, arguments: &mut Arguments<'k>) -> Slot<Strided<'k, T, D>>;
    }

    impl<T: DeviceType, S: Deref<Target = Slice<T>>, const D: usize> LendCut<T, D> for Cut<S, D> {
        fn lend_to_lambda<'k>(&'k self, arguments: &mut Arguments<'k>) -> Slot<Strided<'k, T, D>> {
            lend::<Strided<'k, T, D>, Whole>(self.shared(), arguments)
        }
    }

    pub trait LendCutMut<T, const D: usize> {
        fn lend_to_lambda_for_writing<'k>(&'k mut self, arguments: &mut Arguments<'k>) -> Slot<StridedMut<'k, T, D>>;
    }

    impl<T: DeviceType, const D: usize> LendCutMut<T, D> for Cut<&mut Slice<T>, D> {
        fn lend_to_lambda_for_writing<'k>(&'k mut self, arguments: &mut Arguments<'k>) -> Slot<StridedMut<'k, T, D>> {
            lend::<StridedMut<'k, T, D>, Whole>(self.reborrow(), arguments)
        }
    }

    pub trait LendArena<T> {
        fn lend_to_lambda<'k>(&'k self, arguments: &mut Arguments<'k>) -> Slot<ArenaRef<'k, T>>;
        fn lend_to_lambda_for_writing<'k>(&'k mut self, arguments: &mut Arguments<'k>) -> Slot<ArenaMut<'k, T>>;
    }

    impl<T: DeviceType> LendArena<T> for Arena<T> {
        fn lend_to_lambda<'k>(&'k self, arguments: &mut Arguments<'k>) -> Slot<ArenaRef<'k, T>> {
            lend::<ArenaRef<'k, T>, Many>(self, arguments)
        }

        fn lend_to_lambda_for_writing<'k>(&'k mut self, arguments: &mut Arguments<'k>) -> Slot<ArenaMut<'k, T>> {
            lend::<ArenaMut<'k, T>, Many>(self, arguments)
        }
    }

    pub trait LendValue: DeviceType {
        fn lend_to_lambda(self, arguments: &mut Arguments) -> Slot<Self> {
            arguments.value(self);
            Slot::NEW
        }
    }

    impl<T: DeviceType> LendValue for T {}
}

pub fn parameter_of<P: Param<Form>, Form>(_: Slot<P>) -> Parameter {
    P::parameter()
}

pub fn on_host<'a, P: Param<Form>, Form>(_: Slot<P>, inputs: &mut Inputs<'a>) -> P::Borrowed<'a> {
    P::on_host(inputs)
}

/// Gives a closure's parameters their types.
pub fn host_body<Host: Copy + Fn(Item, &mut Inputs)>(body: Host) -> Host {
    body
}

/// # Safety
///
/// `Parameters` and `Host` must go through the slots that filled `arguments`, in the same order.
pub unsafe fn lambda<T, Parameters, Checks, Host>(
    _: T,
    _: Parameters,
    _: Checks,
    _: Host,
    arguments: Arguments,
) -> Launch<Item>
where
    T: Thunk,
    Parameters: Copy + Fn() -> Vec<Parameter>,
    Checks: Copy + Fn() -> bool,
    Host: Copy + Fn(Item, &mut Inputs),
{
    let define = || KernelDef {
        function: callee(Slot::<(T, ())>::NEW),
        parameters: [Parameter::Item].into_iter().chain(conjure::<Parameters>()()).collect(),
        overflow_checks: conjure::<Checks>()(),
        floats: FloatMode::Exact,
        inlining: Inlining::WhileSmall,
    };
    // SAFETY: the caller vouches for the inputs, and the executor for the thread.
    unsafe { Launch::new(define, |item, inputs| conjure::<Host>()(item, &mut Inputs::new(inputs)), arguments) }
}
