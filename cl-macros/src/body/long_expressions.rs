//! Keeps rustc's time in step with the length of a long expression.
//!
//! At each step of inference, rustc goes over every slot that has no type yet. So each part of such an expression
//! declares its own slots, and hands its entries on as one group.

use super::expr::bare;
use super::operator::{is_plain_operator, operand};
use super::{Out, Translator, out};
use crate::spelling;
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Expr, ExprBinary, ExprMatch, Ident, parse_quote};

/// A chain with more operators is long.
const FEW_OPERATORS: usize = 16;
/// A part ends once it has this many entries.
const ENTRIES_PER_PART: usize = 96;

impl Translator<'_> {
    /// Translates a value that may hold a long chain of its like: what follows an `else`, or an operator's right side.
    pub(super) fn rest_of_chain(&mut self, rest: &Expr) -> Out {
        let start = self.start_of_part();
        let Out { code, tree } = self.expr(rest);
        out(if self.is_full(start) { self.with_own_group(start, code) } else { code }, tree)
    }

    /// A long `match` becomes one for each part of its arms, which are the branches of an `if`.
    pub(super) fn choice(&mut self, choice: &ExprMatch) -> Out {
        let scrutinee = self.scrutinee(&choice.expr, choice.arms.iter().map(|arm| &arm.pat));
        let (mut arms, mut trees, mut parts) = (TokenStream::new(), Vec::new(), Vec::new());
        let mut start = self.start_of_part();
        for (at, arm) in choice.arms.iter().enumerate() {
            let Out { code, tree } = self.arm(arm);
            arms.extend(quote!(#code,));
            trees.push(tree);
            let ends_part = if at + 1 == choice.arms.len() { !parts.is_empty() } else { self.is_full(start) };
            if ends_part {
                let part = self.with_own_group(start, quote!(match *__scrutinee { #arms _ => loop {} }));
                let result = self.slot(Span::call_site());
                parts.push(quote!(__cl::tie(#result, #part)));
                // An arm is coerced to the type of those before it, so the next part starts with one of that type.
                arms = quote!(_ if __cl::any() => __cl::then(__cl::get(#result), loop {}),);
                start = self.start_of_part();
            }
        }
        let (Out { code, tree }, keyword) = (scrutinee, choice.match_token);
        let tree = quote!(__E::Match(&#tree, &[#(#trees),*]));
        if parts.is_empty() {
            let arms = quote_spanned!(choice.brace_token.span.join()=> { #arms });
            return out(quote!(#keyword #code #arms), tree);
        }
        let place = operand("only", &quote!(__cl::slot()), &choice.expr, code);
        out(quote!({ let __scrutinee = &#place; #(if __cl::any() { #parts } else)* { loop {} } }), tree)
    }

    /// Translates `a + b + c + ...` as `{ let sum = a + b; let sum = sum + c; ...; sum }`, if it is long.
    pub(super) fn long_chain(&mut self, last: &ExprBinary) -> Option<Out> {
        let mut chain = vec![last];
        while let Expr::Binary(earlier) = bare(&chain[chain.len() - 1].left)
            && is_plain_operator(&earlier.op)
        {
            chain.push(earlier);
        }
        if chain.len() <= FEW_OPERATORS || !is_plain_operator(&last.op) {
            return None;
        }
        let (mark, mut start) = (self.scopes.mark(), self.start_of_part());
        let mut so_far = self.expr(&chain[chain.len() - 1].left);
        let (mut code, mut stmts) = (TokenStream::new(), Vec::new());
        while let Some(binary) = chain.pop() {
            // A panic is reported at the start of its left operand, so that keeps its span.
            if let Expr::Paren(paren) = &*binary.left {
                let inner = so_far.code;
                so_far.code = quote_spanned!(paren.paren_token.span.join()=> (#inner));
            }
            so_far = self.operator(binary, |_| so_far);
            if self.is_full(start) || chain.is_empty() {
                let (slots, group) = self.close_group(start);
                let Out { code: value, tree: value_tree } = so_far;
                let name = Ident::new("__so_far", spelling::ends(&value).0);
                let Out { code: pat, tree: pat_tree } = self.irrefutable(&parse_quote!(#name));
                code.extend(quote!(#slots let #pat = #value; #group));
                // The tree is cut too, since rustc takes quadratic time over a constant's depth.
                stmts.push(quote!(__S::Stmt::Let(#pat_tree, __cl::None, __cl::Some(#value_tree), __cl::None)));
                so_far = self.expr(&parse_quote!(#name));
                start = self.start_of_part();
            }
        }
        self.scopes.close(mark);
        let Out { code: result, tree } = so_far;
        let tree = quote!(__E::Block(&[#(#stmts),*], __cl::Some(&#tree)));
        Some(out(quote_spanned!(spelling::ends(&result).0=> ({ #code #result })), tree))
    }

    fn start_of_part(&self) -> Start {
        Start { slots: self.slots.len(), entries: self.entries.len() }
    }

    fn is_full(&self, start: Start) -> bool {
        self.entries.len() - start.entries >= ENTRIES_PER_PART
    }

    /// The group must come after the value, which must still get the type that is expected here.
    fn with_own_group(&mut self, start: Start, value: TokenStream) -> TokenStream {
        let (slots, group) = self.close_group(start);
        quote!({ #slots if true { #value } else { #group loop {} } })
    }

    /// Makes a group of a part. It gives the declaration of the slots, and the statement that fills the group.
    fn close_group(&mut self, start: Start) -> (TokenStream, TokenStream) {
        let own_slots = self.slots.split_off(start.slots);
        let own_entries = self.entries.split_off(start.entries);
        let slot = self.slot(Span::call_site());
        let outer_slots = std::mem::replace(&mut self.slots, own_slots);
        let outer_entries = std::mem::replace(&mut self.entries, own_entries);
        let statements = (self.declare_slots(), self.group(&slot));
        (self.slots, self.entries) = (outer_slots, outer_entries);
        self.entries.push(self.group_entry(&slot));
        statements
    }
}

/// How many slots and entries there were before a part.
#[derive(Clone, Copy)]
struct Start {
    slots: usize,
    entries: usize,
}
