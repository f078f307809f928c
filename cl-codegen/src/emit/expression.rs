//! Expressions. C promotes narrow integers and leaves signed overflow undefined, so most of the care is in the casts.

use super::Emitter;
use super::helpers::Helper;
use super::types::{field_name, scalar_name, variant_name};
use super::wide_loads::Lane;
use crate::definition::FloatMode;
use crate::ir::{Address, Axis, Binary, Const, Math, Operand, Query, Rvalue, Space, Step, Unary};
use crate::{AdtKind, Argument, Scalar, TypeKind};

/// How tightly an expression holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    /// Anything that a reader, or a compiler's warnings, would want in parentheses.
    Loose,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Prefix,
    Atom,
}

pub struct Text(pub String, Level);

impl Text {
    fn atom(text: String) -> Self {
        Self(text, Level::Atom)
    }

    fn at_least(self, level: Level) -> String {
        if self.1 >= level { self.0 } else { format!("({})", self.0) }
    }

    fn cast(self, to: Scalar) -> Self {
        Self(format!("({}){}", scalar_name(to), self.at_least(Level::Prefix)), Level::Prefix)
    }

    fn infix(self, operator: &str, other: Self) -> Self {
        let (level, left, right) = match operator {
            "*" | "/" | "%" => (Level::Product, Level::Product, Level::Prefix),
            "+" | "-" => (Level::Sum, Level::Sum, Level::Product),
            "&&" => (Level::And, Level::And, Level::And),
            "||" => (Level::Or, if self.1 == Level::Or { Level::Or } else { Level::Comparison }, Level::Comparison),
            "==" | "!=" | "<" | "<=" | ">" | ">=" => (Level::Comparison, Level::Sum, Level::Sum),
            _ => (Level::Loose, Level::Prefix, Level::Prefix),
        };
        Self(format!("{} {operator} {}", self.at_least(left), other.at_least(right)), level)
    }

    fn select(self, if_true: Self, if_false: Self) -> Self {
        let [condition, if_true, if_false] = [self, if_true, if_false].map(|text| text.at_least(Level::Or));
        Self(format!("{condition} ? {if_true} : {if_false}"), Level::Loose)
    }

    fn call(function: &str, args: impl IntoIterator<Item = Self>) -> Self {
        Self::atom(format!("{function}({})", args.into_iter().map(|arg| arg.0).collect::<Vec<_>>().join(", ")))
    }

    /// Brings a result that C has promoted to `int` back to its type.
    fn narrowed(self, ty: Scalar) -> Self {
        if ty.size() < 4 && ty != Scalar::Bool { self.cast(ty) } else { self }
    }
}

pub fn constant(value: Const) -> Text {
    let ty = value.ty;
    let integer = value.integer();
    let text = match ty {
        Scalar::Bool => (value.bits != 0).to_string(),
        Scalar::F32 if value.real().is_finite() => format!("{:?}f", value.real() as f32),
        Scalar::F64 if value.real().is_finite() => format!("{:?}", value.real()),
        Scalar::F32 => format!("as_float({:#x}u)", value.bits),
        Scalar::F64 => format!("as_double({:#x}UL)", value.bits),
        Scalar::I32 if integer == ty.min_value() => "INT_MIN".into(),
        Scalar::I64 if integer == ty.min_value() => "LONG_MIN".into(),
        Scalar::U32 | Scalar::Char => format!("{integer}u"),
        Scalar::I64 => format!("{integer}L"),
        Scalar::U64 => format!("{integer}UL"),
        _ => integer.to_string(),
    };
    let level = if text.starts_with('-') { Level::Prefix } else { Level::Atom };
    Text(text, level)
}

impl Emitter<'_> {
    pub(super) fn operand(&mut self, operand: Operand) -> Text {
        self.types.scalar(self.symbols.type_of(operand));
        match operand {
            Operand::Const(value) if self.must_hide(value) => {
                let zero = self.helper(Helper::Zero(value.ty), &[]);
                if value.real().is_sign_negative() { Text(format!("-{}", zero.0), Level::Prefix) } else { zero }
            }
            Operand::Const(value) => constant(value),
            Operand::Var(var) if let Some(lane) = self.lane.filter(|_| self.vectors.contains(operand)) => {
                Text::atom(self.lane_of(var, lane))
            }
            Operand::Var(var) => match self.inlined.get(var) {
                Some(value) => self.rvalue(value),
                None => Text::atom(self.names.var(self.symbols, var)),
            },
        }
    }

    fn must_hide(&self, value: Const) -> bool {
        value.is_float_zero() && self.profile.workarounds.hide_float_zeros && self.kernel.floats != FloatMode::Fast
    }

    fn avoids_selecting(&self, ty: Scalar) -> bool {
        ty == Scalar::I8 && self.profile.workarounds.select_bytes_as_unsigned
    }

    /// An argument of an overloaded function, which must have exactly its type.
    fn argument(&mut self, operand: Operand) -> Text {
        let text = self.operand(operand);
        text.narrowed(self.symbols.type_of(operand))
    }

    pub(super) fn rvalue(&mut self, value: &Rvalue) -> Text {
        match *value {
            Rvalue::Use(a) => self.operand(a),
            Rvalue::Unary(op, a) => self.unary(op, a),
            Rvalue::Binary(op, a, b) => self.binary(op, a, b),
            // PoCL's own take some 25 instructions.
            Rvalue::Math(op @ (Math::Floor | Math::Ceil | Math::Trunc), ref args)
                if self.profile.capabilities.clang_builtins =>
            {
                self.helper(Helper::Rounding(op.c_name(), self.symbols.type_of(args[0])), args)
            }
            Rvalue::Math(Math::Minimum, ref args) => self.helper(Helper::BoundKeepingNan("min"), args),
            Rvalue::Math(Math::Maximum, ref args) => self.helper(Helper::BoundKeepingNan("max"), args),
            Rvalue::Math(Math::Ldexp, ref args) => {
                Text::call("ldexp", [self.operand(args[0]), self.operand(args[1]).cast(Scalar::I32)])
            }
            Rvalue::Math(op, ref args) => {
                use Math::*;
                let native = self.wants_native_math()
                    && self.symbols.type_of(args[0]) == Scalar::F32
                    && matches!(op, Sqrt | Exp | Exp2 | Ln | Log2 | Log10 | Sin | Cos | Tan);
                let name = format!("{}{}", if native { "native_" } else { "" }, op.c_name());
                Text::call(&name, args.iter().map(|arg| self.operand(*arg)).collect::<Vec<_>>())
            }
            Rvalue::Select(condition, a, b) if self.avoids_selecting(self.symbols.type_of(a)) => {
                let condition = self.operand(condition);
                let [a, b] = [a, b].map(|operand| self.operand(operand).cast(Scalar::U8));
                condition.select(a, b).cast(Scalar::I8)
            }
            Rvalue::Select(condition, a, b) => self.operand(condition).select(self.operand(a), self.operand(b)),
            Rvalue::Load(ref address)
                if let Some(Lane { chunk, lanes, lane, ty }) = self.wide_loads.lane(self.symbols, address) =>
            {
                let element = self.address(&Address { memory: address.memory, path: address.path[..1].to_vec() });
                let name = self.types.scalar(ty);
                let loaded = Text::atom(format!("((global const {name}{lanes}*)&{element})[{chunk}].s{lane}"));
                match self.symbols.type_at(address) {
                    field if field == ty => loaded,
                    field => Text::call(&format!("as_{}", self.types.scalar(field)), [loaded]),
                }
            }
            Rvalue::Load(ref address) => {
                let stored = Text::atom(self.address(address));
                if self.symbols.type_at(address) == Scalar::Bool {
                    stored.infix("!=", Text::atom("0".into()))
                } else {
                    stored
                }
            }
            Rvalue::Query(query) => self.query(query),
        }
    }

    /// The opposite of a condition.
    pub(super) fn negation(&mut self, condition: Operand) -> Text {
        match condition.variable().and_then(|var| self.inlined.get(var)) {
            Some(&Rvalue::Unary(Unary::Not, inner)) => self.operand(inner),
            Some(&Rvalue::Binary(Binary::Eq, a, b)) => self.comparison(a, ["!=", "!="], b),
            Some(&Rvalue::Binary(Binary::Lt, a, b)) if !self.symbols.type_of(a).is_float() => {
                self.comparison(a, [">=", "<="], b)
            }
            Some(&Rvalue::Binary(op @ (Binary::And | Binary::Or), a, b)) => {
                self.negation(a).infix(if op == Binary::And { "||" } else { "&&" }, self.negation(b))
            }
            _ => Text(format!("!{}", self.operand(condition).at_least(Level::Prefix)), Level::Prefix),
        }
    }

    /// Puts a constant on the right, where people expect it.
    fn comparison(&mut self, a: Operand, [forward, backward]: [&str; 2], b: Operand) -> Text {
        let (a, operator, b) = if a.constant().is_some() { (b, backward, a) } else { (a, forward, b) };
        // The driver makes a minimum of a comparison and a choice.
        if !matches!(operator, "==" | "!=") && self.orders_as_words(a) {
            return self.opaque_word(a).infix(operator, self.opaque_word(b));
        }
        self.operand(a).infix(operator, self.operand(b))
    }

    fn orders_as_words(&self, operand: Operand) -> bool {
        self.profile.workarounds.order_small_integers_as_words
            && self.profile.capabilities.inline_ptx
            && matches!(self.symbols.type_of(operand), Scalar::U8 | Scalar::I8 | Scalar::U16 | Scalar::I16)
    }

    fn opaque_word(&mut self, operand: Operand) -> Text {
        self.helper(Helper::Word, &[operand])
    }

    fn unary(&mut self, op: Unary, operand: Operand) -> Text {
        let ty = self.symbols.type_of(operand);
        self.types.scalar(op.result(ty));
        match op {
            Unary::Not if ty == Scalar::Bool => self.negation(operand),
            Unary::Not => {
                Text(format!("~{}", self.operand(operand).at_least(Level::Prefix)), Level::Prefix).narrowed(ty)
            }
            Unary::Neg if ty.is_float() => {
                Text(format!("-{}", self.operand(operand).at_least(Level::Atom)), Level::Prefix)
            }
            Unary::Neg => self.binary(Binary::Sub, Operand::int(ty, 0), operand),
            Unary::Cast(to) if ty.is_float() && self.avoids_selecting(to) => {
                self.helper(Helper::FloatToByte(ty), &[operand])
            }
            Unary::Cast(to @ (Scalar::U32 | Scalar::U64))
                if ty.is_float() && self.profile.capabilities.clang_builtins =>
            {
                self.helper(Helper::FloatToUnsignedOnCpu(ty, to), &[operand])
            }
            Unary::Cast(to) if ty.is_float() && !to.is_float() => self.helper(Helper::FloatToInt(ty, to), &[operand]),
            Unary::Cast(to) => self.operand(operand).cast(to),
            Unary::Reinterpret(to) => Text::call(&format!("as_{}", scalar_name(to)), [self.argument(operand)]),
            Unary::FromHalf => self.helper(Helper::FromHalf, &[operand]),
            Unary::ToHalf => self.helper(Helper::ToHalf, &[operand]),
            Unary::CountOnes => Text::call("popcount", [self.argument(operand)]).cast(Scalar::U32),
            Unary::LeadingZeros => Text::call("clz", [self.argument(operand)]).cast(Scalar::U32),
            Unary::LaunchHasFaulted if !self.kernel.may_fault() => Text::atom("false".into()),
            Unary::LaunchHasFaulted => {
                self.used.extend([Argument::Faults, Argument::FaultOffset]);
                self.helpers.insert(Helper::HasFaulted);
                Text::atom(format!("{}(faults + fault_at)", Helper::HasFaulted.name()))
            }
        }
    }

    pub(super) fn helper(&mut self, helper: Helper, args: &[Operand]) -> Text {
        self.helpers.insert(helper);
        Text::call(&helper.name(), args.iter().map(|arg| self.operand(*arg)).collect::<Vec<_>>())
    }

    fn binary(&mut self, op: Binary, a: Operand, b: Operand) -> Text {
        use Binary::*;
        let (op, a, b) = self.without_zero_bound(op, a, b);
        let ty = self.symbols.type_of(a);
        let operator = match op {
            AddOverflows => return self.helper(Helper::AddOverflows(ty), &[a, b]),
            SubOverflows => return self.helper(Helper::SubOverflows(ty), &[a, b]),
            MulOverflows => return self.helper(Helper::MulOverflows(ty), &[a, b]),
            Eq => return self.comparison(a, ["==", "=="], b),
            Lt => return self.comparison(a, ["<", ">"], b),
            Le => return self.comparison(a, ["<=", ">="], b),
            MulHigh => return Text::call("mul_hi", [self.argument(a), self.argument(b)]),
            Min if self.orders_as_words(a) => {
                return Text::call("min", [self.opaque_word(a), self.opaque_word(b)]).cast(ty);
            }
            Max if self.orders_as_words(a) => {
                return Text::call("max", [self.opaque_word(a), self.opaque_word(b)]).cast(ty);
            }
            Min => return Text::call("min", [self.argument(a), self.argument(b)]),
            Max => return Text::call("max", [self.argument(a), self.argument(b)]),
            Rem if ty.is_float() => return Text::call("fmod", [self.operand(a), self.operand(b)]),
            Div if ty == Scalar::F32 && self.wants_native_math() => return self.native_division(a, b),
            And if ty == Scalar::Bool => "&&",
            Or if ty == Scalar::Bool => "||",
            Xor if ty == Scalar::Bool => "!=",
            Add | AddExact => "+",
            Sub | SubExact => "-",
            Mul | MulExact => "*",
            Div => "/",
            Rem => "%",
            And => "&",
            Or => "|",
            Xor => "^",
            Shl => "<<",
            Shr => ">>",
        };
        let left = self.operand(a);
        let right = self.operand(b);
        let may_overflow_int =
            if ty.size() < 4 { op == Mul } else { ty.is_signed() && matches!(op, Add | Sub | Mul | Shl) };
        if may_overflow_int && !ty.is_float() {
            let unsigned = ty.unsigned().max(Scalar::U32);
            return left.cast(unsigned).infix(operator, right.cast(unsigned)).cast(ty);
        }
        left.infix(operator, right).narrowed(ty)
    }

    fn native_division(&mut self, a: Operand, b: Operand) -> Text {
        let one = a == Operand::Const(Const::float(Scalar::F32, 1.0));
        match b.variable().and_then(|var| self.inlined.get(var)) {
            Some(Rvalue::Math(Math::Sqrt, args)) if one => Text::call("rsqrt", [self.operand(args[0])]),
            _ if one => Text::call("native_recip", [self.operand(b)]),
            _ => Text::call("native_divide", [self.operand(a), self.operand(b)]),
        }
    }

    fn query(&mut self, query: Query) -> Text {
        let (axis, dimension) = match query {
            Query::Len(input) => {
                self.used.insert(Argument::Len(input));
                let memory = self.symbols.memory_of_input(input).expect("an input with a length has a memory");
                return size_argument(self.names.beside(self.symbols, memory, "len"));
            }
            Query::Axis(Axis::GlobalSize, dimension) if !self.kernel.grouped => {
                self.used.insert(Argument::Extent(dimension.into()));
                return size_argument(format!("extent{dimension}"));
            }
            Query::Parameter(number, _) => return Text::atom(format!("p{number}")),
            Query::Has(_) => unreachable!("`specialise` answers every question about the device"),
            Query::Axis(axis, dimension) => (axis, dimension),
        };
        let function = match axis {
            Axis::GlobalId => "get_global_id",
            Axis::GlobalSize => "get_global_size",
            Axis::LocalId => "get_local_id",
            Axis::LocalSize => "get_local_size",
            Axis::GroupId => "get_group_id",
            Axis::GroupCount => "get_num_groups",
        };
        // `size_t` has 32 bits on some devices.
        Text::atom(format!("{function}({dimension})")).cast(Scalar::USIZE)
    }

    pub(super) fn address(&mut self, address: &Address) -> String {
        let memory = &self.symbols[address.memory];
        let mut text = self.names.memory(self.symbols, address.memory);
        let mut ty = &memory.ty;
        match (&memory.space, ty.kind()) {
            (Space::Argument(_), _) if self.kernel.is_function() => text = format!("(*{text})"),
            (Space::Argument(_), TypeKind::Array(..)) => text += ".elements",
            _ => {}
        }
        for step in &address.path {
            match (*step, ty.kind()) {
                (Step::Index(index), TypeKind::Array(element, _)) => {
                    let known = index.integer().map(|index| index.to_string()).or_else(|| self.index_in_lane(index));
                    let index = known.unwrap_or_else(|| self.operand(index).0);
                    text += &format!("[{index}]");
                    ty = element;
                }
                (Step::Field { variant, index }, TypeKind::Adt { adt, .. }) => {
                    if adt.kind == AdtKind::Enum {
                        text = format!("{text}.{}", variant_name(adt, variant));
                    }
                    text += &format!(".{}", field_name(adt, variant, index));
                    ty = &ty.fields(variant)[index].ty;
                }
                _ => text += ".tag",
            }
        }
        // In vector code, each element of a private array has a place for each lane.
        if let Some(lane) = self.lane.filter(|_| memory.space == Space::Private) {
            text += &format!("[{lane}]");
        }
        text
    }

    /// A value as a word of a report.
    pub(super) fn word(&mut self, value: Operand) -> String {
        match self.symbols.type_of(value) {
            ty if ty.is_float() => self.unary(Unary::Reinterpret(ty.unsigned()), value).0,
            _ => self.operand(value).0,
        }
    }
}

/// Lengths and extents are passed as `ulong`, also where the host's `usize` is narrower.
fn size_argument(name: String) -> Text {
    let text = Text::atom(name);
    if Scalar::USIZE == Scalar::U64 { text } else { text.cast(Scalar::USIZE) }
}
