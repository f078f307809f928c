//! Gathers errors, so that the user sees them all at once.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

#[derive(Default)]
pub struct Errors(Vec<syn::Error>);

impl Errors {
    pub fn at(&mut self, tokens: impl ToTokens, message: impl std::fmt::Display) {
        self.add(syn::Error::new_spanned(tokens, message));
    }

    /// One cause is reported once, however often it is written.
    pub fn add(&mut self, error: syn::Error) {
        if !self.0.iter().any(|known| known.to_string() == error.to_string()) {
            self.0.push(error);
        }
    }

    pub fn append(&mut self, other: Self) {
        other.0.into_iter().for_each(|error| self.add(error));
    }

    pub fn into_result(self) -> syn::Result<()> {
        let mut errors = self.0.into_iter();
        let Some(mut all) = errors.next() else { return Ok(()) };
        all.extend(errors);
        Err(all)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// The error, in place of a type. rustc takes that type to be whatever is needed, and reports nothing more about it.
pub fn as_type(error: syn::Error) -> TokenStream {
    let error = error.into_compile_error();
    quote!(<[(); #error] as ::core::iter::IntoIterator>::IntoIter)
}

impl ToTokens for Errors {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.0.iter().map(syn::Error::to_compile_error));
    }
}
