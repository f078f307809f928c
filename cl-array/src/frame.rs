//! The indices that a kernel runs over.
//!
//! A kernel's index has *slots*, from the fastest on. Axes whose elements are evenly spaced in every array share one, so an
//! expression of whole arrays has a single slot whatever its shape, and many shapes share a program.

use crate::layout::Strides;
use crate::shape::{MAX_AXES, PerAxis, Shape};
use cl_runtime::{Error, Result};
use tinyvec::ArrayVec;

/// One for each axis, one for the blocks of a reduction, and one to spare for a fold.
pub const SLOTS: usize = MAX_AXES + 2;

#[derive(Clone, Copy, Debug, Default)]
pub struct Slot {
    pub len: usize,
    /// That of the fastest of its axes. Without one, no array moves along it.
    pub depth: Option<usize>,
    /// A bit for the depth of each of its axes.
    pub members: u8,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    pub slots: ArrayVec<[Slot; SLOTS]>,
}

/// Shows the strides of each array to a visitor.
pub type EachStrides<'a> = &'a dyn Fn(&mut dyn FnMut(Strides));

/// The depths of the axes with several elements, from the one with the least stride on.
pub fn order_by(shape: &Shape, strides: Strides) -> PerAxis<usize> {
    let mut depths = PerAxis::from_iter((0..shape.len()).filter(|depth| len_at(shape, *depth) != 1));
    depths.sort_by_key(|depth| strides[*depth].unsigned_abs());
    depths
}

fn len_at(shape: &Shape, depth: usize) -> usize {
    shape[shape.len() - 1 - depth]
}

impl Frame {
    /// An axis whose depth has a bit in `apart` shares no slot with one that has none.
    pub fn new(shape: &Shape, order: &[usize], apart: u8, each_strides: EachStrides) -> Self {
        let mut joins_previous = [true; MAX_AXES];
        if order.len() > 1 {
            each_strides(&mut |strides| {
                for (joins, pair) in joins_previous[1..].iter_mut().zip(order.windows(2)) {
                    *joins &= strides[pair[0]].wrapping_mul(len_at(shape, pair[0]) as isize) == strides[pair[1]];
                }
            });
        }
        let mut frame = Self::default();
        for (&depth, joins) in order.iter().zip(joins_previous) {
            let slot = Slot { len: len_at(shape, depth), depth: Some(depth), members: 1 << depth };
            match frame.slots.last_mut() {
                Some(last) if joins && (last.members & apart == 0) == (slot.members & apart == 0) => {
                    last.len *= slot.len;
                    last.members |= slot.members;
                }
                _ => frame.slots.push(slot),
            }
        }
        frame
    }

    pub fn strides(&self, by_depth: Strides) -> [isize; SLOTS] {
        let stride = |slot: &Slot| by_depth.get(slot.depth?).copied();
        std::array::from_fn(|number| self.slots.get(number).and_then(stride).unwrap_or(0))
    }

    /// If an array's elements lie side by side only along a later slot, that becomes the second. A group's items differ in
    /// the first two slots, so they then use all of each cache line that they fetch.
    pub fn bring_rows_forward(&mut self, each_strides: EachStrides) {
        let mut wanted = None;
        each_strides(&mut |by_depth| {
            let strides = self.strides(by_depth).map(isize::unsigned_abs);
            wanted = wanted.or(strides.iter().position(|stride| *stride == 1).filter(|_| strides[0] > 1));
        });
        if let Some(slot) = wanted {
            self.slots[1..=slot].rotate_right(1);
        }
    }

    /// The frame for an expression that has one more axis at this depth, which takes the next slot.
    pub fn with_axis(mut self, depth: usize, len: usize) -> Result<Self> {
        for slot in &mut self.slots {
            slot.depth = slot.depth.map(|other| other + usize::from(other >= depth));
        }
        if self.slots.try_push(Slot { len, depth: Some(depth), members: 0 }).is_some() {
            let problem = format_args!("with its folds, the expression needs more than {SLOTS} indices; `eval` a part");
            return Err(Error::shape("fold_axis", problem));
        }
        Ok(self)
    }
}
