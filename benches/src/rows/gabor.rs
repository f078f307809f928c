//! The Gabor app's filter bank, from an image on the device to 40 magnitude planes on the device.

use crate::bench::Bench;
use crate::data::random;
use crate::report::{self, Subject, Work};
use crate::timing;
use anyhow::{Result, ensure};
use cl_examples::gabor::{Bank, DeviceImage, FILTERS, Picture, Point, Region, Size};

const SIDE: usize = 2048;
const SIZE: Size = Size { width: SIDE, height: SIDE };
const WHOLE: Region = Region { origin: Point { x: 0, y: 0 }, size: SIZE };

pub fn run(bench: &Bench) -> Result<()> {
    let queue = &bench.queue;
    let image = DeviceImage::new(queue, &Picture::new(SIZE, random(SIZE.area()))?)?;
    let mut bank = Bank::new(queue, SIZE)?;
    check(&mut bank, &image)?;

    let ours = timing::batch(|| bank.magnitudes(&image, WHOLE).map(drop), || Ok(queue.finish()?));
    let seconds = timing::medians(&mut [ours])?[0];
    let pytorch = bench.pytorch.seconds("gabor", SIDE)?.map(|seconds| ("PyTorch", seconds));

    let work = Work::Bytes((1 + FILTERS) * SIZE.area() * size_of::<f32>());
    report::print_row(
        bench,
        Subject::new("Gabor bank", format!("{SIDE}^2 x {FILTERS}"), work),
        seconds,
        pytorch.as_slice(),
    );
    Ok(())
}

/// Compares the planes with direct two-dimensional sums, at the corners and at random pixels.
fn check(bank: &mut Bank, image: &DeviceImage) -> Result<()> {
    let corners = [(0, 0), (SIDE - 1, 0), (0, SIDE - 1), (SIDE - 1, SIDE - 1)];
    let anywhere = (0..2000).map(|_| (fastrand::usize(..SIDE), fastrand::usize(..SIDE)));
    let points: Vec<_> = corners.into_iter().chain(anywhere).map(|(x, y)| Point { x, y }).collect();

    let planes = bank.magnitudes(image, WHOLE)?.to_vec()?;
    for (point, jet) in points.iter().zip(bank.jets(image, &points)?) {
        for (filter, (plane, response)) in planes.chunks(SIZE.area()).zip(jet.data).enumerate() {
            let (found, expected) = (plane[point.y * SIDE + point.x], response.norm());
            ensure!((found - expected).abs() <= 1e-6, "filter {filter} at {point} is {found}, not {expected}");
        }
    }
    Ok(())
}
