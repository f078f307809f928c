//! The elements of a line that one work-item holds. In each *round*, neighbouring work-items take neighbouring elements.
//!
//! A test of each round against the line's length would keep a GPU from overlapping the rounds. So their number is compiled
//! in, and only the last few can lie past the end. Those repeat the line's last element, on which the steps cannot panic
//! unless they do so anyway.

use crate::walk::{Index, with_slot};
use cl_runtime::prelude::*;

/// With more, the elements would not fit the registers.
pub const MOST_ROUNDS: usize = 32;
/// The number of rounds is a multiple of this, so that many lengths share a program.
const DOUBTFUL_ROUNDS: usize = 4;

/// An element for each round. The rest are never read.
pub type Held<T> = [T; MOST_ROUNDS];

pub fn rounds_for(len: usize, group: usize) -> usize {
    len.div_ceil(group).next_multiple_of(DOUBTFUL_ROUNDS)
}

/// The line is at least as long as the group is large, so the first round is always inside it.
#[device]
#[derive(Clone, Copy)]
pub struct Share {
    pub group: usize,
    /// The index of the first round's element.
    pub first: Index,
    pub rounds: usize,
    pub len: usize,
}

#[device]
impl Share {
    pub fn place(self, round: usize) -> usize {
        round * self.group + self.first[0]
    }

    fn certain_rounds(self) -> usize {
        (self.rounds - DOUBTFUL_ROUNDS).max(1)
    }

    #[allow(clippy::needless_range_loop)]
    pub fn read<T: DeviceType>(self, read: impl Fn(Index) -> T) -> Held<T> {
        let mut held = [read(self.first); MOST_ROUNDS];
        #[unroll]
        for round in 1..self.certain_rounds() {
            held[round] = read(with_slot(self.first, 0, self.place(round)));
        }
        #[unroll]
        for round in self.certain_rounds()..self.rounds {
            held[round] = read(with_slot(self.first, 0, self.place(round).min(self.len - 1)));
        }
        held
    }

    pub fn map<T: DeviceType, U: DeviceType>(self, held: Held<T>, change: impl Fn(T) -> U) -> Held<U> {
        let mut changed = [change(held[0]); MOST_ROUNDS];
        #[unroll]
        for round in 1..self.rounds {
            changed[round] = change(held[round]);
        }
        changed
    }

    /// The total of the whole line.
    pub fn total<T: DeviceType, R: DeviceType>(
        self,
        it: NdItem,
        held: Held<T>,
        term: impl Fn(T) -> R,
        op: impl Fn(R, R) -> R,
    ) -> R {
        let mut total = term(held[0]);
        self.each_later_round(|round| total = op(total, term(held[round])));
        it.group_reduce(total, &op)
    }

    /// Visits the rounds after the first that are inside the line.
    pub fn each_later_round(self, mut visit: impl FnMut(usize)) {
        #[unroll]
        for round in 1..self.certain_rounds() {
            visit(round);
        }
        #[unroll]
        for round in self.certain_rounds()..self.rounds {
            if self.place(round) < self.len {
                visit(round);
            }
        }
    }
}
