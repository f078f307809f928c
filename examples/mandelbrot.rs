//! The Mandelbrot set, from one kernel that is generic over `f32` and `f64`.

use anyhow::{Context, Result, ensure};
use cl_runtime::prelude::*;
use clap::Parser;
use indicatif::ProgressIterator;
use std::path::PathBuf;

/// Rows for each launch, so that there is progress to show and no launch is long enough for a display's watchdog.
const BAND: usize = 128;

/// Draws a square of the Mandelbrot set.
#[derive(Parser)]
#[command(name = "mandelbrot", allow_negative_numbers = true)]
pub struct Options {
    /// The number of pixels along each side
    #[arg(long, default_value_t = 1024, value_parser = clap::value_parser!(u16).range(1..))]
    size: u16,

    /// The real part of the centre
    #[arg(long, default_value_t = -0.7)]
    re: f64,

    /// The imaginary part of the centre
    #[arg(long, default_value_t = 0.0)]
    im: f64,

    /// The length of a side; below about 1e-4, add --double
    #[arg(long, default_value_t = 2.8)]
    span: f64,

    /// A point that lasts this many iterations counts as inside
    #[arg(long, default_value_t = 500)]
    iterations: u32,

    /// Compute in f64, not f32
    #[arg(long)]
    double: bool,

    /// The PNG file to write
    #[arg(long, value_name = "FILE", default_value = "mandelbrot.png")]
    picture: PathBuf,
}

/// The iterations before `z` leaves the circle of radius 2, or `limit` if it stays.
#[device]
fn escape_time<T: DeviceFloat>(c: Complex<T>, limit: u32) -> u32 {
    let mut z = Complex::new(T::zero(), T::zero());
    for iteration in 0..limit {
        z = z * z + c;
        if z.norm_sqr() > T::from(4.0).unwrap() {
            return iteration;
        }
    }
    limit
}

#[kernel]
fn band<T: DeviceFloat>(it: Item, corner: Complex<T>, pixel: T, top: usize, limit: u32, mut times: ViewMut<u32, 2>) {
    let (x, y) = (it.global_id(0), it.global_id(1));
    let offset = Complex::new(T::from(x).unwrap(), -T::from(top + y).unwrap());
    times[[x, y]] = escape_time(corner + offset.scale(pixel), limit);
}

/// The escape time of each pixel, row by row.
pub fn render<T: DeviceFloat>(queue: &Queue, options: &Options) -> Result<Vec<u32>> {
    let &Options { re, im, span, iterations, .. } = options;
    ensure!(span > 0.0 && (re + im + span).is_finite(), "--re and --im must be finite, and --span above zero");
    let (size, number) = (usize::from(options.size), |value: f64| T::from(value).context("a number is out of range"));
    let (corner, pixel) =
        (Complex::new(number(re - span / 2.0)?, number(im + span / 2.0)?), number(span / size as f64)?);
    let mut times = queue.zeroed(size * size)?;
    for top in (0..size).step_by(BAND).progress() {
        let shape = [size, BAND.min(size - top)];
        let mut rows = times.slice_mut(top * size..(top + shape[1]) * size)?;
        queue.parallel_for(shape, band(corner, pixel, top, iterations, rows.shaped_mut(shape)))?.wait()?;
    }
    Ok(times.to_vec()?)
}

/// Renders, writes the picture, and says what share of it is inside the set.
pub fn run(options: &Options) -> Result<f64> {
    let queue = Queue::new()?;
    let times = if options.double { render::<f64>(&queue, options)? } else { render::<f32>(&queue, options)? };
    let colour = |time: u32| match time == options.iterations {
        true => [0; 3],
        false => [3.4, 3.9, 4.5].map(|phase| (127.5 + 127.5 * (0.7 * (time as f32).sqrt() + phase).cos()) as u8),
    };
    let (pixels, side) = (Vec::from_iter(times.iter().copied().flat_map(colour)), options.size.into());
    image::save_buffer_with_format(
        &options.picture,
        &pixels,
        side,
        side,
        image::ColorType::Rgb8,
        image::ImageFormat::Png,
    )
    .with_context(|| format!("cannot write {:?}", options.picture))?;
    Ok(times.iter().filter(|time| **time == options.iterations).count() as f64 / times.len() as f64)
}

fn main() -> Result<()> {
    let options = Options::parse();
    let inside = run(&options)?;
    println!(
        "wrote {}, in which the set has an area of {:.4}",
        options.picture.display(),
        inside * options.span.powi(2)
    );
    Ok(())
}
