//! Blocks, statements and control flow.

use super::{Out, Translator, line, optional, out, unzip};
use crate::{spelling, subset};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Block, Expr, Pat, Stmt};

impl Translator<'_> {
    pub(super) fn block(&mut self, block: &Block) -> Out {
        self.block_ending(block, Self::expr)
    }

    pub(super) fn block_ending(&mut self, block: &Block, tail: fn(&mut Self, &Expr) -> Out) -> Out {
        let (span, mark) = (block.brace_token.span.join(), self.scopes.mark());
        // A block of one expression leaves its slots to the statement around it.
        let outer = (block.stmts.len() > 1 || matches!(block.stmts[..], [Stmt::Local(_) | Stmt::Item(_)]))
            .then(|| (self.slot(span), std::mem::take(&mut self.slots), std::mem::take(&mut self.entries)));
        let (mut code, mut stmts, mut tail_tree) = (TokenStream::new(), Vec::new(), None);
        for (index, stmt) in block.stmts.iter().enumerate() {
            let last = index + 1 == block.stmts.len();
            self.refuse_conditions(stmt);
            let translated = match stmt {
                Stmt::Item(item) => quote!(#item),
                Stmt::Local(local) => {
                    let Out { code, tree } = self.binding(local);
                    stmts.push(tree);
                    code
                }
                Stmt::Expr(_, semicolon) | Stmt::Macro(syn::StmtMacro { semi_token: semicolon, .. }) => {
                    let is_tail = last && semicolon.is_none();
                    let Out { code, tree } = match stmt {
                        Stmt::Macro(invocation) => self.macro_call(&invocation.mac),
                        Stmt::Expr(expr, _) if is_tail => tail(self, expr),
                        Stmt::Expr(expr, _) => self.expr(expr),
                        _ => Out::default(),
                    };
                    if is_tail {
                        tail_tree = Some(quote!(&#tree));
                        code
                    } else {
                        stmts.push(quote!(__S::Stmt::Expr(#tree)));
                        // Without its semicolon a statement must give `()`, which inference may rely on.
                        semicolon.map_or_else(|| quote!(let () = #code;), |semicolon| quote!(#code #semicolon))
                    }
                }
            };
            if let Some((group, ..)) = &outer {
                code.extend(self.declare_slots());
                code.extend(last.then(|| self.group(group)));
            }
            code.extend(translated);
        }
        if let Some((group, slots, entries)) = outer {
            (self.slots, self.entries) = (slots, entries);
            let table = &self.table;
            self.entries.push(quote!(__cl::read::group(#table, #group);));
        }
        self.scopes.close(mark);
        let tail_tree = optional(tail_tree);
        out(quote_spanned!(span=> { #code }), quote!(__E::Block(&[#(#stmts),*], #tail_tree)))
    }

    fn refuse_conditions(&mut self, stmt: &Stmt) {
        struct Finder<'a>(&'a mut crate::errors::Errors);
        impl syn::visit::Visit<'_> for Finder<'_> {
            fn visit_attribute(&mut self, attribute: &Attribute) {
                if attribute.path().is_ident("cfg") {
                    self.0.at(attribute, "device code cannot have `#[cfg]` inside a function; write `if cfg!(..)`");
                }
            }

            fn visit_item(&mut self, _: &syn::Item) {}

            // Each block is checked when it is translated.
            fn visit_block(&mut self, _: &Block) {}
        }
        syn::visit::Visit::visit_stmt(&mut Finder(self.errors), stmt);
    }

    fn binding(&mut self, local: &syn::Local) -> Out {
        let (pat, ty) =
            if let Pat::Type(typed) = &local.pat { (&*typed.pat, Some(&*typed.ty)) } else { (&local.pat, None) };
        ty.into_iter().for_each(|ty| subset::check_type(ty, self.errors));
        let init = local.init.as_ref().map(|init| self.expr(&init.expr));
        let otherwise = local.init.as_ref().and_then(|init| init.diverge.as_ref()).map(|(_, block)| self.expr(block));
        let Out { code: pat_code, tree: pat_tree } =
            if otherwise.is_some() { self.refutable(pat) } else { self.irrefutable(pat) };
        let (annotation, keyword, semicolon) = (ty.map(|ty| quote!(: #ty)), local.let_token, local.semi_token);
        let (value, fallback) = (init.as_ref().map(|init| &init.code), otherwise.as_ref().map(|block| &block.code));
        let (value, fallback) = (value.map(|value| quote!(= #value)), fallback.map(|block| quote!(else #block)));
        let mut code = quote!(#keyword #pat_code #annotation #value #fallback #semicolon);

        // An annotation may ask for a deref coercion, which needs the type.
        let may_coerce = |ty: &&syn::Type| match spelling::bare(ty) {
            syn::Type::Path(path) => !spelling::is_primitive(spelling::last(&path.path)),
            other => matches!(other, syn::Type::Reference(_)),
        };
        let probe = ty.filter(may_coerce).map(|ty| {
            let (slot, probe) = self.probed_slot(ty.span(), "type_of");
            code = match &value {
                Some(value) => quote!(#keyword __bound #annotation #value; __cl::at(#slot, &__bound); let #pat_code = __bound #fallback;),
                None => quote!(let __bound #annotation = __cl::get(#slot); let #pat_code = __bound;),
            };
            probe
        });
        let (probe, init) = (optional(probe), optional(init.map(|init| init.tree)));
        let otherwise = optional(otherwise.map(|Out { tree, .. }| quote!(&#tree)));
        out(code, quote!(__S::Stmt::Let(#pat_tree, #probe, #init, #otherwise)))
    }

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
                    (self.expr(&binding.expr), self.refutable(&binding.pat));
                let (keyword, equals) = (binding.let_token, binding.eq_token);
                out(quote!(#keyword #pat #equals #code), quote!(__E::Let(&#pat_tree, &#tree)))
            }
            Expr::If(branch) => {
                let (Out { code: condition, tree: test }, Out { code, tree }) =
                    (self.expr(&branch.cond), self.block(&branch.then_branch));
                self.scopes.close(mark);
                let otherwise = self.optional_expr(branch.else_branch.as_ref().map(|(_, otherwise)| &**otherwise));
                let (keyword, else_keyword) =
                    (branch.if_token, branch.else_branch.as_ref().map(|(keyword, _)| keyword));
                let Out { code: else_code, tree: else_tree } = otherwise;
                out(
                    quote!(#keyword #condition #code #else_keyword #else_code),
                    quote!(__E::If(&#test, &#tree, #else_tree)),
                )
            }
            Expr::Match(choice) => {
                let (Out { code, tree }, keyword) = (self.expr(&choice.expr), choice.match_token);
                let (codes, trees) = unzip(choice.arms.iter().map(|arm| self.arm(arm)).collect());
                let arms = quote_spanned!(choice.brace_token.span.join()=> { #(#codes,)* });
                out(quote!(#keyword #code #arms), quote!(__E::Match(&#tree, &[#(#trees),*])))
            }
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
                let ((slot, probe), Out { code, tree }, line) =
                    (self.probed_slot(span, "conversion"), self.expr(&attempt.expr), line(span));
                let operand = quote_spanned!(span=> ({ if false { return __cl::get_right(#slot); } __cl::Id(#code).tie_left(#slot) }));
                out(quote!(#operand #mark), quote!(__E::Try(&#tree, #probe, #line)))
            }
            _ => self.error(expr, "device code cannot have this kind of expression"),
        }
    }

    fn labelled(&mut self, label: Option<&syn::Label>, is_loop: bool, body: &Block) -> (u32, Out) {
        let (id, body) = (self.scopes.open_label(label, is_loop), self.block(body));
        self.scopes.close_label();
        (id, body)
    }

    fn arm(&mut self, arm: &syn::Arm) -> Out {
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
        let (next, line, unroll) = (self.probe(ends.1, "next", &slot), line(for_token.span), self.unroll(attrs));
        let Out { code: pat, tree: pat_tree } = self.irrefutable(&for_loop.pat);
        let (id, Out { code, tree }) = self.labelled(label.as_ref(), true, &for_loop.body);
        self.scopes.close(mark);
        let iterable = super::wrap("tie", quote!(#slot, #iterable), ends);
        out(
            quote!(#label #for_token #pat #in_token #iterable #code),
            quote!(__E::For(&__S::For {
                scope: #id, pat: #pat_tree, iterable: #iterable_tree, into_iter: #into_iter, next: #next,
                body: #tree, unroll: #unroll, line: #line,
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
