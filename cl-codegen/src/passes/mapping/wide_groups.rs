//! Fixes a wide group for a long row of items that loop. Neighbours mostly read the same cache lines, so more of them
//! should run side by side.
//!
//! ```text
//! fn k(it: Item, ..) { loop { .. } }    =>    #[group_size(512, 1, 1)] fn k(it: Item, ..) { loop { .. } }
//! ```

use crate::ir::{Kernel, Space, Stmt, Summary, statements};

/// A longer kernel may need more registers than a wide group leaves it.
const MAX_STATEMENTS: usize = 200;

pub fn run(Kernel { symbols, body, mapping, .. }: &mut Kernel, size: usize) {
    let summary = Summary::of(body);
    let mut spaces = statements(body).filter_map(Stmt::address).map(|address| symbols.space_of(address));
    let needs_memory_per_item = spaces.any(|space| matches!(space, Space::Private | Space::Scratch));
    if summary.loops > 0 && summary.statements <= MAX_STATEMENTS && !needs_memory_per_item {
        mapping.group_size = Some([size, 1, 1]);
    }
}
