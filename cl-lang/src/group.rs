//! Operations in which every work-item of a group takes part.
//!
//! They are written once, over a few primitives that the host and each device provide, and so combine values in the
//! same order everywhere.

use crate::library::intrinsics as i;
use crate::{DeviceInt, DeviceType, NdItem, host};
use cl_macros::{device, library};
use std::any::Any;
use std::cell::{Cell, RefCell};

pub(crate) const SUB_GROUP: usize = cl_codegen::SUB_GROUP_SIZE;

/// Every work-item of the group must make the same call, or it is a fault; that holds for the `sub_group_` methods
/// too. An `op` must be associative. It gets its operands in the order of the work-items, and need not commute.
#[device(crate = crate)]
impl NdItem {
    /// This item's index in its group, with dimension 0 varying fastest.
    #[track_caller]
    pub fn local_linear_id(self) -> usize {
        let ([x, y, z], [width, height, _]) = self.place_in_group();
        x + width * (y + height * z)
    }

    /// The number of items in a group.
    #[track_caller]
    pub fn local_linear_size(self) -> usize {
        let (_, [width, height, depth]) = self.place_in_group();
        width * height * depth
    }

    /// This item's index in its sub-group. Sub-groups are runs of 32 items on every device.
    #[track_caller]
    pub fn lane(self) -> usize {
        self.local_linear_id() % SUB_GROUP
    }

    /// The index of this item's sub-group in its group.
    #[track_caller]
    pub fn sub_group_id(self) -> usize {
        self.local_linear_id() / SUB_GROUP
    }

    /// The number of items in this sub-group: 32, or fewer in a group's last.
    #[track_caller]
    pub fn sub_group_size(self) -> usize {
        self.local_linear_size().wrapping_sub(self.sub_group_id() * SUB_GROUP).min(SUB_GROUP)
    }

    /// The value of the item whose [`local_linear_id`](Self::local_linear_id) is `from`.
    #[track_caller]
    pub fn group_broadcast<T: DeviceType>(self, value: T, from: usize) -> T {
        let size = self.local_linear_size();
        assert!(from < size, "a group of {size} has no work-item {from}");
        self.publish(value);
        self.take(from)
    }

    /// Combines the values of the whole group. Every item gets the result.
    #[track_caller]
    pub fn group_reduce<T: DeviceType>(self, value: T, op: impl Fn(T, T) -> T) -> T {
        self.publish(self.sub_group_reduce(value, &op));
        if self.local_linear_id() == 0 {
            let others = (SUB_GROUP..self.local_linear_size()).step_by(SUB_GROUP);
            self.write_slot(0, others.fold(self.read_slot(0), |total, item| op(total, self.read_slot(item))));
        }
        self.finish_with_slots();
        self.take(0)
    }

    /// Combines the values of the items up to and including this one.
    #[track_caller]
    pub fn group_inclusive_scan<T: DeviceType>(self, value: T, op: impl Fn(T, T) -> T) -> T {
        let own = self.sub_group_inclusive_scan(value, &op);
        self.publish(own);
        let earlier = (0..self.sub_group_id()).map(|index| self.read_slot(index * SUB_GROUP + SUB_GROUP - 1));
        let result = earlier.reduce(&op).map_or(own, |before| op(before, own));
        self.finish_with_slots();
        result
    }

    /// Combines `first` with the values of the items before this one.
    #[track_caller]
    pub fn group_exclusive_scan<T: DeviceType>(self, value: T, first: T, op: impl Fn(T, T) -> T) -> T {
        self.publish(self.group_inclusive_scan(value, &op));
        let before = self.take(self.local_linear_id().saturating_sub(1));
        if self.local_linear_id() == 0 { first } else { op(first, before) }
    }

    /// Whether the condition holds for any item of the group.
    #[track_caller]
    pub fn group_any(self, condition: bool) -> bool {
        self.group_reduce(condition, |a, b| a | b)
    }

    /// Whether the condition holds for every item of the group.
    #[track_caller]
    pub fn group_all(self, condition: bool) -> bool {
        !self.group_any(!condition)
    }

    /// The value of the item in this sub-group whose [`lane`](Self::lane) is `from`.
    #[track_caller]
    pub fn sub_group_shuffle<T: DeviceType>(self, value: T, from: usize) -> T {
        let size = self.sub_group_size();
        assert!(from < size, "a sub-group of {size} has no lane {from}");
        self.exchange(value, from)
    }

    /// A bit for each lane of this sub-group for which the condition holds.
    #[track_caller]
    pub fn sub_group_ballot(self, condition: bool) -> u32 {
        if self.has_shuffles() {
            return self.native_ballot(u32::from(condition));
        }
        self.lanes_with(condition, true)
    }

    /// A bit for each lane of this sub-group, this one included, that has the same value. Narrow types are faster.
    #[track_caller]
    pub fn sub_group_match<T: DeviceInt>(self, value: T) -> u32 {
        if self.has_shuffles() {
            let present = u32::MAX.wrapping_shr(SUB_GROUP.wrapping_sub(self.sub_group_size()) as u32);
            return self.native_match(value) & present;
        }
        self.lanes_with(value, value)
    }

    /// Waits for the rest of this sub-group, and makes its writes visible. It says nothing of other sub-groups, or
    /// of asynchronous copies.
    #[track_caller]
    pub fn sub_group_barrier(self) {
        self.meet_lanes();
    }

    /// Combines the values of this sub-group, in pairs. Every item gets the result.
    #[track_caller]
    pub fn sub_group_reduce<T: DeviceType>(self, value: T, op: impl Fn(T, T) -> T) -> T {
        let (lane, size) = (self.lane(), self.sub_group_size());
        if self.has_shuffles() {
            let mut total = value;
            for step in (0..SUB_GROUP.ilog2()).map(|level| 1 << level) {
                let other = self.native_shuffle(total, lane + step);
                if lane & (2 * step - 1) == 0 && lane + step < size {
                    total = op(total, other);
                }
            }
            return self.native_shuffle(total, 0);
        }
        // Without shuffles, one item building the same tree saves two barriers for each level.
        let first = self.sub_group_id() * SUB_GROUP;
        self.publish(value);
        for step in (0..if lane == 0 { SUB_GROUP.ilog2() } else { 0 }).map(|level| 1 << level) {
            for at in (0..size.saturating_sub(step)).step_by(2 * step).map(|offset| first + offset) {
                self.write_slot(at, op(self.read_slot(at), self.read_slot(at + step)));
            }
        }
        self.finish_with_slots();
        self.take(first)
    }

    /// Combines the values of the lanes up to and including this one.
    #[track_caller]
    pub fn sub_group_inclusive_scan<T: DeviceType>(self, value: T, op: impl Fn(T, T) -> T) -> T {
        let mut total = value;
        for step in (0..SUB_GROUP.ilog2()).map(|level| 1 << level) {
            let before = self.exchange(total, self.lane().saturating_sub(step));
            if self.lane() >= step {
                total = op(before, total);
            }
        }
        total
    }

    /// Combines `first` with the values of the lanes before this one.
    #[track_caller]
    pub fn sub_group_exclusive_scan<T: DeviceType>(self, value: T, first: T, op: impl Fn(T, T) -> T) -> T {
        let before = self.sub_group_shift_right(self.sub_group_inclusive_scan(value, &op), 1);
        if self.lane() == 0 { first } else { op(first, before) }
    }

    /// The value of the lane that is `distance` after this one, or this one's own if there is none.
    #[track_caller]
    pub fn sub_group_shift_left<T: DeviceType>(self, value: T, distance: usize) -> T {
        self.exchange_if_present(value, self.lane().saturating_add(distance))
    }

    /// The value of the lane that is `distance` before this one, or this one's own if there is none.
    #[track_caller]
    pub fn sub_group_shift_right<T: DeviceType>(self, value: T, distance: usize) -> T {
        self.exchange(value, self.lane().checked_sub(distance).unwrap_or(self.lane()))
    }

    /// The value of the lane `self.lane() ^ mask`, or this one's own if there is none.
    #[track_caller]
    pub fn sub_group_permute_xor<T: DeviceType>(self, value: T, mask: usize) -> T {
        self.exchange_if_present(value, self.lane() ^ mask)
    }

    #[track_caller]
    fn exchange_if_present<T: DeviceType>(self, value: T, from: usize) -> T {
        self.exchange(value, if from < self.sub_group_size() { from } else { self.lane() })
    }

    #[track_caller]
    fn lanes_with<T: DeviceType + PartialEq>(self, own: T, wanted: T) -> u32 {
        let (first, mut lanes) = (self.sub_group_id() * SUB_GROUP, 0);
        self.publish(own);
        for lane in 0..self.sub_group_size() {
            lanes |= u32::from(self.read_slot::<T>(first + lane) == wanted) << lane;
        }
        self.finish_with_slots();
        lanes
    }

    #[track_caller]
    fn exchange<T: DeviceType>(self, value: T, from: usize) -> T {
        if self.has_shuffles() {
            return self.native_shuffle(value, from);
        }
        self.publish(value);
        self.take(self.sub_group_id() * SUB_GROUP + from)
    }

    #[track_caller]
    pub(crate) fn publish<T: DeviceType>(self, value: T) {
        self.write_slot(self.local_linear_id(), value);
        self.meet();
    }

    /// Reads a slot, and waits until all may be written again.
    #[track_caller]
    fn take<T: DeviceType>(self, item: usize) -> T {
        let value = self.read_slot(item);
        self.finish_with_slots();
        value
    }
}

#[library(extension = GroupPrimitives)]
impl NdItem {
    fn place_in_group(self) -> ([usize; 3], [usize; 3]) {
        (
            [i::local_id_along::<0>(), i::local_id_along::<1>(), i::local_id_along::<2>()],
            [i::local_size_along::<0>(), i::local_size_along::<1>(), i::local_size_along::<2>()],
        )
    }

    fn has_shuffles(self) -> bool {
        i::has_shuffles()
    }

    fn native_shuffle<T>(self, value: T, from: usize) -> T {
        i::shuffle(value, from)
    }

    fn native_ballot(self, vote: u32) -> u32 {
        i::ballot(vote)
    }

    /// A ballot for each bit, which takes the same time for any data. Lanes that do not exist count as holding 0.
    fn native_match<T: DeviceInt>(self, value: T) -> u32 {
        let (bits, mut lanes) = (i::cast::<T, u64>(value), u32::MAX);
        #[unroll]
        for bit in 0..T::WIDTH {
            // The bit is left in its place, since one instruction can then test them all.
            let vote = (bits >> (bit & 32)) as u32 & (1 << (bit & 31));
            lanes &= i::ballot(vote) ^ i::select(vote == 0, u32::MAX, 0);
        }
        lanes
    }

    fn meet_lanes(self) {
        if i::has_shuffles() { i::warp_barrier() } else { i::collective() }
    }

    fn meet(self) {
        i::collective();
    }

    fn finish_with_slots(self) {
        i::barrier();
    }

    fn write_slot<T: DeviceType>(self, item: usize, value: T) {
        *i::scratch(item) = value;
    }

    fn read_slot<T: DeviceType>(self, item: usize) -> T {
        *i::scratch(item)
    }
}

// The host executor runs one group at a time on a thread.
thread_local! {
    static SLOTS: RefCell<Vec<Option<Box<dyn Any>>>> = const { RefCell::new(Vec::new()) };
    static ARRIVED: Cell<usize> = const { Cell::new(0) };
}

const SOME_MISSING: &str = "only some work-items of the group reached this barrier";

impl NdItem {
    fn place_in_group(self) -> ([usize; 3], [usize; 3]) {
        (
            std::array::from_fn(|dimension| self.local_id(dimension)),
            std::array::from_fn(|dimension| self.local_size(dimension)),
        )
    }

    fn has_shuffles(self) -> bool {
        false
    }

    #[track_caller]
    fn native_shuffle<T: DeviceType>(self, value: T, from: usize) -> T {
        self.exchange(value, from)
    }

    #[track_caller]
    fn native_ballot(self, vote: u32) -> u32 {
        self.lanes_with(vote != 0, true)
    }

    #[track_caller]
    fn native_match<T: DeviceInt>(self, value: T) -> u32 {
        self.lanes_with(value, value)
    }

    /// The second barrier keeps the next meeting from resetting the count while others still read it.
    #[track_caller]
    fn meet_lanes(self) {
        self.meet();
        self.finish_with_slots();
    }

    /// Counts who comes, since the executor lets a barrier pass without those that have returned.
    #[track_caller]
    fn meet(self) {
        ARRIVED.set(0);
        host::barrier();
        ARRIVED.set(ARRIVED.get() + 1);
        host::barrier();
        assert!(ARRIVED.get() == self.local_linear_size(), "{SOME_MISSING}");
    }

    /// Unlike a kernel's barrier, it completes no asynchronous copy, as a shuffle or a matrix unit would not.
    #[track_caller]
    pub(crate) fn finish_with_slots(self) {
        host::barrier();
    }

    fn write_slot<T: DeviceType>(self, item: usize, value: T) {
        SLOTS.with_borrow_mut(|slots| {
            slots.resize_with(slots.len().max(item + 1), || None);
            slots[item] = Some(Box::new(value));
        });
    }

    #[track_caller]
    pub(crate) fn read_slot<T: DeviceType>(self, item: usize) -> T {
        SLOTS.with_borrow(|slots| slots.get(item)?.as_ref()?.downcast_ref().copied()).expect(SOME_MISSING)
    }
}
