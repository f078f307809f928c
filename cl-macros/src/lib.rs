//! The procedural macros of `cl-runtime`, which documents and re-exports them.
//!
//! A macro sees only tokens, and never guesses a type. It leaves the user's item as it is, and adds a *companion*: the
//! body as a constant syntax tree, and a copy of the body that never runs, in which rustc resolves each type, callee
//! and constant that the tree refers to. `docs/architecture.md` walks through an expansion.

mod barriers;
mod body;
mod braces;
mod companion;
mod errors;
mod fragments;
mod items;
mod kernel;
mod lambda;
mod options;
mod parameter;
mod spelling;
mod subset;
mod twins;

use fragments::made_visible;
use options::{Attribute, Options};
use proc_macro::TokenStream;

/// Makes a function a kernel.
#[proc_macro_attribute]
pub fn kernel(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let (options, error) = Options::parse(arguments.into(), Attribute::Kernel);
    [error, kernel::expand(&options, made_visible(item.into()))].into_iter().map(TokenStream::from).collect()
}

/// Makes a function, an impl block, a trait or a type usable in kernels.
#[proc_macro_attribute]
pub fn device(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let (options, error) = Options::parse(arguments.into(), Attribute::Device);
    [error, items::expand(&options, made_visible(item.into()))].into_iter().map(TokenStream::from).collect()
}

/// `#[device]` for the language's own library, whose code needs no host version.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn library(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let (options, error) = Options::parse(arguments.into(), Attribute::Library);
    [error, items::expand(&options, item.into())].into_iter().map(TokenStream::from).collect()
}

/// Lets a struct or enum live in buffers and be passed to kernels.
#[proc_macro_derive(DeviceType, attributes(device_type))]
pub fn derive_device_type(item: TokenStream) -> TokenStream {
    items::device_type(&syn::parse_macro_input!(item)).into()
}

/// Lets a struct of slices and values be one kernel parameter.
#[proc_macro_derive(KernelParam, attributes(device_type))]
pub fn derive_kernel_param(item: TokenStream) -> TokenStream {
    items::kernel_param(&syn::parse_macro_input!(item)).into()
}

/// The body of `lambda!`, which passes the crate's path first.
#[doc(hidden)]
#[proc_macro]
pub fn lambda(input: TokenStream) -> TokenStream {
    syn::parse2(made_visible(input.into())).map_or_else(syn::Error::into_compile_error, lambda::launch).into()
}

/// The body of `closure!`, which passes the crate's path first.
#[doc(hidden)]
#[proc_macro]
pub fn closure(input: TokenStream) -> TokenStream {
    syn::parse2(made_visible(input.into())).map_or_else(syn::Error::into_compile_error, lambda::operation).into()
}
