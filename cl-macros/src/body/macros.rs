//! The macros of std that device code may use. A macro cannot expand another, so each is rewritten here.

use super::format::Message;
use super::{Out, Translator, out, position};
use crate::{spelling, subset};
use proc_macro2::Span;
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Expr, Ident, Macro, Pat, Token, parse_quote_spanned};

impl Translator<'_> {
    pub(super) fn macro_call(&mut self, mac: &Macro) -> Out {
        self.known_macro(mac).unwrap_or_else(|error| {
            self.errors.add(error);
            Out::default()
        })
    }

    fn known_macro(&mut self, mac: &Macro) -> syn::Result<Out> {
        let ident = spelling::last(&mac.path);
        let (name, span) = (ident.to_string(), ident.span());
        let arguments = || mac.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated).map(Vec::from_iter);
        let rewritten: Expr = match &name[..] {
            "panic" => return self.panic(Message::parse(&arguments()?, "explicit panic", "")?, span),
            "unreachable" | "unimplemented" | "todo" => {
                let text = match &name[..] {
                    "unreachable" => "internal error: entered unreachable code",
                    "todo" => "not yet implemented",
                    _ => "not implemented",
                };
                return self.panic(Message::parse(&arguments()?, text, &format!("{text}: "))?, span);
            }
            "print" | "println" | "eprint" | "eprintln" => {
                let mut message = Message::parse(&arguments()?, "", "")?;
                message.text(if name.ends_with("ln") { "\n" } else { "" });
                return Ok(self.print(message, name.starts_with('e'), span));
            }
            "assert" | "assert_eq" | "assert_ne" => assertion(&name, &arguments()?, mac)?,
            "debug_assert" | "debug_assert_eq" | "debug_assert_ne" => {
                let assertion = assertion(name.trim_start_matches("debug_"), &arguments()?, mac)?;
                parse_quote_spanned!(span=> if cfg!(debug_assertions) { #assertion })
            }
            "matches" => {
                let (value, pat, guard) = mac.parse_body_with(matches_arguments)?;
                let guard = guard.map(|guard| quote!(if #guard));
                parse_quote_spanned!(span=> match #value { #pat #guard => true, _ => false })
            }
            "dbg" => {
                let values = arguments()?.into_iter().map(|value| -> Expr {
                    let (text, bound) = (source_text(&value), Ident::new("value", Span::mixed_site()));
                    parse_quote_spanned!(span=> match #value {
                        #bound => { eprintln!("[{}:{}] {} = {:?}", file!(), line!(), #text, #bound); #bound }
                    })
                });
                parse_quote_spanned!(span=> (#(#values),*))
            }
            "cfg" | "line" | "column" | "file" | "stringify" | "concat" | "offset_of" => {
                return Ok(self.constant(mac.to_token_stream()));
            }
            "vec" => return Err(syn::Error::new_spanned(mac, subset::NO_HEAP)),
            "format" => return Err(syn::Error::new_spanned(mac, subset::NO_STRINGS)),
            _ => {
                let advice = "make it a `#[device]` function, or have the macro write the whole function";
                return Err(syn::Error::new(
                    span,
                    format!("`{name}!` cannot be expanded inside device code; {advice}"),
                ));
            }
        };
        let Out { code, tree } = self.expr(&rewritten);
        Ok(out(quote_spanned!(span=> (#code)), tree))
    }

    fn format(&mut self, message: Message) -> Out {
        let ((codes, trees), pieces) = (self.exprs(&message.arguments), message.pieces);
        out(quote!(#(let _ = &(#codes);)*), quote!(&__S::Format { args: &[#(#trees),*], pieces: &[#(#pieces),*] }))
    }

    fn panic(&mut self, message: Message, span: Span) -> syn::Result<Out> {
        let (Out { code, tree }, position) = (self.format(message), position(span));
        Ok(out(quote_spanned!(span=> ({ #code loop {} })), quote!(__E::Panic(#tree, #position))))
    }

    fn print(&mut self, message: Message, stderr: bool, span: Span) -> Out {
        let (Out { code, tree }, position) = (self.format(message), position(span));
        let stream = if stderr { quote!(Stderr) } else { quote!(Stdout) };
        out(quote_spanned!(span=> ({ #code })), quote!(__E::Print(#tree, __S::Stream::#stream, #position)))
    }
}

pub fn source_text(expr: &Expr) -> String {
    let tokens = expr.to_token_stream();
    // rustc prints its own tokens with the spacing that they were written with.
    proc_macro::TokenStream::from(tokens).to_string()
}

fn assertion(name: &str, arguments: &[Expr], mac: &Macro) -> syn::Result<Expr> {
    let span = spelling::last(&mac.path).span();
    // rustc reports missing arguments in the host's version.
    let malformed = || Ok(parse_quote_spanned!(span=> panic!()));
    if name == "assert" {
        let [condition, message @ ..] = arguments else { return malformed() };
        let text = format!("assertion failed: {}", source_text(condition));
        let message = if message.is_empty() { quote!("{}", #text) } else { quote!(#(#message),*) };
        return Ok(parse_quote_spanned!(span=> if #condition {} else { panic!(#message) }));
    }
    let [a, b, message @ ..] = arguments else { return malformed() };
    let [left, right] = ["left", "right"].map(|name| Ident::new(name, Span::mixed_site().located_at(span)));
    let operator = if name == "assert_eq" { quote_spanned!(span=> ==) } else { quote_spanned!(span=> !=) };
    let (custom, rest) = match message {
        [] => (String::new(), &[][..]),
        [format, rest @ ..] => (format!(": {}", super::format::template(format)?.value()), rest),
    };
    let template =
        format!("assertion `left {operator} right` failed{custom}\n  left: {{__left:?}}\n right: {{__right:?}}");
    let template = syn::LitStr::new(&template, message.first().map_or(span, syn::spanned::Spanned::span));
    Ok(parse_quote_spanned!(span=> match (&(#a), &(#b)) {
        (#left, #right) => if *#left #operator *#right {} else {
            panic!(#template, #(#rest,)* __left = #left, __right = #right)
        }
    }))
}

pub fn matches_arguments(input: ParseStream) -> syn::Result<(Expr, Pat, Option<Expr>)> {
    let (value, _, pat) = (input.parse()?, input.parse::<Token![,]>()?, Pat::parse_multi_with_leading_vert(input)?);
    let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse::<Expr>()).transpose()?;
    input.parse::<Option<Token![,]>>()?;
    Ok((value, pat, guard))
}
