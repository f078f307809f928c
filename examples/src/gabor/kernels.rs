//! The device code of the filter bank.
//!
//! [`cut_bands`] lays the image out once, so that [`filter_tiles`] meets no edges and only constant strides. There,
//! one work-group filters one tile: along the rows into local memory, then along the columns into the result.

use super::filter::{Filter, MAX_RADIUS, STEP};
use super::geometry::{Point, Size};
use cl_runtime::prelude::*;

pub const TILE_WIDTH: usize = 16;
pub const TILE_HEIGHT: usize = 128;
/// How far a band reaches past its tiles, both ways together: the widest filter, in whole steps.
pub const MARGINS: usize = 64;
pub const BAND_HEIGHT: usize = TILE_HEIGHT + MARGINS;

/// How many neighbouring outputs a work-item keeps in registers in the row pass, and in the column pass.
const ROW_RUN: usize = 8;
const COLUMN_RUN: usize = 16;
pub const GROUP_SIZE: usize = TILE_WIDTH * TILE_HEIGHT / COLUMN_RUN;

/// One column of a band, which is the part of the mirrored image that a row of tiles depends on.
pub type BandColumn = [f32; BAND_HEIGHT];
/// A row of a tile after the row pass: real parts, then imaginary parts. An odd length avoids bank conflicts.
type TileRow = [f32; 2 * TILE_WIDTH + 1];

/// The responses of all filters at one pixel.
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct GaborFeature {
    /// The response of each filter, by scale and then by orientation.
    pub data: [Complex<f32>; 40],
}

/// The index that `shifted - MAX_RADIUS` lands on when an axis is mirrored again and again: c b a | a b c | c b a.
#[device]
pub fn mirror(shifted: usize, length: usize) -> usize {
    if shifted >= MAX_RADIUS && shifted - MAX_RADIUS < length {
        return shifted - MAX_RADIUS;
    }
    let period = 2 * length;
    let phase = (shifted + (period - 1) * MAX_RADIUS) % period;
    phase.min(period - 1 - phase)
}

/// The pixel at `(x - MAX_RADIUS, y - MAX_RADIUS)` of the mirrored image.
#[device]
fn mirrored_pixel(pixels: &[f32], size: Size, x: usize, y: usize) -> f32 {
    pixels[mirror(y, size.height) * size.width + mirror(x, size.width)]
}

/// Runs over `[BAND_HEIGHT, columns of a band, bands]`.
#[kernel]
pub fn cut_bands(it: Item, pixels: &[f32], size: Size, origin: Point, bands: &mut [BandColumn]) {
    let (row, column, band) = (it.global_id(0), it.global_id(1), it.global_id(2));
    let pixel = mirrored_pixel(pixels, size, origin.x + column, origin.y + band * TILE_HEIGHT + row);
    bands[band * it.global_size(1) + column][row] = pixel;
}

/// `sum + tap * sample`. The taps of a filter without a `WAVE` are real, which halves the work. Folding the symmetric
/// taps would not: a pair of complex ones would still cost four operations.
#[device]
fn add_tap<const WAVE: bool>(sum: Complex<f32>, tap: Complex<f32>, sample: f32) -> Complex<f32> {
    Complex::new(tap.re.mul_add(sample, sum.re), if WAVE { tap.im.mul_add(sample, sum.im) } else { 0.0 })
}

/// Filters a line of samples at `RUN` neighbouring positions. `load(k)` gives the samples from `k` on.
///
/// The samples slide through registers, so that each is loaded once and then used `RUN` times.
#[device]
fn filter_run<const RUN: usize, const WAVE: bool>(
    taps: &[[Complex<f32>; STEP]],
    load: impl Fn(usize) -> [f32; STEP],
) -> [Complex<f32>; RUN] {
    let mut sums = [Complex::new(0.0, 0.0); RUN];
    let mut window = [0.0; RUN];
    #[unroll]
    for part in 0..RUN / STEP {
        let samples = load(part * STEP);
        #[unroll]
        for k in 0..STEP {
            window[part * STEP + k] = samples[k];
        }
    }
    for (step, step_taps) in taps.iter().enumerate() {
        let samples = load(RUN + step * STEP);
        #[unroll]
        for k in 0..STEP {
            let tap = step_taps[k];
            #[unroll]
            for j in 0..RUN {
                sums[j] = add_tap::<WAVE>(sums[j], tap, window[j]);
                window[j] = if j + 1 < RUN { window[(j + 1) % RUN] } else { samples[k] };
            }
        }
    }
    sums
}

/// Element `index` of each of the first `STEP` lines.
#[device]
fn across<const N: usize>(lines: &[[f32; N]], index: usize) -> [f32; STEP] {
    let mut samples = [0.0; STEP];
    #[unroll]
    for k in 0..STEP {
        samples[k] = lines[k][index];
    }
    samples
}

/// Writes the magnitudes of `filters[group_id(2)]` into its plane, for the tile at `group_id(0), group_id(1)`.
///
/// A filter with waves along both axes gives the plane of its mirror image too: if the row pass yields `p + iq`, and
/// the column pass turns `p` and `q` into `P` and `Q`, then the two responses are `P + iQ` and `P - iQ`.
#[kernel]
pub fn filter_tiles<const ROW_WAVE: bool, const COLUMN_WAVE: bool>(
    it: NdItem,
    filters: &[Filter],
    bands: &[BandColumn],
    size: Size,
    planes: &mut [f32],
    mut tile: Local<[TileRow; BAND_HEIGHT]>,
) {
    let filter = &filters[it.group_id(2)];
    // Both bounds always hold. Stating them lets the compiler remove checks, which it cannot for a value from memory.
    let steps = (filter.steps as usize).min(filter.row.len());
    let skipped = MAX_RADIUS - (filter.radius as usize).min(MAX_RADIUS);
    let (left, top) = (it.group_id(0) * TILE_WIDTH, it.group_id(1) * TILE_HEIGHT);
    let band_start = it.group_id(1) * (it.group_count(0) * TILE_WIDTH + MARGINS);
    let item = it.local_id(0);

    let runs_per_row = TILE_WIDTH / ROW_RUN;
    for run in (item..(TILE_HEIGHT + steps * STEP) * runs_per_row).step_by(GROUP_SIZE) {
        let (row, column) = (run / runs_per_row, run % runs_per_row * ROW_RUN);
        let first = band_start + skipped + left + column;
        let load = |k: usize| across(&bands[first + k..first + k + STEP], skipped + row);
        let sums = filter_run::<ROW_RUN, ROW_WAVE>(&filter.row[..steps], load);
        #[unroll]
        for j in 0..ROW_RUN {
            tile[row][column + j] = sums[j].re;
            tile[row][TILE_WIDTH + column + j] = sums[j].im;
        }
    }
    it.barrier();

    let (row, column) = (item / TILE_WIDTH * COLUMN_RUN, item % TILE_WIDTH);
    let filter_column = |column: usize| {
        let load = |k: usize| across(&tile[row + k..row + k + STEP], column);
        filter_run::<COLUMN_RUN, COLUMN_WAVE>(&filter.column[..steps], load)
    };
    let p = filter_column(column);
    let q = if ROW_WAVE { filter_column(TILE_WIDTH + column) } else { [Complex::new(0.0, 0.0); COLUMN_RUN] };

    let area = size.width * size.height;
    let (plane, mirror_plane) = (filter.index as usize * area, filter.mirror_index as usize * area);
    #[unroll]
    for j in 0..COLUMN_RUN {
        let (x, y) = (left + column, top + row + j);
        if x < size.width && y < size.height {
            let iq = Complex::new(-q[j].im, q[j].re);
            planes[plane + y * size.width + x] = (p[j] + iq).norm_sqr().sqrt();
            if ROW_WAVE && COLUMN_WAVE {
                planes[mirror_plane + y * size.width + x] = (p[j] - iq).norm_sqr().sqrt();
            }
        }
    }
}

/// Runs over `[FILTERS, points]`.
#[kernel]
pub fn sample_jets(
    it: Item,
    filters: &[Filter],
    pixels: &[f32],
    size: Size,
    points: &[Point],
    jets: &mut [GaborFeature],
) {
    let filter = &filters[it.global_id(0)];
    let point = points[it.global_id(1)];
    let radius = filter.radius as usize;
    let (left, top) = (point.x + MAX_RADIUS - radius, point.y + MAX_RADIUS - radius);
    let mut response = Complex::new(0.0, 0.0);
    for j in 0..2 * radius + 1 {
        let mut row = Complex::new(0.0, 0.0);
        for k in 0..2 * radius + 1 {
            row += filter.row[k / STEP][k % STEP] * mirrored_pixel(pixels, size, left + k, top + j);
        }
        response += filter.column[j / STEP][j % STEP] * row;
    }
    jets[it.global_id(1)].data[it.global_id(0)] = response;
}
