//! From a work-item to its index, and from there to a place in a buffer.

use crate::frame::{Frame, SLOTS};
use crate::layout::Layout;
use cl_runtime::prelude::*;
use std::array::from_fn;

/// A value for each slot of a [`Frame`]. Those past the frame's are 0.
pub type Index = [usize; SLOTS];

/// A launch has this many dimensions. The last one runs over all the slots that are left.
const DIMENSIONS: usize = 3;

/// Like `from_fn`, whose loop would stay in an `NdItem` kernel and hide the values from the proofs.
#[device]
fn per_slot<T>(mut value: impl FnMut(usize) -> T) -> [T; SLOTS] {
    [value(0), value(1), value(2), value(3), value(4), value(5), value(6), value(7)]
}

/// The lengths of a frame's slots.
#[derive(Clone, Copy, DeviceType)]
pub struct Grid([usize; SLOTS]);

impl Grid {
    pub fn of(frame: &Frame) -> Self {
        Self(from_fn(|number| frame.slots.get(number).map_or(1, |slot| slot.len)))
    }

    pub fn range(self) -> [usize; DIMENSIONS] {
        [self.0[0], self.0[1], self.0[DIMENSIONS - 1..].iter().product()]
    }
}

#[device]
impl Grid {
    pub fn index(self, ids: [usize; DIMENSIONS], slots: usize) -> Index {
        let mut rest = ids[DIMENSIONS - 1];
        per_slot(|slot| {
            if slot >= slots {
                0
            } else if slot < DIMENSIONS - 1 {
                ids[slot.min(DIMENSIONS - 1)]
            } else if slot + 1 == slots {
                rest
            } else {
                let own = rest % self.0[slot];
                rest /= self.0[slot];
                own
            }
        })
    }
}

/// These two go through every slot, since proofs do not follow a computed index into an array.
#[device]
pub fn in_slot(index: Index, slot: usize) -> usize {
    let mut found = 0;
    per_slot(|other| {
        if other == slot {
            found = index[other];
        }
    });
    found
}

#[device]
pub fn with_slot(index: Index, slot: usize, value: usize) -> Index {
    per_slot(|other| if other == slot { value } else { index[other] })
}

/// What is compiled into the program. With it, a whole array takes no argument but its elements.
///
/// It is a set of bits, because `bool`s and enums would have to be encoded at each launch.
#[derive(Clone, Copy, DeviceType)]
pub struct Pattern(u8);

const STARTS_BUFFER: u8 = 1;
const FIRST_STRIDE_IS_ZERO: u8 = 2;
const FIRST_STRIDE_IS_ONE: u8 = 4;
/// The first stride is neither of those, and the second is 1.
const IS_TRANSPOSED: u8 = 8;

/// What most programs need of a layout.
#[derive(Clone, Copy, DeviceType)]
pub struct Near {
    first: isize,
    second_stride: isize,
    third_stride: isize,
}

/// All its strides. A program that does not read them does not take them, which leaves room for more arrays.
#[derive(Clone, Copy, DeviceType)]
pub struct Far([isize; SLOTS]);

/// How an array's place follows from the index. Each part is an argument by itself.
#[derive(Clone, Copy)]
pub struct Walk(pub Specialized<Pattern>, pub Near, pub Far);

impl Walk {
    pub fn new(first: usize, strides: [isize; SLOTS]) -> Self {
        let start = if first == 0 { STARTS_BUFFER } else { 0 };
        let known_stride = match strides {
            [0, ..] => FIRST_STRIDE_IS_ZERO,
            [1, ..] => FIRST_STRIDE_IS_ONE,
            [_, 1, ..] => IS_TRANSPOSED,
            _ => 0,
        };
        let near = Near { first: first as isize, second_stride: strides[1], third_stride: strides[2] };
        Self(Specialized(Pattern(start | known_stride)), near, Far(strides))
    }

    pub fn through(layout: &Layout, frame: &Frame) -> Self {
        Self::new(layout.first, frame.strides(layout.by_depth()))
    }
}

#[device]
pub fn place(Specialized(pattern): Specialized<Pattern>, near: Near, far: Far, index: Index) -> usize {
    let term = |slot: usize, stride: isize| (index[slot] as isize).wrapping_mul(stride);
    let has = |bit: u8| pattern.0 & bit != 0;
    let first = if has(STARTS_BUFFER) { 0 } else { near.first };
    let second_stride = if has(IS_TRANSPOSED) { 1 } else { near.second_stride };
    let mut place = first.wrapping_add(term(1, second_stride)).wrapping_add(term(2, near.third_stride));
    per_slot(|slot| {
        if slot >= DIMENSIONS {
            place = place.wrapping_add(term(slot, far.0[slot]));
        }
    });
    if has(FIRST_STRIDE_IS_ZERO) {
        return place as usize;
    }
    let first_stride = if has(FIRST_STRIDE_IS_ONE) { 1 } else { far.0[0] };
    place.wrapping_add(term(0, first_stride)) as usize
}
