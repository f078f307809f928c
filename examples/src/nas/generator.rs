//! The benchmarks' random numbers: `x <- 5^13 x mod 2^46`.

use cl_runtime::prelude::*;

const MULTIPLIER: u64 = 1_220_703_125;
const MODULUS: u64 = 1 << 46;

/// A place in the sequence. Each work-item starts from the seed and [skips](Self::skip) to its own share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, DeviceType)]
pub struct Generator {
    state: u64,
}

#[device]
impl Generator {
    /// The start of the sequence for `seed`, which is not itself one of the numbers.
    pub fn new(seed: u64) -> Self {
        Self { state: seed % MODULUS }
    }

    /// Steps, and gives the new `x / 2^46`.
    pub fn next_f64(&mut self) -> f64 {
        self.state = product(self.state, MULTIPLIER);
        self.state as f64 / MODULUS as f64
    }

    /// Passes over `count` numbers, in time logarithmic in `count`.
    pub fn skip(&mut self, mut count: u64) {
        let mut power = MULTIPLIER;
        while count > 0 {
            if count % 2 == 1 {
                self.state = product(self.state, power);
            }
            (power, count) = (product(power, power), count / 2);
        }
    }
}

/// The modulus divides 2^64, so what wraps away does not matter.
#[device]
fn product(a: u64, b: u64) -> u64 {
    a.wrapping_mul(b) % MODULUS
}
