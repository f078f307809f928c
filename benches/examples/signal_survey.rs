//! A small program such as a user would write, whose builds `cargo xtask compile-time` measures.
//!
//! It smooths a noisy signal by convolution, finds the peaks, and summarises them. With the argument `convolve`, it
//! only convolves two constants.

use cl_algorithms::random::Philox;
use cl_algorithms::{Fft, Matrix, MatrixMut, MatrixSize};
use cl_runtime::Result;
use cl_runtime::prelude::*;

const SAMPLES: usize = 1 << 16;
/// The benchmark edits this number.
const SEED: u64 = 1;
const BINS: usize = 16;

#[derive(Clone, Copy, Debug, DeviceType)]
struct Peak {
    position: u32,
    height: f32,
    is_summit: bool,
}

#[kernel]
fn noisy_wave(it: Item, seed: u64, signal: &mut [Complex<f32>]) {
    let i = it.global_id(0);
    let mut random = Philox::new(seed, i as u64);
    let wave = (i as f32 * 0.01).sin() * (i as f32 * 0.0003).cos();
    signal[i] = Complex::new(wave + 0.2 * random.normal::<f32>(), 0.0);
}

#[kernel]
fn gaussian(it: Item, width: f32, window: &mut [Complex<f32>]) {
    let i = it.global_id(0);
    let distance = i.min(window.len() - i) as f32 / width;
    let weight = (-0.5 * distance * distance).exp() / (width * std::f32::consts::TAU.sqrt());
    window[i] = Complex::new(weight, 0.0);
}

#[kernel]
fn find_summits(it: Item, signal: &[f32], peaks: &mut [Peak]) {
    let i = it.global_id(0);
    let before = signal[i.saturating_sub(1)];
    let after = signal[(i + 1).min(signal.len() - 1)];
    let height = signal[i];
    peaks[i] = Peak { position: i as u32, height, is_summit: height > before && height > after };
}

fn convolve(queue: &Queue, mut a: Buffer<Complex<f32>>, mut b: Buffer<Complex<f32>>) -> Result<Buffer<Complex<f32>>> {
    let plan = Fft::<f32>::new(queue, [SAMPLES])?;
    plan.forward(&mut a)?;
    plan.forward(&mut b)?;
    let mut product = queue.zeroed(SAMPLES)?;
    cl_algorithms::zip(queue, &a, &b, &mut product, closure!(|a: Complex<f32>, b: Complex<f32>| a * b))?;
    plan.inverse(&mut product)?;
    Ok(product)
}

fn smoothed_signal(queue: &Queue) -> Result<Buffer<f32>> {
    let mut signal = queue.zeroed(SAMPLES)?;
    let mut window = queue.zeroed(SAMPLES)?;
    queue.parallel_for(SAMPLES, noisy_wave(SEED, &mut signal))?;
    queue.parallel_for(SAMPLES, gaussian(25.0, &mut window))?;

    let mut smoothed = queue.zeroed(SAMPLES)?;
    cl_algorithms::map(queue, &convolve(queue, signal, window)?, &mut smoothed, closure!(|z: Complex<f32>| z.re))?;
    Ok(smoothed)
}

fn highest_peaks(queue: &Queue, signal: &Buffer<f32>) -> Result<Vec<Peak>> {
    let nothing = Peak { position: 0, height: 0.0, is_summit: false };
    let mut candidates = queue.filled(SAMPLES, nothing)?;
    queue.parallel_for(SAMPLES, find_summits(signal, &mut candidates))?;

    let mut peaks = queue.filled(SAMPLES, nothing)?;
    let count = cl_algorithms::filter(queue, &candidates, &mut peaks, closure!(|peak: Peak| peak.is_summit))?;
    let mut peaks = peaks.slice_mut(..count.get(0)?)?;
    cl_algorithms::sort_by_key(queue, &mut peaks, closure!(|peak: Peak| -peak.height))?;
    peaks.to_vec()
}

/// The sample by which half of the energy has come.
fn middle_of_energy(queue: &Queue, signal: &Buffer<f32>) -> Result<usize> {
    let mut squares = queue.zeroed(SAMPLES)?;
    cl_algorithms::map(queue, signal, &mut squares, closure!(|x: f32| x * x))?;
    let total = cl_algorithms::sum(queue, &squares)?.get(0)?;

    let mut so_far = queue.zeroed(SAMPLES)?;
    cl_algorithms::inclusive_scan(queue, &squares, &mut so_far, closure!(|a: f32, b: f32| a + b))?;
    Ok(so_far.to_vec()?.partition_point(|energy| *energy < total / 2.0))
}

/// How each part of the signal resembles each other one.
fn correlations(queue: &Queue, signal: &Buffer<f32>) -> Result<Vec<f32>> {
    let parts = Matrix::new(signal, MatrixSize { rows: BINS, columns: SAMPLES / BINS })?;
    let mut products = queue.zeroed(BINS * BINS)?;
    let target = MatrixMut::new(&mut products, MatrixSize { rows: BINS, columns: BINS })?;
    cl_algorithms::gemm(queue, 1.0, parts, parts.transposed(), 0.0, target)?;
    products.to_vec()
}

fn main() -> Result<()> {
    let queue = Queue::new()?;
    if std::env::args().any(|argument| argument == "convolve") {
        let ones = || queue.filled(SAMPLES, Complex::new(1.0, 0.0));
        println!("{}", convolve(&queue, ones()?, ones()?)?.get(0)?);
        return Ok(());
    }

    let signal = smoothed_signal(&queue)?;
    let peaks = highest_peaks(&queue, &signal)?;
    println!("It has {} peaks.", peaks.len());
    for peak in peaks.iter().take(3) {
        println!("One of {} is at {}.", peak.height, peak.position);
    }
    println!("Half of its energy has come by sample {}.", middle_of_energy(&queue, &signal)?);
    println!("Its first part resembles the others by {:?}.", &correlations(&queue, &signal)?[..BINS]);
    Ok(())
}
