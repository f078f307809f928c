//! Expressions in general, places and constructors.

use super::scope::{Access, Free};
use super::{Out, Translator, optional, out, position, unzip, wrap};
use crate::spelling::{self, Case};
use crate::subset;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, Ident, RangeLimits, Token, UnOp};

/// How a place is used, which decides between `Index` and `IndexMut`.
#[derive(Clone)]
pub enum Use {
    Read,
    Write,
    /// As the receiver of the method that is tied to the slot, and the access that the call suggests.
    Receiver(Ident, Access),
}

/// The expression without the parentheses, visible or not, around it.
pub fn bare(expr: &Expr) -> &Expr {
    match expr {
        Expr::Paren(paren) => bare(&paren.expr),
        Expr::Group(group) => bare(&group.expr),
        other => other,
    }
}

/// The name that `self` has in the copy, where it is an ordinary variable.
pub fn receiver_name() -> Ident {
    Ident::new("__self", Span::call_site())
}

/// False for expressions whose form shows that they give no reference.
fn may_be_reference(expr: &Expr) -> bool {
    !matches!(
        bare(expr),
        Expr::Lit(_)
            | Expr::Binary(_)
            | Expr::Cast(_)
            | Expr::Array(_)
            | Expr::Repeat(_)
            | Expr::Tuple(_)
            | Expr::Struct(_)
    )
}

impl Translator<'_> {
    pub(super) fn expr(&mut self, expr: &Expr) -> Out {
        self.place(expr, Use::Read)
    }

    pub(super) fn exprs<'e>(
        &mut self,
        exprs: impl IntoIterator<Item = &'e Expr>,
    ) -> (Vec<TokenStream>, Vec<TokenStream>) {
        unzip(exprs.into_iter().map(|expr| self.passed(expr)).collect())
    }

    /// An argument, element or initialiser. Only there is a bare name that is not a variable taken for a function.
    pub(super) fn passed(&mut self, expr: &Expr) -> Out {
        match bare(expr) {
            Expr::Path(path)
                if path
                    .path
                    .get_ident()
                    .is_some_and(|name| spelling::case(name) == Case::Lower && !self.scopes.is_local(name)) =>
            {
                self.note_free(bare(expr), &Use::Read);
                self.function_value(path)
            }
            _ => self.expr(expr),
        }
    }

    fn function_value(&mut self, path: &syn::ExprPath) -> Out {
        let (code, probe) = self.function(path);
        out(code, quote!(__E::Item(#probe)))
    }

    pub(super) fn place(&mut self, expr: &Expr, usage: Use) -> Out {
        self.note_free(expr, &usage);
        match expr {
            Expr::Paren(syn::ExprParen { expr: inner, .. }) | Expr::Group(syn::ExprGroup { expr: inner, .. }) => {
                let Out { code, tree } = self.place(inner, usage);
                let span = if let Expr::Paren(paren) = expr { paren.paren_token.span.join() } else { inner.span() };
                out(if matches!(**inner, Expr::Let(_)) { code } else { quote_spanned!(span=> (#code)) }, tree)
            }
            Expr::Lit(lit) => self.literal(&lit.lit, false, false),
            Expr::Path(path) => self.path(path, matches!(usage, Use::Write)),
            Expr::Field(field) => {
                let free = self.scopes.free.take_if(|_| root_and_fields(expr).is_some());
                let (Out { code, tree }, member) = (self.base(&field.base, usage), &field.member);
                self.scopes.free = self.scopes.free.take().or(free);
                let (dot, name) = (field.dot_token, spelling::member_name(member));
                out(quote!(#code #dot #member), quote!(__E::Field(&#tree, #name)))
            }
            Expr::Index(index) => self.index(index, usage),
            Expr::Unary(syn::ExprUnary { op: op @ UnOp::Deref(_), expr: inner, .. }) => {
                let Out { code, tree } = self.base(inner, usage);
                out(quote!(#op #code), quote!(__E::Deref(&#tree)))
            }
            Expr::Reference(syn::ExprReference { and_token, mutability, expr: inner, .. }) => {
                let Out { code, tree } =
                    if mutability.is_some() { self.place(inner, Use::Write) } else { self.passed(inner) };
                let tree =
                    if mutability.is_some() { quote!(__E::BorrowMut(&#tree)) } else { quote!(__E::Borrow(&#tree)) };
                out(quote!(#and_token #mutability #code), tree)
            }
            Expr::Unary(unary) => self.unary(unary, false),
            Expr::Binary(binary) => self.binary(binary),
            Expr::Assign(assign) => self.assignment(assign),
            Expr::Cast(cast) => self.cast(cast),
            Expr::Tuple(tuple) => {
                let (code, trees, probe) = self.elements(&tuple.elems, tuple.paren_token.span.join(), false);
                out(code, quote!(__E::Tuple(&[#(#trees),*], #probe)))
            }
            Expr::Array(array) => {
                let (code, trees, probe) = self.elements(&array.elems, array.bracket_token.span.join(), true);
                out(code, quote!(__E::Array(&[#(#trees),*], #probe)))
            }
            Expr::Repeat(repeat) => {
                let (span, len) = (repeat.bracket_token.span.join(), &repeat.len);
                let ((slot, probe), Out { code, tree }) = (self.probed_slot(span, "array"), self.expr(&repeat.expr));
                // A constant may be repeated without being `Copy`, but its probe may not.
                let code = quote_spanned!(span=> __cl::tie(#slot, [#code; #len]));
                out(code, quote!(__E::Repeat(&#tree, #probe)))
            }
            Expr::Struct(literal) => self.struct_literal(literal),
            Expr::Range(range) => self.range(range),
            Expr::Const(block) => self.constant(block.to_token_stream()),
            Expr::Call(call) => self.call(call),
            Expr::MethodCall(call) => self.method_call(call),
            Expr::Closure(closure) => self.closure(closure),
            Expr::Macro(invocation) => self.macro_call(&invocation.mac),
            Expr::Async(_) | Expr::Await(_) => self.error(expr, subset::NO_ASYNC),
            Expr::RawAddr(_) => self.error(expr, subset::NO_RAW_POINTERS),
            _ => self.control(expr),
        }
    }

    /// What a field, element or referent is taken from. Writing the part does not rebind the variable.
    fn base(&mut self, expr: &Expr, usage: Use) -> Out {
        match bare(expr) {
            Expr::Path(path) => {
                self.note_free(expr, &usage);
                self.path(path, false)
            }
            _ => self.place(expr, usage),
        }
    }

    fn note_free(&mut self, expr: &Expr, usage: &Use) {
        let Some((root, fields)) = self.scopes.free.as_ref().and_then(|_| root_and_fields(expr)) else { return };
        if spelling::case(root) == Case::Lower && !self.scopes.is_local(root) {
            let access = match usage {
                Use::Read => Access::Read,
                Use::Write => Access::Write,
                Use::Receiver(_, access) => *access,
            };
            self.scopes
                .free
                .iter_mut()
                .for_each(|free| free.push(Free { root: root.clone(), fields: fields.clone(), access }));
        }
    }

    pub(super) fn local(&mut self, path: &syn::ExprPath, rebinds: bool) -> Option<Out> {
        let ident = path.path.get_ident().filter(|_| path.qself.is_none())?;
        let number = self.scopes.resolve(ident, rebinds)?;
        let mut name = ident.clone();
        if ident == "self" {
            name = receiver_name();
            name.set_span(name.span().located_at(ident.span()));
        }
        Some(out(quote!(#name), quote!(__E::Local(#number))))
    }

    fn path(&mut self, path: &syn::ExprPath, rebinds: bool) -> Out {
        if let Some(local) = self.local(path, rebinds) {
            return local;
        }
        if let Some(problem) = path.path.segments.iter().find_map(|segment| subset::refusal(&segment.ident)) {
            return self.error(path, problem);
        }
        let name = spelling::last(&path.path);
        match spelling::case(name) {
            Case::Upper => self.constant(path.to_token_stream()),
            Case::Camel => {
                let ((slot, probe), text) = (self.probed_slot(name.span(), "constructor"), spelling::name(name));
                let code = wrap("evaluate", quote!(#slot, || #path), spelling::ends(&path.to_token_stream()));
                out(code, quote!(__E::Constructor(#probe, #text)))
            }
            // Most likely a misspelt variable, which rustc reports once if nothing looks for its companion.
            Case::Lower if path.path.get_ident().is_some() => self.constant(path.to_token_stream()),
            Case::Lower => self.function_value(path),
        }
    }

    /// An expression that the host evaluates.
    pub(super) fn constant(&mut self, expr: TokenStream) -> Out {
        let (code, probe) = self.constant_probe(expr);
        out(code, quote!(__E::Item(#probe)))
    }

    pub(super) fn constant_probe(&mut self, expr: TokenStream) -> (TokenStream, u32) {
        let ends = spelling::ends(&expr);
        let (slot, probe) = self.probed_slot(ends.1, "constant");
        (wrap("evaluate", quote!(#slot, || #expr), ends), probe)
    }

    fn index(&mut self, index: &syn::ExprIndex, usage: Use) -> Out {
        let span = index.bracket_token.span.join();
        let slot = self.slot(span);
        let mode = match &usage {
            Use::Read => quote!(__cl::SHARED),
            Use::Write => quote!(__cl::MUTABLE),
            Use::Receiver(method, _) => quote!(#method),
        };
        let probe = self.late_probe(span, "Indexing", "index", quote!(#mode, #slot));
        let (Out { code: base, tree: base_tree }, Out { code: key, tree: key_tree }) =
            (self.base(&index.expr, usage), self.expr(&index.index));
        let ((first, last), key_ends) = (spelling::ends(&base), spelling::ends(&key));
        let (mut tied, position) = (quote_spanned!(first=> *__cl::Id(&(#base)).base), position(first));
        tied.extend(quote_spanned!(last=> (#slot)));
        let key = wrap("key", quote!(#slot, #key), key_ends);
        let mut code = quote_spanned!(first=> (#tied));
        code.extend(quote_spanned!(span=> [#key]));
        out(code, quote!(__E::Index(&#base_tree, &#key_tree, #probe, #position)))
    }

    fn elements(
        &mut self,
        elements: &Punctuated<Expr, Token![,]>,
        span: Span,
        is_array: bool,
    ) -> (TokenStream, Vec<TokenStream>, TokenStream) {
        let (codes, trees) = self.exprs(elements);
        let code = if is_array { quote_spanned!(span=> [#(#codes),*]) } else { quote_spanned!(span=> (#(#codes,)*)) };
        if !elements.iter().any(may_be_reference) || (!is_array && elements.len() > 12) {
            return (code, trees, optional(None::<u32>));
        }
        let (slot, probe) = self.probed_slot(span, if is_array { "array" } else { "tuple" });
        (quote_spanned!(span=> __cl::tie(#slot, #code)), trees, optional(Some(probe)))
    }

    /// Ties the type of `code`, which builds a struct or a variant from `fields`.
    pub(super) fn record(
        &mut self,
        name: &Ident,
        code: TokenStream,
        fields: impl IntoIterator<Item = (String, TokenStream)>,
        rest: Option<TokenStream>,
    ) -> (Out, Ident) {
        let ((slot, probe), text) = (self.probed_slot(name.span(), "adt"), spelling::name(name));
        let fields = fields.into_iter().map(|(name, tree)| quote!((#name, #tree)));
        let (rest, ends) = (optional(rest.map(|rest| quote!(&#rest))), spelling::ends(&code));
        (out(wrap("tie", quote!(#slot, #code), ends), quote!(__E::Record(#probe, #text, &[#(#fields),*], #rest))), slot)
    }

    fn struct_literal(&mut self, literal: &syn::ExprStruct) -> Out {
        let (codes, trees) = self.exprs(literal.fields.iter().map(|field| &field.expr));
        let members: Vec<_> = literal.fields.iter().map(|field| &field.member).collect();
        let rest = literal.rest.as_ref().map(|rest| self.expr(rest));
        let (path, dots, rest_code) = (&literal.path, literal.dot2_token, rest.as_ref().map(|rest| &rest.code));
        let code = quote_spanned!(literal.brace_token.span.join()=> #path { #(#members: #codes,)* #dots #rest_code });
        let fields = members.into_iter().map(spelling::member_name).zip(trees);
        self.record(spelling::last(path), code, fields, rest.map(|rest| rest.tree)).0
    }

    fn range(&mut self, range: &syn::ExprRange) -> Out {
        let [start, end] = [&range.start, &range.end].map(|bound| bound.as_ref().map(|bound| self.expr(bound)));
        let (start_code, limits, end_code) =
            (start.as_ref().map(|s| &s.code), range.limits, end.as_ref().map(|e| &e.code));
        let code = quote!(#start_code #limits #end_code);
        let exhausted = (start.is_some() && matches!(limits, RangeLimits::Closed(_)))
            .then(|| quote!(__E::Literal(__S::Literal::Bool(false))));
        let fields =
            [("start", start.map(|start| start.tree)), ("end", end.map(|end| end.tree)), ("exhausted", exhausted)];
        let fields = fields.into_iter().filter_map(|(name, tree)| Some((name.to_owned(), tree?)));
        self.record(&Ident::new("Range", limits.span()), code, fields, None).0
    }
}

/// For `a.b.c`, the variable and the fields.
fn root_and_fields(expr: &Expr) -> Option<(&Ident, Vec<syn::Member>)> {
    match expr {
        Expr::Path(path) => Some((path.path.get_ident()?, Vec::new())),
        Expr::Group(group) => root_and_fields(&group.expr),
        Expr::Field(field) => {
            let (root, mut fields) = root_and_fields(&field.base)?;
            fields.push(field.member.clone());
            Some((root, fields))
        }
        _ => None,
    }
}
