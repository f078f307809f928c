//! Whether a driver gets the programs that drivers have been seen to miscompile.

/// A way to make one work-item run several items. The C is correct, but unlike what drivers are tested on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Rewrite {
    /// Neighbouring items of an `Item` kernel.
    MergedItems,
    /// A whole group of a kernel with barriers.
    SerialisedGroups,
}

/// It is asked once for each program that has a rewrite. If it says no, the program is made again without.
pub(crate) type Trust<'a> = &'a dyn Fn(Rewrite) -> bool;
