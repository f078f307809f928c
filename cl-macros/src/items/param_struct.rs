//! `derive(KernelParam)`: a struct that stands for several kernel parameters, and its counterpart for the launch.

use super::data::{describe, refuse_drop, variants};
use crate::errors::Errors;
use crate::options::Options;
use crate::parameter::{Kind, SetLifetimes, inputs_for};
use crate::subset;
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::visit_mut::VisitMut;
use syn::{Data, DeriveInput, Error, Fields, GenericParam, Lifetime, parse_quote};

pub fn kernel_param(item: &DeriveInput) -> syn::Result<TokenStream> {
    let Data::Struct(syn::DataStruct { fields: fields @ Fields::Named(_), .. }) = &item.data else {
        return Err(Error::new_spanned(&item.ident, "`KernelParam` is for structs with named fields"));
    };
    if item.generics.lifetimes().count() != 1 {
        return Err(Error::new_spanned(
            &item.ident,
            "a `KernelParam` has one lifetime; for a struct of values, derive `DeviceType`",
        ));
    }
    let mut errors = Errors::default();
    fields.iter().for_each(|field| subset::check_type(&field.ty, &mut errors));
    errors.into_result()?;
    let options = Options::of_derive(&item.attrs)?;
    let (private, description) = (options.private(), describe(item, &variants(item)?, &options)?);
    let (name, visibility, launch) = (&item.ident, &item.vis, Lifetime::new("'launch", Span::call_site()));
    let mut generics = item.generics.clone();
    generics.type_params_mut().for_each(|param| param.bounds.push(parse_quote!(#private::DeviceType)));
    let mut launch_generics = generics.clone();
    launch_generics.params.iter_mut().for_each(|param| {
        if let GenericParam::Lifetime(param) = param {
            param.lifetime = launch.clone();
        }
    });
    let (mut declarations, mut bindings, mut params, mut refreshes) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    // With `for`, a bound that never holds is no error, and only leaves the impl unused.
    let mut copyable = launch_generics.clone().make_where_clause().clone();
    for syn::Field { attrs, vis, ident, ty, .. } in fields {
        let (kind, mut launched) = (Kind::of(ty), ty.clone());
        SetLifetimes(&launch).visit_type_mut(&mut launched);
        let (param, docs) =
            (kind.param(ty, &private), attrs.iter().filter(|attribute| attribute.path().is_ident("doc")));
        if matches!(kind, Kind::FixedLocal) {
            bindings.push(quote!(#param::bind((), arguments);));
        } else {
            let argument = Kind::of(&launched).argument(&launched, &generics, &launch, &private);
            declarations.push(quote!(#(#docs)* #vis #ident: #argument));
            copyable.predicates.push(parse_quote!(for<'any> #argument: ::core::marker::Copy));
            bindings.push(quote!(#param::bind(argument.#ident, arguments);));
        }
        refreshes.push(quote!(#param::refresh(&mut self.#ident);));
        params.push(param);
    }
    let (arguments_name, members) = (format_ident!("{name}Args"), fields.members());
    let sources = fields.iter().map(|field| inputs_for(&field.ty, quote!(inputs)));
    let no_drop = refuse_drop(item, &options);
    let doc = format!("What a launch passes for a [`{name}`]. It is `Copy` if it only reads.");
    let (impl_generics, arguments, where_clause) = generics.split_for_impl();
    let (launch_impl_generics, launch_arguments, _) = launch_generics.split_for_impl();
    Ok(quote! {
        #description
        #no_drop

        #[doc = #doc]
        #[allow(missing_debug_implementations, unreachable_pub)]
        #visibility struct #arguments_name #launch_generics #where_clause { #(#declarations),* }

        #[automatically_derived]
        impl #launch_impl_generics ::core::marker::Copy for #arguments_name #launch_arguments #copyable {}

        #[automatically_derived]
        impl #launch_impl_generics ::core::clone::Clone for #arguments_name #launch_arguments #copyable {
            fn clone(&self) -> Self {
                *self
            }
        }

        #[automatically_derived]
        unsafe impl #impl_generics #private::Param<#private::Whole> for #name #arguments #where_clause {
            type Argument<#launch> = #arguments_name #launch_arguments;
            type Borrowed<#launch> = #name #launch_arguments;

            fn parameter() -> #private::Parameter {
                #private::Parameter::Struct(<Self as #private::Nominal>::ADT, ::std::vec![#(#params::parameter()),*])
            }

            fn bind<#launch: 'running, 'running>(
                argument: Self::Argument<#launch>,
                arguments: &mut #private::Arguments<'running>,
            ) {
                #(#bindings)*
            }

            fn on_host<#launch>(inputs: &mut #private::Inputs<#launch>) -> Self::Borrowed<#launch> {
                #name { #(#members: #params::on_host(#sources)),* }
            }

            fn refresh(&mut self) {
                #(#refreshes)*
            }
        }
    })
}
