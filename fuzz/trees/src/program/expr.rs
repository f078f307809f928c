//! Expressions, and short ways to build them. They have no effects but faults, unless they are a whole statement or the
//! whole value of a `let`.

use super::Local;
use crate::constant::Constant;
use crate::library::{Chain, Method, operators};
use crate::number::Number;
use cl_codegen::definition::Callee;
use cl_codegen::syntax::{BinaryOp, UnaryOp};
use std::ops;
use std::sync::atomic::Ordering;

#[derive(Clone)]
pub enum Expr {
    Literal(Constant),
    Local(Local),
    Ordering(Ordering),
    Field(Box<Expr>, &'static str),
    Index(Box<Expr>, Box<Expr>, Callee),
    Deref(Box<Expr>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    Cast(Box<Expr>, Number),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    /// The first operand is the receiver.
    Method(Method, Vec<Expr>),
    Array(Vec<Expr>),
    Repeat(Box<Expr>, Number, usize),
    Range(Box<Expr>, Box<Expr>),
    InclusiveRange(Box<Expr>, Box<Expr>),
    /// It captures by `move`.
    Closure(Vec<Local>, Box<Expr>),
}

impl Expr {
    /// The nearest value of the type.
    pub fn whole(ty: Number, value: i128) -> Self {
        Self::Literal(Constant::whole(ty, value))
    }

    pub fn usize(value: usize) -> Self {
        Self::whole(Number::Usize, value as i128)
    }

    pub fn binary(self, op: BinaryOp, other: Self) -> Self {
        Self::Binary(op, self.into(), other.into())
    }

    /// It leaves out a cast that would change nothing.
    pub fn cast(self, from: Number, to: Number) -> Self {
        match (from, to) {
            _ if from == to => self,
            (_, Number::Bool) => self.binary(BinaryOp::Ne, Self::whole(from, 0)),
            (Number::Bool, _) if to.is_float() => self.cast(from, Number::U8).cast(Number::U8, to),
            _ => Self::Cast(self.into(), to),
        }
    }

    pub fn field(self, name: &'static str) -> Self {
        Self::Field(self.into(), name)
    }

    /// An element of a slice or an array.
    pub fn at(self, index: Self) -> Self {
        self.indexed(operators::index, index)
    }

    pub fn indexed(self, callee: Callee, key: Self) -> Self {
        Self::Index(self.into(), key.into(), callee)
    }

    pub fn up_to(self, end: Self) -> Self {
        Self::Range(self.into(), end.into())
    }

    /// The methods take the arguments in turn.
    pub fn call(self, chain: Chain, arguments: impl IntoIterator<Item = Self>) -> Self {
        let mut arguments = arguments.into_iter();
        chain.0.into_iter().fold(self, |receiver, method| {
            let operands = std::iter::once(receiver).chain(arguments.by_ref().take(method.arguments));
            Self::Method(method, operands.collect())
        })
    }

    fn operands(&self) -> Vec<&Self> {
        match self {
            Self::Literal(_) | Self::Local(_) | Self::Ordering(_) => Vec::new(),
            Self::Field(a, _) | Self::Deref(a) | Self::Unary(_, a) | Self::Cast(a, _) => vec![a],
            Self::Repeat(a, ..) | Self::Closure(_, a) => vec![a],
            Self::Index(a, b, _) | Self::Binary(_, a, b) | Self::And(a, b) | Self::Or(a, b) => vec![a, b],
            Self::Range(a, b) | Self::InclusiveRange(a, b) => vec![a, b],
            Self::If(a, b, c) => vec![a, b, c],
            Self::Method(_, operands) | Self::Array(operands) => operands.iter().collect(),
        }
    }

    /// The locals from outside that it names, each once.
    pub fn locals(&self) -> Vec<Local> {
        let mut locals = if let Self::Local(local) = self { vec![*local] } else { Vec::new() };
        locals.extend(self.operands().into_iter().flat_map(Self::locals));
        if let Self::Closure(parameters, _) = self {
            locals.retain(|local| !parameters.contains(local));
        }
        locals.sort_by_key(|local| local.id);
        locals.dedup();
        locals
    }
}

impl From<Local> for Expr {
    fn from(local: Local) -> Self {
        Self::Local(local)
    }
}

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl ops::$name for Expr {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.binary(BinaryOp::$name, other)
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div, Rem rem, BitAnd bitand, BitOr bitor, BitXor bitxor, Shl shl, Shr shr);

impl ops::Not for Expr {
    type Output = Self;

    fn not(self) -> Self {
        Self::Unary(UnaryOp::Not, self.into())
    }
}
