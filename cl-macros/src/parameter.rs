//! How a kernel parameter is passed, as far as its spelling decides.
//!
//! Each name here is one that a user's own parameter cannot have, so the list is closed. A new kind of parameter is
//! a [`Kind::Struct`] or a [`Kind::Other`], and implements `Param<Whole>`.

use crate::spelling;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{GenericArgument, Generics, Lifetime, PathArguments, Type};

pub enum Kind<'a> {
    /// `&[T]`, `&mut [T]`, `&T` or `&mut T`.
    Buffer { element: &'a Type, writable: bool, single: bool },
    /// The same of atomics.
    Atomic { single: bool },
    /// `Local<[T; N]>`, which the launch does not mention.
    FixedLocal,
    /// `Local<[T]>`.
    Local,
    /// A view, or another of the library's handles to a buffer.
    Handle,
    /// A type with a lifetime, such as a struct that derives `KernelParam`. It may write shared memory.
    Struct,
    /// Any other type. Through an alias it may still borrow.
    Other,
}

impl<'a> Kind<'a> {
    pub fn of(ty: &'a Type) -> Self {
        match spelling::bare(ty) {
            Type::Reference(reference) => {
                let (element, single) = match spelling::bare(&reference.elem) {
                    Type::Slice(slice) => (&*slice.elem, false),
                    other => (other, true),
                };
                match spelling::head(element).is_some_and(|head| head.to_string().starts_with("Atomic")) {
                    true => Self::Atomic { single },
                    false => Self::Buffer { element, writable: reference.mutability.is_some(), single },
                }
            }
            Type::Path(path) if let Some(last) = path.path.segments.last() => {
                let arguments: Vec<_> = match &last.arguments {
                    PathArguments::AngleBracketed(arguments) => arguments.args.iter().collect(),
                    _ => Vec::new(),
                };
                match (&last.ident.to_string()[..], arguments.first()) {
                    ("Local", Some(GenericArgument::Type(inner)))
                        if matches!(spelling::bare(inner), Type::Slice(_)) =>
                    {
                        Self::Local
                    }
                    ("Local", _) => Self::FixedLocal,
                    ("View" | "ViewMut" | "ArenaRef" | "ArenaMut" | "Reducer", _) => Self::Handle,
                    (_, Some(GenericArgument::Lifetime(_))) => Self::Struct,
                    _ => Self::Other,
                }
            }
            _ => Self::Other,
        }
    }

    pub fn may_write(&self) -> bool {
        matches!(self, Self::Buffer { writable: true, .. } | Self::Handle | Self::Struct)
    }

    /// The path of the type's `Param` impl.
    pub fn param(&self, ty: &Type, private: &TokenStream) -> TokenStream {
        let marker = match self {
            Self::Buffer { single: true, .. } => quote!(Single),
            Self::Atomic { single: true } => quote!(SingleAtomic),
            Self::Atomic { single: false } => quote!(Atomics),
            Self::Struct | Self::Other => quote!(Whole),
            _ => quote!(Many),
        };
        let span = blame(ty);
        let (private, mut tokens) = (respan(private, span), Vec::from_iter(quote!(#ty)));
        for end in [0, tokens.len() - 1] {
            let span = tokens[end].span().located_at(span);
            tokens[end].set_span(span);
        }
        quote_spanned!(span=> <#(#tokens)* as #private::Param<#private::#marker>>)
    }

    /// The type that the launch passes. It is written out where it can be, so that rustc infers generics through it.
    pub fn argument(&self, ty: &Type, generics: &Generics, launch: &Lifetime, private: &TokenStream) -> TokenStream {
        let mut ty = ty.clone();
        SetLifetimes(launch).visit_type_mut(&mut ty);
        let is_generic = |name: &syn::Ident| {
            generics.type_params().any(|param| param.ident == *name)
                || generics.const_params().any(|param| param.ident == *name)
        };
        match self {
            Self::Buffer { element, writable: true, .. } => quote!(&#launch mut #private::Slice<#element>),
            Self::Buffer { element, .. } => quote!(&#launch #private::Slice<#element>),
            Self::Local => quote!(usize),
            Self::Other
                if spelling::mentions(&ty, &is_generic) || spelling::head(&ty).is_some_and(spelling::is_primitive) =>
            {
                quote!(#ty)
            }
            _ => {
                let param = self.param(&ty, private);
                quote_spanned!(blame(&ty)=> #param::Argument<#launch>)
            }
        }
    }
}

/// Where an error about a parameter's type points. Each use of the type has this span, so rustc shows the error once.
pub fn blame(ty: &Type) -> proc_macro2::Span {
    let culprit = if let Kind::Buffer { element, .. } = Kind::of(ty) { element } else { ty };
    spelling::head(culprit).map_or_else(|| culprit.span(), syn::Ident::span)
}

/// The tokens with a span of the user's, so that an error about them points there.
pub fn respan(tokens: &TokenStream, span: proc_macro2::Span) -> TokenStream {
    let at = |mut token: proc_macro2::TokenTree| {
        token.set_span(token.span().located_at(span));
        token
    };
    tokens.clone().into_iter().map(at).collect()
}

/// Replaces every named lifetime.
pub struct SetLifetimes<'a>(pub &'a Lifetime);

impl VisitMut for SetLifetimes<'_> {
    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        *lifetime = self.0.clone();
    }
}

/// What to pass to `on_host` for a parameter of the type that the user wrote, given a `&mut Inputs`.
pub fn inputs_for(written: &Type, inputs: TokenStream) -> TokenStream {
    if spelling::mentions(written, &|name| name == "static") {
        quote!(unsafe { (#inputs).unbounded() })
    } else {
        inputs
    }
}
