//! Turns arrays such as `[x, y, z]` and a view's shape into variables, since proofs do not follow values through memory.

use crate::TypeKind;
use crate::ir::{Address, Kernel, Memory, Operand, Rvalue, Space, Step, Stmt, Var, for_each_stmt, for_each_stmt_mut};
use std::collections::HashMap;

/// A range's most dimensions. Drivers keep longer arrays in registers by themselves.
const MAX_LEN: usize = 3;

pub fn run(kernel: &mut Kernel) {
    let mut splits = vec![true; kernel.memories.len()];
    for_each_stmt(&kernel.body, &mut |stmt| {
        if let Some(address) = stmt.address() {
            splits[address.memory.0] &= is_fixed_coordinate(&kernel[address.memory], &address.path);
        }
    });
    let (mut body, mut variables) = (std::mem::take(&mut kernel.body), HashMap::<Address, Var>::new());
    let mut variable = |address: &Address| {
        *variables.entry(address.clone()).or_insert_with(|| {
            let (ty, name) = (kernel.type_at(address), kernel[address.memory].name.clone());
            kernel.new_var(ty, Some(name), true)
        })
    };
    for_each_stmt_mut(&mut body, &mut |stmt| match stmt {
        Stmt::Store(address, value) if splits[address.memory.0] => {
            *stmt = Stmt::Assign(variable(address), Rvalue::Use(*value));
        }
        Stmt::Assign(var, Rvalue::Load(address)) if splits[address.memory.0] => {
            *stmt = Stmt::Assign(*var, Rvalue::Use(Operand::Var(variable(address))));
        }
        _ => {}
    });
    kernel.body = body;
}

/// Whether the path is a constant index into a short private array of integers.
fn is_fixed_coordinate(memory: &Memory, path: &[Step]) -> bool {
    let (Space::Private, TypeKind::Array(element, len), [Step::Index(index)]) = (&memory.space, memory.ty.kind(), path)
    else {
        return false;
    };
    *len <= MAX_LEN
        && matches!(element.kind(), TypeKind::Scalar(scalar) if !scalar.is_float())
        && index.integer().is_some_and(|index| (0..*len as i128).contains(&index))
}
