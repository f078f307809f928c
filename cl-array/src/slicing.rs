//! What a slice takes of each axis.

use std::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

/// The argument of [`slice`](crate::ArrayBase::slice), with an entry for each axis.
///
/// An entry is a range, a range with a step as in `2..;3`, an index, which removes its axis, or [`NewAxis`]. A negative
/// number counts from the end. A negative step goes through the range backwards.
///
/// ```
/// use cl_array::prelude::*;
///
/// let a = Array::from_shape_vec(&cl_runtime::Queue::new()?, [2, 4], vec![0, 1, 2, 3, 4, 5, 6, 7])?;
/// assert_eq!(a.slice(s![.., 1..-1])?.to_vec()?, [1, 2, 5, 6]);
/// assert_eq!(a.slice(s![1, ..;-2])?.to_vec()?, [7, 5]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
#[macro_export]
macro_rules! s {
    ($($entry:expr $(; $step:expr)?),* $(,)?) => {
        &[$({
            #[allow(clippy::reversed_empty_ranges)]
            let entry = $crate::SliceElem::from($entry);
            entry $(.step_by($step as isize))?
        }),*]
    };
}

/// In [`s!`], it adds an axis of length 1.
#[derive(Clone, Copy, Debug)]
pub struct NewAxis;

/// One entry of [`s!`]. Make these with `from` where the number of axes is not known until the program runs.
#[derive(Clone, Copy, Debug)]
pub struct SliceElem {
    pub(crate) choice: Choice,
    pub(crate) step: isize,
}

/// Its numbers are wide enough for those of every type.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Choice {
    Range { start: i128, end: Option<i128> },
    Index(i128),
    NewAxis,
}

impl SliceElem {
    /// Takes only every `step`th element of the range.
    #[must_use]
    pub fn step_by(self, step: isize) -> Self {
        Self { step, ..self }
    }

    fn new(choice: Choice) -> Self {
        Self { choice, step: 1 }
    }

    fn range(start: i128, end: Option<i128>) -> Self {
        Self::new(Choice::Range { start, end })
    }

    fn inclusive(start: i128, last: i128) -> Self {
        Self::range(start, (last != -1).then_some(last + 1))
    }
}

impl From<NewAxis> for SliceElem {
    fn from(NewAxis: NewAxis) -> Self {
        Self::new(Choice::NewAxis)
    }
}

impl From<RangeFull> for SliceElem {
    fn from(_: RangeFull) -> Self {
        Self::range(0, None)
    }
}

macro_rules! entries {
    ($($ty:ty),*) => {$(
        entries!(@from $ty: |index| Self::new(Choice::Index(index as i128)));
        entries!(@from Range<$ty>: |range| Self::range(range.start as i128, Some(range.end as i128)));
        entries!(@from RangeFrom<$ty>: |range| Self::range(range.start as i128, None));
        entries!(@from RangeTo<$ty>: |range| Self::range(0, Some(range.end as i128)));
        entries!(@from RangeInclusive<$ty>: |range| Self::inclusive(*range.start() as i128, *range.end() as i128));
        entries!(@from RangeToInclusive<$ty>: |range| Self::inclusive(0, range.end as i128));
    )*};
    (@from $ty:ty: |$value:ident| $entry:expr) => {
        impl From<$ty> for SliceElem {
            fn from($value: $ty) -> Self {
                $entry
            }
        }
    };
}

entries!(i32, isize, usize);
