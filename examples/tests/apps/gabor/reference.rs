//! The filter bank straight from its definition, sharing no code with the app.

use cl_examples::gabor::{Picture, Point, Size};
use cl_runtime::prelude::Complex;
use std::f64::consts::PI;

pub fn noise(width: usize, height: usize) -> Picture {
    let mut random = fastrand::Rng::with_seed((width * 10_000 + height) as u64);
    let pixels = (0..width * height).map(|_| f32::from(random.u8(..)) / 255.0).collect();
    Picture::new(Size { width, height }, pixels).unwrap()
}

/// The response of one filter at each of `points`.
pub fn responses(picture: &Picture, filter: usize, points: impl Iterator<Item = Point>) -> Vec<Complex<f64>> {
    let f = 0.25 / 2f64.sqrt().powi(filter as i32 / 8);
    let t = PI * (filter % 8) as f64 / 8.0;
    let s = 3.0 * (2f64.ln() / 2.0).sqrt() / (PI * f);
    let r = (3.0 * s * t.cos().abs().max(t.sin().abs())).ceil() as isize;
    let g = |x: f64, y: f64| {
        let envelope = (-(x * x + y * y) / (2.0 * s * s)).exp() / (2.0 * PI * s * s);
        Complex::from_polar(envelope, 2.0 * PI * f * (x * t.cos() + y * t.sin()))
    };
    let weights: Vec<Vec<_>> = (-r..=r).map(|y| (-r..=r).map(|x| g(x as f64, y as f64)).collect()).collect();

    let Size { width, height } = picture.size();
    let convolve = |point: Point| {
        let columns: Vec<_> = (-r..=r).map(|x| reflect(point.x as isize - x, width)).collect();
        let (mut re, mut im) = (0.0, 0.0);
        for (y, weights) in (-r..=r).zip(&weights) {
            let row = &picture.pixels()[reflect(point.y as isize - y, height) * width..];
            for (weight, &column) in weights.iter().zip(&columns) {
                re += weight.re * row[column] as f64;
                im += weight.im * row[column] as f64;
            }
        }
        Complex::new(re, im)
    };
    points.map(convolve).collect()
}

fn reflect(mut index: isize, length: usize) -> usize {
    let length = length as isize;
    while !(0..length).contains(&index) {
        index = if index < 0 { -1 - index } else { 2 * length - 1 - index };
    }
    index as usize
}

#[track_caller]
pub fn assert_close(found: impl Into<f64>, expected: f64, what: std::fmt::Arguments) {
    let found = found.into();
    assert!((found - expected).abs() <= 2e-7 + 1e-5 * expected.abs(), "{what} is {found}, not {expected}");
}
