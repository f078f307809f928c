//! Loads the fields of a small element together, although a branch comes between them. The element is known to exist
//! and lies in one line of the cache, so the load is nearly free, and a branch without it can become a selection.
//!
//! ```text
//! let from = edges[k].from;                   let from = edges[k].from;
//! if from < n {                       =>      let weight = edges[k].weight;
//!     let weight = edges[k].weight;           if from < n {
//!     sum = sum + weight;                         sum = sum + weight;
//! }                                           }
//! ```

use crate::ir::{Block, Kernel, MemoryId, Operand, Rvalue, Space, Step, Stmt, Symbols, WIDE_BYTES};
use std::collections::HashMap;

/// An element of a slice.
type Element = (MemoryId, Operand);

pub fn run(Kernel { symbols, body, .. }: &mut Kernel) {
    hoist(symbols, body, &mut HashMap::new());
}

/// `loaded` has the elements that are loaded on the way to the block, and gets the loads that should join each.
fn hoist(symbols: &Symbols, block: &mut Block, loaded: &mut HashMap<Element, Block>) {
    let mut kept = Vec::new();
    for mut stmt in std::mem::take(block) {
        match element_of(symbols, &stmt) {
            Some(element) if let Some(joining) = loaded.get_mut(&element) => joining.push(stmt),
            Some(element) => {
                loaded.insert(element, Block::new());
                kept.push((stmt, Some(element)));
            }
            None => {
                // What a loop loads would take up registers for too long.
                let mut none = HashMap::new();
                let outer = if matches!(stmt, Stmt::Loop(..)) { &mut none } else { &mut *loaded };
                for inner in stmt.blocks_mut() {
                    hoist(symbols, inner, outer);
                }
                kept.push((stmt, None));
            }
        }
    }
    for (stmt, element) in kept {
        block.push(stmt);
        block.extend(element.and_then(|element| loaded.remove(&element)).into_iter().flatten());
    }
}

/// The element, if the statement loads a field of one that nothing changes into a temporary.
fn element_of(symbols: &Symbols, stmt: &Stmt) -> Option<Element> {
    let Stmt::Assign(var, Rvalue::Load(address)) = stmt else { return None };
    let [Step::Index(index), inside @ ..] = &address.path[..] else { return None };
    let memory = &symbols[address.memory];
    let element = memory.ty.element()?;
    let suits = matches!(memory.space, Space::Global { writable: false, .. })
        && element.size() <= WIDE_BYTES
        && element.offset_of(inside).is_some()
        && symbols.is_immutable(*index)
        && !symbols[*var].mutable;
    suits.then_some((address.memory, *index))
}
