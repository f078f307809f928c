//! What one work-item has combined so far.

use super::Operation;
use crate::AtomicNumber;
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

impl<T: AtomicNumber> Total<T> {
    /// The total of no values.
    pub fn new<Op: Operation>() -> Self {
        Self { recent: Op::identity(), earlier: T::zero(), lost: T::zero(), count: 0 }
    }

    /// Combines the total into the host's copy of a reducer's target.
    pub fn commit_on_host<Op: Operation>(&self, target: &mut T) {
        *target = Op::apply(*target, self.value::<Op>());
    }
}

#[device(crate = crate)]
impl<T: AtomicNumber> Total<T> {
    pub(super) fn combine<Op: Operation>(&mut self, value: T) {
        self.recent = Op::apply(self.recent, value);
        if const { Op::IS_SUM && T::IS_FLOAT } {
            self.count = self.count.wrapping_add(1);
            if self.count.is_multiple_of(BLOCK_LEN) {
                self.end_block();
            }
        }
    }

    pub(super) fn value<Op: Operation>(&self) -> T {
        if const { Op::IS_SUM && T::IS_FLOAT } { self.earlier + self.lost + self.recent } else { self.recent }
    }

    /// One step of Kahan's summation.
    ///
    /// By algebra `lost` is zero, and `fast_math` lets a driver conclude that. It does not see through the two
    /// choices below, which change no finite number. The second also keeps an infinite sum from becoming NaN.
    fn end_block(&mut self) {
        let block = self.recent + self.lost;
        let sum = self.earlier + block;
        let capped = if sum < T::ATOMIC_GREATEST_FINITE { sum } else { T::ATOMIC_GREATEST_FINITE };
        let gained = capped - self.earlier;
        let is_finite = T::ATOMIC_LEAST < gained && gained < T::ATOMIC_GREATEST;
        self.lost = if is_finite { block - gained } else { T::zero() };
        self.earlier = sum;
        self.recent = T::zero();
    }
}
