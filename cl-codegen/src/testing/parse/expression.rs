//! Expressions. Each nested one gets a temporary, and nothing is folded.

use super::{Parser, scalar_named, type_argument, type_of};
use crate::Scalar;
use crate::ir::{Axis, Binary, Const, Feature, Math, Operand, Query, Rvalue, Stmt, Unary};
use syn::{BinOp, Expr, Lit, UnOp};

pub fn name_of(expr: &Expr) -> String {
    let Expr::Path(path) = expr else { panic!("expected a name") };
    path.path.segments[0].ident.to_string()
}

pub fn number(expr: &Expr) -> usize {
    constant(expr).expect("a number").integer() as usize
}

/// The name and the arguments of a call.
pub fn call(expr: &Expr) -> Option<(String, Vec<&Expr>)> {
    let Expr::Call(call) = expr else { return None };
    Some((name_of(&call.func), call.args.iter().collect()))
}

fn constant(expr: &Expr) -> Option<Const> {
    let type_for = |suffix: &str| if suffix.is_empty() { Scalar::USIZE } else { scalar_named(suffix) };
    match expr {
        Expr::Lit(literal) => match &literal.lit {
            Lit::Bool(value) => Some(Const::bool(value.value)),
            Lit::Int(value) => Some(Const::int(type_for(value.suffix()), value.base10_parse().ok()?)),
            Lit::Float(value) => Some(Const::float(scalar_named(value.suffix()), value.base10_parse().ok()?)),
            _ => None,
        },
        Expr::Path(name) if name.path.is_ident("NaNf32") => Some(Const::float(Scalar::F32, f64::NAN)),
        Expr::Unary(negated) if matches!(negated.op, UnOp::Neg(_)) => constant(&negated.expr)?.unary(Unary::Neg),
        _ => None,
    }
}

fn binary_op(op: BinOp) -> Binary {
    match op {
        BinOp::Add(_) => Binary::Add,
        BinOp::Sub(_) => Binary::Sub,
        BinOp::Mul(_) => Binary::Mul,
        BinOp::Div(_) => Binary::Div,
        BinOp::Rem(_) => Binary::Rem,
        BinOp::BitAnd(_) => Binary::And,
        BinOp::BitOr(_) => Binary::Or,
        BinOp::BitXor(_) => Binary::Xor,
        BinOp::Shl(_) => Binary::Shl,
        BinOp::Shr(_) => Binary::Shr,
        BinOp::Eq(_) => Binary::Eq,
        BinOp::Lt(_) => Binary::Lt,
        BinOp::Le(_) => Binary::Le,
        _ => panic!("the IR has no such operator"),
    }
}

fn axis_named(name: &str) -> Option<Axis> {
    match name {
        "global_id" => Some(Axis::GlobalId),
        "global_size" => Some(Axis::GlobalSize),
        "local_id" => Some(Axis::LocalId),
        "local_size" => Some(Axis::LocalSize),
        "group_id" => Some(Axis::GroupId),
        "group_count" => Some(Axis::GroupCount),
        _ => None,
    }
}

impl Parser {
    pub(super) fn operands(&mut self, exprs: &[&Expr]) -> Vec<Operand> {
        exprs.iter().map(|expr| self.operand(expr)).collect()
    }

    pub(super) fn operand(&mut self, expr: &Expr) -> Operand {
        match self.rvalue(expr) {
            Rvalue::Use(operand) => operand,
            value => {
                let var = self.symbols.new_temporary(self.symbols.type_of_rvalue(&value));
                self.out.push(Stmt::Assign(var, value));
                var.into()
            }
        }
    }

    pub(super) fn rvalue(&mut self, expr: &Expr) -> Rvalue {
        if let Some(value) = constant(expr) {
            return Rvalue::Use(Operand::Const(value));
        }
        match expr {
            Expr::Paren(inner) => self.rvalue(&inner.expr),
            Expr::Path(_) if let Some(var) = self.vars.get(&name_of(expr)) => Rvalue::Use((*var).into()),
            Expr::Path(_) | Expr::Index(_) => Rvalue::Load(self.address(expr)),
            Expr::Unary(unary) => {
                let op = if matches!(unary.op, UnOp::Neg(_)) { Unary::Neg } else { Unary::Not };
                Rvalue::Unary(op, self.operand(&unary.expr))
            }
            Expr::Cast(cast) => {
                Rvalue::Unary(Unary::Cast(type_of(&cast.ty).scalar_at(&[]).unwrap()), self.operand(&cast.expr))
            }
            Expr::Binary(binary) => {
                Rvalue::Binary(binary_op(binary.op), self.operand(&binary.left), self.operand(&binary.right))
            }
            Expr::Call(call) => self.call(call),
            _ => panic!("unknown kind of expression"),
        }
    }

    fn call(&mut self, call: &syn::ExprCall) -> Rvalue {
        let function = name_of(&call.func);
        let args: Vec<_> = call.args.iter().collect();
        match function.as_str() {
            "exact" | "overflows" => {
                let Rvalue::Binary(op, a, b) = self.rvalue(args[0]) else { panic!("expected an operator") };
                Rvalue::Binary(if function == "exact" { op.exact() } else { op.overflow_test().unwrap() }, a, b)
            }
            "has_ptx" => Rvalue::Query(Query::Has(Feature::Ptx)),
            "has_shuffles" => Rvalue::Query(Query::Has(Feature::Shuffles)),
            "len" => {
                let memory = self.address(args[0]).memory;
                Rvalue::Query(Query::Len(self.symbols[memory].space.input().unwrap()))
            }
            "reinterpret" if let Expr::Path(path) = &*call.func => {
                let to = type_of(type_argument(&path.path).unwrap()).scalar_at(&[]).unwrap();
                Rvalue::Unary(Unary::Reinterpret(to), self.operand(args[0]))
            }
            name if let Some(axis) = axis_named(name) => Rvalue::Query(Query::Axis(axis, number(args[0]) as u8)),
            name => operation(name, self.operands(&args)),
        }
    }
}

fn operation(name: &str, operands: Vec<Operand>) -> Rvalue {
    match (name, &operands[..]) {
        ("select", &[condition, a, b]) => Rvalue::Select(condition, a, b),
        ("min", &[a, b]) => Rvalue::Binary(Binary::Min, a, b),
        ("max", &[a, b]) => Rvalue::Binary(Binary::Max, a, b),
        ("mul_high", &[a, b]) => Rvalue::Binary(Binary::MulHigh, a, b),
        ("launch_has_faulted", &[a]) => Rvalue::Unary(Unary::LaunchHasFaulted, a),
        ("count_ones", &[a]) => Rvalue::Unary(Unary::CountOnes, a),
        ("leading_zeros", &[a]) => Rvalue::Unary(Unary::LeadingZeros, a),
        ("from_half", &[a]) => Rvalue::Unary(Unary::FromHalf, a),
        ("to_half", &[a]) => Rvalue::Unary(Unary::ToHalf, a),
        _ => {
            let op = Math::ALL.iter().find(|op| op.c_name() == name);
            Rvalue::Math(*op.unwrap_or_else(|| panic!("unknown function `{name}`")), operands)
        }
    }
}
