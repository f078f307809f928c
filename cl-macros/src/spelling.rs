//! What Rust's naming conventions say of a name. rustc checks each such reading in the companion.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident};
use syn::ext::IdentExt;
use syn::{Ident, Member, Path, Type};

#[derive(Clone, Copy, PartialEq)]
pub enum Case {
    /// A variable, function or module.
    Lower,
    /// A type or variant.
    Camel,
    /// A constant; or a type or variant with a short name.
    Upper,
}

pub fn case(ident: &Ident) -> Case {
    let name = name(ident);
    match name.trim_start_matches('_').starts_with(char::is_uppercase) {
        false => Case::Lower,
        true if name.contains(char::is_lowercase) => Case::Camel,
        true => Case::Upper,
    }
}

pub fn name(ident: &Ident) -> String {
    ident.unraw().to_string()
}

pub fn member_name(member: &Member) -> String {
    match member {
        Member::Named(ident) => name(ident),
        Member::Unnamed(index) => index.index.to_string(),
    }
}

pub fn last(path: &Path) -> &Ident {
    &path.segments[path.segments.len() - 1].ident
}

/// The companion of a method. When there is none, rustc's error names it, so the name reads as an explanation.
pub fn shadow(method: &Ident) -> Ident {
    format_ident!("{}_on_the_device", method.unraw(), span = method.span())
}

/// The same for a call. All companions have similar names, and rustc suggests none for a name that a macro has made.
pub fn called_shadow(method: &Ident) -> Ident {
    let mut shadow = shadow(method);
    shadow.set_span(Span::call_site().located_at(method.span()));
    shadow
}

pub fn is_primitive(ident: &Ident) -> bool {
    let integers = ["i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize"];
    integers.iter().chain(&["f16", "f32", "f64", "bool", "char", "str"]).any(|primitive| ident == primitive)
}

/// The type without the parentheses, visible or not, around it.
pub fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(paren) => bare(&paren.elem),
        other => other,
    }
}

/// The last name in a type's path.
pub fn head(ty: &Type) -> Option<&Ident> {
    if let Type::Path(path) = bare(ty) { Some(last(&path.path)) } else { None }
}

pub fn is_named(ty: &Type, name: &str) -> bool {
    head(ty).is_some_and(|head| head == name)
}

/// Whether any identifier in the tokens passes the test.
pub fn mentions(tokens: impl ToTokens, test: &impl Fn(&Ident) -> bool) -> bool {
    tokens.into_token_stream().into_iter().any(|token| match token {
        TokenTree::Ident(ident) => test(&ident),
        TokenTree::Group(group) => mentions(group.stream(), test),
        _ => false,
    })
}

/// The spans of the first and last tokens. Code that carries both makes rustc repeat the user's own error exactly,
/// and rustc shows identical errors once.
pub fn ends(tokens: &TokenStream) -> (Span, Span) {
    let mut spans = tokens.clone().into_iter().map(|token| token.span());
    let first = spans.next().unwrap_or_else(Span::call_site);
    (first, spans.last().unwrap_or(first))
}
