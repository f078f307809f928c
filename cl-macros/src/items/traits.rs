//! `#[device] trait`: each method gets its companion in the trait itself.

use super::{host_version, shadow_method};
use crate::errors::Errors;
use crate::options::Options;
use crate::subset;
use crate::twins::AddTwins;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::visit_mut::VisitMut;
use syn::{ItemTrait, TraitItem, Visibility, parse_quote};

/// An unmarked impl could override a method that the device would then take from the trait. Only a marked impl has
/// this required item, and rustc's error gives its name when either side lacks it.
pub fn marker() -> TokenStream {
    quote!(fn device_attribute_on_both_trait_and_impl())
}

pub fn expand(mut item: ItemTrait, options: &Options, errors: &mut Errors) -> TokenStream {
    let mut twins = AddTwins(options);
    twins.visit_generics_mut(&mut item.generics);
    twins.extend(&mut item.supertraits);
    // A trait stays `dyn` compatible if its companions are only for sized types.
    let only_sized = !options.library && !options.for_slices;
    let mut shadows = Vec::new();
    for member in &mut item.items {
        match member {
            TraitItem::Type(associated) => twins.visit_trait_item_type_mut(associated),
            TraitItem::Fn(method) => {
                let body = method.default.as_ref();
                let mut shadow =
                    shadow_method(&method.attrs, &Visibility::Inherited, &method.sig, body, options, errors);
                if only_sized {
                    shadow.sig.generics.make_where_clause().predicates.push(parse_quote!(Self: ::core::marker::Sized));
                }
                let syn::ImplItemFn { attrs, sig, .. } = &shadow;
                // A stand-in has no type to give for `impl Trait`.
                let required = body.is_none() && (options.library || subset::returns_impl_trait(&method.sig));
                shadows.push(TraitItem::Verbatim(if required {
                    quote!(#(#attrs)* #sig;)
                } else {
                    shadow.to_token_stream()
                }));
                if let Some(body) = &mut method.default {
                    host_version(&mut method.attrs, &mut method.sig, body, options, errors);
                }
            }
            TraitItem::Macro(invocation) => {
                errors.at(invocation, "a macro cannot be expanded inside a device trait; have it write the whole trait")
            }
            _ => {}
        }
    }
    if options.library {
        item.items.retain(|member| !matches!(member, TraitItem::Fn(_)));
    } else {
        let marker = marker();
        item.items.push(parse_quote!(#[doc(hidden)] #[allow(dead_code)] #marker where Self: ::core::marker::Sized;));
    }
    item.items.extend(shadows);
    item.into_token_stream()
}
