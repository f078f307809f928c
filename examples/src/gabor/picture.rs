//! Grey images on the host.

use super::geometry::{Point, Size};
use anyhow::{Result, bail, ensure};
use std::f32::consts::TAU;

/// The most pixels an image may have: 16384 x 16384, which is 1 GiB of `f32`.
const MAX_PIXELS: usize = 1 << 28;
/// Above this, sums of squared responses could overflow `f32`.
const MAX_VALUE: f32 = 1e15;

/// A grey image with 0 for black and 1 for white. It has at least one pixel, and all are finite.
pub struct Picture {
    size: Size,
    pixels: Vec<f32>,
}

impl Picture {
    /// Takes `pixels` row by row.
    pub fn new(size: Size, pixels: Vec<f32>) -> Result<Self> {
        Self::check_size(size)?;
        ensure!(pixels.len() == size.area(), "{} pixels do not make an image of {size}", pixels.len());
        if let Some(index) = pixels.iter().position(|value| !(-MAX_VALUE..=MAX_VALUE).contains(value)) {
            let point = Point { x: index % size.width, y: index / size.width };
            bail!("pixel {point} is {:e}; values must be finite and within {MAX_VALUE:e} of zero", pixels[index]);
        }
        Ok(Self { size, pixels })
    }

    pub(super) fn check_size(size: Size) -> Result<()> {
        let pixels = size.width.saturating_mul(size.height);
        ensure!(pixels > 0, "the image is empty ({size})");
        ensure!(pixels <= MAX_PIXELS, "the image is too large ({size}); the limit is {MAX_PIXELS} pixels");
        Ok(())
    }

    /// A test card with every direction and frequency: a star of spokes, inside rings that narrow outwards.
    pub fn demo() -> Self {
        let size = Size::square(512);
        let shade = |point: Point| {
            let (x, y) = (point.x as f32 - 255.5, point.y as f32 - 255.5);
            let radius = x.hypot(y);
            let wave = match radius {
                ..12.0 => 0.0,
                ..130.0 => (44.0 * y.atan2(x)).cos(),
                ..140.0 => 0.0,
                ..250.0 => (TAU * 2.4 * ((radius - 140.0) / 52.0).exp()).cos(),
                _ => 0.0,
            };
            0.5 + 0.5 * wave
        };
        Self { size, pixels: size.points().map(shade).collect() }
    }

    /// The image's size.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The pixels, row by row.
    pub fn pixels(&self) -> &[f32] {
        &self.pixels
    }
}
