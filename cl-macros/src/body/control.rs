//! Control flow.

use super::{Out, Translator, optional, out, position};
use crate::spelling;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{Attribute, Block, Expr};

impl Translator<'_> {
    fn optional_expr(&mut self, expr: Option<&Expr>) -> Out {
        let translated = expr.map(|expr| self.expr(expr));
        let tree = optional(translated.as_ref().map(|Out { tree, .. }| quote!(&#tree)));
        out(translated.map(|translated| translated.code).unwrap_or_default(), tree)
    }

    pub(super) fn control(&mut self, expr: &Expr) -> Out {
        let mark = self.scopes.mark();
        match expr {
            Expr::Block(syn::ExprBlock { label: Some(label), block, .. }) => {
                let (id, Out { code, tree }) = self.labelled(Some(label), false, block);
                out(quote!(#label #code), quote!(__E::Labelled(#id, &#tree)))
            }
            Expr::Block(syn::ExprBlock { block, .. }) | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => {
                self.block(block)
            }
            Expr::Let(binding) => {
                let (Out { code, tree }, Out { code: pat, tree: pat_tree }) =
                    (self.scrutinee(&binding.expr, [&*binding.pat]), self.refutable(&binding.pat));
                let (keyword, equals) = (binding.let_token, binding.eq_token);
                out(quote!(#keyword #pat #equals #code), quote!(__E::Let(&#pat_tree, &#tree)))
            }
            Expr::If(branch) => {
                let (Out { code: condition, tree: test }, Out { code, tree }) =
                    (self.expr(&branch.cond), self.block(&branch.then_branch));
                self.scopes.close(mark);
                let otherwise = branch.else_branch.as_ref().map(|(_, rest)| self.rest_of_chain(rest));
                let (keyword, else_keyword) =
                    (branch.if_token, branch.else_branch.as_ref().map(|(keyword, _)| keyword));
                let else_tree = optional(otherwise.as_ref().map(|Out { tree, .. }| quote!(&#tree)));
                let else_code = otherwise.map(|otherwise| otherwise.code);
                out(
                    quote!(#keyword #condition #code #else_keyword #else_code),
                    quote!(__E::If(&#test, &#tree, #else_tree)),
                )
            }
            Expr::Match(choice) => self.choice(choice),
            Expr::Loop(syn::ExprLoop { attrs, label, loop_token, body }) => {
                let ((id, Out { code, tree }), unroll) =
                    (self.labelled(label.as_ref(), true, body), self.unroll(attrs));
                out(quote!(#label #loop_token #code), quote!(__E::Loop(#id, &#tree, #unroll)))
            }
            Expr::While(syn::ExprWhile { attrs, label, while_token, cond, body }) => {
                let (id, unroll) = (self.scopes.open_label(label.as_ref(), true), self.unroll(attrs));
                let (Out { code: condition, tree: test }, Out { code, tree }) = (self.expr(cond), self.block(body));
                self.scopes.close_label();
                self.scopes.close(mark);
                let turn = quote!(__E::If(&#test, &#tree, __cl::Some(&__E::Break(#id, __cl::None))));
                out(quote!(#label #while_token #condition #code), quote!(__E::Loop(#id, &#turn, #unroll)))
            }
            Expr::ForLoop(for_loop) => self.for_loop(for_loop),
            Expr::Break(syn::ExprBreak { break_token, label, expr, .. }) => {
                let (target, Out { code, tree }) =
                    (self.scopes.target(label.as_ref()), self.optional_expr(expr.as_deref()));
                out(quote!(#break_token #label #code), quote!(__E::Break(#target, #tree)))
            }
            Expr::Continue(syn::ExprContinue { continue_token, label, .. }) => {
                let target = self.scopes.target(label.as_ref());
                out(quote!(#continue_token #label), quote!(__E::Continue(#target)))
            }
            Expr::Return(syn::ExprReturn { return_token, expr, .. }) => {
                let Out { code, tree } = self.optional_expr(expr.as_deref());
                out(quote!(#return_token #code), quote!(__E::Return(#tree)))
            }
            Expr::Try(attempt) => {
                let (mark, span) = (attempt.question_token, attempt.question_token.span);
                let ((slot, probe), Out { code, tree }, position) =
                    (self.probed_slot(span, "conversion"), self.expr(&attempt.expr), position(span));
                let operand = quote_spanned!(span=> ({ if false { return __cl::get_right(#slot); } __cl::Id(#code).tie_left(#slot) }));
                out(quote!(#operand #mark), quote!(__E::Try(&#tree, #probe, #position)))
            }
            _ => self.error(expr, "device code cannot have this kind of expression"),
        }
    }

    fn labelled(&mut self, label: Option<&syn::Label>, is_loop: bool, body: &Block) -> (u32, Out) {
        let (id, body) = (self.scopes.open_label(label, is_loop), self.block(body));
        self.scopes.close_label();
        (id, body)
    }

    pub(super) fn arm(&mut self, arm: &syn::Arm) -> Out {
        let mark = self.scopes.mark();
        let Out { code: pat, tree: pat_tree } = self.refutable(&arm.pat);
        let guard = arm.guard.as_ref().map(|(_, guard)| self.expr(guard));
        let Out { code, tree } = self.expr(&arm.body);
        self.scopes.close(mark);
        let condition = guard.as_ref().map(|Out { code, .. }| quote!(if #code));
        let guard = optional(guard.map(|guard| guard.tree));
        out(quote!(#pat #condition => #code), quote!(__S::Arm { pat: #pat_tree, guard: #guard, body: #tree }))
    }

    fn for_loop(&mut self, for_loop: &syn::ExprForLoop) -> Out {
        let syn::ExprForLoop { attrs, label, for_token, in_token, .. } = for_loop;
        let (Out { code: iterable, tree: iterable_tree }, mark) = (self.expr(&for_loop.expr), self.scopes.mark());
        let ends = spelling::ends(&iterable);
        let (slot, into_iter) = self.probed_slot(ends.1, "into_iter");
        let (next, position, unroll) =
            (self.probe(ends.1, "next", &slot), position(for_token.span), self.unroll(attrs));
        let Out { code: pat, tree: pat_tree } = self.irrefutable(&for_loop.pat);
        let (id, Out { code, tree }) = self.labelled(label.as_ref(), true, &for_loop.body);
        self.scopes.close(mark);
        let iterable = super::wrap("tie", quote!(#slot, #iterable), ends);
        out(
            quote!(#label #for_token #pat #in_token #iterable #code),
            quote!(__E::For(&__S::For {
                scope: #id, pat: #pat_tree, iterable: #iterable_tree, into_iter: #into_iter, next: #next,
                body: #tree, unroll: #unroll, position: #position,
            })),
        )
    }

    fn unroll(&mut self, attributes: &[Attribute]) -> TokenStream {
        let Some(attribute) = attributes.iter().find(|attribute| attribute.path().is_ident("unroll")) else {
            return quote!(__S::Unroll::Auto);
        };
        if matches!(attribute.meta, syn::Meta::Path(_)) {
            return quote!(__S::Unroll::Fully);
        }
        match attribute.parse_args::<syn::LitInt>().and_then(|count| count.base10_parse::<u32>()) {
            Ok(count @ 1..) => quote!(__S::Unroll::By(#count)),
            _ => self.error(attribute, "expected `#[unroll]`, or a count as in `#[unroll(4)]`").tree,
        }
    }
}
