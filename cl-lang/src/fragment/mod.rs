//! Matrices of 16 x 16 that a sub-group holds together, and multiplies in the device's matrix units.
//!
//! ```
//! use cl_runtime::fragment::{Fragment, Left, Right, Sums};
//! use cl_runtime::prelude::*;
//!
//! /// Each group is one sub-group, and makes one fragment of `c`.
//! #[kernel]
//! fn product(it: NdItem, a: View<i8, 2>, b: View<i8, 2>, mut c: ViewMut<i32, 2>) {
//!     let (left, top) = (16 * it.group_id(0), 16 * it.group_id(1));
//!     let mut sums = Fragment::<i32, Sums>::filled(0);
//!     for term in (0..a.shape()[0]).step_by(16) {
//!         let a: Fragment<i8, Left> = it.load_fragment(a, [term, top]);
//!         let b: Fragment<i8, Right> = it.load_fragment(b, [left, term]);
//!         sums = it.sub_group_mul_add(a, b, sums);
//!     }
//!     it.store_fragment(sums.map(|sum| sum + 1), &mut c, [left, top]);
//! }
//!
//! let queue = Queue::new()?;
//! let (a, b, mut c) = (queue.filled(16 * 32, 2)?, queue.filled(32 * 16, -3)?, queue.zeroed(16 * 16)?);
//! let launch = product(a.shaped([32, 16]), b.shaped([16, 32]), c.shaped_mut([16, 16]));
//! queue.parallel_for(NdRange::new([32, 1], [32, 1]), launch)?;
//! assert_eq!(c.to_vec()?, [-191; 256]);
//! # Ok::<(), cl_runtime::Error>(())
//! ```
//!
//! As in a [`View`](crate::View), a position is `[column, row]`. Each work-item holds 8 elements. Which those are depends on its
//! lane, the type and the role, and is the same on every device. An item loads and stores only its own.
//!
//! | Factors | Sums | Each new sum |
//! |---|---|---|
//! | `f16`, `bf16`, [`Tf32`] | `f32` | is within 2⁻¹⁸ of the total magnitude of the old sum and the 16 products, short of overflow and underflow. Its last bits depend on the device. |
//! | `i8` | `i32` | is exact, and wraps. |
//! | `f64` | `f64` | comes from 16 fused multiply-adds in order, with the same bits everywhere. |
//!
//! A device without `Aspect::MatrixUnits` or `Aspect::Fp64MatrixUnits` multiplies through local memory, which is slower
//! than a kernel that is written for it.

mod elements;
pub(crate) mod primitives;
mod source;
mod tf32;

pub use elements::{Element, Factor};
pub use source::{Source, Swizzled};
pub use tf32::Tf32;

use crate::group::SUB_GROUP;
use crate::view::{check_axis, elements_of, elements_of_mut};
use crate::{NdItem, ViewMut};
use cl_codegen::definition::{FRAGMENT_SHARE as SHARE, FRAGMENT_SIDE};
use cl_macros::device;
use elements::Packing;
use std::marker::PhantomData;

/// The number of a fragment's rows, and of its columns.
pub const SIDE: usize = FRAGMENT_SIDE;

/// A work-item's share of a matrix of 16 x 16. `R` is the matrix's [`Role`] in a product.
#[device(crate = crate)]
#[derive(Clone, Copy)]
pub struct Fragment<T: Element, R> {
    /// Small elements fill only the first ones.
    words: [T::Word; SHARE],
    role: PhantomData<R>,
}

/// The role of the first factor.
#[derive(Clone, Copy, Debug)]
pub enum Left {}

/// The role of the second factor.
#[derive(Clone, Copy, Debug)]
pub enum Right {}

/// The role of the matrix that products are added to.
#[derive(Clone, Copy, Debug)]
pub enum Sums {}

/// [`Left`], [`Right`] or [`Sums`].
pub trait Role: sealed::Layout {}

mod sealed {
    pub trait Layout: Copy + 'static {
        /// A *line* is what a product's terms lie along: a column of the right factor, and otherwise a row.
        #[doc(hidden)]
        const LINES_ARE_COLUMNS: bool;
        #[doc(hidden)]
        const IS_FACTOR: bool;
    }
}

macro_rules! roles {
    ($($role:ident: $lines_are_columns:literal, $is_factor:literal;)*) => {$(
        impl Role for $role {}

        impl sealed::Layout for $role {
            const LINES_ARE_COLUMNS: bool = $lines_are_columns;
            const IS_FACTOR: bool = $is_factor;
        }
    )*};
}

roles!(Left: false, true; Right: true, true; Sums: false, false;);

/// Four neighbouring lanes share two lines, which are 8 apart, and take turns along them with a run of elements each.
/// That is how NVIDIA's units want them.
const LANES_IN_LINE: usize = 4;
const LINES_APART: usize = SUB_GROUP / LANES_IN_LINE;

/// Where a lane's `index`th element lies.
#[device(crate = crate)]
fn position<T: Element, R: Role>(lane: usize, index: usize) -> [usize; 2] {
    let run = if R::IS_FACTOR { T::PER_WORD } else { 2 };
    let line = lane / LANES_IN_LINE + index / run % 2 * LINES_APART;
    let along = (index / run / 2 * LANES_IN_LINE + lane % LANES_IN_LINE) * run + index % run;
    if R::LINES_ARE_COLUMNS { [line, along] } else { [along, line] }
}

/// The lane that holds a term of a factor's line, and the term's index there.
#[device(crate = crate)]
fn holder<T: Element>(line: usize, term: usize) -> (usize, usize) {
    let (turn, offset) = (term / T::PER_WORD, term % T::PER_WORD);
    let word = turn / LANES_IN_LINE * 2 + line / LINES_APART;
    (line % LINES_APART * LANES_IN_LINE + turn % LANES_IN_LINE, word * T::PER_WORD + offset)
}

#[device(crate = crate)]
impl<T: Element, R: Role> Fragment<T, R> {
    /// A fragment with this value everywhere.
    pub fn filled(value: T) -> Self {
        Self::by_index(|_| value)
    }

    /// Applies `f` to each element.
    #[must_use = "this gives a new fragment"]
    pub fn map(self, mut f: impl FnMut(T) -> T) -> Self {
        Self::by_index(|index| f(self.element(index)))
    }

    fn blank() -> Self {
        Self { words: [T::EMPTY_WORD; SHARE], role: PhantomData }
    }

    fn by_index(mut element: impl FnMut(usize) -> T) -> Self {
        let mut fragment = Self::blank();
        #[unroll]
        for index in 0..SHARE {
            let word = &mut fragment.words[index / T::PER_WORD];
            *word = element(index).packed_into(*word, index % T::PER_WORD);
        }
        fragment
    }

    fn element(&self, index: usize) -> T {
        T::unpacked_from(self.words[index / T::PER_WORD], index % T::PER_WORD)
    }
}

#[device(crate = crate)]
#[track_caller]
fn check_bounds(shape: [usize; 2], origin: [usize; 2]) {
    check_axis(0, origin[0].saturating_add(SIDE - 1), shape[0]);
    check_axis(1, origin[1].saturating_add(SIDE - 1), shape[1]);
}

/// Only [`sub_group_mul_add`](Self::sub_group_mul_add) waits for other items. For a whole fragment, the lanes of a
/// sub-group give the others the same arguments.
#[device(crate = crate)]
impl NdItem {
    /// A [fragment](crate::fragment) with `element([column, row])` at each position.
    pub fn fragment_from_fn<T: Element, R: Role>(self, mut element: impl FnMut([usize; 2]) -> T) -> Fragment<T, R> {
        let lane = self.lane();
        Fragment::by_index(|index| element(position::<T, R>(lane, index)))
    }

    /// Calls `visit` with the `[column, row]` and the value of each element that this item holds.
    pub fn visit_fragment<T: Element, R: Role>(self, fragment: Fragment<T, R>, mut visit: impl FnMut([usize; 2], T)) {
        #[unroll]
        for index in 0..SHARE {
            visit(position::<T, R>(self.lane(), index), fragment.element(index));
        }
    }

    /// The part of a view that starts at `origin`. It panics unless all of that is inside.
    ///
    /// A factor of 16-bit elements in local memory takes one instruction, if the compiler can see that the view's width
    /// and `origin[0]` are multiples of 8, and that the lanes agree on the arguments.
    #[track_caller]
    pub fn load_fragment<'a, T: Element, R: Role>(
        self,
        source: impl Source<'a, T>,
        origin: [usize; 2],
    ) -> Fragment<T, R> {
        self.fragment_at::<T, R, _, false>(source, origin)
    }

    /// The transpose of what [`load_fragment`](Self::load_fragment) gives.
    #[track_caller]
    pub fn load_transposed_fragment<'a, T: Element, R: Role>(
        self,
        source: impl Source<'a, T>,
        origin: [usize; 2],
    ) -> Fragment<T, R> {
        self.fragment_at::<T, R, _, true>(source, origin)
    }

    /// Writes the part of a view that starts at `origin`. It panics unless all of that is inside.
    #[track_caller]
    pub fn store_fragment<T: Element, R: Role>(
        self,
        fragment: Fragment<T, R>,
        view: &mut ViewMut<'_, T, 2>,
        origin: [usize; 2],
    ) {
        check_bounds(view.shape(), origin);
        let stride = view.shape()[0];
        let elements = elements_of_mut(view);
        self.visit_fragment(fragment, |place, value| {
            // SAFETY: the whole fragment is inside the view.
            *unsafe { elements.get_unchecked_mut(index_of(moved(origin, place), stride)) } = value;
        });
    }

    /// `left * right + sums`. Every work-item of the group must make the same call, and the group's size must be a
    /// multiple of 32.
    #[track_caller]
    #[must_use = "this gives the new sums"]
    pub fn sub_group_mul_add<T: Factor>(
        self,
        left: Fragment<T, Left>,
        right: Fragment<T, Right>,
        sums: Fragment<T::Sum, Sums>,
    ) -> Fragment<T::Sum, Sums> {
        let size = self.local_linear_size();
        assert!(size.is_multiple_of(SUB_GROUP), "fragments need whole sub-groups, but the group has {size} work-items");
        let mut sums = sums;
        if self.has_matrix_units::<T>() {
            sums.words = self.native_mul_add::<T, _, _>(left.words, right.words, sums.words);
            return sums;
        }
        let (lane, first) = (self.lane(), self.sub_group_id() * SUB_GROUP);
        self.publish([left.words, right.words]);
        #[unroll(1)]
        for index in 0..SHARE {
            let [column, row] = position::<T::Sum, Sums>(lane, index);
            let mut sum = sums.element(index);
            #[unroll(1)]
            for term in 0..SIDE {
                let element = |side: usize, line: usize| {
                    let (lane, index) = holder::<T>(line, term);
                    T::unpacked_from(self.published_word(first + lane, side, index / T::PER_WORD), index % T::PER_WORD)
                };
                sum = T::plus_product(sum, element(0, row), element(1, column));
            }
            sums.words[index] = sum.packed_into(sums.words[index], 0);
        }
        self.finish_with_slots();
        sums
    }

    #[track_caller]
    fn fragment_at<'a, T: Element, R: Role, S: Source<'a, T>, const TRANSPOSED: bool>(
        self,
        source: S,
        origin: [usize; 2],
    ) -> Fragment<T, R> {
        let view = source.stored_view();
        check_bounds(view.shape(), origin);
        let (elements, stride) = (elements_of(view), view.shape()[0]);
        // SAFETY: it is asked only about places in the view, and swizzling keeps a place in its row.
        let at = |place: [usize; 2]| unsafe { elements.get_unchecked(index_of(place, stride)) };
        let mut fragment = Fragment::<T, R>::blank();
        let layout = (R::LINES_ARE_COLUMNS, const { R::LINES_ARE_COLUMNS == TRANSPOSED }, S::IS_SWIZZLED);
        if R::IS_FACTOR && self.try_load_words(&mut fragment.words, at([0, 0]), stride, origin, layout) {
            return fragment;
        }
        self.fragment_from_fn(|[x, y]| {
            let place = moved(origin, if TRANSPOSED { [y, x] } else { [x, y] });
            *at(if S::IS_SWIZZLED { Swizzled::<T>::place(place) } else { place })
        })
    }
}

/// Neither of these wraps for a fragment that is inside its view.
#[device(crate = crate)]
fn moved(origin: [usize; 2], by: [usize; 2]) -> [usize; 2] {
    [origin[0].wrapping_add(by[0]), origin[1].wrapping_add(by[1])]
}

#[device(crate = crate)]
fn index_of([column, row]: [usize; 2], stride: usize) -> usize {
    row.wrapping_mul(stride).wrapping_add(column)
}
