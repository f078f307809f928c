//! Replaces the few computed indices into a small private array by selections, so that it can stay in registers.
//!
//! ```text
//! let v = a[pivot];       =>      let v = select(pivot == 1, a[1], a[0]);
//! a[pivot] = w;                   a[0] = select(pivot == 0, w, a[0]);
//!                                 a[1] = select(pivot == 1, w, a[1]);
//! ```

use crate::TypeKind;
use crate::ir::{Address, Builder, Kernel, MemoryId, Operand, Rvalue, Space, Step, Stmt, Symbols, rewrite};
use std::collections::{BTreeMap, BTreeSet};

const MAX_ARRAY_BYTES: usize = 256;
const MAX_CANDIDATES: usize = 8;
/// An access to memory costs about as much as this many selections.
const SELECTIONS_PER_ACCESS: f64 = 3.0;
/// For a loop of any length.
const ITERATIONS: f64 = 16.0;

pub fn has_work(kernel: &Kernel) -> bool {
    !chosen_arrays(kernel).is_empty()
}

pub fn run(kernel: &mut Kernel) {
    let chosen = chosen_arrays(kernel);
    let Kernel { symbols, body, .. } = kernel;
    rewrite(body, &mut |stmt, out| {
        let address = stmt.address().filter(|address| chosen.contains(&address.memory));
        let Some((address, (position, len))) = address.and_then(|it| Some((it, computed_index(symbols, it)?))) else {
            return out.push(stmt);
        };
        let mut builder = symbols.append_to(out);
        let candidates: Vec<_> = (0..len).map(|index| candidate(&mut builder, address, position, index)).collect();
        match stmt {
            Stmt::Store(_, value) => {
                for (is_meant, place) in candidates {
                    let old = builder.load(place.clone());
                    let new = builder.compute(Rvalue::Select(is_meant, value, old));
                    builder.push(Stmt::Store(place, new));
                }
            }
            _ => {
                let mut value = builder.load(candidates[0].1.clone());
                for (is_meant, place) in candidates.into_iter().skip(1) {
                    let element = builder.load(place);
                    value = builder.compute(Rvalue::Select(is_meant, element, value));
                }
                out.extend(stmt.target().map(|var| Stmt::copy(var, value)));
            }
        }
    });
}

/// Whether the address's computed index is `index`, and the address with that in its place.
fn candidate(builder: &mut Builder, address: &Address, position: usize, index: usize) -> (Operand, Address) {
    let computed = address.indices().nth(position).expect("the position is that of an index");
    let fixed = Operand::int(builder.symbols.type_of(computed), index as u64);
    let mut place = address.clone();
    place.path[position] = Step::Index(fixed);
    (builder.equal(computed, fixed), place)
}

/// The position of the first computed index, and the length of the array that it is for.
fn computed_index(symbols: &Symbols, address: &Address) -> Option<(usize, usize)> {
    let mut ty = &symbols[address.memory].ty;
    for (position, index) in address.indices().enumerate() {
        let TypeKind::Array(element, len) = ty.kind() else { return None };
        if index.variable().is_some() {
            return Some((position, *len));
        }
        ty = element;
    }
    None
}

/// How often an array is used, roughly.
#[derive(Default)]
struct Tally {
    accesses: f64,
    /// Those that would replace its computed indices.
    selections: f64,
}

fn chosen_arrays(kernel: &Kernel) -> BTreeSet<MemoryId> {
    let mut tallies = BTreeMap::new();
    count(&kernel.symbols, &kernel.body, 1.0, &mut tallies);
    tallies.retain(|_, tally| 0.0 < tally.selections && tally.selections <= SELECTIONS_PER_ACCESS * tally.accesses);
    tallies.into_keys().collect()
}

fn count(symbols: &Symbols, block: &[Stmt], times: f64, tallies: &mut BTreeMap<MemoryId, Tally>) {
    for stmt in block {
        for inner in stmt.blocks() {
            count(symbols, inner, if matches!(stmt, Stmt::Loop(..)) { times * ITERATIONS } else { times }, tallies);
        }
        let Some(address) = stmt.address() else { continue };
        let memory = &symbols[address.memory];
        if memory.space != Space::Private || memory.ty.size() > MAX_ARRAY_BYTES {
            continue;
        }
        let tally = tallies.entry(address.memory).or_default();
        tally.accesses += times;
        let computed = address.indices().filter_map(Operand::variable).count();
        tally.selections += match computed_index(symbols, address) {
            None => 0.0,
            Some((_, len @ 1..=MAX_CANDIDATES)) if computed == 1 => times * len as f64,
            Some(_) => f64::INFINITY,
        };
    }
}
