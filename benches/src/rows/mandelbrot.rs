//! The Mandelbrot set, written with `Complex`.

use crate::bench::Bench;
use crate::opencl::{Argument, CKernel, Floats, PLANE_GROUPS};
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::{Result, ensure};
use cl_runtime::prelude::*;
use rayon::prelude::*;

const MAX_ITERATIONS: u32 = 256;
const FLOPS_PER_ITERATION: usize = 8;

#[device]
fn escape_time(corner: Complex<f32>, pitch: f32, x: usize, y: usize) -> u32 {
    let c = corner + Complex::new(x as f32, y as f32) * pitch;
    let mut z = Complex::new(0.0f32, 0.0);
    let mut iterations = 0;
    while iterations < MAX_ITERATIONS && z.norm_sqr() <= 4.0 {
        z = z * z + c;
        iterations += 1;
    }
    iterations
}

exact_and_fast! {
    fn mandelbrot | mandelbrot_fast(it: Item, corner: Complex<f32>, pitch: f32, out: &mut [u32]) {
        let (x, y) = (it.global_id(0), it.global_id(1));
        out[y * it.global_size(0) + x] = escape_time(corner, pitch, x, y);
    }
}

/// Orbits near the set's edge are chaotic, so with other rounding a few of them escape at another time.
fn check(floats: Floats, found: &[u32], expected: &[u32]) -> Result<()> {
    let allowed = if floats == Floats::Exact { 0 } else { found.len() / 100 };
    let different = found.iter().zip(expected).filter(|(found, expected)| found != expected).count();
    ensure!(different <= allowed, "{different} of {} pixels differ", found.len());
    ensure!(found.iter().all(|&iterations| iterations <= MAX_ITERATIONS), "a pixel was not written");
    Ok(())
}

pub fn run(bench: &Bench) -> Result<()> {
    let n = bench.raw.size(4096, 512);
    let corner = Complex::new(-2.0 + 0.01 * fastrand::f32(), -1.25 + 0.01 * fastrand::f32());
    let pitch = 2.5 / n as f32;
    let at = |i: usize| escape_time(corner, pitch, i % n, i / n);
    let on_host = |out: &mut [u32]| out.par_iter_mut().enumerate().for_each(|(i, out)| *out = at(i));
    let work = Work::Flops((0..n * n).into_par_iter().map(|i| FLOPS_PER_ITERATION * at(i) as usize).sum());

    for floats in Floats::BOTH {
        let subject = Subject::new(format!("Mandelbrot, {floats}"), format!("{n}^2"), work);
        Row::new(bench, subject, n * n, on_host, |found, expected| check(floats, found, expected))
            .against_c(CKernel {
                source: include_str!("mandelbrot.cl"),
                name: "mandelbrot",
                floats,
                inputs: &[corner.re, corner.im, pitch].map(Argument::Float),
                range: [n, n],
                groups: PLANE_GROUPS,
            })?
            .run(|out| match floats {
                Floats::Exact => bench.queue.parallel_for([n, n], mandelbrot(corner, pitch, out)),
                Floats::Fast => bench.queue.parallel_for([n, n], mandelbrot_fast(corner, pitch, out)),
            })?;
    }
    Ok(())
}
