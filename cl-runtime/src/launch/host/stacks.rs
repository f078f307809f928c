//! Stacks for work-items. They are pooled, because mapping one costs as much as thousands of work-items.

use crate::sync::lock;
use crate::{Error, Result};
use corosensei::stack::DefaultStack;
use std::sync::Mutex;

/// Room for call frames, and for printing a backtrace. Pages that are never touched cost nothing.
const BASE_BYTES: usize = 512 << 10;

/// An unoptimised build keeps a copy of an array for each time that it is moved.
const COPIES: usize = 16;

/// It also copies the value of an expression into a variable, an argument or a result.
const COPIES_OF_VALUES: usize = 4;

/// The stacks of one group of the largest size.
const MAX_POOLED: usize = 1024;

static POOL: Mutex<Vec<DefaultStack>> = Mutex::new(Vec::new());

/// A source of stacks that are large enough for one kernel.
pub(super) struct Stacks {
    bytes: usize,
    /// Kept here until the launch ends, so that its groups do not contend for the pool.
    idle: std::cell::RefCell<Vec<DefaultStack>>,
}

impl Stacks {
    pub(super) fn for_kernel(private_bytes: usize, native_bytes: usize) -> Self {
        let arrays = private_bytes.saturating_mul(COPIES).max(native_bytes.saturating_mul(COPIES_OF_VALUES));
        // Half of the base is for arrays, so that most kernels share one size.
        let bytes = arrays.saturating_add(BASE_BYTES / 2).max(BASE_BYTES);
        Self { bytes, idle: Default::default() }
    }

    pub(super) fn take(&self) -> Result<DefaultStack> {
        let idle = self.idle.borrow_mut().pop();
        match idle.or_else(|| if self.bytes == BASE_BYTES { lock(&POOL).pop() } else { None }) {
            Some(stack) => Ok(stack),
            None => DefaultStack::new(self.bytes).map_err(|_| Error::HostMemory { bytes: self.bytes }),
        }
    }

    pub(super) fn give_back(&self, stack: DefaultStack) {
        self.idle.borrow_mut().push(stack);
    }
}

impl Drop for Stacks {
    fn drop(&mut self) {
        if self.bytes == BASE_BYTES {
            let mut pool = lock(&POOL);
            let room = MAX_POOLED - pool.len();
            pool.extend(self.idle.get_mut().drain(..).take(room));
        }
    }
}
