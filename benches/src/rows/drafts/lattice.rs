//! What the lattice Boltzmann drafts share. Each direction's populations lie together, one plane after another.

use super::harness::{Input, between};
use crate::bench::Bench;
use anyhow::Result;
use rayon::prelude::*;

pub const RELAXATION: f32 = 1.6;

/// A fluid that is nearly at rest.
pub fn random_populations(bench: &Bench, weights: &[f32], cells: usize) -> Result<Input<f32>> {
    Input::random(bench, weights.len() * cells, |random, i| weights[i / cells] * between(random, 0.9, 1.1))
}

/// Fills all `Q` planes with rayon, from each cell's column and row.
pub fn each_site<const Q: usize>(width: usize, site: impl Fn(usize, usize) -> [f32; Q] + Sync) -> impl Fn(&mut [f32]) {
    move |out| {
        let cells = out.len() / Q;
        let mut planes: Vec<_> = out.chunks_mut(cells).map(|plane| plane.chunks_mut(width)).collect();
        let next_row = |_| std::array::from_fn(|q| planes[q].next().expect("a plane has whole rows"));
        let rows: Vec<[&mut [f32]; Q]> = (0..cells / width).map(next_row).collect();
        rows.into_par_iter().enumerate().for_each(|(y, mut row)| {
            for x in 0..width {
                row.iter_mut().zip(site(x, y)).for_each(|(plane, population)| plane[x] = population);
            }
        });
    }
}
