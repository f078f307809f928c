//! Finds the memories in which a work-item may come back to a place that it has stored to.

use super::places::{Place, Places};
use crate::ir::{Kernel, MemoryId, Stmt};
use std::collections::{HashMap, HashSet};

/// The memories in which joining two accesses into one could move a store past a third access to the same place.
/// It looks within one iteration of a loop, and not from one to the next.
pub fn reorderable_memories(kernel: &Kernel, places: &Places) -> HashSet<MemoryId> {
    let mut search = Search { places, accesses: HashMap::new(), revisited: HashSet::new() };
    search.block(&kernel.body, &mut Vec::new());
    let Search { accesses, mut revisited, .. } = search;
    revisited.retain(|memory| {
        let accesses = &accesses[memory];
        accesses.len() >= 3 && !accesses.iter().all(|place| place.is_same_as(accesses[0]))
    });
    revisited
}

struct Search<'a> {
    places: &'a Places,
    accesses: HashMap<MemoryId, Vec<&'a Place>>,
    revisited: HashSet<MemoryId>,
}

impl<'a> Search<'a> {
    /// `stored` holds the stores that may come before the block, and gains those in it.
    fn block(&mut self, block: &[Stmt], stored: &mut Vec<(MemoryId, &'a Place)>) {
        for stmt in block {
            self.note_accesses(stmt, stored);
            // The two sides of a branch do not follow each other.
            let before = stored.len();
            let mut stored_inside = Vec::new();
            for inner in stmt.blocks() {
                self.block(inner, stored);
                stored_inside.extend(stored.drain(before..));
            }
            stored.append(&mut stored_inside);
        }
    }

    fn note_accesses(&mut self, stmt: &Stmt, stored: &mut Vec<(MemoryId, &'a Place)>) {
        let place = self.places.of(stmt);
        let effects = stmt.effects();
        for memory in effects.loads.into_iter().chain(effects.stores) {
            if stored.iter().any(|(other, earlier)| *other == memory && earlier.may_overlap(place)) {
                self.revisited.insert(memory);
            }
            self.accesses.entry(memory).or_default().push(place);
        }
        if let Some(memory) = effects.stores.filter(|memory| !self.revisited.contains(memory)) {
            stored.push((memory, place));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Places, reorderable_memories};
    use crate::testing::Setup;

    fn is_reorderable(body: &str) -> bool {
        let text = format!(
            "fn k(it: Item, n: u64, m: u64, x: &[f32], out: &mut [f32]) {{
                let i = global_id(0);
                let even = i * 2;
                let odd = even + 1;
                {body}
            }}"
        );
        let kernel = Setup::new(&text).kernel;
        !reorderable_memories(&kernel, &Places::find(&kernel)).is_empty()
    }

    #[test]
    fn an_access_between_two_stores_may_meet_the_first() {
        assert!(is_reorderable("out[even] = 1.0f32; out[odd] = out[n];"));
        assert!(is_reorderable("out[even] = 1.0f32; out[n] = 2.0f32; out[odd] = 3.0f32;"));
        assert!(is_reorderable("let a = out[even]; if i < n { out[odd] = 1.0f32; } let b = out[odd];"));
    }

    #[test]
    fn an_index_that_changes_is_not_taken_for_its_old_value() {
        let moved = "let mut at = even; out[at] = 1.0f32; if i < n { at = at - 1; } out[odd] = out[at + 1];";
        assert!(is_reorderable(moved));
    }

    #[test]
    fn other_accesses_keep_their_order_or_need_none() {
        assert!(!is_reorderable("let a = out[n]; out[even] = a; out[odd] = a;"));
        assert!(!is_reorderable("out[even] = out[even] + 1.0f32; out[odd] = out[odd] + 1.0f32;"));
        assert!(!is_reorderable("let a = out[n]; if i < n { out[even] = a; } else { out[m] = a; }"));
        assert!(!is_reorderable("out[even] = 1.0f32; out[n] = 2.0f32;"));
        assert!(!is_reorderable("out[i] = 1.0f32; if i < n { out[i] = out[i] + 1.0f32; }"));
        assert!(!is_reorderable("out[even] = x[n]; out[odd] = x[n];"));
    }
}
