//! How a pass shares out its terms. It cuts a slot into *blocks*, and a block into *lanes* that take turns, so that
//! neighbouring items read neighbouring elements.

use crate::frame::{self, Frame, Slot};
use crate::layout::{Layout, Strides};
use crate::shape::{MAX_AXES, PerAxis, Shape};
use crate::walk::{Index, Walk, in_slot, with_slot};
use cl_runtime::Parallelism;
use cl_runtime::prelude::*;

/// So many neighbouring items should read neighbouring elements: a GPU's sub-group, or a CPU's vector.
pub const NEIGHBOURS: usize = 32;
pub const NEIGHBOURS_ON_CPU: usize = 16;
/// A lane gets at least this many terms, or the totals would cost as much as the terms.
const LEAST_TERMS: usize = 16;
pub const MOST_TERMS: usize = 64;
/// A CPU fetches only so many distant rows ahead.
const MOST_DISTANT_TERMS: usize = 16;

/// The terms of a pass, and the slot that it is to shorten.
#[derive(Clone, Copy)]
pub struct Lines {
    shape: Shape,
    /// The depths of the axes, from the fastest on.
    order: PerAxis<usize>,
    frame: Frame,
    pub slot: usize,
}

impl Lines {
    pub fn new(shape: Shape, reduced: u8, each_strides: frame::EachStrides) -> Self {
        let mut spread: Strides = [0; MAX_AXES];
        each_strides(&mut |strides| {
            spread = std::array::from_fn(|depth| spread[depth].saturating_add(strides[depth].saturating_abs()));
        });
        let order = frame::order_by(&shape, spread);
        let mut frame = Frame::new(&shape, &order, reduced, each_strides);
        let slot = choose_slot(&mut frame, reduced);
        Self { shape, order, frame, slot }
    }

    /// The terms of each line.
    pub fn len(&self) -> usize {
        self.frame.slots[self.slot].len
    }

    /// How many lines have their terms side by side.
    pub fn abreast(&self) -> usize {
        self.frame.slots[..self.slot].iter().map(|slot| slot.len).product()
    }
}

#[derive(Clone, Copy, DeviceType)]
pub struct Shares {
    pub len: usize,
    pub lanes: usize,
    /// Each item takes this many terms, and up to one batch more if any of those from `shared_evenly` on are left for it.
    pub terms: usize,
    pub shared_evenly: usize,
}

pub struct Sizes {
    pub lanes: usize,
    pub most_terms: usize,
    /// An item's even share is a multiple of this. A line must have a batch for each lane.
    pub batch: usize,
    pub totals_in_block: usize,
}

pub struct Cut {
    /// In place of the slot that is shortened, it has one for the lanes and then one for the blocks.
    pub frame: Frame,
    pub slot: usize,
    pub shares: Shares,
    pub totals: Layout,
    totals_in_block: usize,
}

impl Cut {
    /// For items that work alone.
    pub fn for_items(queue: &Queue, lines: Lines) -> Self {
        let is_cpu = queue.device().preferences().parallelism != Parallelism::WorkItems;
        let neighbours = if is_cpu { NEIGHBOURS_ON_CPU } else { NEIGHBOURS };
        let most_terms = if is_cpu && lines.abreast() > NEIGHBOURS { MOST_DISTANT_TERMS } else { MOST_TERMS };
        Self::for_neighbours(lines, neighbours, most_terms)
    }

    pub fn for_neighbours(mut lines: Lines, neighbours: usize, most_terms: usize) -> Self {
        let lanes = 1 << (neighbours / lines.abreast()).min(lines.len() / LEAST_TERMS).max(1).ilog2();
        // A lone lane would leave neighbouring items nothing to differ in.
        if lanes == 1 && lines.slot == 0 && lines.frame.slots.len() > 1 {
            lines.frame.slots.swap(0, 1);
            lines.slot = 1;
        }
        Self::new(lines, Sizes { lanes, most_terms, batch: 1, totals_in_block: lanes })
    }

    pub fn new(Lines { shape, order, mut frame, slot }: Lines, sizes: Sizes) -> Self {
        let Sizes { lanes, most_terms, batch, totals_in_block } = sizes;
        let Slot { len, depth, members } = frame.slots[slot];
        let blocks = (len / lanes).div_ceil(most_terms);
        let terms = len / lanes / blocks / batch * batch;
        let shares = Shares { len, lanes, terms, shared_evenly: blocks * terms * lanes };
        frame.slots[slot].len = lanes;
        frame.slots.insert(slot + 1, Slot { len: blocks, depth: None, members: 0 });

        let (mut shortened, last) = (shape, shape.len().wrapping_sub(1));
        for member in (0..shape.len()).filter(|member| members >> member & 1 == 1) {
            shortened[last - member] = if Some(member) == depth { totals_in_block * blocks } else { 1 };
        }
        let totals = Layout::dense(shortened, order.iter().map(|depth| last - depth));
        Self { frame, slot, shares, totals, totals_in_block }
    }

    /// That through the totals.
    pub fn walk(&self) -> Walk {
        let mut strides = self.frame.strides(self.totals.by_depth());
        strides[self.slot + 1] = strides[self.slot] * self.totals_in_block as isize;
        Walk::new(0, strides)
    }
}

/// The fastest reduced slot that is long enough, or else the longest. If there is none, it adds one with a single term.
fn choose_slot(frame: &mut Frame, reduced: u8) -> usize {
    let candidates = frame.slots.iter().enumerate().filter(|(_, slot)| slot.members & reduced != 0);
    let best = candidates.rev().max_by_key(|(_, slot)| slot.len.min(NEIGHBOURS * LEAST_TERMS)).map(|(at, _)| at);
    best.unwrap_or_else(|| {
        frame.slots.push(Slot { len: 1, depth: None, members: 0 });
        frame.slots.len() - 1
    })
}

#[device]
pub fn fold_share<T>(
    read: impl Fn(Index) -> T,
    op: impl Fn(T, T) -> T,
    index: Index,
    Specialized(slot): Specialized<usize>,
    shares: Shares,
) -> T {
    let (lane, block) = (in_slot(index, slot), in_slot(index, slot + 1));
    let term = |at: usize| read(with_slot(with_slot(index, slot + 1, 0), slot, at));
    let first = block * shares.terms * shares.lanes + lane;
    let mut total = term(first);
    for step in 1..shares.terms {
        total = op(total, term(first + step * shares.lanes));
    }
    let extra = shares.shared_evenly + block * shares.lanes + lane;
    if extra < shares.len { op(total, term(extra)) } else { total }
}
