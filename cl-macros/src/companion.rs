//! The companion of a function: a function of the same signature that is never called, and whose return type carries
//! a closure that builds the function's definition.

use crate::body::{self, Function};
use crate::errors::Errors;
use crate::options::Options;
use crate::twins::AddTwins;
use crate::{spelling, subset};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::visit_mut::VisitMut;
use syn::{Attribute, Block, FnArg, Ident, ReturnType, Signature, Type, parse_quote};

/// The user's code is linted where they wrote it, and not again in its copy.
pub fn quiet() -> TokenStream {
    quote! {
        #[doc(hidden)]
        #[allow(
            warnings, unused, nonstandard_style, missing_docs, missing_debug_implementations, unreachable_pub,
            unused_qualifications, unused_results, trivial_numeric_casts, overflowing_literals,
            irrefutable_let_patterns, clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction
        )]
    }
}

/// The attributes that a companion must share with its item.
pub fn conditions(attributes: &[Attribute]) -> TokenStream {
    let conditions = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    quote!(#(#conditions)*)
}

pub fn argument_name(index: usize) -> Ident {
    format_ident!("__argument{index}")
}

pub fn signature(original: &Signature, name: Ident, options: &Options) -> Signature {
    let private = options.private();
    let mut signature =
        Signature { ident: name, constness: None, unsafety: None, asyncness: None, abi: None, ..original.clone() };
    let mut mode = quote!(#private::Shared);
    for (index, input) in signature.inputs.iter_mut().enumerate() {
        match input {
            FnArg::Receiver(receiver) if receiver.reference.is_none() => receiver.mutability = None,
            FnArg::Receiver(receiver) if receiver.mutability.is_some() => mode = quote!(#private::Mutable),
            FnArg::Receiver(_) => {}
            FnArg::Typed(typed) => {
                let name = argument_name(index);
                (typed.attrs, typed.pat) = (Vec::new(), parse_quote!(#name));
            }
        }
    }
    AddTwins(options).visit_signature_mut(&mut signature);
    let result = match &signature.output {
        ReturnType::Type(_, ty) if matches!(spelling::bare(ty), Type::Never(_)) => quote!(#private::Never),
        ReturnType::Type(_, ty) => quote!(#ty),
        ReturnType::Default => quote!(()),
    };
    signature.output = parse_quote!(-> #private::Sig<#result, impl #private::Thunk, #mode>);
    signature
}

/// The body of a companion with nothing to say: one for a function with errors, or without a body.
pub fn stand_in(options: &Options) -> TokenStream {
    let private = options.private();
    quote!({ #private::Sig::new(#private::undefined) })
}

pub fn body(function: Function, block: &Block, options: &Options, errors: &mut Errors) -> TokenStream {
    let mut own = Errors::default();
    subset::check_signature(function.signature, &mut own);
    if subset::returns_impl_trait(function.signature) && !function.is_free && function.signature.receiver().is_none() {
        own.at(&function.signature.output, subset::OPAQUE_WITHOUT_RECEIVER);
    }
    let (preamble, thunk) = body::translate(function, block, options, &mut own);
    let private = options.private();
    let body = match (own.is_empty(), subset::returns_impl_trait(function.signature)) {
        (true, false) => quote!({ #preamble #private::Sig::new(#thunk) }),
        (true, true) => {
            quote!({ #preamble let __result = #private::Slot::NEW; #private::Sig::giving(__result, #thunk) })
        }
        (false, false) => stand_in(options),
        // rustc shows each error once, and asks no body with one for its hidden type.
        (false, true) => quote!({ #own }),
    };
    errors.append(own);
    body
}
