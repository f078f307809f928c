//! The runtime, the algorithms and the examples on GPUs that are simulated.

#![cfg(target_os = "linux")]

mod algorithms;

use cl_examples::gabor::{Bank, DeviceImage, Picture, Point, Region, Size};
use cl_runtime::prelude::*;
use cl_runtime::{Platform, Problem};
use std::env;
use std::process::Command;
use std::sync::atomic::Ordering::Relaxed;

const MODEL_VARIABLE: &str = "CL_SIMULATE";
const PASSED: &str = "[the simulated test passed]";

/// Runs `body` in a new process that has the simulator loaded. The enclosing test must have the model's name.
fn simulate(model: &str, body: impl FnOnce(&Queue)) {
    if !ran_as_child(body) {
        run_child(model, &[]);
    }
}

fn ran_as_child(body: impl FnOnce(&Queue)) -> bool {
    if env::var_os(MODEL_VARIABLE).is_none() {
        return false;
    }
    body(&Queue::new().unwrap());
    println!("{PASSED}");
    true
}

/// Returns the child's standard error.
fn run_child(model: &str, settings: &[(&str, &str)]) -> String {
    let program = env::current_exe().unwrap();
    let output = Command::new(&program)
        .args(["--exact", model, "--nocapture"])
        .env(MODEL_VARIABLE, model)
        .env("LD_PRELOAD", program.with_file_name("libcl_simulator.so"))
        .env("CL_RUNTIME_CACHE", "off")
        .env_remove("CL_RUNTIME_DEVICE")
        .env_remove("CL_RUNTIME_OPTIMISE")
        .envs(settings.iter().copied())
        .output()
        .unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success() && stdout.contains(PASSED), "{}\n{stdout}\n{stderr}", output.status);
    stderr
}

#[track_caller]
fn assert_says(error: impl ToString, part: &str) {
    assert!(error.to_string().contains(part), "{part:?} is missing from: {}", error.to_string());
}

/// The first of the Gabor bank's responses to a small picture.
fn gabor_responses(queue: &Queue) -> Result<Vec<f32>, String> {
    let size = Size { width: 16, height: 8 };
    let image = DeviceImage::new(queue, &Picture::demo()).unwrap();
    let mut bank = Bank::new(queue, size).unwrap();
    let planes = bank.magnitudes(&image, Region { origin: Point { x: 40, y: 40 }, size });
    Ok(planes.map_err(|error| error.to_string())?.to_vec().unwrap())
}

#[kernel]
fn raise(_: Item, highest: &Atomic<u64>) {
    highest.fetch_max(7, Relaxed);
}

#[kernel]
fn lose_device(it: Item, out: &mut [u32]) {
    out[it.global_id(0)] = 1;
}

#[test]
fn apple() {
    simulate("apple", |queue| {
        assert_eq!(queue.device().name(), "simulated apple");
        algorithms::check_all(queue);
        assert_eq!(gabor_responses(queue), gabor_responses(&Queue::host()));
        assert_says(cl_algorithms::sum(queue, &queue.buffer(&[1.0f64]).unwrap()).unwrap_err(), "uses `f64`");
        assert_says(queue.parallel_for(1, raise(&mut queue.zeroed(1).unwrap())).unwrap_err(), "uses 64-bit atomics");

        let mut values = queue.zeroed(4).unwrap();
        assert_says(queue.parallel_for(4, lose_device(&mut values)).unwrap_err(), "make a new queue");
        assert!(values.to_vec().is_err());
        let fresh = Queue::new().unwrap();
        assert_eq!(fresh.buffer(&[1, 2, 3]).unwrap().to_vec().unwrap(), [1, 2, 3]);
    });
}

#[kernel]
fn count_group(it: NdItem, counts: &mut [u32]) {
    counts[0] = it.group_reduce(1, |a, b| a + b);
}

#[test]
fn amd() {
    simulate("amd", |queue| {
        assert_eq!(queue.device().max_group_size(), 1024);
        algorithms::check_all(queue);
        let mut counts = queue.zeroed(1).unwrap();
        queue.parallel_for(NdRange::new(1024, 1024), count_group(&mut counts)).unwrap();
        assert_eq!(counts.get(0).unwrap(), 1024);
    });
}

#[test]
fn mali() {
    simulate("mali", |queue| {
        assert_eq!(queue.device().local_memory(), 4096);
        algorithms::check_all(queue);
        assert_says(gabor_responses(queue).unwrap_err(), "this program needs 128 work-items in a group");
        let refusal = queue.parallel_for(1, raise(&mut queue.zeroed(1).unwrap())).unwrap_err();
        assert_says(refusal, "uses 64-bit atomics that compare");
    });
}

#[test]
fn clover() {
    simulate("clover", |queue| {
        assert!(queue.device().is_host());
        assert!(Platform::diagnose().iter().any(|problem| matches!(problem, Problem::UnusableDevice { .. })));
        assert_says(Device::select(DeviceKind::Gpu).unwrap_err(), "simulated clover lacks OpenCL C 1.2");
        let device = Device::all().next().unwrap();
        assert_says(Queue::builder().device(&device).build().unwrap_err(), "lacks OpenCL C 1.2");
    });
}

#[kernel]
fn mix_window(it: Item, width: usize, values: &[u32], out: &mut [u32]) {
    let i = it.global_id(0);
    let mut mixed = 0;
    for offset in 0..width {
        mixed ^= values[i + offset];
    }
    out[i] = mixed;
}

#[kernel]
fn sum_groups(it: NdItem, sums: &mut [u32]) {
    sums[it.global_id(0)] = it.group_reduce(1, |a, b| a + b);
}

/// Tuned as for PoCL, both kernels would run in groups of one.
#[test]
fn faulty() {
    let both_kernels_are_right = |queue: &Queue| {
        let values = queue.filled(5002, 7).unwrap();
        let mut out = queue.zeroed(5000).unwrap();
        queue.parallel_for(5000, mix_window(3, &values, &mut out)).unwrap();
        assert_eq!(out.to_vec().unwrap(), [7; 5000]);
        queue.parallel_for(NdRange::new(5000, 50), sum_groups(&mut out)).unwrap();
        assert_eq!(out.to_vec().unwrap(), [50; 5000]);
    };
    if ran_as_child(both_kernels_are_right) {
        return;
    }
    let cache = tempfile::tempdir().unwrap();
    let cache = cache.path().to_str().unwrap();
    let settings = [("CL_RUNTIME_OPTIMISE", "pocl"), ("CL_RUNTIME_CACHE", cache), ("CL_RUNTIME_DUMP", "-")];
    for is_first_run in [true, false] {
        let stderr = run_child("faulty", &settings);
        assert_says(&stderr, "kernels that take `Item` will use plainer code");
        assert_says(&stderr, "kernels that take `NdItem` or a `Reducer` will use plainer code");
        assert_eq!(stderr.contains("k_self_check"), is_first_run, "{stderr}");
    }
}
