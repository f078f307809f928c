//! `mandelbrot` against plain arithmetic on the host, and against the known area of the set.

#[path = "../../mandelbrot.rs"]
#[allow(dead_code, reason = "its `main`")]
mod app;

use cl_runtime::prelude::*;
use clap::Parser;

fn options(arguments: &str) -> app::Options {
    app::Options::parse_from(["mandelbrot"].into_iter().chain(arguments.split(' ')))
}

fn check_every_pixel<T: DeviceFloat>() {
    // The corner and the size of a pixel are exact, and there is more than one band.
    let found = app::render::<T>(&Queue::new().unwrap(), &options("--size 160 --re -0.75 --span 2.5 --iterations 60"));
    let number = |value: f64| T::from(value).unwrap();
    let expected = (0..160 * 160).map(|at| {
        let (a, b) = (number(-2.0 + f64::from(at % 160) / 64.0), number(1.25 - f64::from(at / 160) / 64.0));
        let orbit = std::iter::successors(Some((a, b)), |&(x, y)| Some((x * x - y * y + a, x * y + y * x + b)));
        orbit.take(60).take_while(|&(x, y)| x * x + y * y <= number(4.0)).count() as u32
    });
    assert!(found.unwrap().into_iter().eq(expected));
}

#[test]
fn both_precisions_match_the_host() {
    check_every_pixel::<f32>();
    check_every_pixel::<f64>();
}

#[test]
fn the_picture_shows_the_sets_area() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("set.png");
    let inside = app::run(&options(&format!("--size 160 --iterations 1000 --picture {}", path.display()))).unwrap();
    assert!((inside * 2.8 * 2.8 - 1.5066).abs() < 0.03, "{inside}");
    let picture = image::open(path).unwrap().into_rgb8();
    assert_eq!(picture.pixels().filter(|pixel| pixel.0 == [0; 3]).count(), (inside * 160.0 * 160.0).round() as usize);
}

#[test]
fn a_view_of_nothing_is_refused() {
    for arguments in ["--span 0", "--span -1", "--re NaN"] {
        assert!(app::run(&options(arguments)).unwrap_err().to_string().contains("--span above zero"));
    }
}
