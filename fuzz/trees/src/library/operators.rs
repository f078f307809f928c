//! The operators on primitives, which the compiler itself implements.

use cl_codegen::definition::{Callee, FnDef, Intrinsic};
use cl_codegen::syntax::{BinaryOp, UnaryOp};

pub struct Operator {
    pub symbol: &'static str,
    pub callee: Callee,
    /// For `place op= value`.
    pub assigning: Callee,
}

macro_rules! operators {
    ($($name:ident $symbol:literal),*) => {
        pub fn binary(op: BinaryOp) -> Operator {
            match op {
                $(BinaryOp::$name => Operator {
                    symbol: $symbol,
                    callee: || FnDef::Intrinsic(Intrinsic::BinaryOperator(BinaryOp::$name)),
                    assigning: || FnDef::Intrinsic(Intrinsic::AssignOperator(BinaryOp::$name)),
                },)*
            }
        }
    };
}

operators! {
    Add "+", Sub "-", Mul "*", Div "/", Rem "%", BitAnd "&", BitOr "|", BitXor "^", Shl "<<", Shr ">>",
    Eq "==", Ne "!=", Lt "<", Le "<=", Gt ">", Ge ">="
}

pub fn unary(op: UnaryOp) -> Callee {
    match op {
        UnaryOp::Neg => || FnDef::Intrinsic(Intrinsic::UnaryOperator(UnaryOp::Neg)),
        UnaryOp::Not => || FnDef::Intrinsic(Intrinsic::UnaryOperator(UnaryOp::Not)),
    }
}

/// Of a slice or an array, by a `usize`.
pub fn index() -> FnDef {
    FnDef::Intrinsic(Intrinsic::Index)
}
