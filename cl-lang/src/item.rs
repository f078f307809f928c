//! A work-item's view of the range it runs in.

use crate::host::{self, Group};
use crate::library::intrinsics as i;
use cl_macros::{device, library};
use std::marker::PhantomData;
use std::ptr::NonNull;

/// A work-item of a kernel that runs over a plain range.
///
/// The runtime groups and merges such work-items as it likes, so they have no barriers and no local memory.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    id: [usize; 3],
    size: [usize; 3],
}

impl Item {
    #[doc(hidden)]
    pub fn on_host(id: [usize; 3], size: [usize; 3]) -> Self {
        Self { id, size }
    }

    /// This item's index along `dimension`. Dimension 0 varies fastest.
    #[track_caller]
    pub fn global_id(self, dimension: usize) -> usize {
        self.id[dimension]
    }

    /// The size of the range along `dimension`.
    #[track_caller]
    pub fn global_size(self, dimension: usize) -> usize {
        self.size[dimension]
    }
}

/// A work-item of a kernel that runs in explicit work-groups, over an `NdRange`.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// #[kernel]
/// fn group_sums(it: NdItem, values: &[u32], sums: &mut [u32]) {
///     let sum = it.group_reduce(values[it.global_id(0)], |a, b| a + b);
///     if it.local_id(0) == 0 {
///         sums[it.group_id(0)] = sum;
///     }
/// }
///
/// let queue = Queue::new()?;
/// let (values, mut sums) = (queue.buffer(&[1, 2, 3, 4, 5, 6])?, queue.zeroed(2)?);
/// queue.parallel_for(NdRange::new(6, 3), group_sums(&values, &mut sums))?;
/// assert_eq!(sums.to_vec()?, [6, 15]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct NdItem {
    local_id: [usize; 3],
    local_size: [usize; 3],
    group_id: [usize; 3],
    group_count: [usize; 3],
    /// Its group is that of the running work-item, which only this thread knows.
    group: PhantomData<NonNull<dyn Group>>,
}

impl NdItem {
    #[doc(hidden)]
    pub fn on_host(
        local_id: [usize; 3],
        local_size: [usize; 3],
        group_id: [usize; 3],
        group_count: [usize; 3],
    ) -> Self {
        Self { local_id, local_size, group_id, group_count, group: PhantomData }
    }

    /// This item's index in the whole range.
    #[track_caller]
    pub fn global_id(self, dimension: usize) -> usize {
        self.group_id[dimension] * self.local_size[dimension] + self.local_id[dimension]
    }

    /// The size of the whole range.
    #[track_caller]
    pub fn global_size(self, dimension: usize) -> usize {
        self.group_count[dimension] * self.local_size[dimension]
    }

    /// This item's index in its group.
    #[track_caller]
    pub fn local_id(self, dimension: usize) -> usize {
        self.local_id[dimension]
    }

    /// The size of a group.
    #[track_caller]
    pub fn local_size(self, dimension: usize) -> usize {
        self.local_size[dimension]
    }

    /// The index of this item's group.
    #[track_caller]
    pub fn group_id(self, dimension: usize) -> usize {
        self.group_id[dimension]
    }

    /// The number of groups.
    #[track_caller]
    pub fn group_count(self, dimension: usize) -> usize {
        self.group_count[dimension]
    }

    /// Waits for the rest of the group, and makes its writes visible.
    #[track_caller]
    pub fn barrier(self) {
        crate::async_copy::land(0);
        host::barrier();
    }
}

#[library(extension = ItemMethods)]
impl Item {
    fn global_id(self, dimension: usize) -> usize {
        i::global_id(dimension)
    }

    fn global_size(self, dimension: usize) -> usize {
        i::global_size(dimension)
    }
}

#[library(extension = NdItemMethods)]
impl NdItem {
    fn global_id(self, dimension: usize) -> usize {
        i::global_id(dimension)
    }

    fn global_size(self, dimension: usize) -> usize {
        i::global_size(dimension)
    }

    fn local_id(self, dimension: usize) -> usize {
        i::local_id(dimension)
    }

    fn local_size(self, dimension: usize) -> usize {
        i::local_size(dimension)
    }

    fn group_id(self, dimension: usize) -> usize {
        i::group_id(dimension)
    }

    fn group_count(self, dimension: usize) -> usize {
        i::group_count(dimension)
    }

    fn barrier(self) {
        i::barrier();
    }
}

macro_rules! all_axes {
    ($item:ident: $($(#[$doc:meta])* $all:ident $one:ident),*) => {
        #[device(crate = crate)]
        impl $item {$(
            $(#[$doc])*
            #[track_caller]
            pub fn $all<const D: usize>(self) -> [usize; D] {
                // With no loop, the compiler sees how many dimensions the kernel asks about.
                let mut ids = [self.$one(const { assert!(matches!(D, 1..=3), "a range has 1 to 3 dimensions"); 0 }); D];
                if const { D > 1 } {
                    ids[1] = self.$one(1);
                }
                if const { D > 2 } {
                    ids[2] = self.$one(2);
                }
                ids
            }
        )*}
    };
}

all_axes!(Item:
    /// This item's index along each of the range's `D` dimensions, as in `let [x, y] = it.global_ids()`.
    global_ids global_id
);

all_axes!(NdItem:
    /// This item's index along each of the range's `D` dimensions, as in `let [x, y] = it.global_ids()`.
    global_ids global_id,
    /// This item's index in its group, along each of `D` dimensions.
    local_ids local_id,
    /// The index of this item's group, along each of `D` dimensions.
    group_ids group_id
);
