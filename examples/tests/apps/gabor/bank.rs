//! The kernels, pixel by pixel.

use super::reference::{assert_close, noise, responses};
use cl_examples::gabor::{Bank, DeviceImage, FILTERS, Picture, Point, Region, Size};
use cl_runtime::prelude::*;

/// Compares every `stride`th magnitude of each plane, starting at another pixel in each.
fn check_magnitudes(picture: &Picture, region: Region, stride: usize) {
    let queue = Queue::new().unwrap();
    let image = DeviceImage::new(&queue, picture).unwrap();
    let mut bank = Bank::new(&queue, region.size).unwrap();
    let planes = bank.magnitudes(&image, region).unwrap().to_vec().unwrap();
    assert_eq!(planes.len(), FILTERS * region.size.area());

    for (filter, plane) in planes.chunks(region.size.area()).enumerate() {
        let points = || region.size.points().skip(filter % stride).step_by(stride);
        let in_image = points().map(|point| Point { x: region.origin.x + point.x, y: region.origin.y + point.y });
        for (point, expected) in points().zip(responses(picture, filter, in_image)) {
            let found = plane[point.y * region.size.width + point.x];
            assert_close(found, expected.norm(), format_args!("filter {filter} at {point} of {}", region.size));
        }
    }
}

fn check_whole(width: usize, height: usize, stride: usize) {
    let picture = noise(width, height);
    check_magnitudes(&picture, Region { origin: Point::default(), size: picture.size() }, stride);
}

#[test]
fn a_single_pixel() {
    check_whole(1, 1, 1);
}

#[test]
fn images_smaller_than_a_filter_are_mirrored_repeatedly() {
    for (width, height) in [(2, 1), (1, 7), (3, 2), (13, 11)] {
        check_whole(width, height, 1);
    }
}

#[test]
fn sizes_at_and_around_whole_tiles() {
    for (width, height) in [(16, 128), (17, 129), (15, 127), (67, 263)] {
        check_whole(width, height, 19);
    }
}

#[test]
fn a_region_sees_the_pixels_around_it() {
    let region = Region { origin: Point { x: 31, y: 40 }, size: Size { width: 21, height: 9 } };
    check_magnitudes(&noise(90, 70), region, 1);
}

#[test]
fn a_region_larger_than_the_bank_is_refused() {
    let queue = Queue::new().unwrap();
    let image = DeviceImage::new(&queue, &noise(4, 4)).unwrap();
    let mut bank = Bank::new(&queue, Size { width: 4, height: 3 }).unwrap();
    let refusal = bank.magnitudes(&image, Region { origin: Point::default(), size: image.size() }).err().unwrap();
    assert_eq!(refusal.to_string(), "a region of 4 x 4 is too large for a bank made for 4 x 3");
}

#[test]
fn jets_keep_the_phase() {
    let picture = noise(71, 59);
    let points = [(0, 0), (70, 0), (0, 58), (70, 58), (35, 29)].map(|(x, y)| Point { x, y });
    let queue = Queue::new().unwrap();
    let image = DeviceImage::new(&queue, &picture).unwrap();
    let jets = Bank::new(&queue, picture.size()).unwrap().jets(&image, &points).unwrap();
    assert_eq!(jets.len(), points.len());

    for filter in 0..FILTERS {
        for (jet, expected) in jets.iter().zip(responses(&picture, filter, points.into_iter())) {
            assert_close(jet.data[filter].re, expected.re, format_args!("the real part of filter {filter}"));
            assert_close(jet.data[filter].im, expected.im, format_args!("the imaginary part of filter {filter}"));
        }
    }
}
