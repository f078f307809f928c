//! Well-known methods of std that device code lacks. Each has a companion in an impl whose bound never holds. Method lookup
//! passes over such an impl, so a user's own method of that name still works.
//!
//! rustc's error then shows only the path of the bound, so that path says what to write instead.

use crate::probe::{Shared, Sig, any};
use cl_codegen::definition::Callee;

macro_rules! refuse {
    ($group:ident $generics:tt $ty:ty: $($advice:ident: $($shadow:ident),*;)*) => {
        $(refuse!(@ $generics $ty, $advice: $($shadow),*);)*

        pub mod $group {
            $(pub use super::$advice::Refused as _;)*
        }
    };
    (@ [$($generics:tt)*] $ty:ty, $advice:ident: $($shadow:ident),*) => {
        mod $advice {
            use super::*;

            pub trait OnlyOnTheHost {}

            pub trait Refused {
                $(fn $shadow(&self) -> Sig<(), Callee, Shared> { any() })*
            }

            impl<$($generics)*> Refused for $ty where $ty: OnlyOnTheHost {}
        }
    };
}

refuse! {
    on_slices [T] [T]:
    instead_sort_the_slice_and_index_it:
        select_nth_unstable_on_the_device, select_nth_unstable_by_on_the_device, select_nth_unstable_by_key_on_the_device;
    instead_use_sort_by_key: sort_by_cached_key_on_the_device;
    instead_reverse_both_parts_and_then_the_whole: rotate_left_on_the_device, rotate_right_on_the_device;
    instead_copy_into_an_array: concat_on_the_device, join_on_the_device, repeat_on_the_device;
    instead_use_position_and_split_at: split_on_the_device, splitn_on_the_device, chunk_by_on_the_device;
    instead_compare_with_zip_and_all: starts_with_on_the_device, ends_with_on_the_device;
    instead_use_copy_from_slice_or_a_loop:
        clone_from_slice_on_the_device, copy_within_on_the_device, fill_with_on_the_device, swap_with_slice_on_the_device;
}

refuse! {
    on_iterators [I: Iterator] I:
    instead_index_modulo_the_length: cycle_on_the_device;
    instead_fill_arrays_in_a_for_loop: unzip_on_the_device, partition_on_the_device;
    instead_leave_a_for_loop_early: try_fold_on_the_device, try_for_each_on_the_device, map_while_on_the_device;
    instead_use_map: inspect_on_the_device;
}
