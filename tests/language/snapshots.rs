//! The generated C, as a person would review it. After a deliberate change, run with `UPDATE_SNAPSHOTS=1`.

use cl_runtime::prelude::*;
use std::path::Path;

#[derive(Clone, Copy, DeviceType)]
struct GaborFeature {
    data: [Complex<f32>; 40],
}

#[device]
fn energy(feature: &GaborFeature) -> f32 {
    feature.data.iter().map(|z| z.norm_sqr()).sum()
}

#[kernel]
fn energies(it: Item, gain: f32, features: &[GaborFeature], out: &mut [f32]) {
    let i = it.global_id(0);
    out[i] = gain * energy(&features[i]);
}

#[derive(Clone, Copy, DeviceType)]
enum Shape {
    Point,
    Circle(f32),
    Rect { width: f32, height: f32 },
}

#[kernel]
fn areas(it: Item, shapes: &[Shape], out: &mut [Option<f32>]) {
    let i = it.global_id(0);
    out[i] = match shapes[i] {
        Shape::Point => None,
        Shape::Circle(radius) => Some(std::f32::consts::PI * radius * radius),
        Shape::Rect { width, height } => Some(width * height),
    };
}

#[kernel]
fn group_sums(it: NdItem, values: &[f32], sums: &mut [f32], mut tile: Local<[f32; 64]>) {
    let lane = it.local_id(0);
    let mut sum = 0.0;
    for i in (it.global_id(0)..values.len()).step_by(it.global_size(0)) {
        sum += values[i];
    }
    tile[lane] = sum;
    it.barrier();
    if lane == 0 {
        sums[it.group_id(0)] = tile[..].iter().sum();
    }
}

#[kernel]
fn escape_times(it: Item, limit: u8, points: &[Complex<f64>], times: &mut [u8]) {
    let i = it.global_id(0);
    let mut z = Complex::new(0.0, 0.0);
    for time in 0..limit {
        z = z * z + points[i];
        if z.norm_sqr() > 4.0 && time > 1 {
            times[i] = time;
            return;
        }
    }
}

#[track_caller]
pub fn check(name: &str, source: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("language/snapshots").join(name).with_extension("cl");
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(&path, source).unwrap();
    }
    assert_eq!(source, std::fs::read_to_string(path).unwrap(), "{name} is now:\n{source}");
}

#[test]
fn the_c_is_as_reviewed() {
    check("energies", &energies::source().unwrap());
    check("areas", &areas::source().unwrap());
    check("group_sums", &group_sums::source().unwrap());
    check("escape_times", &escape_times::source().unwrap());
}
