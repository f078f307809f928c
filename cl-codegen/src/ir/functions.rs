//! Real functions, which only a very large kernel has.
//!
//! A function is a [`Kernel`] of its own, with its own symbols. It has no barrier and no result: it stores what it gives
//! back in [arrays of its caller's](super::Space::Borrowed). A fault in it ends only the function, so the caller tests
//! a flag and returns too.

use super::{Address, Kernel, MemoryId, Operand, Stmt, statements};
use crate::Scalar;

#[derive(Clone, Debug)]
pub struct Parameters {
    /// The function reads them with [`Query::Parameter`](super::Query::Parameter).
    pub numbers: Vec<Scalar>,
    /// All that it uses, but for its private arrays.
    pub memories: Vec<MemoryId>,
}

/// It may read all of its memories, write those that can be written, and report.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    /// An index into [`Kernel::functions`].
    pub function: usize,
    pub arguments: Vec<Operand>,
    /// Each is a whole memory, or one lane's part of an array.
    pub memories: Vec<Address>,
    pub atomics: Atomics,
}

/// The most that a function may do with atomic operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Atomics {
    None,
    /// It reads none of their results.
    Updates,
    Polls,
    Waits,
}

/// The calls in a block, at any depth.
pub fn calls(block: &[Stmt]) -> impl Iterator<Item = &Call> {
    statements(block).filter_map(|stmt| if let Stmt::Call(call) = stmt { Some(call) } else { None })
}

impl Kernel {
    pub fn is_function(&self) -> bool {
        self.parameters.is_some()
    }

    pub fn has_calls(&self) -> bool {
        calls(&self.body).next().is_some()
    }

    /// The functions that calls still lead to, with their numbers. Each comes before its callers.
    pub fn called_functions(&self) -> Vec<(usize, &Self)> {
        let mut is_called = vec![false; self.functions.len()];
        let mut called = Vec::new();
        let mut callers = self.functions.iter().enumerate().rev();
        let mut caller = self;
        while !self.functions.is_empty() {
            calls(&caller.body).for_each(|call| is_called[call.function] = true);
            let Some((number, function)) = callers.find(|(number, _)| is_called[*number]) else { break };
            called.push((number, function));
            caller = function;
        }
        called.reverse();
        called
    }

    /// Those functions, and then the kernel itself.
    pub fn bodies(&self) -> impl Iterator<Item = &Self> {
        self.called_functions().into_iter().map(|(_, function)| function).chain([self])
    }

    /// The largest sum of a measure over the kernel and a chain of calls from it.
    pub fn most_along_calls(&self, measure: impl Fn(&Self) -> usize) -> usize {
        let mut totals = Vec::new();
        for body in self.functions.iter().chain([self]) {
            let in_callees = calls(&body.body).map(|call| totals[call.function]).max();
            totals.push(measure(body).saturating_add(in_callees.unwrap_or(0)));
        }
        totals[self.functions.len()]
    }
}
