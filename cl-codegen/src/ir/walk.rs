//! Traversals of the IR.

use super::{Address, Block, MemoryId, Operand, Rvalue, Step, Stmt, Var};
use std::collections::BTreeSet;

/// Every statement of a block at any depth, parents before their children.
pub fn statements(block: &[Stmt]) -> impl Iterator<Item = &Stmt> {
    let mut current = block.iter();
    let mut pending = Vec::new();
    std::iter::from_fn(move || {
        loop {
            let Some(stmt) = current.next() else {
                current = pending.pop()?;
                continue;
            };
            for inner in stmt.blocks().rev() {
                pending.push(std::mem::replace(&mut current, inner.iter()));
            }
            return Some(stmt);
        }
    })
}

/// Visits the statements in the order of [`statements`].
pub fn for_each_stmt_mut(block: &mut [Stmt], visit: &mut impl FnMut(&mut Stmt)) {
    for stmt in block {
        visit(stmt);
        for inner in stmt.blocks_mut() {
            for_each_stmt_mut(inner, visit);
        }
    }
}

/// The memories that a block [addresses](Stmt::addresses), at any depth.
pub fn memories_in(block: &[Stmt]) -> BTreeSet<MemoryId> {
    statements(block).flat_map(Stmt::addresses).map(|address| address.memory).collect()
}

/// Whether control cannot reach the end of the block. It may miss such a block, but is never wrong about one.
pub fn diverges(block: &[Stmt]) -> bool {
    let Some(last) = block.last() else { return false };
    if let Stmt::If(_, then, otherwise) = last {
        return diverges(then) && diverges(otherwise);
    }
    matches!(last, Stmt::Loop(..)) || last.effects().jump.is_some()
}

/// Defines the accessors once for shared and once for mutable references, so that the two cannot differ.
macro_rules! accessors {
    ($operands:ident, $blocks:ident, $address:ident, $addresses:ident $(, $mutable:tt)?) => {
        impl Address {
            pub fn $operands(&$($mutable)? self, visit: &mut impl FnMut(&$($mutable)? Operand)) {
                for step in &$($mutable)? self.path {
                    if let Step::Index(index) = step {
                        visit(index);
                    }
                }
            }
        }

        impl Rvalue {
            pub fn $operands(&$($mutable)? self, visit: &mut impl FnMut(&$($mutable)? Operand)) {
                match self {
                    Self::Use(a) | Self::Unary(_, a) => visit(a),
                    Self::Binary(_, a, b) => [a, b].into_iter().for_each(visit),
                    Self::Select(a, b, c) => [a, b, c].into_iter().for_each(visit),
                    Self::Math(_, args) => IntoIterator::into_iter(args).for_each(visit),
                    Self::Load(address) => address.$operands(visit),
                    Self::Query(_) => {}
                }
            }
        }

        impl Stmt {
            /// Visits what the statement itself reads, leaving out its blocks.
            pub fn $operands(&$($mutable)? self, visit: &mut impl FnMut(&$($mutable)? Operand)) {
                match self {
                    Self::Assign(_, value) => value.$operands(visit),
                    Self::Store(address, value) => {
                        address.$operands(visit);
                        visit(value);
                    }
                    Self::Wide(_, address, _) => address.$operands(visit),
                    Self::Atomic(_, _, address, values) => {
                        address.$operands(visit);
                        IntoIterator::into_iter(values).for_each(visit);
                    }
                    Self::Call(call) => {
                        IntoIterator::into_iter(&$($mutable)? call.arguments).for_each(&mut *visit);
                        IntoIterator::into_iter(&$($mutable)? call.memories).for_each(|it| it.$operands(visit));
                    }
                    Self::Native(native) => {
                        IntoIterator::into_iter(&$($mutable)? native.operands).for_each(&mut *visit);
                        IntoIterator::into_iter(&$($mutable)? native.addresses).for_each(|it| it.$operands(visit));
                    }
                    Self::If(condition, ..) | Self::Ballot(_, condition) => visit(condition),
                    Self::Shuffle(_, value, lane) => [value, lane].into_iter().for_each(visit),
                    Self::Fault(report) | Self::Report(report) => {
                        IntoIterator::into_iter(&$($mutable)? report.values).for_each(visit);
                    }
                    Self::Loop(..) | Self::Labelled(..) | Self::Break(_) | Self::Barrier(_) | Self::Fence(_) => {}
                }
            }

            pub fn $blocks(&$($mutable)? self) -> impl DoubleEndedIterator<Item = &$($mutable)? Block> {
                let blocks = match self {
                    Self::If(_, then, otherwise) => [Some(then), Some(otherwise)],
                    Self::Loop(body, _) | Self::Labelled(_, body) => [Some(body), None],
                    Self::Assign(..) | Self::Store(..) | Self::Wide(..) | Self::Atomic(..) | Self::Break(_)
                    | Self::Fault(_) | Self::Report(_) | Self::Barrier(_) | Self::Shuffle(..) | Self::Ballot(..)
                    | Self::Call(_) | Self::Fence(_) | Self::Native(_) => [None, None],
                };
                blocks.into_iter().flatten()
            }

            /// The address that the statement itself loads from or stores to.
            pub fn $address(&$($mutable)? self) -> Option<&$($mutable)? Address> {
                match self {
                    Self::Assign(_, Rvalue::Load(address))
                    | Self::Store(address, _)
                    | Self::Wide(_, address, _)
                    | Self::Atomic(_, _, address, _) => Some(address),
                    Self::Assign(..) | Self::If(..) | Self::Loop(..) | Self::Labelled(..) | Self::Break(_)
                    | Self::Fault(_) | Self::Report(_) | Self::Barrier(_) | Self::Shuffle(..) | Self::Ballot(..)
                    | Self::Call(_) | Self::Fence(_) | Self::Native(_) => None,
                }
            }

            /// That address, or the memories that a call passes, or those of a native instruction.
            pub fn $addresses(&$($mutable)? self) -> impl Iterator<Item = &$($mutable)? Address> {
                let (own, passed) = match self {
                    Self::Call(call) => (None, Some(&$($mutable)? call.memories)),
                    Self::Native(native) => (None, Some(&$($mutable)? native.addresses)),
                    other => (other.$address(), None),
                };
                own.into_iter().chain(passed.into_iter().flatten())
            }
        }
    };
}

accessors!(operands, blocks, address, addresses);
accessors!(operands_mut, blocks_mut, address_mut, addresses_mut, mut);

impl Rvalue {
    pub fn all_operands(&self, mut test: impl FnMut(Operand) -> bool) -> bool {
        let mut all = true;
        self.operands(&mut |operand| all &= test(*operand));
        all
    }
}

impl Stmt {
    /// This statement, and then all inside it.
    pub fn with_nested(&self) -> impl Iterator<Item = &Self> {
        statements(std::slice::from_ref(self))
    }

    /// Visits the variables that the statement itself reads.
    pub fn reads(&self, mut visit: impl FnMut(Var)) {
        self.operands(&mut |operand| {
            if let Operand::Var(var) = operand {
                visit(*var);
            }
        });
    }

    /// Whether the statement itself reads a variable that passes the test.
    pub fn reads_any(&self, mut test: impl FnMut(Var) -> bool) -> bool {
        let mut any = false;
        self.reads(|var| any |= test(var));
        any
    }

    pub fn target_mut(&mut self) -> Option<&mut Var> {
        match self {
            Self::Assign(var, _) | Self::Atomic(var, ..) | Self::Shuffle(var, ..) | Self::Ballot(var, _) => Some(var),
            Self::Native(native) => native.done.as_mut(),
            Self::Store(..)
            | Self::Fence(_)
            | Self::Wide(..)
            | Self::If(..)
            | Self::Loop(..)
            | Self::Labelled(..)
            | Self::Break(_)
            | Self::Fault(_)
            | Self::Report(_)
            | Self::Barrier(_)
            | Self::Call(_) => None,
        }
    }
}
