//! The statistics and thumbnails of the 40 magnitude planes, gathered one region at a time.
//!
//! The device sums up small cells in `f32`, which loses next to nothing, and the host merges the cells in `f64`.

use super::bank::{Bank, DeviceImage};
use super::filter::FILTERS;
use super::geometry::{Region, Size};
use anyhow::Result;
use cl_runtime::prelude::*;

/// The most that is filtered at once. Its 40 planes take 80 MiB, which every OpenCL device can allocate.
pub const REGION: Size = Size { width: 1024, height: 512 };
/// A power of two that divides `REGION`, so that no cell straddles two regions or two pixels of a thumbnail.
const MAX_CELL_SIDE: usize = 32;
const MAX_THUMBNAIL_SIDE: usize = 256;

#[derive(Clone, Copy, Default, DeviceType)]
struct Cell {
    mean: f32,
    squared_deviations: f32,
}

/// Runs over `[columns of cells, rows of cells, planes]`.
#[kernel]
fn measure_cells(it: Item, planes: &[f32], size: Size, side: usize, cells: &mut [Cell]) {
    let (column, row, plane) = (it.global_id(0), it.global_id(1), it.global_id(2));
    let (left, top) = (column * side, row * side);
    let (width, height) = (side.min(size.width - left), side.min(size.height - top));
    let first = (plane * size.height + top) * size.width + left;

    let mean = sum_over(&planes[first..], size.width, width, height, |value| value) / (width * height) as f32;
    let squared_deviations =
        sum_over(&planes[first..], size.width, width, height, |value| (value - mean) * (value - mean));
    cells[(plane * it.global_size(1) + row) * it.global_size(0) + column] = Cell { mean, squared_deviations };
}

/// Sums each row by itself, which keeps rounding errors from piling up.
#[device]
fn sum_over(values: &[f32], stride: usize, width: usize, height: usize, term: impl Fn(f32) -> f32) -> f32 {
    let mut total = 0.0;
    for y in 0..height {
        total += values[y * stride..y * stride + width].iter().map(|&value| term(value)).sum::<f32>();
    }
    total
}

/// Running sums over a set of magnitudes.
#[derive(Clone, Copy, Default)]
pub struct Moments {
    count: f64,
    sum: f64,
    sum_of_squares: f64,
}

impl Moments {
    fn add(&mut self, cell: Cell, count: usize) {
        let (count, mean) = (count as f64, f64::from(cell.mean));
        self.count += count;
        self.sum += count * mean;
        self.sum_of_squares += count * mean * mean + f64::from(cell.squared_deviations);
    }

    pub fn mean(self) -> f64 {
        self.sum / self.count
    }

    /// The population's standard deviation.
    pub fn deviation(self) -> f64 {
        (self.sum_of_squares / self.count - self.mean().powi(2)).max(0.0).sqrt()
    }
}

/// What is kept of one filter's magnitudes.
#[derive(Clone)]
pub struct PlaneSummary {
    pub whole: Moments,
    /// The magnitudes under each pixel of the thumbnail, row by row.
    pub thumbnail: Vec<Moments>,
}

pub struct Summary {
    pub planes: Vec<PlaneSummary>,
    pub thumbnail_size: Size,
}

impl Summary {
    /// Filters all of `image`. The bank must have room for the part of [`REGION`] that the image fills.
    pub fn compute(queue: &Queue, bank: &mut Bank, image: &DeviceImage) -> Result<Self> {
        let size = image.size();
        let shrink = size.width.max(size.height).div_ceil(MAX_THUMBNAIL_SIDE).next_power_of_two();
        let thumbnail_size = size.in_blocks(Size::square(shrink));
        let cell_size = Size::square(shrink.min(MAX_CELL_SIDE));
        let empty =
            PlaneSummary { whole: Moments::default(), thumbnail: vec![Moments::default(); thumbnail_size.area()] };
        let mut planes = vec![empty; FILTERS];

        for region in size.blocks(REGION) {
            let grid = region.size.in_blocks(cell_size);
            let mut cells = queue.filled(FILTERS * grid.area(), Cell::default())?;
            let kernel = measure_cells(bank.magnitudes(image, region)?, region.size, cell_size.width, &mut cells);
            queue.parallel_for([grid.width, grid.height, FILTERS], kernel)?;

            for (plane, cells) in planes.iter_mut().zip(cells.to_vec()?.chunks(grid.area())) {
                for (Region { origin, size }, &cell) in region.size.blocks(cell_size).zip(cells) {
                    let (x, y) = ((region.origin.x + origin.x) / shrink, (region.origin.y + origin.y) / shrink);
                    plane.thumbnail[y * thumbnail_size.width + x].add(cell, size.area());
                    plane.whole.add(cell, size.area());
                }
            }
        }
        Ok(Self { planes, thumbnail_size })
    }
}
