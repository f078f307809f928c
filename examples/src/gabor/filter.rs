//! The taps of the filters. Each filter is the product of a row filter and a column filter.

use cl_runtime::prelude::*;
use std::f64::consts::{LN_2, PI, SQRT_2, TAU};

/// The number of frequencies.
pub const SCALES: usize = 5;
/// The number of directions at each frequency.
pub const ORIENTATIONS: usize = 8;
/// The number of filters. Filter `scale * ORIENTATIONS + orientation` has that scale and orientation.
pub const FILTERS: usize = SCALES * ORIENTATIONS;

/// The radius of the widest filter.
pub const MAX_RADIUS: usize = 27;
/// The kernels apply this many taps in one unrolled step.
pub const STEP: usize = 8;
const MAX_STEPS: usize = (2 * MAX_RADIUS + 1).div_ceil(STEP);

/// Tap `k` weighs the sample at offset `k - radius` from the output. Taps past `2 * radius` are zero.
type Taps = [[Complex<f32>; STEP]; MAX_STEPS];

#[derive(Clone, Copy, DeviceType)]
pub struct Filter {
    pub row: Taps,
    pub column: Taps,
    pub radius: u32,
    /// How many of the steps in `row` and `column` hold taps.
    pub steps: u32,
    /// This filter's place in the bank.
    pub index: u32,
    /// The place of the filter at angle `pi - t`, whose row filter is the conjugate of this one's.
    pub mirror_index: u32,
}

impl Filter {
    pub fn new(scale: usize, orientation: usize) -> Self {
        let frequency = 0.25 / SQRT_2.powi(scale as i32);
        let sigma = 3.0 * (LN_2 / 2.0).sqrt() / (PI * frequency);
        let (sin, cos) = (PI * orientation as f64 / ORIENTATIONS as f64).sin_cos();
        let radius = (3.0 * sigma * cos.abs().max(sin.abs())).ceil() as usize;
        Self {
            row: taps(radius, sigma, frequency * cos),
            column: taps(radius, sigma, frequency * sin),
            radius: radius as u32,
            steps: (2 * radius + 1).div_ceil(STEP) as u32,
            index: (scale * ORIENTATIONS + orientation) as u32,
            mirror_index: (scale * ORIENTATIONS + (ORIENTATIONS - orientation) % ORIENTATIONS) as u32,
        }
    }
}

fn taps(radius: usize, sigma: f64, frequency: f64) -> Taps {
    let mut taps = Taps::default();
    for (k, tap) in taps.as_flattened_mut()[..=2 * radius].iter_mut().enumerate() {
        // A convolution weighs the sample at offset d by the filter's value at -d.
        let x = radius as f64 - k as f64;
        let envelope = (-x * x / (2.0 * sigma * sigma)).exp() / (TAU.sqrt() * sigma);
        let value = Complex::from_polar(envelope, TAU * frequency * x);
        *tap = Complex::new(value.re as f32, value.im as f32);
    }
    taps
}
