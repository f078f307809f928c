//! The program, from its command line to its files.

use super::reference::{assert_close, noise, responses};
use cl_examples::gabor::app::{Options, Outcome, run};
use cl_examples::gabor::{FILTERS, Picture, Point, Size};
use clap::Parser;
use image::{GrayImage, Luma};
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// A folder with an input image, and `out` for the results.
struct Scratch(TempDir);

impl Scratch {
    fn holding(picture: &Picture) -> Self {
        let scratch = Self(TempDir::new().unwrap());
        let Size { width, height } = picture.size();
        let shade = |x, y| Luma([(picture.pixels()[y as usize * width + x as usize] * 255.0).round() as u8]);
        GrayImage::from_fn(width as u32, height as u32, shade).save(scratch.path("in.png")).unwrap();
        scratch
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn run_on(&self, image: &str, extra: &[&str]) -> anyhow::Result<Outcome> {
        let (image, out) = (self.path(image), self.path("out"));
        let words = ["gabor", image.to_str().unwrap(), "--out", out.to_str().unwrap()];
        run(&Options::try_parse_from(words.iter().chain(extra))?)
    }

    fn error_of(&self, image: &str, extra: &[&str]) -> String {
        format!("{:#}", self.run_on(image, extra).unwrap_err())
    }
}

fn table(path: &Path, columns: &str) -> Vec<(f64, f64)> {
    let text = fs::read_to_string(path).unwrap();
    let mut lines = text.lines();
    assert_eq!(lines.next().unwrap(), format!("scale,orientation,{columns}"));
    let parse = |(filter, line): (usize, &str)| {
        let values = line.strip_prefix(&format!("{},{},", filter / 8, filter % 8)).unwrap();
        let (a, b) = values.split_once(',').unwrap();
        (a.parse().unwrap(), b.parse().unwrap())
    };
    let rows: Vec<_> = lines.enumerate().map(parse).collect();
    assert_eq!(rows.len(), FILTERS);
    rows
}

fn check_tables(picture: &Picture, jet_option: &[&str], jet: Point) {
    let scratch = Scratch::holding(picture);
    scratch.run_on("in.png", jet_option).unwrap();
    let features = table(&scratch.path("out/features.csv"), "mean,std");
    let jets = table(&scratch.path("out/jet.csv"), "re,im");

    let size = picture.size();
    for filter in 0..FILTERS {
        let expected = responses(picture, filter, size.points());
        let mean = expected.iter().map(|z| z.norm()).sum::<f64>() / size.area() as f64;
        let variance = expected.iter().map(|z| (z.norm() - mean).powi(2)).sum::<f64>() / size.area() as f64;
        let at_jet = expected[jet.y * size.width + jet.x];
        assert_close(features[filter].0, mean, format_args!("the mean of filter {filter}"));
        assert_close(features[filter].1, variance.sqrt(), format_args!("the deviation of filter {filter}"));
        assert_close(jets[filter].0, at_jet.re, format_args!("the real part of filter {filter}"));
        assert_close(jets[filter].1, at_jet.im, format_args!("the imaginary part of filter {filter}"));
    }
}

#[test]
fn small_images() {
    check_tables(&noise(1, 1), &["--jet", "0,0"], Point { x: 0, y: 0 });
    check_tables(&noise(23, 17), &[], Point { x: 11, y: 8 });
}

#[test]
fn an_image_wider_than_a_region() {
    check_tables(&noise(1031, 2), &["--jet", "1030,1"], Point { x: 1030, y: 1 });
}

#[test]
fn an_image_taller_than_a_region() {
    check_tables(&noise(3, 523), &["--jet", "2,512"], Point { x: 2, y: 512 });
}

#[test]
fn a_long_flat_image_has_no_deviation() {
    let size = Size { width: 8300, height: 33 };
    let picture = Picture::new(size, vec![1.0; size.area()]).unwrap();
    let scratch = Scratch::holding(&picture);
    scratch.run_on("in.png", &[]).unwrap();
    for (filter, (mean, deviation)) in table(&scratch.path("out/features.csv"), "mean,std").into_iter().enumerate() {
        let expected = responses(&picture, filter, [Point::default()].into_iter())[0].norm();
        assert_close(mean, expected, format_args!("the mean of filter {filter}"));
        assert_close(deviation, 0.0, format_args!("the deviation of filter {filter}"));
    }
}

#[test]
fn the_contact_sheet_lights_up_where_a_filter_matches() {
    // The lower half has horizontal stripes of period 8, which suit scale 2 at orientation 4.
    let size = Size { width: 40, height: 600 };
    let shade = |point: Point| if point.y >= 300 && point.y % 8 < 4 { 1.0 } else { 0.0 };
    let scratch = Scratch::holding(&Picture::new(size, size.points().map(shade).collect()).unwrap());
    scratch.run_on("in.png", &[]).unwrap();

    let sheet = image::open(scratch.path("out/responses.png")).unwrap().into_luma8();
    let (across, down) = (40 / 4 + 2, 600 / 4 + 2);
    assert_eq!(sheet.dimensions(), (8 * across - 2, 5 * down - 2));
    let shade_in_scale_2 = |orientation: u32, y: u32| sheet[(orientation * across + 5, 2 * down + y / 4)].0[0];
    assert!(shade_in_scale_2(4, 540) > 230);
    assert_eq!(shade_in_scale_2(4, 100), 0);
    assert!(shade_in_scale_2(0, 540) < 10);
}

#[test]
fn a_bad_jet_is_refused_before_anything_is_written() {
    let scratch = Scratch::holding(&noise(5, 3));
    for jet in ["5,0", "0,3"] {
        let expected = format!("--jet {jet} is outside the 5 x 3 image, whose last pixel is 4,2");
        assert_eq!(scratch.error_of("in.png", &["--jet", jet]), expected);
    }
    for jet in ["-1,2", "3", "1,2,3", "1.5,2"] {
        assert!(scratch.error_of("in.png", &["--jet", jet]).starts_with(&format!("--jet {jet} is not a pixel")));
    }
    assert!(!scratch.path("out").exists());
}

#[test]
fn the_input_is_never_overwritten() {
    let scratch = Scratch::holding(&noise(5, 3));
    fs::create_dir(scratch.path("out")).unwrap();
    fs::copy(scratch.path("in.png"), scratch.path("out/responses.png")).unwrap();
    assert!(scratch.error_of("out/responses.png", &[]).contains("would overwrite"));
    assert_eq!(fs::read(scratch.path("out/responses.png")).unwrap(), fs::read(scratch.path("in.png")).unwrap());
}

#[test]
fn a_file_in_place_of_the_folder_is_named() {
    let scratch = Scratch::holding(&noise(5, 3));
    fs::write(scratch.path("out"), "notes").unwrap();
    assert!(
        scratch.error_of("in.png", &[]).starts_with(&format!("cannot create the folder {:?}", scratch.path("out")))
    );
}
