//! A closure that a function returns as `impl Fn(A)` learns its parameters' types from that bound. In the companion the
//! bound is out of its sight, so the types are written into it.

use crate::spelling;
use syn::{Block, Expr, Pat, PatType, PathArguments, ReturnType, Signature, Stmt, Type, TypeParamBound};

/// A copy of the body, if that ends in such a closure.
pub fn annotated(signature: &Signature, body: &Block) -> Option<Block> {
    let ReturnType::Type(_, result) = &signature.output else { return None };
    let Type::ImplTrait(opaque) = spelling::bare(result) else { return None };
    let types = opaque.bounds.iter().find_map(|bound| match bound {
        TypeParamBound::Trait(bound) if bound.lifetimes.is_none() => match &bound.path.segments.last()?.arguments {
            PathArguments::Parenthesized(arguments) => Some(&arguments.inputs),
            _ => None,
        },
        _ => None,
    })?;
    let mut body = body.clone();
    let Some(Stmt::Expr(Expr::Closure(closure), None)) = body.stmts.last_mut() else { return None };
    for (input, ty) in closure.inputs.iter_mut().zip(types).filter(|(input, _)| !matches!(input, Pat::Type(_))) {
        let (pat, ty) = (Box::new(input.clone()), Box::new(ty.clone()));
        *input = Pat::Type(PatType { attrs: Vec::new(), pat, colon_token: Default::default(), ty });
    }
    Some(body)
}
