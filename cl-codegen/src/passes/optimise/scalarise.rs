//! Turns the private arrays that only constants index into variables. Proofs follow values through variables, but not
//! through memory.
//!
//! ```text
//! at[0] = i;                  let mut at = i;
//! at[1] = j;            =>    let mut at_2 = j;
//! out[at[0]] = at[1];         out[at] = at_2;
//! ```

use crate::ir::{Address, Kernel, Rvalue, Space, Stmt, Symbols, for_each_stmt_mut, statements};
use std::collections::{HashMap, HashSet};

pub fn run(Kernel { symbols, body, .. }: &mut Kernel) {
    let addresses = statements(body).filter_map(Stmt::address);
    let computed = addresses.filter(|address| !is_fixed_place(symbols, address));
    let passed = statements(body).filter(|stmt| stmt.address().is_none()).flat_map(Stmt::addresses);
    let stay_arrays: HashSet<_> = computed.chain(passed).map(|address| address.memory).collect();
    let mut variables = HashMap::new();
    for_each_stmt_mut(body, &mut |stmt| {
        let Some(address) = stmt.address().filter(|address| !stay_arrays.contains(&address.memory)) else { return };
        let offset = symbols[address.memory].ty.offset_of(&address.path);
        let element = *variables.entry((address.memory, offset)).or_insert_with(|| {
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

/// A private array holds one type of scalar, so no two of its places overlap.
fn is_fixed_place(symbols: &Symbols, address: &Address) -> bool {
    let memory = &symbols[address.memory];
    memory.space == Space::Private && memory.ty.offset_of(&address.path).is_some()
}
