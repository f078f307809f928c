//! What a program may assume of the launches that it is used for. The [planner](crate::planner) makes plans, and the
//! passes apply them.

use crate::Scalar;
use crate::ir::{Axis, Const, Query, Rvalue, Var};
use std::collections::BTreeSet;

/// The assumptions that a program is compiled under. The default makes none, and so fits any launch.
#[derive(Debug, Default)]
pub struct Plan {
    /// Tells the plans of one module apart. The default plan's is 0.
    pub number: usize,
    /// It was made for a launch, so its program is worth the optimisations that make it longer.
    pub(crate) is_tailored: bool,
    pub(crate) class: LaunchClass,
    /// The values of the group's size, of `Specialized` arguments, and of small bounds of loops.
    pub(crate) fixed: Vec<(Rvalue, Const)>,
    pub(crate) proved: BTreeSet<Property>,
}

/// What the size of a launch and the starts of its slices allow, under a device's tuning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct LaunchClass {
    /// It is worth a program of its own.
    pub is_large: bool,
    /// The dimensions along which the groups of an `Item` kernel can divide its range.
    pub whole_groups: [bool; 3],
    /// A work-item may run several items.
    pub may_merge: bool,
    /// A work-item may run neighbours along dimension 1.
    pub may_merge_columns: bool,
    /// Items may run as the lanes of vectors.
    pub may_use_vectors: bool,
    /// The range is one row, long enough to fill a device with wide groups.
    pub is_long_row: bool,
    /// A loop is bounded by a number small enough to compile in. No region of other launches then covers this one.
    pub has_small_bound: bool,
    /// Every slice starts where its buffer does.
    pub no_offsets: bool,
    /// Wide loads and stores are wanted, and every slice starts aligned for them.
    pub aligned: bool,
    /// Indices of 32 bits are wanted.
    pub narrows: bool,
    /// It has more local memory than can be passed, so the program declares all of it.
    pub declared_locals: Option<LocalLens>,
}

/// The inputs that are local memory sized at launch, each with its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LocalLens([(u16, u32); 8]);

impl LocalLens {
    /// `None` if they are too many or too long.
    pub fn new(lens: impl Iterator<Item = (usize, usize)>) -> Option<Self> {
        let mut all = Self([(u16::MAX, 0); 8]);
        for (at, (input, len)) in lens.enumerate() {
            *all.0.get_mut(at)? = (input.try_into().ok()?, len.try_into().ok()?);
        }
        Some(all)
    }

    pub fn of(self, input: usize) -> Option<usize> {
        self.0.into_iter().find(|(known, _)| usize::from(*known) == input).map(|(_, len)| len as usize)
    }
}

/// Something that holds for every item of a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Property {
    /// The fault at this site cannot happen.
    Unreachable(usize),
    /// The variable's arithmetic does not wrap; or the variable tests for overflow, and is false.
    NeverOverflows(Var),
    /// Each remainder that the variable gets takes at most one subtraction, as at a periodic boundary.
    WrapsOnce(Var),
    /// The variable has 64 bits, and needs no more than 32.
    FitsInt(Var),
}

impl Plan {
    /// It fits any launch with groups of this size.
    pub(crate) fn for_group_size(number: usize, size: [usize; 3]) -> Self {
        let fix = |(dimension, extent): (u8, usize)| {
            (Rvalue::Query(Query::Axis(Axis::LocalSize, dimension)), Const::int(Scalar::USIZE, extent as i128))
        };
        Self { number, fixed: (0..).zip(size).map(fix).collect(), ..Self::default() }
    }

    /// The part that holds in a kernel's real functions, whose variables and memories are others than the kernel's.
    pub(crate) fn for_functions(&self) -> Self {
        let proved = self.proved.iter().copied().filter(|property| matches!(property, Property::Unreachable(_)));
        Self { number: self.number, is_tailored: self.is_tailored, proved: proved.collect(), ..Self::default() }
    }

    pub(crate) fn assumes_values(&self) -> bool {
        !self.proved.is_empty() || !self.fixed.is_empty()
    }

    /// The constant that a query or an argument is fixed at.
    pub(crate) fn value_of(&self, source: &Rvalue) -> Option<Const> {
        self.fixed.iter().find(|(fixed, _)| fixed == source).map(|(_, value)| *value)
    }

    pub(crate) fn group_size(&self) -> Option<[usize; 3]> {
        let along = |dimension| {
            let size = self.value_of(&Rvalue::Query(Query::Axis(Axis::LocalSize, dimension)))?;
            Some(size.bits as usize)
        };
        Some([along(0)?, along(1)?, along(2)?])
    }

    pub(crate) fn checks_removed(&self) -> usize {
        self.proved.iter().filter(|property| matches!(property, Property::Unreachable(_))).count()
    }
}
