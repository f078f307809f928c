//! A whole kernel, and how far it has come on its way to a device.

use super::{Block, Native, Parameters, Space, Stmt, Symbols, memories_in, statements};
use crate::Mapping;
use crate::definition::FloatMode;
use crate::message::Site;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub struct Kernel {
    pub name: &'static str,
    pub file: &'static str,
    pub line: u32,
    pub column: u32,
    /// Whether it takes an `NdItem`.
    pub grouped: bool,
    /// An `Item` kernel that skips the items beyond its range by itself, since they have work at its end.
    pub skips_excess_items: bool,
    pub floats: FloatMode,
    /// The places in the source that can report to the host.
    pub sites: Arc<[Site]>,
    pub phase: Phase,
    pub mapping: Mapping,
    /// The lanes of a vector, if the kernel is to be [vector code](crate::passes::mapping::simd).
    pub vector_width: Option<usize>,
    /// Its [real functions](super::functions). Each calls only those before it.
    pub functions: Vec<Kernel>,
    /// Present if this is such a function.
    pub parameters: Option<Parameters>,
    pub symbols: Symbols,
    pub body: Block,
}

/// What the body means, and what it may contain. Each phase keeps the promises of those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Phase {
    /// The body is what one item does, on any device.
    #[default]
    Portable,
    /// It no longer asks about the device, and uses only what the device has.
    Specialised,
    /// The body is what one work-item does. That may be several items, or none beyond the end of the range.
    Mapped,
    /// All work-items of a group reach the same barriers, even those that have returned or faulted.
    Converged,
    /// It may use vector instructions.
    Vectorised,
}

impl Kernel {
    /// The size of the private arrays that the body uses.
    pub fn private_bytes(&self) -> usize {
        let used = memories_in(&self.body).into_iter().map(|id| &self.symbols[id]);
        let private = used.filter(|memory| memory.space == Space::Private);
        private.map(|memory| memory.ty.size()).fold(0, usize::saturating_add)
    }

    pub fn has_barrier(&self) -> bool {
        self.body.iter().any(|stmt| stmt.has_barrier())
    }

    /// A real function cannot tell whether its callers do.
    pub fn may_fault(&self) -> bool {
        let reports = statements(&self.body).any(|stmt| matches!(stmt, Stmt::Fault(_) | Stmt::Report(_)));
        reports || self.is_function() || self.has_calls()
    }

    pub fn has_fence(&self) -> bool {
        statements(&self.body).any(|stmt| matches!(stmt, Stmt::Fence(_)))
    }

    pub fn natives(&self) -> impl Iterator<Item = &Native> {
        statements(&self.body).filter_map(|stmt| if let Stmt::Native(native) = stmt { Some(native) } else { None })
    }

    pub fn has_loop(&self) -> bool {
        self.body.iter().any(|stmt| stmt.has_loop())
    }

    /// Whether an item may run more statements than the body has.
    pub fn may_repeat(&self) -> bool {
        self.has_loop() || self.has_calls()
    }
}
