//! `lambda!` and `closure!`: device code written as a closure in host code.
//!
//! The variables that the closure uses become its parameters. What is left captures nothing, so a missed variable is
//! a compile error and never a wrong value.

use crate::body::{self, Access, Free};
use crate::errors::Errors;
use crate::options::Options;
use crate::{barriers, braces, spelling};
use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Expr, ExprClosure, Ident, Member, Pat, Token, parse_quote};

pub struct Input {
    options: Options,
    /// The buffers listed as `mut y,`, for writes that the macro cannot see.
    written: Vec<Ident>,
    closure: ExprClosure,
}

impl Parse for Input {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let (options, _) = (Options::new(input.parse()?), input.parse::<Token![,]>()?);
        let mut written = Vec::new();
        while input.parse::<Option<Token![mut]>>()?.is_some() {
            written.push(input.parse()?);
            input.parse::<Token![,]>()?;
        }
        if !input.peek(Token![|]) && !input.peek(Token![move]) {
            return Err(input.error("expected a closure, as in `lambda!(|it| ..)` or `closure!(|x: f32| ..)`"));
        }
        let closure = input.parse()?;
        input.parse::<Option<Token![,]>>()?;
        Ok(Self { options, written, closure })
    }
}

struct Capture {
    /// The variable or field path in the host code.
    source: TokenStream,
    is_field: bool,
    name: Ident,
    access: Access,
}

/// Finds what the closure captures, and renames field paths such as `self.dt` in it to plain variables.
fn captures(input: &mut Input, params: &[(Pat, TokenStream)]) -> Vec<Capture> {
    let name = format_ident!("lambda");
    let (_, mut free) = body::translate_closure(&name, params, &input.closure, &input.options, &mut Errors::default());
    free.sort_by_key(|used| used.fields.len());
    let mut distinct: Vec<Free> = Vec::new();
    for used in free {
        match distinct.iter_mut().find(|known| known.root == used.root && used.fields.starts_with(&known.fields)) {
            Some(known) => known.access = known.access.max(used.access),
            None => distinct.push(used),
        }
    }
    let mut body = input.closure.body.to_token_stream();
    let captures = distinct.into_iter().map(|Free { root, fields, access }| {
        let parts: Vec<String> =
            [spelling::name(&root)].into_iter().chain(fields.iter().map(spelling::member_name)).collect();
        let name =
            if fields.is_empty() { root.clone() } else { format_ident!("{}", parts.join("_dot_"), span = root.span()) };
        if !fields.is_empty() {
            body = rename(std::mem::take(&mut body), &root, &fields, &name);
        }
        let listed = if input.written.contains(&root) { Access::Write } else { Access::Read };
        Capture { source: quote!(#root #(.#fields)*), is_field: !fields.is_empty(), name, access: access.max(listed) }
    });
    let captures = captures.collect();
    if let Ok(renamed) = syn::parse2(body) {
        *input.closure.body = renamed;
    }
    captures
}

/// Works on tokens, so that it reaches into `assert!` and the like.
fn rename(tokens: TokenStream, root: &Ident, fields: &[Member], name: &Ident) -> TokenStream {
    let wanted: Vec<String> = quote!(#root #(.#fields)*).into_iter().map(|token| token.to_string()).collect();
    let (tokens, mut renamed, mut at) = (Vec::from_iter(tokens), TokenStream::new(), 0);
    let is_dot = |at: Option<usize>| {
        at.is_some_and(|at| matches!(&tokens[at], TokenTree::Punct(punct) if punct.as_char() == '.'))
    };
    while at < tokens.len() {
        let spelled = tokens[at..].iter().take(wanted.len()).map(ToString::to_string).eq(wanted.iter().cloned());
        let is_field = is_dot(at.checked_sub(1)) && !is_dot(at.checked_sub(2));
        let is_method = matches!(tokens.get(at + wanted.len()), Some(TokenTree::Group(next)) if next.delimiter() == Delimiter::Parenthesis);
        let (token, length) = match &tokens[at] {
            token if spelled && !is_field && !is_method => {
                (Ident::new(&name.to_string(), name.span().located_at(token.span())).into(), wanted.len())
            }
            TokenTree::Group(group) => {
                let mut inner = Group::new(group.delimiter(), rename(group.stream(), root, fields, name));
                inner.set_span(group.span());
                (inner.into(), 1)
            }
            token => (token.clone(), 1),
        };
        renamed.extend([token]);
        at += length;
    }
    renamed
}

fn hidden(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

fn thunk(name: &str, input: &Input, params: &[(Pat, TokenStream)]) -> Result<TokenStream, TokenStream> {
    let (mut errors, name) = (Errors::default(), Ident::new(name, input.closure.or1_token.span));
    let (thunk, _) = body::translate_closure(&name, params, &input.closure, &input.options, &mut errors);
    if errors.is_empty() { Ok(thunk) } else { Err(quote!({ #errors })) }
}

/// `lambda!`, which makes a launch.
pub fn launch(mut input: Input) -> TokenStream {
    let private = input.options.private();
    let item = match Vec::from_iter(input.closure.inputs.clone()).as_slice() {
        [Pat::Type(typed)] if spelling::is_named(&typed.ty, "Item") => (*typed.pat).clone(),
        [pat] if !matches!(pat, Pat::Type(_)) => pat.clone(),
        _ => {
            let message = "a lambda takes one `Item`, as in `|it|`; for work-groups, write a `#[kernel]`";
            return syn::Error::new(input.closure.or1_token.span, message).into_compile_error();
        }
    };
    let mut params = vec![(item.clone(), quote!(#private::Slot::<#private::Item>::NEW))];
    let captures = captures(&mut input, &params);
    let [arguments, inputs, work_item] = ["arguments", "inputs", "item"].map(hidden);
    let (names, slots): (Vec<_>, Vec<_>) =
        captures.iter().enumerate().map(|(at, capture)| (&capture.name, hidden(&format!("capture{at}")))).unzip();
    params.extend(names.iter().zip(&slots).map(|(name, slot)| (parse_quote!(#name), quote!(#slot))));
    input.closure.output = parse_quote!(-> ());
    let thunk = match thunk("lambda", &input, &params) {
        Ok(thunk) => thunk,
        Err(errors) => return errors,
    };
    let bindings = captures.iter().zip(&slots).map(|(Capture { source, access, .. }, slot)| {
        let method = match access {
            Access::Read => "lend_to_lambda",
            Access::Write => "lend_to_lambda_for_writing",
            Access::Atomic => "lend_to_lambda_as_atomics",
        };
        let method = Ident::new(method, source.span());
        quote_spanned!(source.span()=> let #slot = #source.#method(&mut #arguments);)
    });
    let mut body = *input.closure.body;
    barriers::remove_unroll(&mut body);
    if let Expr::Block(body) = &mut body {
        braces::claim(&mut body.block);
    }
    quote!({
        #[allow(unused_imports)]
        use #private::{lending::*, not_lending::*};
        #[allow(unused_mut)]
        let mut #arguments = #private::Arguments::default();
        #(#bindings)*
        #[allow(warnings, unused, clippy::all, clippy::pedantic)]
        let __thunk = #thunk;
        let __host = #private::host_body(move |#work_item, #inputs| {
            let _ = &#inputs;
            #(#[allow(unused_mut)] let mut #names = #private::on_host(#slots, #inputs);)*
            #[allow(clippy::no_effect_underscore_binding)]
            let #item = #work_item;
            #body
        });
        let __parameters = move || ::std::vec![#(#private::parameter_of(#slots)),*];
        // The parameters, the host body and the arguments all come from the same slots.
        unsafe { #private::lambda(__thunk, __parameters, || ::core::cfg!(debug_assertions), __host, #arguments) }
    })
}

/// `closure!`, which makes an argument for a kernel that takes a closure.
pub fn operation(mut input: Input) -> TokenStream {
    let (private, mut params) = (input.options.private(), Vec::new());
    for param in &input.closure.inputs {
        let Pat::Type(syn::PatType { pat, ty, .. }) = param else {
            return syn::Error::new_spanned(param, "give this parameter a type, as in `|x: f32|`").into_compile_error();
        };
        params.push(((**pat).clone(), quote!(#private::Slot::<#ty>::NEW)));
    }
    let captures = captures(&mut input, &params);
    let names = captures.iter().map(|capture| &capture.name);
    // A field may be packed, and then cannot be borrowed.
    let sources = captures.iter().map(|Capture { source, is_field, .. }| match is_field {
        true => quote_spanned!(source.span()=> #source.lend_to_closure()),
        false => quote_spanned!(source.span()=> #private::Variable(&#source).into_receiver().lend_to_closure()),
    });
    let [values, slot] = ["captures", "slot"].map(hidden);
    let pattern: Pat = parse_quote!((#(#names,)*));
    if let Some(written) = captures.iter().find(|capture| capture.access != Access::Read) {
        let message = "a device closure cannot change what it captures; return the new value";
        return syn::Error::new_spanned(&written.source, message).into_compile_error();
    }
    params.insert(0, (pattern.clone(), quote!(#slot)));
    let thunk = match thunk("closure", &input, &params) {
        Ok(thunk) => thunk,
        Err(errors) => return errors,
    };
    let mut closure = ExprClosure { capture: Some(Default::default()), ..input.closure };
    barriers::remove_unroll(&mut closure.body);
    quote!({
        #[allow(unused_imports)]
        use #private::{capturing::*, not_capturing::*};
        let #values = (#(#sources,)*);
        let #slot = #private::Captures::slot(&#values);
        #[allow(warnings, unused, clippy::all, clippy::pedantic)]
        let __thunk = #thunk;
        #private::closure(#values, |#pattern| #closure, __thunk)
    })
}
