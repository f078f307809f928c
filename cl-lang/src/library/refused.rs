//! Well-known methods of std that device code lacks. Each has a companion whose bound never holds, and so says what to
//! write instead.

use super::twin;
use crate::probe::{Shared, Sig, any};
use cl_codegen::definition::Callee;

macro_rules! refuse {
    ($methods:ident $(: $parent:ident)?, $receiver:ty: $($reason:ident $advice:literal: $($shadow:ident($($argument:ident),*)),*;)*) => {
        $(
            #[diagnostic::on_unimplemented(
                message = "this method of std is not available in device code",
                label = "only for the host",
                note = $advice
            )]
            pub trait $reason {}
        )*

        pub trait $methods $(: $parent)? {
            $($(
                fn $shadow<R, $($argument),*>(self: $receiver, $(_: $argument),*) -> Sig<R, Callee, Shared>
                where
                    Self: $reason,
                {
                    any()
                }
            )*)*
        }
    };
}

refuse! {
    RefusedOnSlices, &Self:
    Selecting "sort the slice, and index it":
        select_nth_unstable_on_the_device(A), select_nth_unstable_by_on_the_device(A, B),
        select_nth_unstable_by_key_on_the_device(A, B);
    CachingKeys "use `sort_by_key`": sort_by_cached_key_on_the_device(A);
    Rotating "`reverse` the two parts, and then the whole": rotate_left_on_the_device(A), rotate_right_on_the_device(A);
    Joining "devices have no heap; copy into an array with `copy_from_slice`":
        concat_on_the_device(), join_on_the_device(A), repeat_on_the_device(A);
    Splitting "find the place with `iter().position(..)`, and use `split_at`":
        split_on_the_device(A), splitn_on_the_device(A, B), chunk_by_on_the_device(A);
    Matching "compare the elements with `iter().zip(..).all(..)`": starts_with_on_the_device(A), ends_with_on_the_device(A);
    Overwriting "use `copy_from_slice`, `fill`, or a loop over the indices":
        clone_from_slice_on_the_device(A), copy_within_on_the_device(A, B), fill_with_on_the_device(A),
        swap_with_slice_on_the_device(A);
}

impl<T> RefusedOnSlices for [T] {}

refuse! {
    RefusedOnIterators: Sized, Self:
    Cycling "index with `i % len`": cycle_on_the_device();
    Collecting "devices have no heap; fill arrays in a `for` loop": unzip_on_the_device(), partition_on_the_device(A);
    Trying "write a `for` loop, with `?` or `break`":
        try_fold_on_the_device(A, B), try_for_each_on_the_device(A), map_while_on_the_device(A);
    Inspecting "use `map`, with a closure that gives its argument back": inspect_on_the_device(A);
}

impl<I: twin::Iterator> RefusedOnIterators for I {}
