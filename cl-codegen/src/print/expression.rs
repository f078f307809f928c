//! Operands, computations, addresses and types as text.

use super::Printer;
use crate::ir::{Address, Axis, Binary, Const, Feature, Operand, Query, Rvalue, Step, Unary};
use crate::{AdtKind, Scalar, Type, TypeKind};

pub struct Text {
    text: String,
    /// It needs parentheses inside another operator.
    is_infix: bool,
}

impl Text {
    fn atom(text: String) -> Self {
        Self { text, is_infix: false }
    }

    fn infix(text: String) -> Self {
        Self { text, is_infix: true }
    }

    pub fn bare(self) -> String {
        self.text
    }

    fn enclosed(self) -> String {
        if self.is_infix { format!("({})", self.text) } else { self.text }
    }
}

pub fn constant(value: Const) -> String {
    match value.ty {
        Scalar::Bool => (value.bits != 0).to_string(),
        Scalar::F32 => format!("{:?}f32", value.real() as f32),
        Scalar::F64 => format!("{:?}f64", value.real()),
        ty if ty == Scalar::USIZE => value.integer().to_string(),
        ty => format!("{}{}", value.integer(), ty.rust_name()),
    }
}

pub fn type_name(ty: &Type) -> String {
    match ty.kind() {
        TypeKind::Scalar(scalar) => scalar.rust_name().into(),
        TypeKind::Array(element, len) => format!("[{}; {len}]", type_name(element)),
        TypeKind::Adt { adt, .. } => adt.name.into(),
    }
}

impl Printer<'_> {
    pub(super) fn operand(&mut self, operand: Operand) -> Text {
        match operand {
            Operand::Const(value) => Text::atom(constant(value)),
            Operand::Var(var) => {
                self.nested.remove(&var).unwrap_or_else(|| Text::atom(self.names.var(&self.kernel.symbols, var)))
            }
        }
    }

    pub(super) fn call(&mut self, function: &str, args: &[Operand]) -> Text {
        let args: Vec<_> = args.iter().map(|arg| self.operand(*arg).bare()).collect();
        Text::atom(format!("{function}({})", args.join(", ")))
    }

    pub(super) fn rvalue(&mut self, value: &Rvalue) -> Text {
        match *value {
            Rvalue::Use(a) => self.operand(a),
            Rvalue::Unary(op, a) => self.unary(op, a),
            Rvalue::Binary(op, a, b) => self.binary(op, a, b),
            Rvalue::Math(op, ref args) => self.call(op.c_name(), args),
            Rvalue::Select(condition, a, b) => self.call("select", &[condition, a, b]),
            Rvalue::Load(ref address) => Text::atom(self.address(address)),
            Rvalue::Query(query) => Text::atom(self.query(query)),
        }
    }

    fn unary(&mut self, op: Unary, a: Operand) -> Text {
        match op {
            Unary::Neg => Text::atom(format!("-{}", self.operand(a).enclosed())),
            Unary::Not => Text::atom(format!("!{}", self.operand(a).enclosed())),
            Unary::Cast(to) => Text::infix(format!("{} as {}", self.operand(a).enclosed(), to.rust_name())),
            Unary::Reinterpret(to) => self.call(&format!("reinterpret::<{}>", to.rust_name()), &[a]),
            Unary::FromHalf => self.call("from_half", &[a]),
            Unary::ToHalf => self.call("to_half", &[a]),
            Unary::LaunchHasFaulted => self.call("launch_has_faulted", &[a]),
            Unary::CountOnes => self.call("count_ones", &[a]),
            Unary::LeadingZeros => self.call("leading_zeros", &[a]),
        }
    }

    fn binary(&mut self, op: Binary, a: Operand, b: Operand) -> Text {
        use Binary::*;
        let operator = match op {
            MulHigh => return self.call("mul_high", &[a, b]),
            Min => return self.call("min", &[a, b]),
            Max => return self.call("max", &[a, b]),
            Add | AddExact | AddOverflows => "+",
            Sub | SubExact | SubOverflows => "-",
            Mul | MulExact | MulOverflows => "*",
            Div => "/",
            Rem => "%",
            And => "&",
            Or => "|",
            Xor => "^",
            Shl => "<<",
            Shr => ">>",
            Eq => "==",
            Lt => "<",
            Le => "<=",
        };
        let text = format!("{} {operator} {}", self.operand(a).enclosed(), self.operand(b).enclosed());
        if op.is_exact() {
            Text::atom(format!("exact({text})"))
        } else if op.is_overflow_test() {
            Text::atom(format!("overflows({text})"))
        } else {
            Text::infix(text)
        }
    }

    fn query(&mut self, query: Query) -> String {
        let (axis, dimension) = match query {
            Query::Axis(axis, dimension) => (axis, dimension),
            Query::Has(Feature::Ptx) => return "has_ptx()".into(),
            Query::Has(Feature::MatrixUnits(_)) => return "has_matrix_units()".into(),
            Query::Has(Feature::Shuffles) => return "has_shuffles()".into(),
            Query::Parameter(number, _) => return format!("p{number}"),
            Query::Len(input) => {
                let memory = self.kernel.symbols.memory_of_input(input);
                return format!("len({})", memory.map_or("?".into(), |memory| self.memory(memory)));
            }
        };
        let function = match axis {
            Axis::GlobalId => "global_id",
            Axis::GlobalSize => "global_size",
            Axis::LocalId => "local_id",
            Axis::LocalSize => "local_size",
            Axis::GroupId => "group_id",
            Axis::GroupCount => "group_count",
        };
        format!("{function}({dimension})")
    }

    /// A step that does not fit its type is shown as `.?`, since the verifier's messages come through here.
    pub(super) fn address(&mut self, address: &Address) -> String {
        let mut text = self.memory(address.memory);
        let mut ty = &self.kernel.symbols[address.memory].ty;
        for step in &address.path {
            match (*step, ty.kind()) {
                (Step::Index(index), TypeKind::Array(element, _)) => {
                    text += &format!("[{}]", self.operand(index).bare());
                    ty = element;
                }
                (Step::Field { variant, index }, TypeKind::Adt { adt, .. }) if index < ty.fields(variant).len() => {
                    let declared = adt.variants.get(variant);
                    if let Some(declared) = declared.filter(|_| adt.kind == AdtKind::Enum) {
                        text += &format!(".{}", declared.name);
                    }
                    text += &format!(".{}", declared.map_or(index.to_string(), |it| it.fields[index].into()));
                    ty = &ty.fields(variant)[index].ty;
                }
                (Step::Tag, TypeKind::Adt { .. }) => text += ".tag",
                _ => text += ".?",
            }
        }
        text
    }
}
