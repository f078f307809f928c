//! `#[device]` on each kind of item, and the derives.

mod data;
mod derived;
mod impls;
mod param_struct;
mod stand_in;
mod traits;

use crate::body::Function;
use crate::errors::Errors;
use crate::options::Options;
use crate::{barriers, companion, spelling, subset};
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::{Attribute, Block, DeriveInput, Item, ItemFn, Signature, Visibility, parse_quote};

pub fn device_type(item: &DeriveInput) -> TokenStream {
    data::device_type(item).unwrap_or_else(|error| stand_in::device_type(item, error))
}

pub fn kernel_param(item: &DeriveInput) -> TokenStream {
    param_struct::kernel_param(item).unwrap_or_else(|error| stand_in::kernel_param(item, error))
}

pub fn expand(options: &Options, tokens: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let expansion = match syn::parse2(tokens.clone()) {
        Ok(Item::Fn(item)) if item.sig.receiver().is_none() => function(item, options, &mut errors),
        Ok(Item::Impl(item)) => impls::expand(item, options, &mut errors),
        Ok(Item::Trait(item)) => traits::expand(item, options, &mut errors),
        Ok(Item::Struct(item)) => data::expand(&item.into(), options, &mut errors),
        Ok(Item::Enum(item)) => data::expand(&item.into(), options, &mut errors),
        Err(error) => {
            errors.add(error);
            tokens
        }
        Ok(other) => {
            let message = match other {
                Item::Fn(_) => "put `#[device]` on the whole `impl` block, not on one method",
                _ => "`#[device]` goes on a function, an `impl` block, a trait, a struct or an enum",
            };
            errors.add(syn::Error::new(Span::call_site(), message));
            tokens
        }
    };
    quote!(#errors #expansion)
}

fn function(mut item: ItemFn, options: &Options, errors: &mut Errors) -> TokenStream {
    if let Some(keyword) = item.sig.unsafety {
        errors.at(keyword, "a free device function cannot be `unsafe`; put an `unsafe` block inside it");
    }
    let signature = companion::signature(&item.sig, format_ident!("__device"), options);
    let function = Function { signature: &item.sig, is_free: true, tracks_caller: tracks_caller(&item.attrs) };
    let body = companion::body(function, &item.block, options, errors);
    let (namespace, conditions, quiet) =
        (namespace(&item, errors), companion::conditions(&item.attrs), companion::quiet());
    let private = options.private();
    let opaque = subset::returns_impl_trait(&item.sig)
        .then(|| quote!(#quiet pub const __RESULT: #private::OpaqueResult = #private::OpaqueResult;));
    host_version(&mut item.attrs, &mut item.sig, &mut item.block, options, errors);
    let (name, visibility) = (&item.sig.ident, &item.vis);
    if spelling::is_primitive(name) {
        return quote!(#item);
    }
    quote! {
        #item
        #namespace
        #conditions
        impl #name { #opaque #quiet #visibility #signature #body }
    }
}

/// An empty type with the function's name and visibility, so that every path to the function leads to it too.
pub fn namespace(function: &ItemFn, errors: &mut Errors) -> TokenStream {
    let (name, visibility) = (&function.sig.ident, &function.vis);
    if spelling::is_primitive(name) {
        errors.at(name, format_args!("a device function cannot be named `{name}`, since it would hide that type"));
    } else if spelling::case(name) != spelling::Case::Lower {
        errors.at(name, "a device function needs a lower-case name, which tells it from a constructor");
    }
    let (conditions, quiet) = (companion::conditions(&function.attrs), companion::quiet());
    quote!(#conditions #quiet #visibility enum #name {})
}

fn tracks_caller(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| attribute.path().is_ident("track_caller"))
}

/// Turns the function as written into the one that the host compiles.
fn host_version(
    attributes: &mut Vec<Attribute>,
    signature: &mut Signature,
    body: &mut Block,
    options: &Options,
    errors: &mut Errors,
) {
    if options.library {
        attributes.push(parse_quote!(#[allow(unused, clippy::all)]));
        *body = parse_quote!({ unreachable!("only device code can get here") });
    } else {
        barriers::prepare(signature, body, false, options, errors);
    }
}

/// The companion of a method. A method of a trait may have no body.
fn shadow_method(
    attributes: &[Attribute],
    visibility: &Visibility,
    signature: &Signature,
    body: Option<&Block>,
    options: &Options,
    errors: &mut Errors,
) -> syn::ImplItemFn {
    let function = Function { signature, is_free: false, tracks_caller: tracks_caller(attributes) };
    let body =
        body.map_or_else(|| companion::stand_in(options), |body| companion::body(function, body, options, errors));
    let (conditions, quiet) = (companion::conditions(attributes), companion::quiet());
    let mut method: syn::ImplItemFn = parse_quote!(#conditions #quiet #visibility fn placeholder() {});
    method.sig = companion::signature(signature, spelling::shadow(&signature.ident), options);
    // The body is large, and nothing needs it parsed.
    method.block.stmts = vec![syn::Stmt::Expr(syn::Expr::Verbatim(body), None)];
    method
}
