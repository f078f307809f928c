//! The filter bank on a CPU, where one work-item filters a strip of the image with a vector of columns at a time.

use super::filter::{Filter, MAX_RADIUS, MAX_STEPS, STEP};
use super::geometry::{Region, Size};
use super::kernels::{add_tap, mirror};
use cl_runtime::prelude::*;

pub const STRIP: Size = Size { width: WIDTH, height: 256 };
const WIDTH: usize = 64;
const MAX_TAPS: usize = MAX_STEPS * STEP;

/// A row of a strip, with its real parts apart from its imaginary parts.
#[derive(Clone, Copy, DeviceType)]
pub struct Row {
    re: [f32; WIDTH],
    im: [f32; WIDTH],
}

/// Filters each column `x`, whose sample for tap `k` is `sample(k, x)`.
#[device]
#[allow(clippy::needless_range_loop, reason = "the index is also the tap's offset")]
fn filter_across<const WAVE: bool>(taps: &[[Complex<f32>; STEP]], sample: impl Fn(usize, usize) -> f32) -> Row {
    let mut sums = Row { re: [0.0; WIDTH], im: [0.0; WIDTH] };
    for (step, step_taps) in taps.iter().enumerate() {
        let step_taps = *step_taps;
        for x in 0..WIDTH {
            let mut sum = Complex::new(sums.re[x], sums.im[x]);
            #[unroll]
            for k in 0..STEP {
                sum = add_tap::<WAVE>(sum, step_taps[k], sample(step * STEP + k, x));
            }
            (sums.re[x], sums.im[x]) = (sum.re, sum.im);
        }
    }
    sums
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
#[kernel]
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
    let steps = (filter.steps as usize).min(MAX_STEPS);
    let skipped = MAX_RADIUS - (filter.radius as usize).min(MAX_RADIUS);
    let (left, top) = (it.group_id(0) * STRIP.width, it.group_id(1) * STRIP.height);
    let (width, height) = (STRIP.width.min(size.width - left), STRIP.height.min(size.height - top));
    let lead = steps * STEP - 1;

    for row in 0..lead + height {
        let y = mirror(origin.y + top + skipped + row, image.height);
        let run = mirrored_run(&pixels[y * image.width..][..image.width], origin.x + left + skipped);
        recent[row % MAX_TAPS] = filter_across::<ROW_WAVE>(&filter.row[..steps], |k, x| run[k + x]);
        let Some(done) = row.checked_sub(lead) else { continue };

        let p = filter_across::<COLUMN_WAVE>(&filter.column[..steps], |k, x| recent[(done + k) % MAX_TAPS].re[x]);
        let q_taps = &filter.column[..if ROW_WAVE { steps } else { 0 }];
        let q = filter_across::<COLUMN_WAVE>(q_taps, |k, x| recent[(done + k) % MAX_TAPS].im[x]);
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
