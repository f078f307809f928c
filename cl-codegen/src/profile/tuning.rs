//! The choices that make a device fast. Any device gives the same results under any of them.

use super::{Driver, Hardware};

/// Which optimisations a device gains by, and from what sizes on.
///
/// The sizes of groups and the number of lanes must be powers of two, and at most `largest_group`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tuning {
    /// Each launch gets a program that is tailored to its sizes and arguments.
    pub plans_launches: bool,
    /// A launch with fewer items takes any program that fits it, since building a better one would cost more. It is at
    /// least `largest_group`.
    pub large_launch: usize,
    /// No group of an `Item` kernel is longer than this, so every such group divides a multiple of it.
    pub largest_group: usize,
    /// How the runtime groups the work-items of an `Item` kernel.
    pub group_shape: GroupShape,
    /// A GPU takes two registers and up to four instructions for 64 bits, so indices that fit should have 32.
    pub narrows_indices: bool,
    /// A GPU loads or stores 16 aligned bytes at once, but its driver does not know what is aligned.
    pub uses_wide_accesses: bool,
    /// A loop that only reads may run this many iterations past a failed check, so that it has no exits. One that is
    /// meant to end in a fault may have an absurd bound.
    pub speculated_iterations: Option<u64>,
    /// Which loops of known length the driver should unroll.
    pub unrolling: Unrolling,
    /// How many copies to make of a short loop that only reads. It is also the most iterations whose loads form a batch.
    pub short_loop_copies: Option<u32>,
    /// A length or an argument up to this size is compiled into a large launch's program, if a loop ends by it.
    pub largest_fixed_bound: Option<u32>,
    /// Plain loops over arrays get a vector width, without which PoCL 5 vectorises nothing.
    pub hints_vector_widths: bool,
    /// `fast_math` takes the `native_` functions. A CPU's ordinary functions are its fast ones.
    pub has_native_math: bool,
    /// When one work-item of an `Item` kernel runs several items.
    pub merging: Option<Merging>,
    /// When the items of an `Item` kernel run as the lanes of vectors. That comes before `merging`.
    pub simd: Option<Simd>,
    /// The group for a long row of items that loop. Neighbours mostly read the same cache lines, so more of them
    /// should run side by side. Without it, the pass `group_shape` does not run.
    pub wide_group: Option<usize>,
    /// One work-item runs a whole group, since the driver would only loop over it, and less well.
    pub serialises_groups: bool,
    /// What library code should aim for.
    pub preferences: Preferences,
}

/// A rule for the groups of an `Item` kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GroupShape {
    /// Tiles that extend along every dimension.
    Tiles {
        /// The work-items in a tile.
        size: usize,
        /// Neighbours along dimension 0 share memory transactions, up to this many.
        row: usize,
    },
    /// Runs along one dimension, which the driver's compiler turns into vector loops.
    Rows,
}

/// What to do with loops of known length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unrolling {
    /// Unroll those that index small private arrays, which only constant indices keep in a GPU's registers.
    SmallArrays,
    /// Keep a nest rolled that would exceed this many statements. A CPU's driver takes seconds over it, for no gain.
    AtMost(usize),
}

/// The launches in which a work-item runs several items, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Merging {
    /// With fewer items, merging them would leave part of the device idle.
    pub min_items: u64,
    /// With more, there would be too many groups.
    pub max_items: u64,
    /// The least size of the range along dimension 0. It is at least the number of lanes.
    pub min_row: usize,
    /// The least size along dimension 1 for a work-item to run a column of a stencil, if it ever does.
    pub min_column: Option<usize>,
    /// How the items share the work-item.
    pub style: MergeStyle,
}

/// The launches whose items run as the lanes of vectors, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Simd {
    /// The lanes of the CPU's vectors: 8 or 16. A short kernel gets 16 in any case.
    pub lanes: usize,
    /// How many items with loops one work-item runs in a large launch, a vector after another. It is a multiple of the lanes.
    pub items: usize,
    /// With fewer items, part of the device would be idle. A kernel without loops needs a large launch.
    pub min_items_with_loops: usize,
    /// With more, there would be too many groups.
    pub max_items: u64,
    /// Every launch that can be vector code is, even if it is tiny or that is slower. It is for tests.
    pub is_forced: bool,
}

impl Simd {
    /// OpenCL C has no wider vector.
    pub const MAX_LANES: usize = 16;
}

/// How several items share a work-item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MergeStyle {
    /// A few items, a group's width apart, so that a GPU has more loads in flight.
    Interleaved,
    /// This many neighbours go through loops together, as the lanes of a CPU's vectors.
    Lanes(usize),
}

/// The shape of kernel that suits a device. Code that has several versions of a kernel chooses by this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Preferences {
    /// Where the device finds parallel work.
    pub parallelism: Parallelism,
    /// A good number of work-items for a group that works together. The device may allow fewer.
    pub group_size: usize,
    /// The memory that one group should work in at a time: local memory on a GPU, and cache on a CPU.
    pub working_set_bytes: usize,
    /// How many groups each compute unit needs, so that uneven work evens out.
    pub groups_per_unit: usize,
    /// A group that has started is known to keep running, so it pays for another to wait for it.
    pub groups_may_wait: bool,
}

/// Where a device finds parallel work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Parallelism {
    /// In many work-items that each do little, and cooperate in groups. GPUs are like this.
    WorkItems,
    /// In a few groups of one work-item, whose loops become vector instructions. CPU drivers are like this.
    Vectors,
    /// Nowhere: the host executor runs one work-item after another.
    Serial,
}

impl Tuning {
    pub(super) fn of(hardware: Hardware, driver: Driver) -> Self {
        match (hardware, driver) {
            (Hardware::Gpu, Driver::Nvidia) => Self::nvidia(),
            (Hardware::Gpu, _) => Self::gpu(),
            (Hardware::Cpu, Driver::Pocl) => Self::pocl(),
            (Hardware::Cpu, _) => Self::cpu(Parallelism::Vectors),
            (Hardware::Host, _) => Self::cpu(Parallelism::Serial),
        }
    }

    fn gpu() -> Self {
        // Enough to hide latency, and few enough that any GPU fits several groups on a compute unit.
        let group_size = 256;
        Self {
            plans_launches: true,
            large_launch: 1 << 16,
            largest_group: 1024,
            group_shape: GroupShape::Tiles { size: group_size, row: 32 },
            narrows_indices: true,
            uses_wide_accesses: true,
            speculated_iterations: Some(1 << 20),
            unrolling: Unrolling::SmallArrays,
            short_loop_copies: None,
            largest_fixed_bound: None,
            hints_vector_widths: false,
            has_native_math: true,
            merging: Some(Merging {
                min_items: 1 << 20,
                max_items: u64::MAX,
                min_row: 1024,
                min_column: Some(32),
                style: MergeStyle::Interleaved,
            }),
            simd: None,
            wide_group: None,
            serialises_groups: false,
            preferences: Preferences {
                parallelism: Parallelism::WorkItems,
                group_size,
                // Every GPU has this much, and more would leave room for fewer groups at once.
                working_set_bytes: 32 << 10,
                groups_per_unit: 8,
                groups_may_wait: false,
            },
        }
    }

    fn nvidia() -> Self {
        let preferences = Preferences { groups_may_wait: true, ..Self::gpu().preferences };
        // The driver unrolls four times by itself. Twice that puts more loads in flight, and halves the counting.
        Self {
            short_loop_copies: Some(8),
            largest_fixed_bound: Some(16),
            wide_group: Some(512),
            preferences,
            ..Self::gpu()
        }
    }

    fn cpu(parallelism: Parallelism) -> Self {
        Self {
            plans_launches: true,
            large_launch: 1 << 16,
            largest_group: 1024,
            group_shape: GroupShape::Rows,
            narrows_indices: false,
            uses_wide_accesses: false,
            speculated_iterations: None,
            unrolling: Unrolling::AtMost(2048),
            short_loop_copies: None,
            largest_fixed_bound: None,
            hints_vector_widths: true,
            has_native_math: false,
            merging: None,
            simd: None,
            wide_group: None,
            serialises_groups: false,
            preferences: Preferences {
                parallelism,
                group_size: 1,
                working_set_bytes: 64 << 10,
                groups_per_unit: 4,
                groups_may_wait: false,
            },
        }
    }

    /// PoCL runs a group as plain loops over its work-items, and vectorises one only if it holds no other loop.
    fn pocl() -> Self {
        // Several vectors, so that a core has independent work while one waits for a result.
        let lanes = 64;
        let merging = Merging {
            min_items: 1 << 11,
            max_items: (1 << 35) - 1,
            min_row: lanes,
            min_column: None,
            style: MergeStyle::Lanes(lanes),
        };
        let simd = Simd { lanes: 8, items: 64, min_items_with_loops: 256, max_items: 1 << 32, is_forced: false };
        Self { merging: Some(merging), simd: Some(simd), serialises_groups: true, ..Self::cpu(Parallelism::Vectors) }
    }

    /// The same choices, but with vectors of this many lanes wherever that is possible, if it has vector code at all.
    pub fn forcing_vectors(self, lanes: usize) -> Self {
        Self { simd: self.simd.map(|simd| Simd { lanes, items: 2 * lanes, is_forced: true, ..simd }), ..self }
    }

    /// The same choices with tiny thresholds, so that tests reach both sides of each with a few dozen items: a launch
    /// is large from 32 items, and merges them from 64 items in rows of 16 or columns of 4.
    pub fn miniature(self) -> Self {
        let shrink = |merging: Merging| {
            let style = match merging.style {
                MergeStyle::Interleaved => MergeStyle::Interleaved,
                MergeStyle::Lanes(_) => MergeStyle::Lanes(16),
            };
            Merging { min_items: 64, min_row: 16, min_column: merging.min_column.map(|_| 4), style, ..merging }
        };
        Self {
            large_launch: 32,
            largest_group: 16,
            group_shape: GroupShape::Tiles { size: 16, row: 4 },
            speculated_iterations: self.speculated_iterations.map(|_| 12),
            merging: self.merging.map(shrink),
            simd: self.simd.map(|simd| Simd { items: 2 * Simd::MAX_LANES, min_items_with_loops: 16, ..simd }),
            wide_group: self.wide_group.map(|_| 16),
            ..self
        }
    }
}
