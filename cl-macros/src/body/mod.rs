//! Translates a function body twice over: into a constant syntax tree, and into a copy that rustc type-checks.
//!
//! In the copy, each node that needs a type ties it to a zero-sized *slot*. A block has a closure that reads its
//! slots into the function's table of probes, and the closure's type leaves through a slot of the enclosing block. The
//! copy follows a `loop {}`, where rustc checks types but not borrows, so the probes may borrow as they please.

mod block;
mod call;
mod control;
mod expr;
mod format;
mod literal;
mod long_expressions;
mod macros;
mod operator;
mod pattern;
mod returned_closure;
mod scope;

pub use macros::{matches_arguments, source_text};
pub use scope::{Access, Free};

use crate::errors::Errors;
use crate::options::Options;
use crate::{barriers, companion, spelling, subset};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Block, FnArg, Ident, ReturnType, Signature, Type};

/// The two translations of one node.
#[derive(Clone, Default)]
struct Out {
    code: TokenStream,
    tree: TokenStream,
}

fn out(code: TokenStream, tree: TokenStream) -> Out {
    Out { code, tree }
}

fn unzip(outs: Vec<Out>) -> (Vec<TokenStream>, Vec<TokenStream>) {
    outs.into_iter().map(|out| (out.code, out.tree)).unzip()
}

fn optional(tree: Option<impl ToTokens>) -> TokenStream {
    tree.map_or(quote!(__cl::None), |tree| quote!(__cl::Some(#tree)))
}

fn position(span: Span) -> TokenStream {
    let numbers = quote_spanned!(span=> line: ::core::line!(), column: ::core::column!());
    quote!(__S::Position { #numbers })
}

#[derive(Clone, Copy)]
pub struct Function<'a> {
    pub signature: &'a Signature,
    /// Whether a bare call of its name would be a call of itself.
    pub is_free: bool,
    /// Whether its faults are reported at its caller.
    pub tracks_caller: bool,
}

struct Translator<'a> {
    options: &'a Options,
    errors: &'a mut Errors,
    function: Option<Function<'a>>,
    scopes: scope::Scopes,
    probes: u32,
    /// The slots that the current statement must declare.
    slots: Vec<Ident>,
    /// The current block's entries for the table.
    entries: Vec<TokenStream>,
    table: Ident,
    /// A slot that holds the type of a `0`, by which operators wait for the end of inference.
    late: Ident,
}

/// Gives statements for the start of the companion, and its thunk.
pub fn translate(
    function: Function,
    block: &Block,
    options: &Options,
    errors: &mut Errors,
) -> (TokenStream, TokenStream) {
    let mut translator = Translator::new(options, errors, Some(function));
    let (mut preamble, mut params) = (TokenStream::new(), Vec::new());
    for (index, input) in function.signature.inputs.iter().enumerate() {
        let (pat, ty) = match input {
            FnArg::Receiver(receiver) => {
                let mutable = receiver.reference.is_none() && receiver.mutability.is_some();
                (translator.receiver(receiver.self_token.span, mutable), &*receiver.ty)
            }
            FnArg::Typed(typed) => {
                preamble.extend(barriers::refuse_alias(&typed.ty, options));
                (translator.irrefutable(&typed.pat), &*typed.ty)
            }
        };
        let source = if subset::has_impl_trait(ty) {
            // The type cannot be written again, so take it from the argument.
            let (name, private) = (companion::argument_name(index), options.private());
            preamble.extend(quote!(let mut #name = #name; let #name = #private::Slot::of(&mut #name);));
            quote!(#name)
        } else {
            quote!(__cl::Slot::<#ty>::NEW)
        };
        params.push((pat, source));
    }
    let returns = if let ReturnType::Type(_, ty) = &function.signature.output { Some(&**ty) } else { None };
    let body = translator.block(returned_closure::annotated(function.signature, block).as_ref().unwrap_or(block));
    let name = &function.signature.ident;
    (preamble, translator.thunk(name, params, Returns::Declared(returns), body))
}

/// Gives the thunk of a closure in host code. `leading` are extra parameters, each with a slot that holds its type.
pub fn translate_closure(
    name: &Ident,
    params: &[(syn::Pat, TokenStream)],
    closure: &syn::ExprClosure,
    options: &Options,
    errors: &mut Errors,
) -> (TokenStream, Vec<Free>) {
    let mut translator = Translator::new(options, errors, None);
    translator.scopes.free = Some(Vec::new());
    let params = params.iter().map(|(pat, source)| (translator.irrefutable(pat), source.clone())).collect();
    let returns = match &closure.output {
        ReturnType::Type(_, ty) => Returns::Declared(Some(ty)),
        ReturnType::Default => Returns::Inferred,
    };
    let body = translator.expr(&closure.body);
    let free = translator.scopes.take_free();
    (translator.thunk(name, params, returns, body), free)
}

enum Returns<'a> {
    Declared(Option<&'a Type>),
    Inferred,
}

impl<'a> Translator<'a> {
    fn new(options: &'a Options, errors: &'a mut Errors, function: Option<Function<'a>>) -> Self {
        let (scopes, table, late) = (scope::Scopes::default(), format_ident!("__table"), format_ident!("__late"));
        Self { options, errors, function, scopes, probes: 0, slots: Vec::new(), entries: Vec::new(), table, late }
    }

    fn thunk(mut self, name: &Ident, params: Vec<(Out, TokenStream)>, returns: Returns, mut body: Out) -> TokenStream {
        let (mut bindings, mut param_trees) = (Vec::new(), Vec::new());
        for (Out { code, tree }, source) in params {
            let probe = self.probe(Span::call_site(), "type_of", &source);
            bindings.push(quote!(let #code = __cl::get(#source);));
            param_trees.push(quote!((#tree, #probe)));
        }
        let (annotation, returns) = match returns {
            Returns::Inferred => (quote!(), None),
            Returns::Declared(None) => (quote!(-> ()), None),
            Returns::Declared(Some(ty)) if matches!(spelling::bare(ty), Type::Never(_)) => (quote!(-> !), None),
            Returns::Declared(Some(ty)) if subset::has_impl_trait(ty) => {
                // The type cannot be written again, so the body gives it to the companion's slot.
                let code = &body.code;
                body.code = quote!(__cl::giving(__result, || { loop {} #code }));
                (quote!(), None)
            }
            Returns::Declared(Some(ty)) => {
                (quote!(-> #ty), Some(self.probe(Span::call_site(), "type_of", quote!(__cl::Slot::<#ty>::NEW))))
            }
        };
        let returns = optional(returns);
        let (root, private, probes) = (format_ident!("__root"), self.options.private(), self.probes as usize);
        let (slots, group, locals) = (self.declare_slots(), self.group(&root), self.scopes.locals());
        let library = self.options.library || self.function.is_some_and(|function| function.tracks_caller);
        let (text, position, file) =
            (spelling::name(name), position(name.span()), quote_spanned!(name.span()=> ::core::file!()));
        let (Out { code, tree }, late) = (body, &self.late);
        quote! {
            move || {
                use #private::{self as __cl, shadows::*};
                const __TREE: &__cl::syntax::Function = {
                    use __cl::syntax::{self as __S, Expr as __E, Pat as __P};
                    &__S::Function {
                        name: #text,
                        file: #file,
                        position: #position,
                        library: #library,
                        locals: &[#locals],
                        code: __S::Code { params: &[#(#param_trees),*], returns: #returns, body: #tree },
                    }
                };
                let #root = __cl::Slot::NEW;
                let _ = || #annotation {
                    loop {}
                    let #late = __cl::Slot::NEW;
                    __cl::tie(#late, 0);
                    #slots
                    #(#bindings)*
                    #group
                    #code
                };
                __cl::define(__TREE, #probes, #root)
            }
        }
    }

    fn error(&mut self, tokens: impl ToTokens, message: impl std::fmt::Display) -> Out {
        self.errors.at(tokens, message);
        Out::default()
    }

    fn slot(&mut self, span: Span) -> Ident {
        let slot = format_ident!("__slot{}", self.scopes.next_number(), span = span);
        self.slots.push(slot.clone());
        slot
    }

    /// Adds an entry to the table, read by the function `reader` of the library.
    fn probe(&mut self, span: Span, reader: &str, arguments: impl ToTokens) -> u32 {
        let (id, table, reader) = (self.probes, &self.table, Ident::new(reader, span));
        self.entries.push(quote_spanned!(span=> __cl::read::#reader(#table, #id, #arguments);));
        self.probes += 1;
        id
    }

    /// A probe for an operator, which must not steer inference.
    fn late_probe(&mut self, span: Span, holder: &str, reader: &str, slots: impl ToTokens) -> u32 {
        let (id, table, late) = (self.probes, &self.table, &self.late);
        let (holder, reader) = (Ident::new(holder, span), Ident::new(reader, span));
        self.entries.push(quote_spanned!(span=> __cl::#holder(#late, #slots).#reader(#table, #id);));
        self.probes += 1;
        id
    }

    /// A new slot, and the probe that reads it.
    fn probed_slot(&mut self, span: Span, reader: &str) -> (Ident, u32) {
        let slot = self.slot(span);
        let probe = self.probe(span, reader, &slot);
        (slot, probe)
    }

    /// rustc slows down, or overflows its stack, on thousands of slots at once, so each statement declares its own.
    fn declare_slots(&mut self) -> TokenStream {
        let slots = std::mem::take(&mut self.slots);
        let values = slots.iter().map(|_| quote!(__cl::slot()));
        if slots.is_empty() { quote!() } else { quote!(let (#(#slots,)*) = (#(#values,)*);) }
    }

    fn group_entry(&self, group: &Ident) -> TokenStream {
        let table = &self.table;
        quote!(__cl::read::group(#table, #group);)
    }

    /// Hands the current entries to a slot.
    fn group(&mut self, slot: &Ident) -> TokenStream {
        let (entries, table) = (std::mem::take(&mut self.entries), &self.table);
        quote!(__cl::group(#slot, move |#table| { #(#entries)* });)
    }
}

/// `function(arguments)` with the spans of the expression that it stands for.
fn wrap(function: &str, arguments: TokenStream, (first, last): (Span, Span)) -> TokenStream {
    let function = Ident::new(function, first);
    let mut call = quote_spanned!(first=> __cl::#function);
    call.extend(quote_spanned!(last=> (#arguments)));
    call
}
