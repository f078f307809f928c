//! A 5 x 5 filter of an image, with coordinates clamped at the edges.

use super::harness::{Input, each_cell, plane, uint, within};
use crate::bench::Bench;
use crate::data::random;
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use cl_runtime::prelude::*;

#[device]
fn filtered(x: usize, y: usize, width: usize, height: usize, weights: &[f32], image: &[f32]) -> f32 {
    let mut sum = 0.0;
    for dy in -2..=2 {
        for dx in -2..=2 {
            let column = (x as i32 + dx).clamp(0, width as i32 - 1) as usize;
            let row = (y as i32 + dy).clamp(0, height as i32 - 1) as usize;
            sum += weights[((dy + 2) * 5 + dx + 2) as usize] * image[row * width + column];
        }
    }
    sum
}

#[kernel]
fn convolve(it: Item, width: usize, height: usize, weights: &[f32], image: &[f32], out: &mut [f32]) {
    let (x, y) = (it.global_id(0), it.global_id(1));
    out[y * width + x] = filtered(x, y, width, height, weights, image);
}

pub fn run(bench: &Bench) -> Result<()> {
    let (width, height) = (bench.raw.size(8000, 1600), bench.raw.size(6000, 1200));
    let (weights, image) = (Input::new(bench, random(25))?, Input::new(bench, random(width * height))?);
    let on_host = each_cell(width, |x, y| filtered(x, y, width, height, &weights.host, &image.host));
    let inputs = [uint(width), uint(height), weights.for_c(), image.for_c()];
    let subject =
        Subject::new("5 x 5 filter", format!("{width} x {height}"), Work::Bytes(2 * size_of_val(&*image.host)));
    Row::new(bench, subject, width * height, on_host, within(0.0))
        .against_guarded_c(plane(include_str!("filter_5x5.cl"), "convolve", &inputs, [width, height]))?
        .run(|out| bench.queue.parallel_for([width, height], convolve(width, height, &weights.ours, &image.ours, out)))
}
