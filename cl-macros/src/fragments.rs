//! The fragments that `macro_rules!` passes on in invisible groups.
//!
//! rustc ignores those groups in a procedural macro's output, so `$sum * 2` would come back as `a + b * 2`.

use proc_macro2::{Delimiter, Group, Spacing, Span, TokenStream, TokenTree};
use syn::{Expr, Lifetime};

/// Puts parentheses where an expression needs them. Unwraps lifetimes and blocks, which syn cannot otherwise read as
/// labels and as whole statements.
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
        let mut delimiter = group.delimiter();
        let inner = made_visible(group.stream());
        if delimiter == Delimiter::None {
            if syn::parse2::<Lifetime>(inner.clone()).is_ok() {
                visible.extend(inner);
                continue;
            } else if let Some(block) = placed_block(&inner, group.span()) {
                visible.extend([TokenTree::Group(block)]);
                continue;
            } else if !alone && binds_loosely(&inner, trees.get(at + 1)) {
                delimiter = Delimiter::Parenthesis;
            }
        }
        let mut rebuilt = Group::new(delimiter, inner);
        rebuilt.set_span(group.span());
        visible.extend([TokenTree::Group(rebuilt)]);
    }
    visible
}

/// The fragment, if it is a block. Its braces go to the macro that placed it, so that rustc does not call them
/// redundant.
fn placed_block(fragment: &TokenStream, place: Span) -> Option<Group> {
    let [TokenTree::Group(block)] = &Vec::from_iter(fragment.clone())[..] else { return None };
    let mut block = Some(block.clone()).filter(|block| block.delimiter() == Delimiter::Brace)?;
    block.set_span(block.span().resolved_at(place));
    Some(block)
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
