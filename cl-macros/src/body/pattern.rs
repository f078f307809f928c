//! Patterns.

use super::expr::{Use, bare, receiver_name};
use super::{Out, Translator, optional, out, unzip};
use crate::spelling::{self, Case};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::visit::Visit;
use syn::{Expr, Ident, Pat, RangeLimits};

#[derive(Clone, Copy)]
struct Context {
    /// Where the pattern's variables begin.
    mark: usize,
    /// A pattern that must match cannot hold a constant, so there `N` is a variable.
    refutable: bool,
}

impl Translator<'_> {
    pub(super) fn receiver(&mut self, span: Span, mutable: bool) -> Out {
        let (id, name) = (self.scopes.declare(&Ident::new("self", span), mutable, None), receiver_name());
        out(quote!(mut #name), quote!(__P::Bind(#id, __S::BindingMode::Default, __cl::None)))
    }

    /// What patterns are matched against. A `ref mut` among them borrows it mutably.
    pub(super) fn scrutinee<'p>(&mut self, expr: &Expr, pats: impl IntoIterator<Item = &'p Pat>) -> Out {
        struct Finder(bool);
        impl Visit<'_> for Finder {
            fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
                self.0 |= binding.by_ref.is_some() && binding.mutability.is_some();
                syn::visit::visit_pat_ident(self, binding);
            }
        }
        let mut finder = Finder(false);
        pats.into_iter().for_each(|pat| finder.visit_pat(pat));
        self.place(expr, if finder.0 { Use::Write } else { Use::Read })
    }

    pub(super) fn irrefutable(&mut self, pat: &Pat) -> Out {
        self.pattern(pat, Context { mark: self.scopes.mark(), refutable: false })
    }

    pub(super) fn refutable(&mut self, pat: &Pat) -> Out {
        self.pattern(pat, Context { mark: self.scopes.mark(), refutable: true })
    }

    fn patterns<'p>(
        &mut self,
        pats: impl IntoIterator<Item = &'p Pat>,
        context: Context,
    ) -> (Vec<TokenStream>, Vec<TokenStream>) {
        unzip(pats.into_iter().map(|pat| self.pattern(pat, context)).collect())
    }

    fn pattern(&mut self, pat: &Pat, context: Context) -> Out {
        let unchanged = |tree| out(pat.to_token_stream(), tree);
        match pat {
            Pat::Wild(_) => unchanged(quote!(__P::Wild)),
            Pat::Rest(_) => unchanged(quote!(__P::Rest)),
            Pat::Ident(binding) => match spelling::case(&binding.ident) {
                _ if binding.by_ref.is_some() || binding.mutability.is_some() || binding.subpat.is_some() => {
                    self.variable(binding, context)
                }
                Case::Lower => self.variable(binding, context),
                Case::Upper if !context.refutable => self.variable(binding, context),
                _ if self.scopes.is_local(&binding.ident) => self.error(
                    binding,
                    "in device code, a variable bound by a pattern that may fail needs a lower-case name",
                ),
                _ => unchanged(self.named_pattern(&binding.ident, pat.to_token_stream())),
            },
            Pat::Path(path) => unchanged(self.named_pattern(spelling::last(&path.path), pat.to_token_stream())),
            Pat::Lit(lit) => {
                let bound = self.bound(&Expr::Lit(lit.clone()));
                unchanged(quote!(__P::Value(#bound)))
            }
            Pat::Range(range) => {
                let [start, end] =
                    [&range.start, &range.end].map(|bound| optional(bound.as_ref().map(|bound| self.bound(bound))));
                let inclusive = matches!(range.limits, RangeLimits::Closed(_));
                unchanged(quote!(__P::Range { start: #start, end: #end, inclusive: #inclusive }))
            }
            Pat::Paren(paren) => {
                let Out { code, tree } = self.pattern(&paren.pat, context);
                out(quote!((#code)), tree)
            }
            Pat::Reference(syn::PatReference { and_token, mutability, pat, .. }) => {
                let Out { code, tree } = self.pattern(pat, context);
                out(quote!(#and_token #mutability (#code)), quote!(__P::Reference(&#tree)))
            }
            Pat::Or(alternatives) => {
                let (codes, trees) = self.patterns(&alternatives.cases, context);
                out(quote!((#(#codes)|*)), quote!(__P::Or(&[#(#trees),*])))
            }
            Pat::Tuple(tuple) => {
                let (codes, trees) = self.patterns(&tuple.elems, context);
                out(quote_spanned!(tuple.paren_token.span.join()=> (#(#codes,)*)), quote!(__P::Tuple(&[#(#trees),*])))
            }
            Pat::Slice(slice) => {
                let (codes, trees) = self.patterns(&slice.elems, context);
                out(quote_spanned!(slice.bracket_token.span.join()=> [#(#codes),*]), quote!(__P::Slice(&[#(#trees),*])))
            }
            Pat::TupleStruct(syn::PatTupleStruct { path, elems, paren_token, .. }) => {
                let ((codes, trees), name) = (self.patterns(elems, context), spelling::name(spelling::last(path)));
                out(
                    quote_spanned!(paren_token.span.join()=> #path(#(#codes),*)),
                    quote!(__P::Positional(#name, &[#(#trees),*])),
                )
            }
            Pat::Struct(syn::PatStruct { path, fields, rest, brace_token, .. }) => {
                let (codes, trees) = self.patterns(fields.iter().map(|field| &*field.pat), context);
                let (members, name) = (fields.iter().map(|field| &field.member), spelling::name(spelling::last(path)));
                let names = members.clone().map(spelling::member_name);
                let code = quote_spanned!(brace_token.span.join()=> #path { #(#members: #codes,)* #rest });
                out(code, quote!(__P::Named(#name, &[#((#names, #trees)),*])))
            }
            _ => self.error(pat, "device code cannot have this kind of pattern; write it out, or use a `const`"),
        }
    }

    fn variable(&mut self, binding: &syn::PatIdent, context: Context) -> Out {
        let syn::PatIdent { by_ref, mutability, ident, subpat, .. } = binding;
        let id = self.scopes.declare(ident, by_ref.is_none() && mutability.is_some(), Some(context.mark));
        let mode = match (by_ref, mutability) {
            (None, _) => quote!(Default),
            (Some(_), None) => quote!(Ref),
            (Some(_), Some(_)) => quote!(RefMut),
        };
        let inner = subpat.as_ref().map(|(_, pat)| self.pattern(pat, context));
        let tree = optional(inner.as_ref().map(|Out { tree, .. }| quote!(&#tree)));
        // With `@`, rustc refuses a name that is really a constant.
        let inner = inner.map_or(quote_spanned!(ident.span()=> _), |inner| inner.code);
        out(
            quote_spanned!(ident.span()=> #by_ref #mutability #ident @ #inner),
            quote!(__P::Bind(#id, __S::BindingMode::#mode, #tree)),
        )
    }

    fn named_pattern(&mut self, name: &Ident, path: TokenStream) -> TokenStream {
        if spelling::case(name) == Case::Camel {
            let name = spelling::name(name);
            return quote!(__P::Positional(#name, &[]));
        }
        let bound = self.constant_bound(path);
        quote!(__P::Value(#bound))
    }

    fn constant_bound(&mut self, path: TokenStream) -> TokenStream {
        let (code, probe) = self.constant_probe(path);
        // A pattern has no room for an expression, so the constant is tied just before its entry reads it.
        self.entries.insert(self.entries.len() - 1, quote!(if false { #code; }));
        quote!(__S::Bound::Constant(#probe))
    }

    fn bound(&mut self, expr: &Expr) -> TokenStream {
        let (lit, negative) = match bare(expr) {
            Expr::Lit(lit) => (&lit.lit, false),
            Expr::Unary(unary) if let Expr::Lit(lit) = bare(&unary.expr) => (&lit.lit, true),
            _ => return self.constant_bound(expr.to_token_stream()),
        };
        let literal = self.literal_tree(lit, negative, quote!(__S::NumberType::Scrutinee));
        quote!(__S::Bound::Literal(#literal))
    }

    /// The left side of a destructuring assignment.
    pub(super) fn assignee(&mut self, expr: &Expr) -> Out {
        let mut all = |exprs: &mut dyn Iterator<Item = &Expr>| unzip(exprs.map(|expr| self.assignee(expr)).collect());
        match bare(expr) {
            Expr::Infer(_) => out(quote!(_), quote!(__P::Wild)),
            Expr::Range(syn::ExprRange { start: None, end: None, .. }) => out(quote!(..), quote!(__P::Rest)),
            Expr::Tuple(tuple) => {
                let (codes, trees) = all(&mut tuple.elems.iter());
                out(quote!((#(#codes,)*)), quote!(__P::Tuple(&[#(#trees),*])))
            }
            Expr::Array(array) => {
                let (codes, trees) = all(&mut array.elems.iter());
                out(quote!([#(#codes),*]), quote!(__P::Slice(&[#(#trees),*])))
            }
            Expr::Call(call) if let Expr::Path(path) = bare(&call.func) => {
                let ((codes, trees), name) = (all(&mut call.args.iter()), spelling::name(spelling::last(&path.path)));
                out(quote!(#path(#(#codes),*)), quote!(__P::Positional(#name, &[#(#trees),*])))
            }
            Expr::Struct(syn::ExprStruct { path, fields, dot2_token, .. }) => {
                let (codes, trees) = all(&mut fields.iter().map(|field| &field.expr));
                let (members, name) = (fields.iter().map(|field| &field.member), spelling::name(spelling::last(path)));
                let names = members.clone().map(spelling::member_name);
                out(
                    quote!(#path { #(#members: #codes,)* #dot2_token }),
                    quote!(__P::Named(#name, &[#((#names, #trees)),*])),
                )
            }
            _ => {
                let Out { code, tree } = self.place(expr, Use::Write);
                out(code, quote!(__P::Assign(&#tree)))
            }
        }
    }
}
