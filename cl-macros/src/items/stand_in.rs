//! What a derive leaves when it fails, so that its error is not followed by one for each use of the type.

use crate::errors;
use crate::options::Options;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{DeriveInput, Error, parse_quote};

pub fn device_type(item: &DeriveInput, error: Error) -> TokenStream {
    let (name, private, mut generics) = (&item.ident, private(item), item.generics.clone());
    // `#[device]` below the derives describes the type itself.
    let description = super::data::late_device_attribute(item).is_none().then(|| description(item));
    let (report, anything) = (error.to_compile_error(), anything(error));
    // These bounds vouch even for a type that is not `Copy`.
    generics.make_where_clause().predicates.extend::<[syn::WherePredicate; 2]>([
        parse_quote!(Self: 'static),
        parse_quote!(#anything: ::core::marker::Copy + ::core::marker::Send + ::core::marker::Sync),
    ]);
    let (generics, arguments, where_clause) = generics.split_for_impl();
    quote! {
        #report
        #description

        unsafe impl #generics #private::Plain for #name #arguments #where_clause {}

        unsafe impl #generics #private::DeviceType for #name #arguments #where_clause {
            const PLAIN: bool = false;
            fn device_type() -> #private::Type { loop {} }
            fn encode(&self, _: &#private::Type, _: &mut [u8]) {}
            fn decode(_: &#private::Type, _: &[u8]) -> Self { loop {} }
        }
    }
}

pub fn kernel_param(item: &DeriveInput, error: Error) -> TokenStream {
    let (name, visibility, private, description) = (&item.ident, &item.vis, private(item), description(item));
    let (report, anything, arguments_name) = (error.to_compile_error(), anything(error), format_ident!("{name}Args"));
    let (generics, arguments, where_clause) = item.generics.split_for_impl();
    quote! {
        #report
        #description

        #visibility type #arguments_name = #anything;

        unsafe impl #generics #private::Param<#private::Whole> for #name #arguments #where_clause {
            type Argument<'launch> = #anything;
            type Borrowed<'launch> = Self;
            fn parameter() -> #private::Parameter { loop {} }
            fn bind<'kept: 'launch, 'launch>(_: Self::Argument<'kept>, _: &mut #private::Arguments<'launch>) {}
            fn on_host<'launch>(_: &mut #private::Inputs<'launch>) -> Self::Borrowed<'launch> { loop {} }
        }
    }
}

fn anything(error: Error) -> TokenStream {
    error.into_iter().take(1).map(errors::as_type).collect()
}

fn private(item: &DeriveInput) -> TokenStream {
    Options::of_derive(&item.attrs).unwrap_or_default().private()
}

fn description(item: &DeriveInput) -> TokenStream {
    let (name, private, (generics, arguments, where_clause)) =
        (&item.ident, private(item), item.generics.split_for_impl());
    quote! {
        impl #generics #private::Nominal for #name #arguments #where_clause {
            const ADT: &'static #private::Adt = #private::Adt::TUPLE;
            fn variant(&self) -> usize { 0 }
            fn field_types(_: usize) -> ::std::vec::Vec<#private::RustType> { loop {} }
        }
    }
}
