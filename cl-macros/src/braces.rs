//! The braces of a body that the expansion nests inside another block.

use proc_macro2::{Delimiter, Group, Span, TokenStream};
use syn::{Block, token};

/// Marks the braces as the macro's own. rustc would otherwise call them redundant, and advise removing them.
pub fn claim(body: &mut Block) {
    let mut braces = Group::new(Delimiter::Brace, TokenStream::new());
    braces.set_span(Span::call_site().located_at(body.brace_token.span.join()));
    body.brace_token = token::Brace(braces.delim_span());
}
