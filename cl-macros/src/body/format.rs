//! Format strings.

use super::expr::bare;
use super::optional;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, Expr, Ident, Lit, LitStr, parse_quote};

const FORMATS: &str = "width and precision must be numbers, and the style one of `?`, `x`, `X`, `b`, `o`, `e`, `E`";

pub struct Message {
    pub arguments: Vec<Expr>,
    pub pieces: Vec<TokenStream>,
}

pub fn template(expr: &Expr) -> syn::Result<&LitStr> {
    match bare(expr) {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => Ok(text),
        _ => Err(Error::new_spanned(expr, "in device code the format string must be a plain literal")),
    }
}

impl Message {
    /// From the arguments of a formatting macro. With none the text is `default`; otherwise `prefix` comes first.
    pub fn parse(arguments: &[Expr], default: &str, prefix: &str) -> syn::Result<Self> {
        let mut message = Self { arguments: Vec::new(), pieces: Vec::new() };
        message.text(if arguments.is_empty() { default } else { prefix });
        let Some((literal, arguments)) = arguments.split_first() else { return Ok(message) };
        let (literal, mut names, mut next) = (template(literal)?, Vec::new(), 0);
        for argument in arguments {
            let (name, value) = match argument {
                Expr::Assign(named) if let Expr::Path(name) = &*named.left => (name.path.get_ident(), &*named.right),
                _ => (None, argument),
            };
            names.push(name.map(Ident::to_string));
            message.arguments.push(value.clone());
        }
        let (text, unsupported) = (literal.value(), |what| {
            Error::new(literal.span(), format!("device code cannot format `{{{what}}}`; {FORMATS}"))
        });
        let mut rest = &text[..];
        while let Some(at) = rest.find(['{', '}']) {
            if rest[at..].starts_with("{{") || rest[at..].starts_with("}}") {
                message.text(&rest[..=at]);
                rest = &rest[at + 2..];
                continue;
            }
            message.text(&rest[..at]);
            let (placeholder, after) = rest[at + 1..].split_once('}').ok_or_else(|| unsupported(&rest[at + 1..]))?;
            let (name, spec) = placeholder.split_once(':').unwrap_or((placeholder, ""));
            let index = match (name.parse(), names.iter().position(|known| known.as_deref() == Some(name))) {
                _ if name.is_empty() => (next, next += 1).0,
                (Ok(index), _) | (_, Some(index)) => index,
                _ => {
                    let mut captured: Ident = syn::parse_str(name).map_err(|_| unsupported(placeholder))?;
                    captured.set_span(literal.span());
                    message.arguments.push(parse_quote!(#captured));
                    message.arguments.len() - 1
                }
            };
            let spec = parse_spec(spec).ok_or_else(|| unsupported(placeholder))?;
            message.pieces.push(quote!(__S::Piece::Arg(#index, #spec)));
            rest = after;
        }
        message.text(rest);
        Ok(message)
    }

    pub fn text(&mut self, text: &str) {
        self.pieces.extend((!text.is_empty()).then(|| quote!(__S::Piece::Text(#text))));
    }
}

/// `[[fill]align][+][#][0][width][.precision][style]`, with literal numbers.
fn parse_spec(spec: &str) -> Option<TokenStream> {
    let align_of = |c: char| ["Left", "Center", "Right"].into_iter().zip("<^>".chars()).find(|(_, known)| *known == c);
    let mut chars = spec.chars();
    let (fill, align, mut rest) = match (chars.next(), chars.next().and_then(align_of)) {
        (Some(fill), Some((align, _))) => (fill, Some(align), chars.as_str()),
        (Some(first), _) if let Some((align, _)) = align_of(first) => (' ', Some(align), &spec[1..]),
        _ => (' ', None, spec),
    };
    let [plus, alternate, zero] = ['+', '#', '0'].map(|flag| take(&mut rest, flag));
    let width = number(&mut rest).unwrap_or(0);
    let precision = optional(if take(&mut rest, '.') { Some(number(&mut rest)?) } else { None });
    let styles =
        [("", "Display"), ("?", "Debug"), ("x", "LowerHex"), ("X", "UpperHex"), ("b", "Binary"), ("o", "Octal")];
    let (_, style) =
        styles.into_iter().chain([("e", "LowerExp"), ("E", "UpperExp")]).find(|(known, _)| *known == rest)?;
    let variant = |name| quote::format_ident!("{name}");
    let (style, align) = (variant(style), optional(align.map(variant).map(|align| quote!(__S::Align::#align))));
    Some(quote!(__S::Spec {
        style: __S::Style::#style, fill: #fill, align: #align, plus: #plus, alternate: #alternate, zero: #zero,
        width: #width, precision: #precision,
    }))
}

fn take(text: &mut &str, flag: char) -> bool {
    text.strip_prefix(flag).map(|rest| *text = rest).is_some()
}

fn number(text: &mut &str) -> Option<usize> {
    let digits;
    (digits, *text) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    digits.parse().ok()
}
