//! The fragments that `macro_rules!` passes on in invisible groups.
//!
//! rustc ignores those groups in a procedural macro's output, so `$sum * 2` would come back as `a + b * 2`.

use proc_macro2::{Delimiter, Group, Spacing, Span, TokenStream, TokenTree};
use syn::{Expr, Lifetime};

/// Puts parentheses where an expression needs them, and unwraps lifetimes, which syn cannot read as labels otherwise.
pub fn made_visible(tokens: TokenStream) -> TokenStream {
    // Rebuilding a stream loses its spacing, which `assert!` and `dbg!` show.
    if !has_fragments(tokens.clone()) {
        return tokens;
    }
    let trees = Vec::from_iter(tokens);
    let is_separator = |at: Option<usize>| match at.and_then(|at| trees.get(at)) {
        Some(TokenTree::Punct(punct)) => matches!(punct.as_char(), ',' | ';'),
        other => other.is_none(),
    };
    let mut visible = TokenStream::new();
    for (at, tree) in trees.iter().enumerate() {
        let (TokenTree::Group(group), alone) = (tree, is_separator(at.checked_sub(1)) && is_separator(Some(at + 1)))
        else {
            visible.extend([tree.clone()]);
            continue;
        };
        let (mut delimiter, inner) = (group.delimiter(), made_visible(group.stream()));
        if delimiter == Delimiter::None && syn::parse2::<Lifetime>(inner.clone()).is_ok() {
            visible.extend(inner);
            continue;
        } else if delimiter == Delimiter::None && !alone && binds_loosely(&inner, trees.get(at + 1)) {
            delimiter = Delimiter::Parenthesis;
        }
        let inner = if delimiter == Delimiter::None { with_block_placed(inner, group.span()) } else { inner };
        let mut rebuilt = Group::new(delimiter, inner);
        rebuilt.set_span(group.span());
        visible.extend([TokenTree::Group(rebuilt)]);
    }
    visible
}

/// Gives a block's braces to the macro that placed it, so that rustc does not call them redundant.
fn with_block_placed(fragment: TokenStream, place: Span) -> TokenStream {
    let mut trees = Vec::from_iter(fragment.clone());
    match trees.as_mut_slice() {
        [TokenTree::Group(block)] if block.delimiter() == Delimiter::Brace => {
            block.set_span(block.span().resolved_at(place));
            TokenStream::from_iter(trees)
        }
        _ => fragment,
    }
}

fn has_fragments(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|tree| match tree {
        TokenTree::Group(group) => group.delimiter() == Delimiter::None || has_fragments(group.stream()),
        _ => false,
    })
}

fn binds_loosely(fragment: &TokenStream, next: Option<&TokenTree>) -> bool {
    let has_suffix = match next {
        Some(TokenTree::Punct(punct)) => matches!((punct.as_char(), punct.spacing()), ('.', Spacing::Alone) | ('?', _)),
        Some(TokenTree::Group(group)) => matches!(group.delimiter(), Delimiter::Parenthesis | Delimiter::Bracket),
        _ => false,
    };
    match syn::parse2(fragment.clone()) {
        Ok(Expr::Binary(_) | Expr::Cast(_) | Expr::Range(_) | Expr::Closure(_)) => true,
        // Elsewhere these may be a type, or a literal in a pattern.
        Ok(Expr::Unary(_) | Expr::Reference(_)) => has_suffix,
        _ => false,
    }
}
