//! The filter bank on a CPU, where one work-item filters a strip of the image with a vector of columns at a time.

use super::filter::{Filter, MAX_RADIUS, STEP};
use super::geometry::{Region, Size};
use super::kernels::mirror;
use cl_runtime::prelude::*;

pub const STRIP: Size = Size { width: WIDTH, height: 256 };
const WIDTH: usize = 64;
/// Some drivers make vectors only of loops as short as this.
const LANES: usize = 16;
const MAX_TAPS: usize = 2 * MAX_RADIUS + 1;

/// A row of a strip, with its real parts apart from its imaginary parts.
#[derive(Clone, Copy, DeviceType)]
pub struct Row {
    re: [f32; WIDTH],
    im: [f32; WIDTH],
}

#[device]
impl Row {
    fn zeros() -> Self {
        Self { re: [0.0; WIDTH], im: [0.0; WIDTH] }
    }

    /// Adds a tap's share of the first `WIDTH` samples. The taps of a filter without a `WAVE` are real.
    fn add_tap<const WAVE: bool>(&mut self, tap: Complex<f32>, samples: &[f32]) {
        let samples = &samples[..WIDTH];
        #[unroll]
        for vector in 0..WIDTH / LANES {
            let first = vector * LANES;
            for lane in 0..LANES {
                self.re[first + lane] += tap.re * samples[first + lane];
                if WAVE {
                    self.im[first + lane] += tap.im * samples[first + lane];
                }
            }
        }
    }
}

/// The pixels of `row` from `left - MAX_RADIUS` on, mirrored at its ends.
#[device]
fn mirrored_run(row: &[f32], left: usize) -> [f32; WIDTH + MAX_TAPS] {
    let mut run = [0.0; WIDTH + MAX_TAPS];
    if left >= MAX_RADIUS && left - MAX_RADIUS + run.len() <= row.len() {
        run.copy_from_slice(&row[left - MAX_RADIUS..][..WIDTH + MAX_TAPS]);
    } else {
        for (x, pixel) in run.iter_mut().enumerate() {
            *pixel = row[mirror(left + x, row.len())];
        }
    }
    run
}

/// Like [`filter_tiles`](super::kernels::filter_tiles), for the strip at `group_id(0), group_id(1)` and groups of one.
///
/// It goes down the strip, and `recent` keeps those results of the row pass that the column pass still needs.
#[kernel(fused)]
pub fn filter_strips<const ROW_WAVE: bool, const COLUMN_WAVE: bool>(
    it: NdItem,
    filters: &[Filter],
    pixels: &[f32],
    image: Size,
    region: Region,
    planes: &mut [f32],
    mut recent: Local<[Row; MAX_TAPS]>,
) {
    let (filter, Region { origin, size }) = (&filters[it.group_id(2)], region);
    let radius = (filter.radius as usize).min(MAX_RADIUS);
    let (skipped, lead) = (MAX_RADIUS - radius, 2 * radius);
    let (left, top) = (it.group_id(0) * STRIP.width, it.group_id(1) * STRIP.height);
    let (width, height) = (STRIP.width.min(size.width - left), STRIP.height.min(size.height - top));

    for row in 0..lead + height {
        let y = mirror(origin.y + top + skipped + row, image.height);
        let run = mirrored_run(&pixels[y * image.width..][..image.width], origin.x + left + skipped);
        let mut filtered = Row::zeros();
        for k in 0..lead + 1 {
            filtered.add_tap::<ROW_WAVE>(filter.row[k / STEP][k % STEP], &run[k..]);
        }
        recent[row % MAX_TAPS] = filtered;
        let Some(done) = row.checked_sub(lead) else { continue };

        let (mut p, mut q) = (Row::zeros(), Row::zeros());
        for k in 0..lead + 1 {
            p.add_tap::<COLUMN_WAVE>(filter.column[k / STEP][k % STEP], &recent[(done + k) % MAX_TAPS].re);
        }
        for k in 0..if ROW_WAVE { lead + 1 } else { 0 } {
            q.add_tap::<COLUMN_WAVE>(filter.column[k / STEP][k % STEP], &recent[(done + k) % MAX_TAPS].im);
        }
        let mut write = |index: u32, sign: f32| {
            let start = (index as usize * size.height + top + done) * size.width + left;
            for (x, magnitude) in planes[start..][..width].iter_mut().enumerate() {
                *magnitude = Complex::new(p.re[x] - sign * q.im[x], p.im[x] + sign * q.re[x]).norm_sqr().sqrt();
            }
        };
        write(filter.index, 1.0);
        if ROW_WAVE && COLUMN_WAVE {
            write(filter.mirror_index, -1.0);
        }
    }
}
