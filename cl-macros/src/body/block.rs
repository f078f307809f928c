//! Blocks and statements.

use super::{Out, Translator, optional, out};
use crate::{spelling, subset};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{Attribute, Block, Expr, Pat, Stmt};

/// Each closure of entries slows rustc down for the rest of the function, so a block of up to this many statements
/// leaves its slots and entries to the statement around it.
const SHORT_BLOCK: usize = 10;
/// The time that one closure takes grows with the square of its captures, so a long block has several.
const GROUP_SIZE: usize = 96;

impl Translator<'_> {
    pub(super) fn block(&mut self, block: &Block) -> Out {
        self.block_ending(block, Self::expr)
    }

    pub(super) fn block_ending(&mut self, block: &Block, tail: fn(&mut Self, &Expr) -> Out) -> Out {
        let (span, mark) = (block.brace_token.span.join(), self.scopes.mark());
        let outer = has_own_group(block)
            .then(|| (self.slot(span), std::mem::take(&mut self.slots), std::mem::take(&mut self.entries)));
        let (mut code, mut stmts, mut tail_tree) = (TokenStream::new(), Vec::new(), None);
        let mut earlier_groups = Vec::new();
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
            code.extend(outer.is_some().then(|| self.declare_slots()));
            // Entries are cheapest to check once their slots have types, so they come as late as they can.
            let group = outer.as_ref().filter(|_| last).map(|(group, ..)| {
                self.entries.append(&mut earlier_groups);
                self.group(group)
            });
            code.extend(if tail_tree.is_some() { quote!(#group #translated) } else { quote!(#translated #group) });
            if outer.is_some() && self.entries.len() >= GROUP_SIZE {
                let slot = self.slot(span);
                code.extend([self.declare_slots(), self.group(&slot)]);
                earlier_groups.push(self.group_entry(&slot));
            }
        }
        if let Some((group, slots, entries)) = outer {
            (self.slots, self.entries) = (slots, entries);
            self.entries.push(self.group_entry(&group));
        }
        self.scopes.close(mark);
        let tail_tree = optional(tail_tree);
        out(quote_spanned!(span=> { #code }), quote!(__E::Block(&[#(#stmts),*], #tail_tree)))
    }

    fn refuse_conditions(&mut self, stmt: &Stmt) {
        struct Finder<'a>(&'a mut crate::errors::Errors);
        impl Visit<'_> for Finder<'_> {
            fn visit_attribute(&mut self, attribute: &Attribute) {
                if attribute.path().is_ident("cfg") {
                    self.0.at(attribute, "device code cannot have `#[cfg]` inside a function; write `if cfg!(..)`");
                }
            }

            fn visit_item(&mut self, _: &syn::Item) {}

            // Each block is checked when it is translated.
            fn visit_block(&mut self, _: &Block) {}
        }
        Finder(self.errors).visit_stmt(stmt);
    }

    fn binding(&mut self, local: &syn::Local) -> Out {
        let (pat, ty) =
            if let Pat::Type(typed) = &local.pat { (&*typed.pat, Some(&*typed.ty)) } else { (&local.pat, None) };
        ty.into_iter().for_each(|ty| subset::check_type(ty, self.errors));
        let init = local.init.as_ref().map(|init| match pat {
            Pat::Ident(syn::PatIdent { by_ref: None, .. }) => self.passed(&init.expr),
            _ => self.scrutinee(&init.expr, [pat]),
        });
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
}

/// Whether a block declares its own slots. Its entries may name its items, so with any of those it must.
fn has_own_group(block: &Block) -> bool {
    struct Counter(usize);
    impl Visit<'_> for Counter {
        fn visit_stmt(&mut self, stmt: &Stmt) {
            self.0 += 1;
            if self.0 <= SHORT_BLOCK {
                syn::visit::visit_stmt(self, stmt);
            }
        }
    }
    let mut counter = Counter(0);
    counter.visit_block(block);
    block.stmts.iter().any(|stmt| matches!(stmt, Stmt::Item(_))) || (block.stmts.len() > 1 && counter.0 > SHORT_BLOCK)
}
