//! The parts of the real library that generated kernels call.
//!
//! In a user's kernel, rustc finds the definition of each method. Here it does so once, when the fuzzer is built, for
//! every method and type that the generator may use. That relies on how the macros name a method's companion.

/// The [`Chain`] of `receiver.first(..).second(..)`, given the types of the receiver and of the arguments, with a slot
/// that holds the type of the result.
macro_rules! typed_chain {
    ($receiver:ty $(, $name:ident($($argument:ty),*))*) => {{
        use cl_runtime::__private::Slot;
        let value = Slot::<$receiver>::NEW;
        #[allow(unused_mut)]
        let mut methods = Vec::new();
        $(
            let companion = Slot::NEW;
            let result = Slot::NEW;
            // As in a companion, the code after the loop is given types, but its borrows are not checked.
            #[allow(unreachable_code, unused_variables, clippy::empty_loop)]
            let _ = || {
                loop {}
                use cl_runtime::__private as probe;
                pastey::paste! {
                    let _ = probe::tie(
                        result,
                        probe::get(value).[<$name _on_the_device>]($(probe::any::<$argument>()),*).returned(companion),
                    );
                }
            };
            methods.push($crate::library::Method {
                name: stringify!($name),
                arguments: <[&str]>::len(&[$(stringify!($argument)),*]),
                callee: cl_runtime::__private::callee(companion),
            });
            let value = result;
        )*
        ($crate::library::Chain(methods), value)
    }};
}

macro_rules! chain {
    ($($description:tt)*) => { typed_chain!($($description)*).0 };
}

pub mod arithmetic;
pub mod cooperation;
pub mod iterators;
pub mod memory;
pub mod operators;

use cl_codegen::definition::Callee;

#[derive(Clone, Copy)]
pub struct Method {
    pub name: &'static str,
    /// How many it takes after its receiver.
    pub arguments: usize,
    pub callee: Callee,
}

/// Methods, each of which is called on the result of the one before.
#[derive(Clone)]
pub struct Chain(pub Vec<Method>);

impl Chain {
    pub fn arguments(&self) -> usize {
        self.0.iter().map(|method| method.arguments).sum()
    }
}
