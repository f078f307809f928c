//! The types that each statement and operation takes.

#![deny(clippy::wildcard_enum_match_arm)]

use super::{Checked, require};
use crate::ir::{
    Address, Binary, Call, FRAGMENT_SHARE, Factors, Kernel, MemoryId, Native, NativeOp, Operand, Query, Rvalue, Space,
    Step, Stmt, Symbols, Unary, WIDE_BYTES,
};
use crate::{Scalar, Type};

pub fn check(symbols: &Symbols, stmt: &Stmt) -> Checked {
    let has_type = |operand: Operand, ty| symbols.type_of(operand) == ty;
    if let Some(memory) = stmt.effects().stores {
        require(!symbols[memory].space.is_read_only(), "a store goes to read-only memory")?;
    }
    match stmt {
        Stmt::Assign(var, value) => {
            check_rvalue(symbols, value)?;
            require(symbols.type_of_rvalue(value) == symbols[*var].ty, "a variable gets a value of another type")
        }
        Stmt::Store(address, value) => {
            require(has_type(*value, scalar_at(symbols, address)?), "memory gets a value of another type")
        }
        Stmt::Wide(_, address, array) => {
            let is_element = matches!(address.path[..], [Step::Index(index)] if is_integer(symbols.type_of(index)));
            require(is_element && symbols.space_of(address).is_global(), "a wide access is not at a slice's element")?;
            let array = &symbols[*array];
            require(array.space == Space::Private && array.ty.size() == WIDE_BYTES, "a wide access has the wrong array")
        }
        Stmt::Atomic(var, op, address, values) => {
            let ty = scalar_at(symbols, address)?;
            require(symbols.space_of(address).is_shared(), "an atomic is not in shared memory")?;
            require(is_integer(ty) && ty.size() >= 4, "an atomic is not an integer of 32 or 64 bits")?;
            let fit = values.len() == op.arity() && values.iter().all(|value| has_type(*value, ty));
            require(fit && symbols[*var].ty == ty, "an atomic operation has the wrong operands")
        }
        Stmt::If(condition, ..) => require(has_type(*condition, Scalar::Bool), "a condition is not a `bool`"),
        Stmt::Shuffle(var, ..) | Stmt::Ballot(var, _) => {
            let mut all_words = symbols[*var].ty == Scalar::U32;
            stmt.operands(&mut |operand| all_words &= has_type(*operand, Scalar::U32));
            require(all_words, "a shuffle or a ballot is not of `u32`s")
        }
        Stmt::Native(native) => check_native(symbols, native),
        Stmt::Loop(..)
        | Stmt::Labelled(..)
        | Stmt::Call(_)
        | Stmt::Break(_)
        | Stmt::Fault(_)
        | Stmt::Report(_)
        | Stmt::Fence(_)
        | Stmt::Barrier(_) => Ok(()),
    }
}

pub fn check_call(symbols: &Symbols, call: &Call, function: &Kernel) -> Checked {
    let parameters = function.parameters.as_ref().ok_or("a kernel is called")?;
    let types = call.arguments.iter().map(|argument| symbols.type_of(*argument));
    require(types.eq(parameters.numbers.iter().copied()), "a call has the wrong arguments")?;
    let fits = |(address, parameter): (&Address, &MemoryId)| {
        let (given, wanted) = (&symbols[address.memory], &function.symbols[*parameter]);
        let part = address.path.iter().try_fold(&given.ty, |ty, _| ty.element());
        let is_lent = given.space == Space::Private && wanted.space == Space::Borrowed;
        part == Some(&wanted.ty) && (given.space == wanted.space || is_lent)
    };
    let all_fit = call.memories.iter().zip(&parameters.memories).all(fits);
    require(all_fit && call.memories.len() == parameters.memories.len(), "a call passes the wrong memories")
}

fn check_native(symbols: &Symbols, native: &Native) -> Checked {
    let part = |address: &Address| symbols[address.memory].ty.at(&address.path);
    let is_array = |address: &Address, ty: Scalar, len: usize| {
        *symbols.space_of(address) == Space::Private && part(address) == Some(&Type::array(Type::scalar(ty), len))
    };
    let fits = match (native.op, &native.addresses[..], &native.operands[..]) {
        (NativeOp::MultiplyAdd(factors), [sums], words) => {
            let are_words = words.iter().all(|word| symbols.type_of(*word) == factors.word_type());
            are_words && words.len() == 2 * factors.words() && is_array(sums, factors.sum_type(), FRAGMENT_SHARE)
        }
        (NativeOp::LoadFragment(_), [words, first], numbers @ [_, _, _]) => {
            let is_local_half = symbols.space_of(first).is_local() && part(first).is_some_and(|ty| ty.size() == 2);
            is_local_half
                && is_array(words, Scalar::U32, Factors::F16.words())
                && numbers.iter().all(|number| is_integer(symbols.type_of(*number)))
        }
        (NativeOp::CopyAsync { .. }, [to, from], &[count]) => {
            let is_inward = symbols.space_of(to).is_local() && symbols.space_of(from).is_global();
            is_inward && part(to).is_some() && part(to) == part(from) && is_integer(symbols.type_of(count))
        }
        _ => false,
    };
    require(fits, "a native instruction has the wrong operands")
}

fn is_integer(ty: Scalar) -> bool {
    !ty.is_float() && ty != Scalar::Bool
}

fn scalar_at(symbols: &Symbols, address: &Address) -> Result<Scalar, &'static str> {
    require(address.indices().all(|index| is_integer(symbols.type_of(index))), "an index is not an integer")?;
    symbols[address.memory].ty.scalar_at(&address.path).ok_or("an address does not lead to a scalar")
}

fn check_rvalue(symbols: &Symbols, value: &Rvalue) -> Checked {
    let ty = |operand: &Operand| symbols.type_of(*operand);
    let fits = match value {
        Rvalue::Use(_) | Rvalue::Query(Query::Has(_) | Query::Parameter(..)) => true,
        Rvalue::Unary(op, a) => unary_takes(*op, ty(a)),
        Rvalue::Binary(op, a, b) => binary_takes(*op, ty(a), ty(b)),
        Rvalue::Math(op, args) => {
            args.len() == op.arity() && args.iter().all(|arg| ty(arg).is_float() && ty(arg) == ty(&args[0]))
        }
        Rvalue::Select(condition, a, b) => ty(condition) == Scalar::Bool && ty(a) == ty(b),
        Rvalue::Load(address) => return scalar_at(symbols, address).map(drop),
        Rvalue::Query(Query::Axis(_, dimension)) => *dimension < 3,
        Rvalue::Query(Query::Len(input)) => symbols.memory_of_input(*input).is_some(),
    };
    require(fits, "an operation has the wrong operands")
}

fn unary_takes(op: Unary, ty: Scalar) -> bool {
    match op {
        Unary::Neg => ty != Scalar::Bool,
        Unary::Not => !ty.is_float(),
        Unary::Cast(to) => !(ty.is_float() && to == Scalar::Bool),
        Unary::Reinterpret(to) => to.size() == ty.size(),
        Unary::FromHalf => ty == Scalar::U16,
        Unary::ToHalf => ty == Scalar::F32,
        Unary::CountOnes | Unary::LeadingZeros | Unary::LaunchHasFaulted => is_integer(ty),
    }
}

fn binary_takes(op: Binary, a: Scalar, b: Scalar) -> bool {
    use Binary::*;
    match op {
        Add | Sub | Mul | Div | Rem => a == b && a != Scalar::Bool,
        AddExact | SubExact | MulExact | AddOverflows | SubOverflows | MulOverflows | MulHigh | Min | Max => {
            a == b && is_integer(a)
        }
        And | Or | Xor => a == b && !a.is_float(),
        Shl | Shr => is_integer(a) && b == Scalar::U32,
        Eq | Lt => a == b,
        Le => a == b && a.is_float(),
    }
}
