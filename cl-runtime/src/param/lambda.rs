//! What `lambda!` expands to.

use super::{Inputs, Param};
use crate::launch::Arguments;
use crate::{DeviceType, Item, Launch, Slice};
use cl_codegen::definition::{FloatMode, KernelDef, Parameter};
use cl_lang::__private::{Slot, Thunk, callee, conjure};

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

pub fn on_host<P: Param<Form>, Form>(_: Slot<P>, inputs: &mut Inputs) -> P {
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
    };
    // SAFETY: the caller vouches for the inputs, and the executor for the thread.
    unsafe { Launch::new(define, |item, inputs| conjure::<Host>()(item, &mut Inputs::new(inputs)), arguments) }
}
