//! Decides where a fence must keep a driver from making vector code, because it would reorder a work-item's accesses.
//! A fence costs no instruction, but a loop that has one stays scalar.
//!
//! PoCL tells LLVM that the iterations of its loop over work-items are independent. LLVM then assumes the same of the
//! accesses within an iteration, and joins these two stores into one, which comes after the load:
//!
//! ```text
//! out[2 * i] = 7;                     out[2 * i] = 7;
//! let v = out[j];              =>     fence;
//! out[2 * i + 1] = v;                 let v = out[j];
//!                                     out[2 * i + 1] = v;
//! ```
//!
//! In any loop, an old LLVM moves this load down into the branch:
//!
//! ```text
//! let old = out[2 * i];               let old = out[2 * i];
//! out[2 * i] = 7;              =>     out[2 * i] = 7;
//! if c { log[i] = old; }              fence;
//!                                     if c { log[i] = old; }
//! ```

use crate::DeviceProfile;
use crate::analysis::places::Places;
use crate::analysis::{overwrites, revisits};
use crate::ir::{Kernel, MemoryId, Space, Stmt, StmtId};
use std::cell::LazyCell;
use std::collections::HashSet;

/// OpenCL's `mem_fence` is nothing to PoCL, and PoCL 5.0 aborts on inline assembly.
pub const FENCE: &str = "__atomic_signal_fence(__ATOMIC_SEQ_CST);";

#[derive(Default)]
pub struct Fences {
    /// The memories in which each work-item has places of its own.
    at_risk: HashSet<MemoryId>,
    reorderable: HashSet<MemoryId>,
    overwrites: HashSet<StmtId>,
    fences_calls: bool,
}

impl Fences {
    pub fn plan(kernel: &Kernel, profile: &DeviceProfile) -> Self {
        let places = LazyCell::new(|| Places::find(kernel));
        let mut fences = Self { fences_calls: profile.workarounds.fence_revisited_stores, ..Self::default() };
        // A group of one has no loop over its work-items.
        if profile.workarounds.fence_revisited_stores && super::mapping_in_c(kernel).group_size != Some([1; 3]) {
            // Without barriers, all the work-items of a group use one copy of a private array in turn.
            let has_barrier = kernel.has_barrier();
            let is_at_risk = |&memory: &MemoryId| has_barrier || kernel.symbols[memory].space != Space::Private;
            fences.at_risk = (0..kernel.symbols.memories.len()).map(MemoryId).filter(is_at_risk).collect();
            fences.reorderable = &revisits::reorderable_memories(kernel, &places) & &fences.at_risk;
        }
        if profile.workarounds.fence_overwritten_loads {
            fences.overwrites = overwrites::stores_between_load_and_use(kernel, &places);
        }
        fences
    }

    pub fn goes_after(&self, stmt: &Stmt) -> bool {
        let may_be_reordered = stmt.effects().stores.is_some_and(|memory| self.reorderable.contains(&memory));
        may_be_reordered || self.overwrites.contains(&std::ptr::from_ref(stmt))
    }

    /// If the driver unrolls a loop, a store may meet the accesses of later iterations. A fence outside the loop still
    /// lets the loop itself become vector code.
    pub fn goes_before(&self, stmt: &Stmt) -> bool {
        // The driver may inline the function, whose accesses have not been looked at together with these.
        if let Stmt::Call(_) = stmt {
            return self.fences_calls;
        }
        let mut stores = stmt.with_nested().filter_map(|inner| inner.effects().stores);
        matches!(stmt, Stmt::Loop(..)) && stores.any(|memory| self.at_risk.contains(&memory))
    }
}

#[cfg(test)]
mod tests {
    use super::Fences;
    use crate::DeviceProfile;
    use crate::ir::{Kernel, statements};
    use crate::testing::{Setup, counted_loop};

    fn fences_a_loop(kernel: &Kernel, sample: &str) -> bool {
        let fences = Fences::plan(kernel, &DeviceProfile::sample(sample).unwrap());
        statements(&kernel.body).any(|stmt| fences.goes_before(stmt))
    }

    #[test]
    fn a_loop_gets_a_fence_only_if_it_stores_among_other_work_items() {
        let mut storing = Setup::new(&counted_loop("n", "out[k] = sum;")).kernel;
        assert!(fences_a_loop(&storing, "pocl"));
        assert!(!fences_a_loop(&storing, "cpu"));
        storing.mapping.group_size = Some([1; 3]);
        assert!(!fences_a_loop(&storing, "pocl"));

        let reading = Setup::new(&counted_loop("n", "sum = sum + x[k];")).kernel;
        assert!(!fences_a_loop(&reading, "pocl"));
    }
}
