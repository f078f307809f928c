//! Literals.

use super::{Out, Translator, out};
use crate::subset;
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::Lit;

impl Translator<'_> {
    /// `under_cast` keeps the hint that rustc takes from `as`, which a function call around the literal would hide.
    pub(super) fn literal(&mut self, lit: &Lit, negative: bool, under_cast: bool) -> Out {
        let span = lit.span();
        let (inferred, code) = match lit {
            Lit::Int(_) | Lit::Float(_) if lit.suffix().is_empty() => {
                let (slot, probe) = self.probed_slot(span, "number");
                let code = match under_cast {
                    true => {
                        quote_spanned!(span=> ('__literal: { if false { break '__literal __cl::get(#slot); } #lit }))
                    }
                    false => quote_spanned!(span=> __cl::Id(#lit).tie(#slot)),
                };
                (quote!(__S::NumberType::Inferred(#probe)), code)
            }
            _ => (quote!(), quote!(#lit)),
        };
        let tree = self.literal_tree(lit, negative, inferred);
        out(code, quote!(__E::Literal(#tree)))
    }

    /// `unsuffixed` is the type of a number that does not state its own.
    pub(super) fn literal_tree(&mut self, lit: &Lit, negative: bool, unsuffixed: TokenStream) -> TokenStream {
        let ty = match lit.suffix() {
            "" => unsuffixed,
            "u128" | "i128" => return self.error(lit, subset::NO_WIDE_INTEGERS).tree,
            suffix => {
                let scalar = format_ident!("{}", suffix.to_uppercase());
                quote!(__S::NumberType::Suffix(__cl::Scalar::#scalar))
            }
        };
        let sign = if negative { "-" } else { "" };
        let float = |digits: &str| {
            let digits = format!("{sign}{digits}");
            let (single, double) = (digits.parse::<f32>().ok()?.to_bits(), digits.parse::<f64>().ok()?.to_bits());
            Some(quote!(__S::Literal::Float(#single, #double, #ty)))
        };
        let tree = match lit {
            Lit::Bool(value) => Some(quote!(__S::Literal::Bool(#value))),
            Lit::Char(value) => Some(quote!(__S::Literal::Char(#value))),
            Lit::Str(text) => Some(quote!(__S::Literal::Text(#text))),
            Lit::Byte(byte) => {
                Some(quote!(__S::Literal::Int(#byte as i128, __S::NumberType::Suffix(__cl::Scalar::U8))))
            }
            Lit::Float(value) => float(value.base10_digits()),
            Lit::Int(value) if lit.suffix().starts_with('f') => float(value.base10_digits()),
            Lit::Int(value) => format!("{sign}{}", value.base10_digits())
                .parse::<i128>()
                .ok()
                .map(|n| quote!(__S::Literal::Int(#n, #ty))),
            _ => None,
        };
        tree.unwrap_or_else(|| self.error(lit, "device code cannot have this literal; put it in a `const` array").tree)
    }
}
