//! Forward Fourier transforms, out of place, against cuFFT on a GPU and rustfft on a CPU.

use crate::bench::Bench;
use crate::data::random;
use crate::report::{self, Subject, Work};
use crate::timing;
use anyhow::{Result, ensure};
use cl_algorithms::{Fft, RealFft};
use cl_runtime::prelude::*;
use rayon::prelude::*;
use rustfft::{FftNum, FftPlanner};

/// rustfft gets at least this many points in a call.
const TASK_POINTS: usize = 1 << 14;
/// It gets columns as rows, this many at a time.
const COLUMNS: usize = 16;

pub fn run_rows(bench: &Bench) -> Result<()> {
    run::<f32>(bench, "rows", [1024, 1])
}

pub fn run_planes(bench: &Bench) -> Result<()> {
    run::<f32>(bench, "planes", [1024, 1024])
}

pub fn run_others(bench: &Bench) -> Result<()> {
    run::<f32>(bench, "short rows", [64, 1])?;
    run::<f32>(bench, "smooth rows", [1000, 1])?;
    run::<f32>(bench, "short prime rows", [31, 1])?;
    run::<f32>(bench, "prime rows", [1009, 1])?;
    run::<f32>(bench, "long prime rows", [100_003, 1])?;
    run::<f32>(bench, "one long row", [bytes(bench) / size_of::<Complex<f32>>(), 1])?;
    run::<f64>(bench, "f64 rows", [1024, 1])
}

pub fn run_real(bench: &Bench) -> Result<()> {
    const WIDTH: usize = 1024;
    const POINTS: usize = WIDTH / 2 + 1;
    let (queue, numbers) = (&bench.queue, random(bytes(bench) / size_of::<f32>()));
    let (plan, rows) = (RealFft::<f32>::new(queue, [WIDTH])?, numbers.len() / WIDTH);
    let (input, mut spectra) = (queue.buffer(&numbers)?, queue.filled(rows * POINTS, Complex::from(f32::NAN))?);
    plan.forward_into(&input, &mut spectra)?;
    let (found, rustfft) = (spectra.to_vec()?, FftPlanner::new().plan_fft_forward(WIDTH));
    let is_right = |(found, row): (&[Complex<f32>], &[f32])| {
        let mut expected = Vec::from_iter(row.iter().map(Complex::from));
        rustfft.process(&mut expected);
        found.iter().zip(expected).all(|(found, expected)| (found - expected).l1_norm() < 5e-4)
    };
    ensure!(found.par_chunks(POINTS).zip(numbers.par_chunks(WIDTH)).all(is_right), "our result is wrong");

    let ours = timing::batch(|| Ok(plan.forward_into(&input, &mut spectra)?), || Ok(queue.finish()?));
    let seconds = timing::medians(&mut [ours])?[0];
    let cufft = bench.pytorch.seconds(&format!("rfft:{WIDTH}"), rows)?.map(|seconds| ("cuFFT", seconds));
    let work = Work::Bytes(size_of_val(&numbers[..]) + size_of_val(&found[..]));
    report::print_row(
        bench,
        Subject::new("Real FFT, rows", format!("{WIDTH} x {rows}"), work),
        seconds,
        cufft.as_slice(),
    );
    Ok(())
}

fn bytes(bench: &Bench) -> usize {
    if bench.raw.is_gpu { 1 << 29 } else { 1 << 27 }
}

fn run<T: DeviceFloat + FftNum>(bench: &Bench, name: &str, shape @ [width, height]: [usize; 2]) -> Result<()> {
    let (queue, batch) = (&bench.queue, bytes(bench) / size_of::<Complex<T>>() / (width * height));
    let len = batch * width * height;
    let part = |value: f32| T::from_f32(value - 0.5).unwrap_or_else(T::nan);
    let points: Vec<_> =
        random(2 * len).par_chunks(2).map(|parts| Complex::new(part(parts[0]), part(parts[1]))).collect();
    let mut expected = vec![Complex::new(T::nan(), T::nan()); len];
    let (input, mut output) = (queue.buffer(&points)?, queue.buffer(&expected)?);

    let (plan, rustfft) = (Fft::<T>::new(queue, shape)?, on_host(shape));
    plan.forward_into(&input, &mut output)?;
    rustfft(&points, &mut expected);
    let tolerance = T::epsilon() * part(0.5 + 50.0 * ((width * height) as f32).sqrt());
    let is_right = |(found, expected): (&Complex<T>, &Complex<T>)| (found - expected).l1_norm() <= tolerance;
    ensure!(output.to_vec()?.par_iter().zip(&expected).all(is_right), "our result for {name} is wrong");

    let mut contenders = vec![timing::batch(|| Ok(plan.forward_into(&input, &mut output)?), || Ok(queue.finish()?))];
    if !bench.raw.is_gpu {
        let run = || {
            rustfft(&points, &mut expected);
            Ok(())
        };
        contenders.push(timing::batch(run, || Ok(())));
    }
    let seconds = timing::medians(&mut contenders)?;
    let size = if height == 1 { width.to_string() } else { format!("{width}x{height}") };
    let cufft = bench.pytorch.seconds(&format!("fft:complex{}:{size}", 16 * size_of::<T>()), len)?;
    let peers = [("rustfft", seconds.get(1).copied()), ("cuFFT", cufft)];
    let peers: Vec<_> = peers.into_iter().filter_map(|(peer, seconds)| Some((peer, seconds?))).collect();
    let work = Work::Bytes(2 * size_of_val(&points[..]));
    report::print_row(
        bench,
        Subject::new(format!("FFT, {name}"), format!("{size} x {batch}"), work),
        seconds[0],
        &peers,
    );
    Ok(())
}

/// rustfft over all cores.
fn on_host<T: FftNum>([width, height]: [usize; 2]) -> impl Fn(&[Complex<T>], &mut [Complex<T>]) {
    let mut planner = FftPlanner::new();
    let (rows, columns) = (planner.plan_fft_forward(width), planner.plan_fft_forward(height));
    let zeros = |len: usize| vec![Complex::new(T::zero(), T::zero()); len];
    let scratch_len = rows.get_immutable_scratch_len().max(columns.get_inplace_scratch_len());
    let task = TASK_POINTS.next_multiple_of(width * height);
    move |input, output| {
        let memory = || (zeros(scratch_len), zeros(COLUMNS * height));
        input.par_chunks(task).zip(output.par_chunks_mut(task)).for_each_init(
            memory,
            |(scratch, lines), (from, to)| {
                rows.process_immutable_with_scratch(from, to, scratch);
                for plane in to.chunks_mut(width * height).filter(|_| height > 1) {
                    for left in (0..width).step_by(COLUMNS) {
                        let mut exchange = |lines: &mut [Complex<T>]| {
                            for (y, row) in plane.chunks_mut(width).enumerate() {
                                for (x, point) in row[left..].iter_mut().take(COLUMNS).enumerate() {
                                    std::mem::swap(point, &mut lines[x * height + y]);
                                }
                            }
                        };
                        exchange(lines);
                        columns.process_with_scratch(lines, scratch);
                        exchange(lines);
                    }
                }
            },
        );
    }
}
