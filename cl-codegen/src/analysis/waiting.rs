//! Finds kernels in which an item may wait for another, as for a lock.
//!
//! Such a kernel may end only if its items use atomics in their own order, so no pass may interleave those uses. An
//! item that polls plain memory has a data race, and is promised nothing.

use super::uses::Uses;
use crate::ir::{Stmt, statements};

/// Whether some loop reads the result of an atomic operation, and so may go on until another item has acted.
pub fn may_wait(body: &[Stmt]) -> bool {
    let uses = Uses::of(body);
    let polls = |stmt: &Stmt| matches!(stmt, Stmt::Atomic(result, ..) if uses.reads(*result) > 0);
    statements(body).any(|stmt| matches!(stmt, Stmt::Loop(..)) && stmt.with_nested().any(polls))
}
