//! Well-known methods of std that device code lacks. Each has a companion in an impl whose bound never holds, and says what
//! to write instead. Method lookup passes over such an impl, so a user's own method of that name still works.

use crate::probe::{Shared, Sig, any};
use cl_codegen::definition::Callee;

macro_rules! refuse {
    ($group:ident $generics:tt $ty:ty: $($module:ident $advice:literal: $($shadow:ident),*;)*) => {
        $(refuse!(@ $generics $ty, $module $advice: $($shadow),*);)*

        pub mod $group {
            $(pub use super::$module::Refused as _;)*
        }
    };
    (@ [$($generics:tt)*] $ty:ty, $module:ident $advice:literal: $($shadow:ident),*) => {
        mod $module {
            use super::*;

            #[diagnostic::on_unimplemented(
                message = "this method of std is not available in device code",
                label = "only for the host",
                note = $advice
            )]
            pub trait Available {}

            pub trait Refused {
                $(fn $shadow(&self) -> Sig<(), Callee, Shared> { any() })*
            }

            impl<$($generics)*> Refused for $ty where $ty: Available {}
        }
    };
}

refuse! {
    on_slices [T] [T]:
    selecting "sort the slice, and index it":
        select_nth_unstable_on_the_device, select_nth_unstable_by_on_the_device, select_nth_unstable_by_key_on_the_device;
    caching_keys "use `sort_by_key`": sort_by_cached_key_on_the_device;
    rotating "`reverse` the two parts, and then the whole": rotate_left_on_the_device, rotate_right_on_the_device;
    joining "devices have no heap; copy into an array with `copy_from_slice`":
        concat_on_the_device, join_on_the_device, repeat_on_the_device;
    splitting "find the place with `iter().position(..)`, and use `split_at`":
        split_on_the_device, splitn_on_the_device, chunk_by_on_the_device;
    matching "compare the elements with `iter().zip(..).all(..)`": starts_with_on_the_device, ends_with_on_the_device;
    overwriting "use `copy_from_slice`, `fill`, or a loop over the indices":
        clone_from_slice_on_the_device, copy_within_on_the_device, fill_with_on_the_device, swap_with_slice_on_the_device;
}

refuse! {
    on_iterators [I: Iterator] I:
    cycling "index with `i % len`": cycle_on_the_device;
    collecting "devices have no heap; fill arrays in a `for` loop": unzip_on_the_device, partition_on_the_device;
    trying "write a `for` loop, with `?` or `break`":
        try_fold_on_the_device, try_for_each_on_the_device, map_while_on_the_device;
    inspecting "use `map`, with a closure that gives its argument back": inspect_on_the_device;
}
