//! The ranges that kernels run over.

use super::host;
use crate::{Error, Item, NdItem, Result};
use cl_lang::host::Body;

/// A range of any rank. The dimensions past `rank` have size 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    pub(crate) rank: usize,
    pub(crate) global: [usize; 3],
    /// The shape of a group, if the caller chose one.
    pub(crate) local: Option<[usize; 3]>,
}

/// The product of some sizes, or `u64::MAX` if that is less.
pub(super) fn volume(sizes: [usize; 3]) -> u64 {
    sizes.into_iter().fold(1, |product, size| product.saturating_mul(size as u64))
}

impl Grid {
    pub(super) fn new<S: Size>(global: S) -> Self {
        Self { rank: S::RANK, global: global.padded(), local: None }
    }

    pub(super) fn items(&self) -> u64 {
        volume(self.global)
    }

    pub(super) fn check_whole_groups(&self) -> Result<()> {
        for (dimension, (global, local)) in self.global.into_iter().zip(self.local.into_iter().flatten()).enumerate() {
            if global.checked_rem(local) != Some(0) {
                return Err(Error::Indivisible { dimension, global, local });
            }
        }
        Ok(())
    }
}

/// A size in one, two or three dimensions: `n`, `[width, height]` or `[width, height, depth]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a launch size",
    note = "a size is a `usize`, or an array of one to three of them"
)]
pub trait Size: Copy + sealed::Size {}

/// A range cut into work-groups, for a kernel that takes `NdItem`. Dimension 0 varies fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NdRange(pub(super) Grid);

impl NdRange {
    /// `global` work-items in groups of `local`. The launch is an `Err` unless the groups divide the range.
    pub fn new<S: Size>(global: S, local: S) -> Self {
        Self(Grid { local: Some(local.padded()), ..Grid::new(global) })
    }

    /// The fewest groups of `local` that cover `size`. The kernel must allow for the work-items beyond `size`.
    ///
    /// ```
    /// # use cl_runtime::NdRange;
    /// assert_eq!(NdRange::covering([100, 30], [16, 16]), NdRange::new([112, 32], [16, 16]));
    /// ```
    pub fn covering<S: Size>(size: S, local: S) -> Self {
        let (size, local) = (size.padded(), local.padded());
        // A size that cannot be rounded is left for the launch to refuse.
        let global = std::array::from_fn(|axis| size[axis].checked_next_multiple_of(local[axis]).unwrap_or(size[axis]));
        Self(Grid { rank: S::RANK, global, local: Some(local) })
    }
}

/// Pairs each kind of work-item with its ranges: `Item` with a [`Size`], and `NdItem` with an [`NdRange`].
#[diagnostic::on_unimplemented(
    message = "a kernel that takes `{Self}` cannot run over `{R}`",
    label = "the range does not suit this kernel",
    note = "a kernel that takes `Item` runs over `n`, `[width, height]` or `[width, height, depth]`, all `usize`",
    note = "a kernel that takes `NdItem` runs over `NdRange::new(global, local)`"
)]
pub trait RunsOver<R>: sealed::WorkItem {
    #[doc(hidden)]
    fn grid(range: R) -> Grid;
}

impl RunsOver<NdRange> for NdItem {
    fn grid(range: NdRange) -> Grid {
        range.0
    }
}

macro_rules! sizes {
    ($($size:ty: $rank:literal, $parts:pat => $padded:expr;)*) => {$(
        impl Size for $size {}

        impl sealed::Size for $size {
            const RANK: usize = $rank;

            fn padded(self) -> [usize; 3] {
                let $parts = self;
                $padded
            }
        }

        impl RunsOver<$size> for Item {
            fn grid(range: $size) -> Grid {
                Grid::new(range)
            }
        }
    )*};
}

sizes! {
    usize: 1, x => [x, 1, 1];
    [usize; 1]: 1, [x] => [x, 1, 1];
    [usize; 2]: 2, [x, y] => [x, y, 1];
    [usize; 3]: 3, all => all;
}

mod sealed {
    use super::{Body, Item, NdItem, host};

    pub trait Size {
        #[doc(hidden)]
        const RANK: usize;

        #[doc(hidden)]
        fn padded(self) -> [usize; 3];
    }

    pub trait WorkItem: Sized {
        #[doc(hidden)]
        fn body(body: Body<Self>) -> host::Body;
    }

    impl WorkItem for Item {
        fn body(body: Body<Self>) -> host::Body {
            host::Body::Item(body)
        }
    }

    impl WorkItem for NdItem {
        fn body(body: Body<Self>) -> host::Body {
            host::Body::NdItem(body)
        }
    }
}
