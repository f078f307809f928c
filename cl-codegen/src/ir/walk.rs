//! Traversals of the IR.

use super::{Address, Block, Label, Operand, Rvalue, Step, Stmt, Var};

/// Visits every statement, parents before their children.
pub fn for_each_stmt<'a>(block: &'a [Stmt], visit: &mut impl FnMut(&'a Stmt)) {
    for stmt in block {
        visit(stmt);
        stmt.blocks().for_each(|inner| for_each_stmt(inner, visit));
    }
}

pub fn for_each_stmt_mut(block: &mut [Stmt], visit: &mut impl FnMut(&mut Stmt)) {
    for stmt in block {
        visit(stmt);
        stmt.blocks_mut().for_each(|inner| for_each_stmt_mut(inner, visit));
    }
}

/// Whether control cannot reach the end of the block. It may miss such a block, but is never wrong about one.
pub fn diverges(block: &[Stmt]) -> bool {
    match block.last() {
        Some(Stmt::Break(_) | Stmt::Fault(_) | Stmt::Loop(..)) => true,
        Some(Stmt::If(_, then, otherwise)) => diverges(then) && diverges(otherwise),
        _ => false,
    }
}

/// Defines a traversal once for shared and once for mutable references.
macro_rules! operand_walks {
    ($name:ident $(, $mutable:tt)?) => {
        impl Address {
            pub fn $name(&$($mutable)? self, visit: &mut impl FnMut(&$($mutable)? Operand)) {
                for step in &$($mutable)? self.path {
                    if let Step::Index(index) = step {
                        visit(index);
                    }
                }
            }
        }

        impl Rvalue {
            pub fn $name(&$($mutable)? self, visit: &mut impl FnMut(&$($mutable)? Operand)) {
                match self {
                    Self::Use(a) | Self::Unary(_, a) => visit(a),
                    Self::Binary(_, a, b) => [a, b].into_iter().for_each(visit),
                    Self::Select(a, b, c) => [a, b, c].into_iter().for_each(visit),
                    Self::Math(_, args) => IntoIterator::into_iter(args).for_each(visit),
                    Self::Load(address) => address.$name(visit),
                    Self::Query(_) => {}
                }
            }
        }

        impl Stmt {
            /// Visits what the statement itself reads, leaving out its blocks.
            pub fn $name(&$($mutable)? self, visit: &mut impl FnMut(&$($mutable)? Operand)) {
                match self {
                    Self::Assign(_, value) => value.$name(visit),
                    Self::Store(address, value) => {
                        address.$name(visit);
                        visit(value);
                    }
                    Self::Wide(_, address, _) => address.$name(visit),
                    Self::Atomic(_, _, address, values) => {
                        address.$name(visit);
                        IntoIterator::into_iter(values).for_each(visit);
                    }
                    Self::If(condition, ..) | Self::Ballot(_, condition) => visit(condition),
                    Self::Shuffle(_, value, lane) => [value, lane].into_iter().for_each(visit),
                    Self::Fault(report) | Self::Report(report) => {
                        IntoIterator::into_iter(&$($mutable)? report.values).for_each(visit);
                    }
                    Self::Loop(..) | Self::Labelled(..) | Self::Break(_) | Self::Barrier(_) => {}
                }
            }
        }
    };
}

operand_walks!(operands);
operand_walks!(operands_mut, mut);

impl Stmt {
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        match self {
            Self::If(_, then, otherwise) => [Some(then), Some(otherwise)],
            Self::Loop(body, _) | Self::Labelled(_, body) => [Some(body), None],
            _ => [None, None],
        }
        .into_iter()
        .flatten()
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        match self {
            Self::If(_, then, otherwise) => [Some(then), Some(otherwise)],
            Self::Loop(body, _) | Self::Labelled(_, body) => [Some(body), None],
            _ => [None, None],
        }
        .into_iter()
        .flatten()
    }

    /// Visits the variables that the statement itself reads.
    pub fn reads(&self, mut visit: impl FnMut(Var)) {
        self.operands(&mut |operand| {
            if let Operand::Var(var) = operand {
                visit(*var);
            }
        });
    }

    /// The variable that the statement itself assigns.
    pub fn target(&self) -> Option<Var> {
        match self {
            Self::Assign(var, _) | Self::Atomic(var, ..) | Self::Shuffle(var, ..) | Self::Ballot(var, _) => Some(*var),
            _ => None,
        }
    }

    /// The memory that the statement itself reads or writes.
    pub fn address(&self) -> Option<&Address> {
        match self {
            Self::Wide(_, address, _) => Some(address),
            Self::Assign(_, Rvalue::Load(address)) | Self::Store(address, _) | Self::Atomic(_, _, address, _) => {
                Some(address)
            }
            _ => None,
        }
    }

    pub fn address_mut(&mut self) -> Option<&mut Address> {
        match self {
            Self::Assign(_, Rvalue::Load(address)) | Self::Store(address, _) | Self::Atomic(_, _, address, _) => {
                Some(address)
            }
            _ => None,
        }
    }

    /// Whether the test holds for this statement or one inside it.
    pub fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self) || self.blocks().flatten().any(|stmt| stmt.any(test))
    }

    pub fn breaks_to(&self, label: Label) -> bool {
        self.any(&mut |stmt| matches!(stmt, Self::Break(target) if *target == label))
    }

    pub fn has_loop(&self) -> bool {
        self.any(&mut |stmt| matches!(stmt, Self::Loop(..)))
    }

    pub fn has_barrier(&self) -> bool {
        self.any(&mut |stmt| matches!(stmt, Self::Barrier(_)))
    }
}
