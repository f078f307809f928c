//! Closures that host code writes for a kernel to call.

use super::Inputs;
use super::capture::Captures;
use crate::DeviceType;
use crate::launch::Arguments;
use cl_codegen::definition::Parameter;
use cl_lang::__private::{Slot, Thunk, callee, conjure};
use std::fmt;
use std::marker::PhantomData;

/// What a launch passes for a kernel's parameter of type `impl Fn(..)`. [`closure!`](crate::closure) makes one.
///
/// It may borrow buffers. Generic host code that passes one on names it as `F: KernelClosure<Native: Fn(T, T) -> T>`.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot take this closure",
    note = "write it inside `closure!`, as in `closure!(|x: f32| 2.0 * x)`"
)]
pub trait KernelClosure: Copy + Send + Sync + sealed::Sealed {
    /// The closure as the host executor runs it.
    type Native: Copy;

    #[doc(hidden)]
    fn parameter() -> Parameter;

    #[doc(hidden)]
    fn bind<'k>(self, arguments: &mut Arguments<'k>)
    where
        Self: 'k;

    #[doc(hidden)]
    fn on_host(inputs: &mut Inputs) -> Self::Native;
}

/// A [`KernelClosure`] that captures only values, and so can be kept for ever and called on the host.
///
/// Generic host code names it as `F: DeviceClosure<Host: Fn(T, T) -> T>`.
#[diagnostic::on_unimplemented(
    message = "this is not a `closure!` that captures only values",
    note = "to accept one that reads a buffer, use the bound `KernelClosure`"
)]
pub trait DeviceClosure: KernelClosure<Native = <Self as DeviceClosure>::Host> + 'static {
    /// The same closure as host code.
    type Host: Copy;

    /// The closure, to call on the host.
    fn to_host(self) -> Self::Host;
}

mod sealed {
    pub trait Sealed {}
}

/// `<&'k F as Outliving>::Itself` is `F`, and as a parameter's type it makes `F` outlive `'k`. A `where` clause would
/// too, but then the function could no longer be passed where it must work for any lifetime.
pub trait Outliving {
    type Itself;
}

impl<F> Outliving for &F {
    type Itself = F;
}

/// What a closure captured. `Code` holds a function that makes the host's closure of that, and a thunk.
#[derive(Clone, Copy)]
pub struct Closure<Captures, Code>(Captures, PhantomData<fn() -> Code>);

pub fn closure<C: Captures, Make: Copy + Fn(C::Seen) -> Host, Host, T: Thunk>(
    captures: C,
    _: Make,
    _: T,
) -> Closure<C, (Make, T)> {
    Closure(captures, PhantomData)
}

impl<Captures, Code> sealed::Sealed for Closure<Captures, Code> {}

impl<C: Captures, Make: Copy + Fn(C::Seen) -> Host, Host: Copy, T: Thunk> KernelClosure for Closure<C, (Make, T)> {
    type Native = Host;

    fn parameter() -> Parameter {
        Parameter::Closure(callee(Slot::<(T, ())>::NEW), Box::new(C::parameter()))
    }

    fn bind<'k>(self, arguments: &mut Arguments<'k>)
    where
        Self: 'k,
    {
        self.0.bind(arguments);
    }

    fn on_host(inputs: &mut Inputs) -> Host {
        conjure::<Make>()(C::on_host(inputs))
    }
}

impl<C, Make, Host, T> DeviceClosure for Closure<C, (Make, T)>
where
    C: DeviceType + Captures<Seen = C>,
    Make: Copy + Fn(C) -> Host + 'static,
    Host: Copy,
    T: Thunk + 'static,
{
    type Host = Host;

    fn to_host(self) -> Host {
        conjure::<Make>()(self.0)
    }
}

impl<Captures, Code> fmt::Debug for Closure<Captures, Code> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Closure").finish_non_exhaustive()
    }
}
