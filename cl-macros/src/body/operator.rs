//! Operators, assignments and casts.

use super::expr::{Use, bare};
use super::{Out, Translator, optional, out, position, wrap};
use crate::{spelling, subset};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{BinOp, Expr, Ident, Lit, UnOp};

/// Ties an operand's type to one side of a slot. The result is still a place.
pub fn operand(side: &str, slot: &impl ToTokens, expr: &Expr, code: TokenStream) -> TokenStream {
    let ends = spelling::ends(&code);
    // The field may be in a packed struct, where no reference can point.
    let raw = (matches!(bare(expr), Expr::Field(_)) && is_place(expr)).then(|| quote_spanned!(ends.0=> raw const));
    let mut deref = quote_spanned!(ends.0=> *);
    deref.extend(wrap(side, quote_spanned!(ends.0=> #slot, &#raw (#code)), ends));
    deref
}

fn is_place(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Field(field) => is_place(&field.base),
        Expr::Path(path) => path.path.get_ident().is_some_and(|name| spelling::case(name) == spelling::Case::Lower),
        Expr::Unary(unary) => matches!(unary.op, UnOp::Deref(_)),
        other => matches!(other, Expr::Index(_)),
    }
}

/// The operator's name in the tree, the function that reads its probe, and whether it assigns.
fn describe(op: &BinOp) -> Option<(&'static str, &'static str, bool)> {
    macro_rules! table {
        ($($plain:ident $reader:literal $($assigning:ident)?),*) => {
            match op {
                $(
                    BinOp::$plain(_) => Some((stringify!($plain), $reader, false)),
                    $(BinOp::$assigning(_) => Some((stringify!($plain), concat!($reader, "_assign"), true)),)?
                )*
                _ => None,
            }
        };
    }
    table!(
        Add "add" AddAssign, Sub "sub" SubAssign, Mul "mul" MulAssign, Div "div" DivAssign, Rem "rem" RemAssign,
        BitAnd "bitand" BitAndAssign, BitOr "bitor" BitOrAssign, BitXor "bitxor" BitXorAssign,
        Shl "shl" ShlAssign, Shr "shr" ShrAssign, Eq "eq", Ne "ne", Lt "lt", Le "le", Gt "gt", Ge "ge"
    )
}

/// Whether it neither assigns nor skips an operand.
pub fn is_plain_operator(op: &BinOp) -> bool {
    describe(op).is_some_and(|(.., assigns)| !assigns)
}

/// Whether evaluating the expression could change a variable. Only then can the order of two operands show.
fn may_write(expr: &Expr) -> bool {
    struct Finder(bool);
    impl syn::visit::Visit<'_> for Finder {
        fn visit_expr(&mut self, expr: &Expr) {
            let assigns = matches!(expr, Expr::Binary(binary) if describe(&binary.op).is_some_and(|op| op.2));
            self.0 |= assigns || matches!(expr, Expr::Call(_) | Expr::MethodCall(_) | Expr::Assign(_) | Expr::Macro(_));
            syn::visit::visit_expr(self, expr);
        }
    }
    let mut finder = Finder(false);
    syn::visit::Visit::visit_expr(&mut finder, expr);
    finder.0
}

impl Translator<'_> {
    pub(super) fn unary(&mut self, unary: &syn::ExprUnary, under_cast: bool) -> Out {
        let (op, span) = (unary.op, unary.op.span());
        if let (UnOp::Neg(_), Expr::Lit(syn::ExprLit { lit: lit @ (Lit::Int(_) | Lit::Float(_)), .. })) =
            (op, bare(&unary.expr))
        {
            let Out { code, tree } = self.literal(lit, true, under_cast);
            return out(quote!(#op #code), tree);
        }
        let (name, reader) = if matches!(op, UnOp::Neg(_)) { (quote!(Neg), "neg") } else { (quote!(Not), "not") };
        let slot = self.slot(span);
        let (probe, position) = (self.late_probe(span, "Operands", reader, &slot), position(span));
        let Out { code, tree } = if under_cast { self.cast_operand(&unary.expr) } else { self.expr(&unary.expr) };
        let code = match under_cast && is_number(&unary.expr) {
            true => quote_spanned!(span=> ('__operand: { if false { break '__operand __cl::get_only(#slot); } #code })),
            false => operand("only", &slot, &unary.expr, code),
        };
        out(quote!(#op #code), quote!(__E::Unary(__S::UnaryOp::#name, &#tree, #probe, #position)))
    }

    pub(super) fn binary(&mut self, binary: &syn::ExprBinary) -> Out {
        if let Some(chain) = self.long_chain(binary) {
            return chain;
        }
        let is_assignment = describe(&binary.op).is_some_and(|(.., assigns)| assigns);
        self.operator(binary, |this| this.place(&binary.left, if is_assignment { Use::Write } else { Use::Read }))
    }

    /// `left` translates the left operand.
    pub(super) fn operator(&mut self, binary: &syn::ExprBinary, left: impl FnOnce(&mut Self) -> Out) -> Out {
        let (op, span) = (binary.op, binary.op.span());
        let Some((name, reader, assigns)) = describe(&op) else {
            let (Out { code: left, tree: a }, Out { code: right, tree: b }) = (left(self), self.expr(&binary.right));
            let node = if matches!(op, BinOp::And(_)) { quote!(And) } else { quote!(Or) };
            return out(quote!(#left #op #right), quote!(__E::#node(&#a, &#b)));
        };
        let (slot, name) = (self.slot(span), Ident::new(name, Span::call_site()));
        let probe = self.late_probe(span, "Operands", reader, &slot);
        let left = left(self);
        let goes_on = matches!(bare(&binary.right), Expr::Binary(_));
        let right = if goes_on { self.rest_of_chain(&binary.right) } else { self.expr(&binary.right) };
        let (a, b, position) = (left.tree, right.tree, position(spelling::ends(&left.code).0));
        let (left, right) =
            (operand("left", &slot, &binary.left, left.code), operand("right", &slot, &binary.right, right.code));
        let mut code = quote!(#left #op #right);
        if !assigns {
            return out(code, quote!(__E::Binary(__S::BinaryOp::#name, &#a, &#b, #probe, #position)));
        }
        let order_shows =
            may_write(&binary.left) || (may_write(&binary.right) && !matches!(bare(&binary.left), Expr::Path(_)));
        let order = optional(order_shows.then(|| {
            let (order, probe) = self.probed_slot(span, "order");
            code = quote!(({ #code; __cl::tie(#order, (&#slot).order_of_operands()); }));
            probe
        }));
        out(code, quote!(__E::Compound(__S::BinaryOp::#name, &#a, &#b, #probe, #position, #order)))
    }

    pub(super) fn assignment(&mut self, assign: &syn::ExprAssign) -> Out {
        let (Out { code: value, tree: value_tree }, equals) = (self.expr(&assign.right), assign.eq_token);
        if matches!(
            bare(&assign.left),
            Expr::Tuple(_) | Expr::Array(_) | Expr::Struct(_) | Expr::Call(_) | Expr::Infer(_)
        ) {
            let Out { code, tree } = self.assignee(&assign.left);
            return out(quote!(#code #equals #value), quote!(__E::Destructure(&#tree, &#value_tree)));
        }
        let Out { code, tree } = self.place(&assign.left, Use::Write);
        out(quote!(#code #equals #value), quote!(__E::Assign(&#tree, &#value_tree)))
    }

    pub(super) fn cast(&mut self, cast: &syn::ExprCast) -> Out {
        let (keyword, ty) = (cast.as_token, &cast.ty);
        subset::check_type(ty, self.errors);
        let ((slot, probe), Out { code, tree }) =
            (self.probed_slot(ty.span(), "number"), self.cast_operand(&cast.expr));
        let code = quote!(#code #keyword #ty);
        let ends = spelling::ends(&code);
        out(wrap("tie", quote!(#slot, #code), ends), quote!(__E::Cast(&#tree, #probe)))
    }

    /// rustc passes the target of a cast down to a literal, through parentheses, unary operators and blocks.
    fn cast_operand(&mut self, expr: &Expr) -> Out {
        let Out { code, tree } = match bare(expr) {
            Expr::Lit(lit) => self.literal(&lit.lit, false, true),
            Expr::Unary(unary) if !matches!(unary.op, UnOp::Deref(_)) => self.unary(unary, true),
            Expr::Block(block) if block.label.is_none() => self.block_ending(&block.block, Self::cast_operand),
            _ => return self.expr(expr),
        };
        out(quote_spanned!(expr.span()=> (#code)), tree)
    }
}

fn is_number(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Unary(unary) => !matches!(unary.op, UnOp::Deref(_)) && is_number(&unary.expr),
        other => matches!(other, Expr::Lit(_) | Expr::Block(_)),
    }
}
