//! `#[device] impl`. Where the companions go depends on what is implemented.

use super::{host_version, shadow_method};
use crate::errors::Errors;
use crate::options::Options;
use crate::twins::{self, AddTwins};
use crate::{companion, spelling};
use proc_macro2::TokenStream;
use quote::quote;
use syn::visit_mut::VisitMut;
use syn::{Ident, ImplItem, ImplItemFn, ItemImpl, Type, Visibility, parse_quote};

pub fn expand(mut item: ItemImpl, options: &Options, errors: &mut Errors) -> TokenStream {
    let path = item.trait_.as_ref().map(|(_, path, _)| path.clone());
    match path.as_ref().map(|path| spelling::last(path).to_string()).as_deref() {
        Some("Drop") => {
            errors.at(&path, "device code never runs `Drop`; remove the impl, or keep the type on the host")
        }
        Some("Deref" | "DerefMut") => errors.at(&path, "device code cannot go through `Deref`; name the field"),
        _ => {}
    }
    if !errors.is_empty() {
        return quote!(#item);
    }
    let mut device = with_companions(&item, options, errors);
    for member in &mut item.items {
        if let ImplItem::Fn(method) = member {
            host_version(&mut method.attrs, &mut method.sig, &mut method.block, options, errors);
        }
    }
    let Some(path) = path else {
        return options
            .extension
            .as_ref()
            .map_or_else(|| quote!(#item #device), |name| extension(name, device.clone()));
    };
    match twins::twin_of(&path, options).filter(|_| !options.library || options.with_std) {
        // `Eq` has no methods, and the host evaluates `Default`.
        Some(_) if ["Eq", "Default"].iter().any(|name| spelling::last(&path) == name) => quote!(#item),
        Some(twin) => {
            device.trait_.iter_mut().for_each(|(_, path, _)| *path = twin.clone());
            device.attrs.push(parse_quote!(#[diagnostic::do_not_recommend]));
            if spelling::last(&path) == "IntoIterator" {
                device.items.push(parse_quote!(type Device = <Self as #path>::IntoIter;));
            }
            quote!(#item #device)
        }
        None => {
            let marker = super::traits::marker();
            if options.library {
                item.items.retain(|member| !matches!(member, ImplItem::Fn(_)));
                // Errors would otherwise list the library's impls, under paths that users cannot name.
                item.attrs.retain(|attribute| spelling::last(attribute.path()) != "do_not_recommend");
                item.attrs.push(parse_quote!(#[diagnostic::do_not_recommend]));
            } else {
                item.items.push(parse_quote!(#[doc(hidden)] #marker {}));
            }
            item.generics = device.generics;
            item.items.extend(device.items);
            quote!(#item)
        }
    }
}

/// A copy of the block that has twin bounds, and companions in place of its items.
pub fn with_companions(item: &ItemImpl, options: &Options, errors: &mut Errors) -> ItemImpl {
    let shadow = |member: &ImplItem| match member {
        ImplItem::Fn(ImplItemFn { attrs, vis, sig, block, .. }) => {
            Some(ImplItem::Fn(shadow_method(attrs, vis, sig, Some(block), options, errors)))
        }
        ImplItem::Macro(invocation) => {
            errors.at(invocation, "a macro cannot be expanded inside a device impl; have it write the whole block");
            None
        }
        _ => None,
    };
    let conditions = companion::conditions(&item.attrs);
    let mut device: ItemImpl = parse_quote!(#conditions #[allow(clippy::all, clippy::pedantic)] impl () {});
    (device.generics, device.trait_, device.self_ty) =
        (item.generics.clone(), item.trait_.clone(), item.self_ty.clone());
    device.items = item.items.iter().filter_map(shadow).collect();
    AddTwins(options).visit_generics_mut(&mut device.generics);
    device
}

/// Declares a trait for the methods that the library adds to a foreign type.
fn extension(name: &Ident, mut device: ItemImpl) -> TokenStream {
    let mut declarations = Vec::new();
    for member in &mut device.items {
        if let ImplItem::Fn(ImplItemFn { attrs, vis, sig, .. }) = member {
            *vis = Visibility::Inherited;
            declarations.push(quote!(#(#attrs)* #sig;));
        }
    }
    let (generics, (_, arguments, where_clause)) = (&device.generics, device.generics.split_for_impl());
    let sized = (!matches!(*device.self_ty, Type::Slice(_))).then(|| quote!(: Sized));
    let declaration = quote!(#[doc(hidden)] pub trait #name #generics #sized #where_clause { #(#declarations)* });
    device.trait_ = Some((None, parse_quote!(#name #arguments), Default::default()));
    quote!(#declaration #device)
}
