//! What a launch did, and whether two did the same.

use crate::DeviceProfile;
use std::collections::BTreeSet;

/// All that a user could see of a launch. Each item runs to its end, even if another has faulted.
#[derive(Clone, Debug, Default)]
pub struct Execution {
    /// The bytes of each input afterwards.
    pub memory: Vec<Vec<u8>>,
    /// The panic of each item that had one. A device reports any one of them.
    pub faults: BTreeSet<Message>,
    /// Whether only some work-items of a group reached a barrier. That is a fault too, and ends the group.
    pub missed_barrier: bool,
    /// Whether a work-item may have skipped a barrier and gone on. That is a fault, but until the pass `converge` it
    /// looks like returning before the barrier, which is none.
    pub may_miss_barrier: bool,
    /// What was printed, item by item.
    pub printed: Vec<Message>,
    /// How many statements and jumps all items ran.
    pub steps: u64,
    /// How often a loop was entered.
    pub(super) loops: u64,
}

/// A panic's message, or printed text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Message {
    /// The global id of the item.
    pub item: [u64; 3],
    /// The line in the source.
    pub line: u32,
    /// The text, with its values.
    pub text: String,
}

impl Execution {
    /// Whether the launch ends in an error.
    pub fn has_fault(&self) -> bool {
        self.missed_barrier || !self.faults.is_empty()
    }

    /// A kernel that takes more steps than this counts as hanging. Passes add guards and votes, make lanes wait for the
    /// slowest, fill up groups, and let a loop run on past its fault.
    pub(super) fn steps_allowed_after_passes(&self, profile: &DeviceProfile) -> u64 {
        let past_each_fault = profile.tuning.speculated_iterations.unwrap_or(0).saturating_mul(1000);
        let past_faults = past_each_fault.saturating_mul(self.loops.min(self.faults.len() as u64));
        (200 * self.steps + 1_000_000).saturating_add(past_faults)
    }

    pub(crate) fn difference_from(&self, expected: &Self) -> Option<String> {
        // A missed barrier ends its group, so it may come before any other fault there.
        if self.missed_barrier && (expected.missed_barrier || expected.may_miss_barrier) {
            return None;
        }
        if let Some(lost) = expected.faults.difference(&self.faults).next() {
            return Some(format!("loses the fault {lost:?}"));
        }
        if let Some(gained) = self.faults.difference(&expected.faults).next() {
            return Some(format!("gains the fault {gained:?}"));
        }
        // An item that has faulted may or may not be missed at a barrier, but the launch fails either way.
        if self.has_fault() != expected.has_fault() {
            let change = if self.missed_barrier { "gains" } else { "loses" };
            return Some(format!("{change} the fault of a barrier that only some work-items reach"));
        }
        if self.missed_barrier || expected.missed_barrier {
            return None;
        }
        if self.printed != expected.printed {
            return Some(format!("prints {:?} in place of {:?}", self.printed, expected.printed));
        }
        let (input, (found, wanted)) =
            self.memory.iter().zip(&expected.memory).enumerate().find(|(_, (found, wanted))| found != wanted)?;
        let at = found.iter().zip(wanted).position(|(found, wanted)| found != wanted)?;
        Some(format!("changes a result: byte {at} of input {input} is {} in place of {}", found[at], wanted[at]))
    }
}
