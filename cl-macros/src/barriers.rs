//! Prepares the host version of a function that takes an `NdItem`.
//!
//! On the host, a group's work-items take turns at each barrier, and each has its own `&mut` to the memory that they
//! share. That is sound only if no reference into that memory lives across a barrier. So at each barrier, and each
//! call that is given the item, the host version borrows every handle to shared memory mutably: the borrow checker
//! then refuses any reference that is still alive.

use crate::errors::Errors;
use crate::options::Options;
use crate::parameter::{Kind, respan};
use crate::{body, spelling, subset};
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::visit_mut::VisitMut;
use syn::{Block, Expr, FnArg, Ident, Pat, Signature, Token, Type, parse_quote, parse_quote_spanned};

/// The methods of `NdItem` that do not wait for the group.
const QUERIES: [&str; 19] = [
    "global_id",
    "global_ids",
    "global_size",
    "local_id",
    "local_ids",
    "local_size",
    "group_id",
    "group_ids",
    "group_count",
    "local_linear_id",
    "local_linear_size",
    "sub_group_size",
    "sub_group_id",
    "lane",
    "fragment_from_fn",
    "load_fragment",
    "load_transposed_fragment",
    "store_fragment",
    "visit_fragment",
];

/// A parameter through which shared memory can be written.
struct Handle {
    name: Ident,
    /// How to borrow it, given its name.
    refresh: fn(&Ident, &TokenStream) -> TokenStream,
    /// `Local` may be passed on, since the callee is prepared in the same way.
    can_be_passed: bool,
    shadowed: bool,
}

pub fn prepare(signature: &mut Signature, body: &mut Block, is_kernel: bool, options: &Options, errors: &mut Errors) {
    RemoveUnroll.visit_block_mut(body);
    let item = signature.inputs.iter().find_map(|input| match input {
        FnArg::Typed(typed) if spelling::is_named(referent(&typed.ty), "NdItem") => match &*typed.pat {
            Pat::Ident(item) => Some(item.ident.clone()),
            _ => None,
        },
        _ => None,
    });
    let Some(item) = item else { return };
    let mut handles = Vec::new();
    for input in &mut signature.inputs {
        let FnArg::Typed(typed) = input else { continue };
        let is_local = spelling::is_named(referent(&typed.ty), "Local");
        let refresh: fn(&Ident, &TokenStream) -> TokenStream = match (spelling::bare(&typed.ty), Kind::of(&typed.ty)) {
            (Type::Reference(reference), _) if is_local && reference.mutability.is_none() => {
                errors
                    .at(&typed.ty, "beside an `NdItem`, take `&mut Local`: other work-items may write it at a barrier");
                continue;
            }
            (Type::Reference(_), _) if is_local => {
                |name, private| quote_spanned!(name.span()=> #private::touch(&mut *#name))
            }
            _ if is_local => |name, private| quote_spanned!(name.span()=> #private::touch(&mut #name)),
            (_, kind) if is_kernel && kind.may_write() => {
                |name, private| quote_spanned!(name.span()=> #private::refresh(&mut #name))
            }
            _ => continue,
        };
        match &mut *typed.pat {
            Pat::Ident(binding) => {
                binding.mutability.get_or_insert(Token![mut](binding.ident.span()));
                handles.push(Handle { name: binding.ident.clone(), refresh, can_be_passed: is_local, shadowed: false });
                typed.attrs.push(parse_quote!(#[allow(unused_mut)]));
            }
            Pat::Wild(_) => {}
            other => errors.at(other, "beside an `NdItem`, give this parameter a plain name"),
        }
    }
    Shadowing(&mut handles).visit_block(body);
    let private = options.private();
    Rewriter { item, handles: &handles, private: &private, errors }.visit_block_mut(body);
    // Inside a macro that is defined here, a name means the parameter whatever hides it later.
    for Handle { name, refresh, .. } in handles.iter().filter(|handle| handle.shadowed) {
        let (alias, refresh) = (format_ident!("__refresh_{name}"), refresh(name, &private));
        body.stmts.insert(0, parse_quote!(#[allow(unused_macros)] macro_rules! #alias { () => { #refresh }; }));
    }
}

fn referent(ty: &Type) -> &Type {
    if let Type::Reference(reference) = spelling::bare(ty) { &reference.elem } else { ty }
}

/// A statement that fails to compile if the parameter's type is `NdItem` or `Local` under another name.
pub fn refuse_alias(ty: &Type, options: &Options) -> Option<TokenStream> {
    let ty = referent(ty);
    let name = spelling::head(ty).filter(|_| !options.library && !subset::has_impl_trait(ty))?;
    let is_known = spelling::is_primitive(name) || ["Item", "NdItem", "Local"].iter().any(|known| name == known);
    let private = options.private();
    (!is_known).then(|| quote_spanned!(name.span()=> #private::Alias::<#ty>::NEW.check(());))
}

struct RemoveUnroll;

impl VisitMut for RemoveUnroll {
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<syn::Attribute>) {
        attributes.retain(|attribute| !attribute.path().is_ident("unroll"));
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

pub fn remove_unroll(expr: &mut Expr) {
    RemoveUnroll.visit_expr_mut(expr);
}

struct Shadowing<'a>(&'a mut [Handle]);

impl Visit<'_> for Shadowing<'_> {
    fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
        self.0.iter_mut().for_each(|handle| handle.shadowed |= handle.name == binding.ident);
        syn::visit::visit_pat_ident(self, binding);
    }
}

struct Rewriter<'a> {
    item: Ident,
    handles: &'a [Handle],
    private: &'a TokenStream,
    errors: &'a mut Errors,
}

/// Whether the expression is the variable, or a borrow of all of it.
fn is_whole(expr: &Expr, name: &Ident) -> bool {
    match expr {
        Expr::Path(path) => path.path.is_ident(name),
        Expr::Reference(syn::ExprReference { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => {
            is_whole(expr, name)
        }
        Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), expr, .. }) => is_whole(expr, name),
        _ => false,
    }
}

fn is_constructor(callee: &Expr) -> bool {
    matches!(callee, Expr::Path(path) if spelling::case(spelling::last(&path.path)) != spelling::Case::Lower)
}

impl Rewriter<'_> {
    /// Visits a call's arguments. If the call may wait at a barrier, gives the statements that guard it.
    fn arguments(
        &mut self,
        arguments: &mut Punctuated<Expr, Token![,]>,
        waits: bool,
        span: Span,
    ) -> Option<TokenStream> {
        let waits = waits || arguments.iter().any(|argument| is_whole(argument, &self.item));
        for argument in arguments.iter_mut() {
            if !is_whole(argument, &self.item) {
                self.visit_expr_mut(argument);
            }
        }
        let mut guards = TokenStream::new();
        for handle in self.handles.iter().filter(|_| waits) {
            match arguments.iter().find(|argument| is_whole(argument, &handle.name)) {
                Some(_) if handle.can_be_passed => {}
                Some(argument) if !handle.shadowed => self.errors.at(argument, format_args!(
                    "`{}` cannot be passed together with `{}`: other work-items may write it at a barrier in the call. \
                     Pass an index or a value, or do the writing here",
                    handle.name, self.item
                )),
                _ if handle.shadowed => {
                    let alias = format_ident!("__refresh_{}", handle.name);
                    guards.extend(quote!(#alias!();));
                }
                _ => {
                    let mut name = handle.name.clone();
                    name.set_span(name.span().located_at(span));
                    let refresh = (handle.refresh)(&name, self.private);
                    guards.extend(quote!(#refresh;));
                }
            }
        }
        let (private, span) = (respan(self.private, span), Span::call_site().located_at(span));
        match arguments.last_mut() {
            _ if guards.is_empty() => return None,
            Some(last @ (Expr::Path(_) | Expr::Closure(_) | Expr::Lit(_))) => {
                *last = parse_quote_spanned!(span=> { #guards #last })
            }
            Some(last) => *last = parse_quote_spanned!(span=> #private::then(#last, &{ #guards true })),
            None => {}
        }
        Some(guards)
    }
}

impl VisitMut for Rewriter<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let guards = match expr {
            Expr::MethodCall(call) => {
                let on_item = is_whole(&call.receiver, &self.item);
                if !on_item {
                    self.visit_expr_mut(&mut call.receiver);
                }
                let waits = call.method == "barrier" || (on_item && !QUERIES.iter().any(|query| call.method == query));
                self.arguments(&mut call.args, waits, call.method.span())
            }
            Expr::Call(call) if !is_constructor(&call.func) => {
                self.visit_expr_mut(&mut call.func);
                self.arguments(&mut call.args, false, call.func.span())
            }
            Expr::Path(path) if path.path.is_ident(&self.item) => {
                return self.errors.at(path, format_args!(
                    "`{}` can only have its methods called or be passed straight to a function, so that every barrier is visible",
                    self.item
                ));
            }
            _ => return syn::visit_mut::visit_expr_mut(self, expr),
        };
        if let Some(guards) = guards {
            let private = self.private;
            *expr = parse_quote_spanned!(Span::call_site()=> #private::then(#expr, &{ #guards true }));
        }
    }

    fn visit_macro_mut(&mut self, mac: &mut syn::Macro) {
        if !spelling::mentions(&mac.tokens, &|name| *name == self.item) {
            return;
        }
        let name = spelling::last(&mac.path);
        if name == "matches" {
            let Ok((mut value, pat, mut guard)) = mac.parse_body_with(body::matches_arguments) else { return };
            [&mut value].into_iter().chain(&mut guard).for_each(|expr| self.visit_expr_mut(expr));
            let guard = guard.map(|guard| quote!(if #guard));
            mac.tokens = quote!(#value, #pat #guard);
        } else if let Ok(mut arguments) = mac.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated) {
            // The message quotes the condition as it was written.
            if arguments.len() == 1 && (name == "assert" || name == "debug_assert") {
                let text = format!("assertion failed: {}", body::source_text(&arguments[0]));
                arguments.push(parse_quote!(#text));
                arguments.insert(1, parse_quote!("{}"));
            }
            arguments.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
            mac.tokens = quote!(#arguments);
        }
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
