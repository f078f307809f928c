//! Runs each kernel on devices that would not choose it.

#[path = "../../tests/algorithms/fft_reference.rs"]
mod reference;

use super::general::fft_general;
use super::pass::{Method, Setting};
use super::tiled::fft_tiled;
use super::{Fft, RealFft};
use cl_runtime::prelude::*;
use reference::{Real, assert_transform, check_real, noise};
use rustfft::FftDirection::{Forward, Inverse};

/// The least that any GPU is expected to have.
const SMALL_GPU: Setting = Setting { method: Method::Tiled, group: 256, local_bytes: 32 << 10 };

#[track_caller]
fn check<T: Real>(queue: &Queue, setting: Setting, shape: &[usize], batch: usize) {
    let plan = Fft::<T>::with_setting(queue, shape, setting).unwrap();
    let input = noise::<T>(shape.iter().product::<usize>() * batch);
    let mut data = queue.buffer(&input).unwrap();
    plan.forward(&mut data).unwrap();
    assert_transform(&data.to_vec().unwrap(), &input, shape, Forward);
    // On a device this would take more programs.
    if queue.device().is_host() {
        plan.inverse_into(&queue.buffer(&input).unwrap(), &mut data).unwrap();
        assert_transform(&data.to_vec().unwrap(), &input, shape, Inverse);
    }
}

#[test]
fn tiles_of_every_radix() {
    // A CPU's driver would take minutes to build all these.
    let queue = Some(Queue::new().unwrap()).filter(|queue| queue.device().is_gpu()).unwrap_or_else(Queue::host);
    for len in (2..=40).chain([64, 100, 243, 509, 1000, 1024, 1080, 2401, 4096]) {
        check::<f32>(&queue, SMALL_GPU, &[len], 2);
    }
    for shape in [&[2048][..], &[3, 37], &[5, 512], &[16, 12, 7]] {
        check::<f64>(&queue, SMALL_GPU, shape, 1);
    }
}

#[test]
fn many_passes_through_little_local_memory() {
    for method in [Method::Tiled, Method::Shared, Method::Vectors] {
        let local_bytes = if method == Method::Vectors { 4096 } else { 400 };
        for shape in [&[4096][..], &[3, 7 * 9 * 25], &[131, 2]] {
            check::<f32>(&Queue::host(), Setting { method, group: 4, local_bytes }, shape, 1);
        }
    }
}

#[test]
fn a_convolution_can_be_one_pass_of_several() {
    check::<f32>(&Queue::host(), Setting { local_bytes: 4096, ..SMALL_GPU }, &[37 * 41], 2);
}

#[test]
fn the_kernels_for_gpus_on_the_device() {
    let queue = Queue::new().unwrap();
    check::<f32>(&queue, SMALL_GPU, &[60], 19);
    check::<f32>(&queue, Setting { method: Method::Shared, ..SMALL_GPU }, &[7 * 12, 37], 1);
}

#[test]
fn real_rows_in_one_pass() {
    for (queue, width) in [(Queue::new().unwrap(), 120), (Queue::host(), 14), (Queue::host(), 4096)] {
        let plan = RealFft::<f32>::with_setting(&queue, &[width], SMALL_GPU).unwrap();
        check_real(&queue, &plan, super::TILED_POINTS / width + 1);
    }
}

#[test]
fn single_precision_needs_no_doubles() {
    let sources = [fft_tiled::source::<f32>(), fft_general::source::<f32, 1>()];
    assert!(sources.into_iter().all(|source| !source.unwrap().contains("double")));
}

/// With real functions its points leave the registers, and a GPU takes ten times as long.
#[test]
fn the_tiled_kernel_is_wholly_inlined() {
    assert!(!super::tiled::fft_tiled::source::<f32>().unwrap().contains("noinline"));
}
