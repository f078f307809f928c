//! Turns short arrays of integers, such as `[x, y, z]` and a view's shape, into variables. Proofs follow values through
//! variables, but not through memory.
//!
//! ```text
//! at[0] = i;                  let mut at = i;
//! at[1] = j;            =>    let mut at_2 = j;
//! out[at[0]] = at[1];         out[at] = at_2;
//! ```

use crate::TypeKind;
use crate::ir::{Address, Kernel, Rvalue, Space, Step, Stmt, Symbols, for_each_stmt_mut, statements};
use std::collections::{HashMap, HashSet};

/// A range's most dimensions. Drivers keep longer arrays in registers by themselves.
const MAX_LEN: usize = 3;

pub fn run(Kernel { symbols, body, .. }: &mut Kernel) {
    let addresses = statements(body).filter_map(Stmt::address);
    let stay_arrays: HashSet<_> =
        addresses.filter(|address| fixed_index(symbols, address).is_none()).map(|address| address.memory).collect();
    let mut variables = HashMap::new();
    for_each_stmt_mut(body, &mut |stmt| {
        let Some(address) = stmt.address().filter(|address| !stay_arrays.contains(&address.memory)) else { return };
        let element = *variables.entry((address.memory, fixed_index(symbols, address))).or_insert_with(|| {
            let name = symbols[address.memory].name.clone();
            symbols.new_mutable(symbols.type_at(address), &name)
        });
        match *stmt {
            Stmt::Store(_, value) => *stmt = Stmt::copy(element, value),
            Stmt::Assign(var, Rvalue::Load(_)) => *stmt = Stmt::copy(var, element),
            _ => {}
        }
    });
}

/// The index, if the address is a constant place in a short private array of integers.
fn fixed_index(symbols: &Symbols, address: &Address) -> Option<i128> {
    let memory = &symbols[address.memory];
    let (TypeKind::Array(_, len), [Step::Index(index)]) = (memory.ty.kind(), &address.path[..]) else { return None };
    let suits = memory.space == Space::Private && *len <= MAX_LEN && !symbols.type_at(address).is_float();
    index.integer().filter(|index| suits && (0..*len as i128).contains(index))
}
