//! A 3 x 3 median filter by a sorting network. The border is copied.

use super::harness::{Input, each_cell, plane, uint, within};
use crate::bench::Bench;
use crate::data::random;
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use cl_runtime::prelude::*;

/// The exchanges that leave the median of nine in the middle.
#[rustfmt::skip]
const NETWORK: [(usize, usize); 19] = [
    (1, 2), (4, 5), (7, 8), (0, 1), (3, 4), (6, 7), (1, 2), (4, 5), (7, 8), (0, 3),
    (5, 8), (4, 7), (3, 6), (1, 4), (2, 5), (4, 7), (4, 2), (6, 4), (4, 2),
];

#[device]
fn median_at(x: usize, y: usize, n: usize, image: &[f32]) -> f32 {
    if x == 0 || y == 0 || x == n - 1 || y == n - 1 {
        return image[y * n + x];
    }
    let mut window: [f32; 9] = std::array::from_fn(|k| image[(y + k / 3 - 1) * n + x + k % 3 - 1]);
    for (a, b) in NETWORK {
        if window[a] > window[b] {
            window.swap(a, b);
        }
    }
    window[4]
}

#[kernel]
fn despeckle(it: Item, n: usize, image: &[f32], out: &mut [f32]) {
    let [x, y] = it.global_ids();
    out[y * n + x] = median_at(x, y, n, image);
}

pub fn run(bench: &Bench) -> Result<()> {
    let n = bench.raw.size(8192, 2048);
    let image = Input::new(bench, random(n * n))?;
    let subject = Subject::new("3 x 3 median", format!("{n}^2"), Work::Bytes(2 * n * n * size_of::<f32>()));
    Row::new(bench, subject, n * n, each_cell(n, |x, y| median_at(x, y, n, &image.host)), within(0.0))
        .against_c(plane(include_str!("median.cl"), "despeckle", &[uint(n), image.for_c()], [n, n]))?
        .run(|out| bench.queue.parallel_for([n, n], despeckle(n, &image.ours, out)))
}
