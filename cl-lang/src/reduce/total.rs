//! What one work-item has combined so far.

use super::Combine;
use cl_macros::device;

/// A sum of floats adds this many values plainly. Each may lose half of the last bit, so the number bounds the error.
const BLOCK_LEN: u32 = 64;

/// A running total. A sum of floats is kept by blocks, so that its error does not grow with the number of values; every
/// other reduction uses `recent` alone.
#[derive(Clone, Copy, Debug, cl_macros::DeviceType)]
#[device_type(crate = crate)]
#[doc(hidden)]
pub struct Total<T> {
    /// The total of the block that is not yet full.
    recent: T,
    /// The sum of the full blocks.
    earlier: T,
    /// What rounding has left out of `earlier`.
    lost: T,
    /// The number of values, which may wrap.
    count: u32,
}

impl<T: Copy> Total<T> {
    /// The total of no values.
    pub fn new<Op: Combine<T>>() -> Self {
        Self { recent: Op::identity(), earlier: Op::identity(), lost: Op::identity(), count: 0 }
    }

    /// Combines the total into the host's copy of a reducer's target.
    pub fn commit_on_host<Op: Combine<T>>(&self, target: &mut T) {
        *target = Op::combine(*target, self.value::<Op>());
    }
}

#[device(crate = crate)]
impl<T: Copy> Total<T> {
    pub(super) fn combine<Op: Combine<T>>(&mut self, value: T) {
        self.recent = Op::combine(self.recent, value);
        if Op::IS_FLOAT_SUM {
            self.count = self.count.wrapping_add(1);
            if self.count.is_multiple_of(BLOCK_LEN) {
                self.end_block::<Op>();
            }
        }
    }

    pub(super) fn value<Op: Combine<T>>(&self) -> T {
        if Op::IS_FLOAT_SUM { Op::combine(Op::combine(self.earlier, self.lost), self.recent) } else { self.recent }
    }

    /// One step of Kahan's summation.
    fn end_block<Op: Combine<T>>(&mut self) {
        let block = Op::combine(self.recent, self.lost);
        self.lost = Op::rounding_error(self.earlier, block);
        self.earlier = Op::combine(self.earlier, block);
        self.recent = Op::identity();
    }
}
