//! Structs and enums: `#[device]` describes one to the compiler, and `derive(DeviceType)` also lays it out.

use crate::errors::Errors;
use crate::options::Options;
use crate::{spelling, subset};
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Fields, Ident, Member, Meta, Token, Type, parse_quote};

pub struct Variant<'a> {
    pub name: &'a Ident,
    /// `Self` or `Self::Name`.
    pub path: TokenStream,
    pub fields: &'a Fields,
    discriminant: Option<&'a syn::Expr>,
}

impl Variant<'_> {
    /// A pattern that binds the fields to numbered names, and those names.
    pub fn pattern(&self, prefix: &str) -> (TokenStream, Vec<Ident>) {
        let (path, members) = (&self.path, self.fields.members());
        let names: Vec<_> = self
            .fields
            .iter()
            .enumerate()
            .map(|(at, field)| format_ident!("{prefix}{at}", span = field.ty.span()))
            .collect();
        (quote!(#path { #(#members: #names),* }), names)
    }
}

pub fn variants(item: &DeriveInput) -> syn::Result<Vec<Variant<'_>>> {
    match &item.data {
        Data::Struct(data) => {
            Ok(vec![Variant { name: &item.ident, path: quote!(Self), fields: &data.fields, discriminant: None }])
        }
        Data::Enum(data) if data.variants.is_empty() => {
            Err(Error::new_spanned(&item.ident, "a device enum needs a variant"))
        }
        Data::Enum(data) => Ok(data
            .variants
            .iter()
            .map(|syn::Variant { ident, fields, discriminant, .. }| Variant {
                name: ident,
                path: quote!(Self::#ident),
                fields,
                discriminant: discriminant.as_ref().map(|(_, value)| value),
            })
            .collect()),
        Data::Union(data) => Err(Error::new_spanned(data.union_token, "devices cannot have unions; use an enum")),
    }
}

/// The names listed in attributes such as `derive` and `repr`.
pub fn listed(item: &DeriveInput, attribute: &str) -> Vec<Ident> {
    let lists = item.attrs.iter().filter(|known| known.path().is_ident(attribute));
    let entries = lists.filter_map(|list| list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).ok());
    entries.flatten().map(|entry| spelling::last(entry.path()).clone()).collect()
}

pub fn expand(item: &DeriveInput, options: &Options, errors: &mut Errors) -> TokenStream {
    let derives = listed(item, "derive");
    let described = derives.iter().any(|name| name == "DeviceType" || name == "KernelParam");
    let additions = variants(item).and_then(|variants| {
        let description = if described { quote!() } else { describe(item, &variants, options)? };
        let twins = super::derived::twins(item, &variants, &derives, options, errors);
        let no_drop =
            (!derives.iter().any(|name| name == "Copy" || name == "KernelParam")).then(|| refuse_drop(item, options));
        Ok(quote!(#description #twins #no_drop))
    });
    let additions = additions.unwrap_or_else(Error::into_compile_error);
    quote!(#item #additions)
}

pub fn refuse_drop(item: &DeriveInput, options: &Options) -> TokenStream {
    let (name, private) = (&item.ident, options.private());
    if item.generics.params.is_empty() {
        let message = format!("device code never runs `Drop`, which `{name}` or one of its fields needs");
        return quote_spanned!(name.span()=> const _: () = ::core::assert!(!::core::mem::needs_drop::<#name>(), #message););
    }
    let (generics, arguments, where_clause) = item.generics.split_for_impl();
    quote_spanned! {name.span()=>
        #[automatically_derived]
        impl #generics #private::DeviceTypesCannotImplementDrop for #name #arguments #where_clause {}
    }
}

/// Implements `Nominal`, which gives the type's names and asks nothing of its generics.
pub fn describe(item: &DeriveInput, variants: &[Variant], options: &Options) -> syn::Result<TokenStream> {
    let (name, private) = (&item.ident, options.private());
    let repr = listed(item, "repr").into_iter().find(spelling::is_primitive).unwrap_or_else(|| format_ident!("isize"));
    let (mut base, mut offset) = (quote!(0), 0i128);
    let declarations = variants.iter().map(|variant| {
        if let Some(value) = variant.discriminant {
            (base, offset) = (quote!(({ let value: #repr = #value; value }) as i128), 0);
        }
        let (name, fields) =
            (spelling::name(variant.name), variant.fields.members().map(|member| spelling::member_name(&member)));
        let declaration =
            quote!(#private::Variant { name: #name, fields: &[#(#fields),*], discriminant: #base + #offset });
        offset += 1;
        declaration
    });
    let declarations: Vec<_> = declarations.collect();
    let kind = if matches!(item.data, Data::Enum(_)) { quote!(Enum) } else { quote!(Struct) };
    let (paths, indices, text) =
        (variants.iter().map(|variant| &variant.path), 0..variants.len(), spelling::name(name));
    let field_types = variants.iter().enumerate().map(|(index, variant)| {
        let types = variant.fields.iter().map(|field| &field.ty);
        quote!(#index => ::std::vec![#(#private::RustType::of::<#types>()),*])
    });
    let (generics, arguments, where_clause) = item.generics.split_for_impl();
    Ok(quote! {
        #[automatically_derived]
        #[diagnostic::do_not_recommend]
        impl #generics #private::Nominal for #name #arguments #where_clause {
            const ADT: &'static #private::Adt =
                &#private::Adt { name: #text, kind: #private::AdtKind::#kind, variants: &[#(#declarations),*] };

            fn variant(&self) -> usize {
                match *self { #(#paths { .. } => #indices,)* }
            }

            fn field_types(variant: usize) -> ::std::vec::Vec<#private::RustType> {
                match variant { #(#field_types,)* _ => ::std::vec::Vec::new() }
            }
        }
    })
}

fn check_field(ty: &Type, owner: &Ident, errors: &mut Errors) {
    let points = |name: &Ident| ["Box", "Rc", "Arc", "Weak", "Vec", "NonNull"].iter().any(|pointer| name == pointer);
    let has_reference = quote!(#ty).to_string().contains('&');
    let is_link = has_reference || spelling::mentions(ty, &|name| points(name) || name == "mut" || name == "const");
    if is_link && spelling::mentions(ty, &|name| name == owner || name == "Self") {
        errors.at(ty, format_args!(
            "a pointer means nothing on the other side; keep each `{owner}` in an `Arena`, and link them with `Option<Handle<{owner}>>`"
        ));
    } else if has_reference {
        errors.at(
            ty,
            "a `DeviceType` cannot hold a reference. For a struct of slices to pass to a kernel, derive `KernelParam`; \
                       for one that only lives inside a kernel, mark it `#[device]`",
        );
    } else {
        subset::check_type(ty, errors);
    }
}

pub fn late_device_attribute(item: &DeriveInput) -> Option<&syn::Attribute> {
    item.attrs.iter().find(|attribute| spelling::last(attribute.path()) == "device")
}

pub fn device_type(item: &DeriveInput) -> syn::Result<TokenStream> {
    let (options, variants, name) = (Options::of_derive(&item.attrs)?, variants(item)?, &item.ident);
    let mut errors = Errors::default();
    let types: Vec<&Type> = variants.iter().flat_map(|variant| variant.fields).map(|field| &field.ty).collect();
    types.iter().for_each(|ty| check_field(ty, name, &mut errors));
    if let Some(attribute) = late_device_attribute(item) {
        return Err(Error::new_spanned(attribute, "put `#[device]` above the derives, so that it can see them"));
    }
    errors.into_result()?;
    let (private, description) = (options.private(), describe(item, &variants, &options)?);
    let mut generics = item.generics.clone();
    for param in item.generics.type_params().map(|param| &param.ident) {
        // A parameter may stand only in a `PhantomData` or before `::`, so it is the fields that must be bounded.
        generics.make_where_clause().predicates.push(parse_quote!(#param: 'static + ::core::marker::Copy));
    }
    let is_generic =
        |ty: &&&Type| spelling::mentions(ty, &|name| item.generics.type_params().any(|param| param.ident == *name));
    let is_link = |ty: &&&Type| spelling::mentions(ty, &|other| other == name || other == "Self");
    for ty in types.iter().filter(is_generic).filter(|ty| !is_link(ty)) {
        generics.make_where_clause().predicates.push(parse_quote!(#ty: #private::DeviceType));
    }
    // Each use of a field's type has its span, so that rustc repeats one error and shows it once.
    let of = |ty: &Type| {
        let private = crate::parameter::respan(&private, ty.span());
        quote_spanned!(ty.span()=> <#ty as #private::DeviceType>)
    };
    let may_be_plain =
        matches!(item.data, Data::Struct(_)) && !listed(item, "repr").iter().any(|repr| repr == "packed");
    let plain_fields = types.iter().map(|ty| of(ty));
    let layout = match &item.data {
        Data::Struct(data) => {
            let (members, types) = (data.fields.members().collect::<Vec<Member>>(), types.iter().map(|ty| of(ty)));
            let fields = quote!(#(#private::Field { ty: #types::device_type(), offset: ::core::mem::offset_of!(Self, #members) }),*);
            quote!(#private::record::<Self>(::std::vec![#fields]))
        }
        _ => {
            let types =
                variants.iter().map(|variant| variant.fields.iter().map(|field| of(&field.ty)).collect::<Vec<_>>());
            let types = types.map(|types| quote!(::std::vec![#(#types::device_type()),*]));
            quote!(#private::Type::enumeration(<Self as #private::Nominal>::ADT, ::std::vec![#(#types),*]))
        }
    };
    let [ty, bytes, fields] = ["ty", "bytes", "fields"].map(|name| Ident::new(name, Span::mixed_site()));
    let (mut encodings, mut decodings) = (Vec::new(), Vec::new());
    for (index, variant) in variants.iter().enumerate() {
        let ((pattern, names), path, members) = (variant.pattern("__field"), &variant.path, variant.fields.members());
        let (types, at): (Vec<_>, Vec<_>) =
            variant.fields.iter().enumerate().map(|(at, field)| (of(&field.ty), at)).unzip();
        encodings.push(quote!(#pattern => {
            let #fields = #ty.fields(#index);
            #ty.write_tag(#index, #bytes);
            #(#types::encode(&#names, &#fields[#at].ty, &mut #bytes[#fields[#at].offset..]);)*
        }));
        let tag = if index + 1 == variants.len() { quote!(_) } else { quote!(#index) };
        decodings.push(quote!(#tag => {
            let #fields = #ty.fields(#index);
            #path { #(#members: #types::decode(&#fields[#at].ty, &#bytes[#fields[#at].offset..])),* }
        }));
    }
    let (impl_generics, arguments, where_clause) = generics.split_for_impl();
    let plain = may_be_plain.then(|| {
        let bounds = where_clause.map(|clause| clause.predicates.iter()).into_iter().flatten();
        // `for<'a>` lets a bound be false without being an error.
        quote!(#[automatically_derived] unsafe impl #impl_generics #private::Plain for #name #arguments
            where #(#bounds,)* for<'__any> Self: ::core::marker::Copy, #(for<'__any> #types: #private::Plain,)* {})
    });
    Ok(quote! {
        #description
        #plain

        #[automatically_derived]
        #[allow(unused_variables, clippy::all, clippy::pedantic)]
        unsafe impl #impl_generics #private::DeviceType for #name #arguments #where_clause {
            const PLAIN: bool = #may_be_plain #(&& #plain_fields::PLAIN)*;

            fn device_type() -> #private::Type { #layout }

            fn encode(&self, #ty: &#private::Type, #bytes: &mut [u8]) {
                match *self { #(#encodings)* }
            }

            fn decode(#ty: &#private::Type, #bytes: &[u8]) -> Self {
                match #ty.read_tag(#bytes) { #(#decodings)* }
            }
        }
    })
}
