//! Calls and closures.

use super::expr::{Use, bare};
use super::{Access, Out, Translator, optional, out, position, wrap};
use crate::spelling::{self, Case};
use crate::{subset, twins};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, ExprPath, Ident, Pat, PathArguments, ReturnType};

/// The free functions of std that the library has companions for.
const STD_FUNCTIONS: [&str; 9] = ["fence", "swap", "replace", "take", "min", "max", "from_fn", "drop", "identity"];

/// And those of glam. Without its feature, the library takes them for unmarked functions.
const GLAM_FUNCTIONS: [&str; 13] =
    ["vec2", "vec3", "vec3a", "vec4", "dvec2", "dvec3", "dvec4", "ivec2", "ivec3", "ivec4", "uvec2", "uvec3", "uvec4"];

impl Translator<'_> {
    pub(super) fn call(&mut self, call: &syn::ExprCall) -> Out {
        let span = call.paren_token.span.join();
        let path = match bare(&call.func) {
            Expr::Path(path) if !path.path.get_ident().is_some_and(|name| self.scopes.is_local(name)) => path,
            _ => {
                let (Out { code, tree }, position) = (self.expr(&call.func), position(span));
                let (codes, trees) = self.exprs(&call.args);
                return out(
                    quote_spanned!(span=> #code(#(#codes),*)),
                    quote!(__E::Invoke(&#tree, &[#(#trees),*], #position)),
                );
            }
        };
        let name = spelling::last(&path.path);
        if let Some(problem) = path.path.segments.iter().find_map(|segment| subset::refusal(&segment.ident)) {
            return self.error(path, problem);
        } else if call.args.is_empty() && (name == "size_of" || name == "align_of") {
            return self.constant(call.to_token_stream());
        } else if self
            .function
            .is_some_and(|own| own.is_free && path.path.segments.len() == 1 && *name == own.signature.ident)
        {
            return self.error(name, format_args!(
                "`{name}` calls itself, and devices have no call stack; use a loop, with an array as the stack if it needs one"
            ));
        }
        let (codes, trees) = self.exprs(&call.args);
        // num-traits spells its constants as calls, such as `T::PI()`.
        let is_constant =
            spelling::case(name) == Case::Upper && call.args.is_empty() && path.path.get_ident().is_none();
        if spelling::case(name) != Case::Lower && !is_constant {
            let fields = trees.into_iter().enumerate().map(|(index, tree)| (index.to_string(), tree));
            let (record, slot) = self.record(name, quote_spanned!(span=> #path(#(#codes),*)), fields, None);
            // Only a constructor can be a pattern, so this refuses a function with a capitalised name.
            self.entries.push(quote_spanned!(span=> if false { if let #path(..) = __cl::get(#slot) {} }));
            return record;
        }
        let ((function, probe), position) = (self.function(path), position(name.span()));
        out(quote_spanned!(span=> #function(#(#codes),*)), quote!(__E::Call(#probe, &[#(#trees),*], #position)))
    }

    /// The function that a path names, tied to its companion.
    pub(super) fn function(&mut self, path: &ExprPath) -> (TokenStream, u32) {
        let (name, ends) = (spelling::last(&path.path), spelling::ends(&path.to_token_stream()));
        let (slot, probe) = self.probed_slot(name.span(), reader_for(&path.path));
        let parent = path.path.segments.iter().rev().nth(1).map(|segment| &segment.ident);
        let associated = path.qself.is_some()
            || parent.is_some_and(|parent| spelling::case(parent) != Case::Lower || spelling::is_primitive(parent));
        let pair = match associated.then(|| self.associated_companion(path)) {
            Some(companion) => quote!((#path, #companion)),
            None => with_free_companion(path),
        };
        (wrap("link", quote!(#slot, #pair), ends), probe)
    }

    fn associated_companion(&self, path: &ExprPath) -> TokenStream {
        let mut segments: Vec<_> = path.path.segments.iter().cloned().collect();
        let Some(mut method) = segments.pop() else { return quote!() };
        method.ident = spelling::called_shadow(&method.ident);
        let owner = syn::Path { leading_colon: path.path.leading_colon, segments: segments.into_iter().collect() };
        let owner = twins::twin_of(&owner, self.options).unwrap_or(owner);
        match &path.qself {
            Some(syn::QSelf { ty, position: 0, .. }) => quote!(<#ty>::#method),
            Some(syn::QSelf { ty, .. }) => quote!(<#ty as #owner>::#method),
            None => quote!(#owner::#method),
        }
    }

    pub(super) fn method_call(&mut self, call: &syn::ExprMethodCall) -> Out {
        let (name, span) = (call.method.to_string(), call.paren_token.span.join());
        match &name[..] {
            "to_vec" | "collect" | "to_owned" => return self.error(&call.method, subset::NO_HEAP),
            "to_string" => return self.error(&call.method, subset::NO_STRINGS),
            "as_ptr" | "as_mut_ptr" => return self.error(&call.method, subset::NO_RAW_POINTERS),
            _ => {}
        }
        let (slot, probe) = self.probed_slot(call.method.span(), "method");
        let Out { code, tree } = self.place(&call.receiver, Use::Receiver(slot.clone(), access(call)));
        let ((codes, trees), position) = (self.exprs(&call.args), position(call.method.span()));
        let (shadow, turbofish) = (spelling::called_shadow(&call.method), &call.turbofish);
        out(
            quote_spanned!(span=> #code.#shadow #turbofish(#(#codes),*).returned(#slot)),
            quote!(__E::Method(#probe, &[#tree, #(#trees),*], #position)),
        )
    }

    pub(super) fn closure(&mut self, closure: &syn::ExprClosure) -> Out {
        if let Some(keyword) = closure.asyncness {
            return self.error(keyword, subset::NO_ASYNC);
        }
        let mark = self.scopes.mark();
        self.scopes.open_closure();
        let (mut inputs, mut bindings, mut params) = (Vec::new(), Vec::new(), Vec::new());
        for (index, input) in closure.inputs.iter().enumerate() {
            let name = format_ident!("__input{index}", span = Span::call_site().located_at(input.span()));
            let (pat, ty) = if let Pat::Type(typed) = input { (&*typed.pat, Some(&typed.ty)) } else { (input, None) };
            ty.into_iter().for_each(|ty| subset::check_type(ty, self.errors));
            let ((slot, probe), Out { code, tree }) = (self.probed_slot(pat.span(), "type_of"), self.irrefutable(pat));
            inputs.push(ty.map_or(quote!(#name), |ty| quote!(#name: #ty)));
            bindings.push(quote!(__cl::at(#slot, &#name); let #code = #name;));
            params.push(quote!((#tree, #probe)));
        }
        let returns = optional(match &closure.output {
            ReturnType::Type(_, ty) if matches!(spelling::bare(ty), syn::Type::Reference(_)) => {
                Some(self.probe(ty.span(), "type_of", quote!(__cl::Slot::<#ty>::NEW)))
            }
            _ => None,
        });
        let Out { code, tree } = self.expr(&closure.body);
        self.scopes.close(mark);
        let (captures, by_move) = (self.scopes.close_closure(), closure.capture.is_some());
        let syn::ExprClosure { capture, or1_token, or2_token, output, .. } = closure;
        let last = spelling::ends(&code).1;
        let body = quote_spanned!(last=> { loop {} #(#bindings)* #code });
        out(
            quote!(#capture #or1_token #(#inputs),* #or2_token #output #body),
            quote!(__E::Closure(&__S::Closure {
                by_move: #by_move,
                captures: &[#(#captures),*],
                code: __S::Code { params: &[#(#params),*], returns: #returns, body: #tree },
            })),
        )
    }
}

/// All readers of a function do the same, but say different things if it has no companion.
fn reader_for(path: &syn::Path) -> &'static str {
    match &path.segments[0].ident.to_string()[..] {
        _ if path.segments.len() == 1 => "function",
        "libm" | "statrs" => "math_function",
        "rand" | "rand_distr" | "fastrand" => "random_function",
        _ => "function",
    }
}

/// The memory orderings that are written out in what looks like a call of an atomic's method.
fn orderings(call: &syn::ExprMethodCall) -> impl Iterator<Item = &Ident> {
    let name = call.method.to_string();
    let is_atomic = ["load", "store", "swap", "fetch_", "compare_exchange"].iter().any(|start| name.starts_with(start));
    call.args.iter().filter(move |_| is_atomic).filter_map(|argument| {
        let Expr::Path(ExprPath { path, .. }) = bare(argument) else { return None };
        let (last, parent) = (spelling::last(path), path.segments.iter().rev().nth(1));
        let is_ordering = ["Relaxed", "Release", "Acquire", "AcqRel", "SeqCst"].iter().any(|ordering| last == ordering);
        (is_ordering && parent.is_none_or(|parent| parent.ident == "Ordering")).then_some(last)
    })
}

/// What a call does to its receiver, as far as its spelling tells. A wrong guess is a compile error.
fn access(call: &syn::ExprMethodCall) -> Access {
    let name = call.method.to_string();
    if orderings(call).next().is_some() {
        Access::Atomic
    } else if name.ends_with("_mut") || ["swap", "fill", "copy_from_slice", "reverse"].contains(&&name[..]) {
        Access::Write
    } else {
        Access::Read
    }
}

/// A function's companion lives in a type of the same name. `use` imports whichever namespaces a name has, so for a
/// function without one the outer name shows through: std's companion, or a type that makes a clear error.
fn with_free_companion(path: &ExprPath) -> TokenStream {
    let mut module_path = path.path.clone();
    let arguments =
        module_path.segments.last_mut().map(|last| std::mem::replace(&mut last.arguments, PathArguments::None));
    let name = spelling::last(&path.path);
    let fallback = match STD_FUNCTIONS.iter().chain(&GLAM_FUNCTIONS).find(|known| name == known) {
        Some(known) => Ident::new(known, name.span()),
        None => Ident::new("Unmarked", name.span()),
    };
    let arguments = arguments.filter(|arguments| !arguments.is_none());
    quote_spanned! {name.span()=> {
        use __cl::functions::#fallback as __callee;
        {
            use #module_path as __callee;
            __callee::__RESULT.pair(__callee #arguments, __callee::__device #arguments)
        }
    }}
}
