//! Closures that host code writes for a kernel to call.

use super::{Inputs, Param};
use crate::DeviceType;
use crate::launch::Arguments;
use cl_codegen::definition::Parameter;
use cl_lang::__private::{Slot, Thunk, callee, conjure};
use std::fmt;
use std::marker::PhantomData;

/// What a launch passes for a kernel's parameter of type `impl Fn(..)`. [`closure!`](crate::closure) makes one.
///
/// Generic host code that passes one on names it as `F: DeviceClosure<Host: Fn(T, T) -> T>`.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot take this closure",
    note = "write it inside `closure!`, as in `closure!(|x: f32| 2.0 * x)`"
)]
pub trait DeviceClosure: Copy + Send + Sync + sealed::Sealed {
    /// The same closure as host code.
    type Host: Copy;

    /// The closure, to call on the host.
    fn to_host(self) -> Self::Host;

    #[doc(hidden)]
    fn parameter() -> Parameter;

    #[doc(hidden)]
    fn bind(self, arguments: &mut Arguments);

    #[doc(hidden)]
    fn on_host(inputs: &mut Inputs) -> Self::Host;
}

mod sealed {
    pub trait Sealed {}
}

/// The values that a closure captured. `Code` holds a function that makes the host's closure of them, and a thunk.
#[derive(Clone, Copy)]
pub struct Closure<Captures, Code>(Captures, PhantomData<fn() -> Code>);

pub fn closure<Captures: DeviceType, Make: Copy + Fn(Captures) -> Host, Host, T: Thunk>(
    captures: Captures,
    _: Make,
    _: T,
) -> Closure<Captures, (Make, T)> {
    Closure(captures, PhantomData)
}

impl<Captures, Code> sealed::Sealed for Closure<Captures, Code> {}

impl<Captures: DeviceType, Make: Copy + Fn(Captures) -> Host, Host: Copy, T: Thunk> DeviceClosure
    for Closure<Captures, (Make, T)>
{
    type Host = Host;

    fn to_host(self) -> Host {
        conjure::<Make>()(self.0)
    }

    fn parameter() -> Parameter {
        Parameter::Closure(callee(Slot::<(T, ())>::NEW), Box::new(Captures::parameter()))
    }

    fn bind(self, arguments: &mut Arguments) {
        arguments.value(self.0);
    }

    fn on_host(inputs: &mut Inputs) -> Host {
        conjure::<Make>()(Captures::on_host(inputs))
    }
}

impl<Captures, Code> fmt::Debug for Closure<Captures, Code> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Closure").finish_non_exhaustive()
    }
}
