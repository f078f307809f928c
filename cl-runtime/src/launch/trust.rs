//! Whether a driver gets the programs that drivers are apt to miscompile.

use super::Facts;
use cl_codegen::{DeviceProfile, Program, SubGroupDialect};

/// A way to make a program faster. The C is correct, but unlike what drivers are tested on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Rewrite {
    /// One work-item runs neighbouring items of an `Item` kernel.
    MergedItems,
    /// Neighbouring items of an `Item` kernel are the lanes of vectors.
    VectorCode,
    /// One work-item runs a whole group of a kernel with barriers.
    SerialisedGroups,
    /// The driver's sub-groups stand for ours. No specification promises that they hold the same work-items.
    NativeSubGroups,
}

impl Rewrite {
    /// The one that a program has. They rule each other out.
    pub(super) fn of(program: &Program, launch: &Facts) -> Option<Self> {
        if program.is_vector_code {
            return Some(Self::VectorCode);
        }
        if program.mapping.items_in_group([1; 3]) != [1; 3] {
            let works_in_groups = launch.grid.local.is_some() || !launch.arguments.reductions.is_empty();
            return Some(if works_in_groups { Self::SerialisedGroups } else { Self::MergedItems });
        }
        // PTX does promise which work-items a warp holds.
        program.sub_groups.filter(|dialect| *dialect != SubGroupDialect::Ptx).map(|_| Self::NativeSubGroups)
    }

    pub(super) fn removed_from(self, profile: DeviceProfile) -> DeviceProfile {
        match self {
            Self::MergedItems | Self::SerialisedGroups => profile.without_rewrites(),
            Self::VectorCode => profile.without_simd(),
            Self::NativeSubGroups => profile.without_sub_groups(),
        }
    }
}

/// It is asked once for each program that has a rewrite. If it says no, the program is made again without.
pub(crate) type Trust<'a> = &'a dyn Fn(Rewrite) -> bool;
