//! Random numbers for the Monte Carlo drafts: a linear congruential stream for each work-item.

use cl_runtime::prelude::*;

#[device]
pub struct Generator {
    state: u64,
}

#[device]
impl Generator {
    pub fn new(seed: u32, stream: usize) -> Self {
        let mixed = (seed as u64 + stream as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        Self { state: mixed ^ (mixed >> 29) }
    }

    /// At least 0, and below 1.
    pub fn uniform(&mut self) -> f32 {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 40) as f32 / (1 << 24) as f32
    }
}
