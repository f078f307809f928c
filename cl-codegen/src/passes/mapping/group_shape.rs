//! Chooses the groups of a GPU's `Item` kernel by what its loops do.
//!
//! Items that search end at very different times. They get small groups, because a group holds its place on the device
//! until its last item ends. A long row of other items that loop gets wide groups, because neighbours mostly read the
//! same cache lines, and more of them should run side by side.
//!
//! ```text
//! fn k(..) { loop { if x[k] == key { return; } .. } }    =>    #[uneven_items] fn k(..) { .. }
//! fn k(..) { loop { sum = sum + x[k]; .. } }             =>    #[group_size(512, 1, 1)] fn k(..) { .. }
//! ```

use crate::analysis::loops::CountedLoop;
use crate::analysis::uniformity::Uniformity;
use crate::ir::{Jump, Kernel, Space, Stmt, Summary, memories_in, statements};
use crate::plan::LaunchClass;
use crate::profile::Tuning;
use std::collections::HashSet;

/// A kernel with more of either may need more registers than a wide group leaves it.
const MAX_STATEMENTS: usize = 1500;
const MAX_MUTABLE_VARIABLES: usize = 32;
/// One this short needs so few that its group can be the largest, in a launch with items enough to merge.
const MAX_STATEMENTS_FOR_LARGEST_GROUP: usize = 160;

pub fn run(kernel: &mut Kernel, tuning: &Tuning, class: LaunchClass) {
    // Merged items share their loads already.
    if kernel.mapping.merged.is_some() || !kernel.has_loop() {
        return;
    }
    let uniformity = Uniformity::of(kernel);
    if statements(&kernel.body).any(|stmt| searches(&uniformity, stmt)) {
        kernel.mapping.has_uneven_items = true;
    } else if let Some(wide) = tuning.wide_group.filter(|_| class.is_long_row && is_light(kernel)) {
        let suits_largest = class.may_merge
            && gathers(kernel, &uniformity)
            && Summary::of(&kernel.body).statements <= MAX_STATEMENTS_FOR_LARGEST_GROUP;
        kernel.mapping.group_size = Some([if suits_largest { tuning.largest_group } else { wide }, 1, 1]);
    }
}

/// Whether a loop reads a slice at places that differ between items.
fn gathers(kernel: &Kernel, uniformity: &Uniformity) -> bool {
    let loops = statements(&kernel.body).filter(|stmt| matches!(stmt, Stmt::Loop(..)));
    loops.flat_map(Stmt::with_nested).filter_map(Stmt::address).any(|address| {
        kernel.symbols.space_of(address).is_global() && address.indices().any(|index| uniformity.varies(index))
    })
}

/// Whether items leave the loop on conditions of their own, other than that a counter has reached its end.
fn searches(uniformity: &Uniformity, repeated: &Stmt) -> bool {
    let Stmt::Loop(body, _) = repeated else { return false };
    let work = CountedLoop::of(body).map_or(&body[..], |counted| counted.work);
    let ways_out: Vec<Jump> = repeated.exits().filter(|jump| *jump != Jump::Fault).collect();
    statements(work).any(|stmt| {
        matches!(stmt, Stmt::If(condition, ..) if uniformity.varies(*condition))
            && stmt.exits().any(|jump| ways_out.contains(&jump))
    })
}

fn is_light(kernel: &Kernel) -> bool {
    let mut spaces = memories_in(&kernel.body).into_iter().map(|memory| &kernel.symbols[memory].space);
    let needs_memory_per_item = spaces.any(|space| matches!(space, Space::Private | Space::Scratch));
    let assigned = statements(&kernel.body).filter_map(Stmt::target);
    let mutable: HashSet<_> = assigned.filter(|var| kernel.symbols[*var].mutable).collect();
    Summary::of(&kernel.body).statements <= MAX_STATEMENTS
        && mutable.len() <= MAX_MUTABLE_VARIABLES
        && !needs_memory_per_item
}
