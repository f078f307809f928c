//! Expressions as Rust text.

use super::{Expr, Label, Local};
use crate::library::operators;
use cl_codegen::syntax::UnaryOp;
use std::fmt::{self, Display, Formatter};

pub fn list(items: &[impl Display]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

impl Display for Local {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if *self == Self::ITEM { f.write_str(self.stem) } else { write!(f, "{}{}", self.stem, self.id) }
    }
}

impl Display for Label {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "'l{}", self.0)
    }
}

/// An expression inside another, with parentheses unless it binds tightest.
struct Operand<'a>(&'a Expr);

impl Display for Operand<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            Expr::Literal(_) | Expr::Local(_) | Expr::Field(..) | Expr::Index(..) | Expr::Method(..) => self.0.fmt(f),
            Expr::Array(_) => self.0.fmt(f),
            other => write!(f, "({other})"),
        }
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Literal(constant) => constant.fmt(f),
            Self::Local(local) => local.fmt(f),
            Self::Ordering(order) => write!(f, "{order:?}"),
            Self::Field(base, name) => write!(f, "{}.{name}", Operand(base)),
            Self::Index(base, key, _) => write!(f, "{}[{key}]", Operand(base)),
            Self::Deref(a) => write!(f, "*{}", Operand(a)),
            Self::Unary(UnaryOp::Neg, a) => write!(f, "-{}", Operand(a)),
            Self::Unary(UnaryOp::Not, a) => write!(f, "!{}", Operand(a)),
            Self::Binary(op, a, b) => write!(f, "{} {} {}", Operand(a), operators::binary(*op).symbol, Operand(b)),
            Self::And(a, b) => write!(f, "{} && {}", Operand(a), Operand(b)),
            Self::Or(a, b) => write!(f, "{} || {}", Operand(a), Operand(b)),
            Self::Cast(a, ty) => write!(f, "{} as {ty}", Operand(a)),
            Self::If(condition, a, b) => write!(f, "if {condition} {{ {a} }} else {{ {b} }}"),
            Self::Method(method, operands) => {
                write!(f, "{}.{}({})", Operand(&operands[0]), method.name, list(&operands[1..]))
            }
            Self::Array(elements) => write!(f, "[{}]", list(elements)),
            Self::Repeat(element, _, len) => write!(f, "[{element}; {len}]"),
            Self::Range(start, end) => write!(f, "{}..{}", Operand(start), Operand(end)),
            Self::InclusiveRange(start, end) => write!(f, "{}..={}", Operand(start), Operand(end)),
            Self::Closure(parameters, body) => write!(f, "move |{}| {body}", list(parameters)),
        }
    }
}
