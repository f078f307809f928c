//! The free functions of std and glam. A call reaches them by name, when the function itself has no companion.

use super::intrinsics as i;
use cl_macros::library;
use std::sync::atomic::Ordering;

#[cfg(feature = "glam-0_34")]
pub use crate::glam::functions::*;
#[cfg(not(feature = "glam-0_34"))]
pub use {
    Unmarked as vec2, Unmarked as vec3, Unmarked as vec3a, Unmarked as vec4, Unmarked as dvec2, Unmarked as dvec3,
    Unmarked as dvec4, Unmarked as ivec2, Unmarked as ivec3, Unmarked as ivec4, Unmarked as uvec2, Unmarked as uvec3,
    Unmarked as uvec4,
};

/// Stands in for the companion of any other unmarked function, so that the error is ours.
pub enum Unmarked {}

impl Unmarked {
    #[allow(non_upper_case_globals)]
    pub const __device: () = ();
}

#[library]
pub fn swap<T>(a: &mut T, b: &mut T) {
    (*a, *b) = (i::read(b), i::read(a));
}

#[library]
pub fn replace<T>(place: &mut T, value: T) -> T {
    let old = i::read(place);
    *place = value;
    old
}

#[library]
pub fn take<T: Default>(place: &mut T) -> T {
    replace(place, T::default())
}

#[library]
pub fn min<T: Ord>(a: T, b: T) -> T {
    a.min(b)
}

#[library]
pub fn max<T: Ord>(a: T, b: T) -> T {
    a.max(b)
}

#[library]
pub fn from_fn<T, const N: usize, F: FnMut(usize) -> T>(mut element: F) -> [T; N] {
    let mut array = i::blank_array::<T, N>();
    let mut fill = |index| *i::element(&array, index) = element(index);
    // Coordinates need constant indices, or proofs lose track of them.
    if const { matches!(N, 2 | 3) } {
        fill(0);
        fill(1);
        if const { N == 3 } {
            fill(2);
        }
    } else {
        for index in 0..N {
            fill(index);
        }
    }
    array
}

#[library]
pub fn drop<T>(_: T) {}

#[library]
pub fn identity<T>(value: T) -> T {
    value
}

#[library]
pub fn fence(order: Ordering) {
    match order {
        Ordering::Relaxed => panic!("there is no such thing as a relaxed fence"),
        Ordering::SeqCst => i::seq_cst_fence(),
        _ => i::acq_rel_fence(),
    }
}
