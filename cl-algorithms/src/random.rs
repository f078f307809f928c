//! Counter-based random numbers, for kernels and the host alike.
//!
//! They pass statistical tests, but are not for cryptography.

use cl_runtime::prelude::*;

const ROUNDS: usize = 10;
const MULTIPLIERS: [u64; 2] = [0xD251_1F53, 0xCD9E_8D57];
const KEY_STEPS: [u32; 2] = [0x9E37_79B9, 0xBB67_AE85];

/// The words in one result of [`philox4x32`].
const BLOCK: u64 = 4;

/// Philox4x32-10, of Salmon, Moraes, Dror and Shaw: four random words for each counter and key.
///
/// ```
/// use cl_algorithms::random::philox4x32;
///
/// assert_eq!(philox4x32([0; 4], [0; 2]), [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8]);
/// ```
#[device]
pub fn philox4x32(counter: [u32; 4], key: [u32; 2]) -> [u32; 4] {
    let (mut words, mut key) = (counter, key);
    #[unroll]
    for _ in 0..ROUNDS {
        let [low0, high0] = halves(MULTIPLIERS[0].wrapping_mul(u64::from(words[0])));
        let [low1, high1] = halves(MULTIPLIERS[1].wrapping_mul(u64::from(words[2])));
        words = [high1 ^ words[1] ^ key[0], low1, high0 ^ words[3] ^ key[1], low0];
        key = [key[0].wrapping_add(KEY_STEPS[0]), key[1].wrapping_add(KEY_STEPS[1])];
    }
    words
}

/// The low half, then the high.
#[device]
fn halves(value: u64) -> [u32; 2] {
    [value as u32, (value >> 32) as u32]
}

/// A generator of random numbers. Making one costs nothing, so each work-item makes its own.
///
/// Every seed has 2⁶⁴ independent streams of 2⁶⁴ words, each word a `u32`. Integers and uniform floats are the same on
/// every device and on the host; normal ones may differ in their last bits.
///
/// A copy repeats the original's numbers, so hand it to a helper as `&mut`. To go on in a later launch, keep it in a
/// buffer, or [`skip`](Self::skip) what has been used.
///
/// ```
/// use cl_algorithms::random::Philox;
/// use cl_runtime::prelude::*;
///
/// #[kernel]
/// fn noise(it: Item, seed: u64, out: &mut [f32]) {
///     let i = it.global_id(0);
///     out[i] = Philox::new(seed, i as u64).uniform();
/// }
///
/// let queue = Queue::new()?;
/// let mut out = queue.zeroed(100)?;
/// queue.parallel_for(100, noise(7, &mut out))?;
/// assert_eq!(out.get(42)?, Philox::new(7, 42).uniform::<f32>());
/// # Ok::<(), cl_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Philox {
    seed: u64,
    stream: u64,
    /// How many words have been taken.
    position: u64,
    /// What is left of the current block, from the front. Moving words up keeps them in registers, as an index would not.
    rest: [u32; 4],
}

#[device]
impl Philox {
    /// The start of a stream. Give each work-item a stream of its own, such as its global id.
    ///
    /// Words `4 n` to `4 n + 3` are [`philox4x32`] of the counter `[n, stream]` and the key `seed`, low halves first.
    pub fn new(seed: u64, stream: u64) -> Self {
        Self { seed, stream, position: 0, rest: [0; 4] }
    }

    /// Passes over `words` words, in constant time. After its last word a stream starts again.
    pub fn skip(&mut self, words: u64) {
        self.position = self.position.wrapping_add(words);
        let taken = self.position % BLOCK;
        if taken > 0 {
            let [_, b, c, d] = self.block();
            self.rest = match taken {
                1 => [b, c, d, 0],
                2 => [c, d, 0, 0],
                _ => [d, 0, 0, 0],
            };
        }
    }

    /// The next word.
    pub fn next_u32(&mut self) -> u32 {
        let [a, b, c, d] = if self.position.is_multiple_of(BLOCK) { self.block() } else { self.rest };
        (self.position, self.rest) = (self.position.wrapping_add(1), [b, c, d, 0]);
        a
    }

    /// The next two words, the first as the low half.
    pub fn next_u64(&mut self) -> u64 {
        u64::from(self.next_u32()) | u64::from(self.next_u32()) << 32
    }

    /// A number in `0..bound`, each exactly as likely. It takes a word, and more with a chance below `bound / 2³²`.
    ///
    /// # Panics
    ///
    /// If `bound` is 0.
    #[track_caller]
    pub fn below_u32(&mut self, bound: u32) -> u32 {
        assert!(bound > 0, "there is no number below 0 to choose");
        loop {
            // Lemire's method. The first test spares nearly every draw the division.
            let (low, high) = self.next_u32().carrying_mul(bound, 0);
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return high;
            }
        }
    }

    /// As [`below_u32`](Self::below_u32), with two words for each try.
    #[track_caller]
    pub fn below_u64(&mut self, bound: u64) -> u64 {
        assert!(bound > 0, "there is no number below 0 to choose");
        loop {
            let (low, high) = self.next_u64().carrying_mul(bound, 0);
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return high;
            }
        }
    }

    /// A number from 0 up to, but never, 1: a multiple of 2⁻²⁴ from one word for `f32`, of 2⁻⁵³ from two for `f64`.
    pub fn uniform<T: DeviceFloat>(&mut self) -> T {
        let steps = if size_of::<T>() == 4 { T::from(self.next_u32() >> 8) } else { T::from(self.next_u64() >> 11) };
        steps.unwrap() * (T::epsilon() / T::from(2).unwrap())
    }

    /// A normal number of mean 0 and deviation 1. It is the first of a [pair](Self::normal_pair).
    pub fn normal<T: DeviceFloat>(&mut self) -> T {
        self.normal_pair::<T>()[0]
    }

    /// Two independent normal numbers, by Box and Muller's method, from two words for `f32` and four for `f64`.
    ///
    /// They reach 6.7 deviations in `f32` and 9.4 in `f64`.
    pub fn normal_pair<T: DeviceFloat>(&mut self) -> [T; 2] {
        let (two, word) = (T::from(2).unwrap(), T::from(1u64 << 32).unwrap());
        // All the bits count here, since the smallest numbers make the tails.
        let (drawn, count) = if size_of::<T>() == 4 {
            (T::from(self.next_u32()), word)
        } else {
            (T::from(self.next_u64()), word * word)
        };
        let positive = (drawn.unwrap() + two.recip()) * count.recip();
        // With `fast_math`, the logarithm of nearly 1 can have either sign.
        let radius = (two * positive.ln().abs()).sqrt();
        let (sin, cos) = (T::PI() * (two * self.uniform::<T>() - T::one())).sin_cos();
        [radius * cos, radius * sin]
    }

    fn block(&self) -> [u32; 4] {
        let ([a, b], [c, d]) = (halves(self.position / BLOCK), halves(self.stream));
        philox4x32([a, b, c, d], halves(self.seed))
    }
}
