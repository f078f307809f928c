//! Device versions of std's derives. Each is written out as the derive would, and compiled like a `#[device]` impl.

use super::data::Variant;
use crate::errors::Errors;
use crate::options::Options;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::{DeriveInput, Ident, ItemImpl, parse_quote};

pub fn twins(
    item: &DeriveInput,
    variants: &[Variant],
    derives: &[Ident],
    options: &Options,
    errors: &mut Errors,
) -> TokenStream {
    let (name, private, ordering) = (&item.ident, options.private(), quote!(::core::cmp::Ordering));
    let by_variant = quote!(#private::compare_variants(self, other));
    let mut twins = TokenStream::new();
    for derive in derives {
        let (home, method) = match &derive.to_string()[..] {
            "PartialEq" => {
                let arms = pairs(variants, |fields| {
                    let equal = fields.iter().map(|(a, b)| quote_spanned!(a.span()=> *#a == *#b));
                    quote!(true #(&& #equal)*)
                });
                (quote!(cmp), quote!(fn eq(&self, other: &Self) -> bool { match (self, other) { #arms _ => false } }))
            }
            "PartialOrd" => {
                let equal = quote!(::core::option::Option::Some(#ordering::Equal));
                let arms = pairs(variants, |fields| first_difference(fields, &quote!(partial_cmp), &equal));
                let body = quote!(match (self, other) { #arms _ => ::core::option::Option::Some(#by_variant) });
                (
                    quote!(cmp),
                    quote!(fn partial_cmp(&self, other: &Self) -> ::core::option::Option<#ordering> { #body }),
                )
            }
            "Ord" => {
                let arms = pairs(variants, |fields| first_difference(fields, &quote!(cmp), &quote!(#ordering::Equal)));
                (
                    quote!(cmp),
                    quote!(fn cmp(&self, other: &Self) -> #ordering { match (self, other) { #arms _ => #by_variant } }),
                )
            }
            // The library clones whatever is `Copy`.
            "Clone" if !derives.iter().any(|derive| derive == "Copy") => {
                let arms = variants.iter().map(|variant| {
                    let ((pattern, names), path, members) =
                        (variant.pattern("__a"), &variant.path, variant.fields.members());
                    let value = quote!(#path { #(#members: (*#names).clone()),* });
                    quote!(#pattern => #value,)
                });
                (quote!(clone), quote!(fn clone(&self) -> Self { match self { #(#arms)* } }))
            }
            _ => continue,
        };
        let mut generics = item.generics.clone();
        generics.type_params_mut().for_each(|param| param.bounds.push(parse_quote!(::core::#home::#derive)));
        let (generics, arguments, where_clause) = generics.split_for_impl();
        let written: ItemImpl =
            parse_quote!(impl #generics #private::twin::#derive for #name #arguments #where_clause { #method });
        super::impls::with_companions(&written, options, errors).to_tokens(&mut twins);
    }
    twins
}

/// An arm for two values of each variant that has fields, or of a unit variant where `body` must see it.
fn pairs(variants: &[Variant], body: impl Fn(&[(Ident, Ident)]) -> TokenStream) -> TokenStream {
    let arms = variants.iter().map(|variant| {
        let ((left, a), (right, b)) = (variant.pattern("__a"), variant.pattern("__b"));
        let body = body(&a.into_iter().zip(b).collect::<Vec<_>>());
        quote!((#left, #right) => #body,)
    });
    quote!(#(#arms)*)
}

fn first_difference(fields: &[(Ident, Ident)], compare: &TokenStream, equal: &TokenStream) -> TokenStream {
    fields
        .iter()
        .rev()
        .fold(equal.clone(), |rest, (a, b)| quote!(match #a.#compare(#b) { #equal => #rest, __order => __order }))
}
