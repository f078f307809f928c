//! `heat` against a loop on the host, on any number of parts, devices and ranks.

#[path = "../../heat.rs"]
#[allow(dead_code, reason = "its `main`")]
mod app;

use cl_runtime::Queue;
use cl_runtime::distributed::Partition;
use cl_test_features::{Child, Ending};
use clap::Parser;

const ARGUMENTS: &str = "HEAT_ARGUMENTS";

fn on_the_host(size: usize, steps: usize) -> Vec<f32> {
    let side = size as f64;
    let mut plate = vec![vec![20.0f32; size + 2]; size + 2];
    for _ in 0..steps {
        let old = plate.clone();
        for (x, y) in (1..=size).flat_map(|y| (1..=size).map(move |x| (x, y))) {
            let distance = |a: f64, b: f64| (10.0 * (x - 1) as f64 - a * side).hypot(10.0 * (y - 1) as f64 - b * side);
            let heated = distance(3.0, 4.0) < 2.0 * side || distance(7.0, 7.0) < side;
            let around = old[y - 1][x] + old[y + 1][x] + old[y][x - 1] + old[y][x + 1];
            plate[y][x] = old[y][x] + 0.2 * (around - 4.0 * old[y][x]) + if heated { 0.1 } else { 0.0 };
        }
    }
    plate[1..=size].iter().flat_map(|row| &row[1..=size]).copied().collect()
}

#[track_caller]
fn assert_one_checksum(ending: &Ending, size: usize, steps: usize) {
    let bits = on_the_host(size, steps).into_iter().map(|cell| u64::from(cell.to_bits()));
    let expected = bits.fold(0u64, |sum, cell| sum.wrapping_mul(1_000_003).wrapping_add(cell));
    let lines: Vec<_> = ending.stdout.lines().filter(|line| line.starts_with("checksum")).collect();
    assert!(ending.success && lines == [format!("checksum {expected:016x}")], "{ending}");
}

fn run_the_app(arguments: &str) {
    app::run(&app::Options::parse_from(["heat"].into_iter().chain(arguments.split(' ')))).unwrap();
}

#[test]
fn any_number_of_parts_gives_the_hosts_bits() {
    let expected = on_the_host(11, 12);
    assert!(expected.iter().all(|&cell| cell > 20.0), "the heat must cross every border");
    for parts in [1, 2, 3, 14] {
        let queues = [Queue::new().unwrap(), Queue::host()].into_iter().cycle().take(parts);
        assert_eq!(app::simulate(&Partition::new(queues, 11).unwrap(), 12).unwrap().as_ref(), Some(&expected));
    }
}

#[test]
fn it_uses_every_device_and_draws_the_plate() {
    let child = Child::new(|| run_the_app(&std::env::var(ARGUMENTS).unwrap()));
    let folder = tempfile::tempdir().unwrap();
    let ending = child.alone(|command| {
        command.envs([("POCL_DEVICES", "pthread pthread"), ("CL_RUNTIME_DEVICE", "Portable Computing")]);
        command.env(ARGUMENTS, "--size 11 --steps 12 --picture plate.png").current_dir(&folder)
    });
    assert_one_checksum(&ending, 11, 12);
    assert!(ending.stderr.contains("rows 0..6 on") && ending.stderr.contains("rows 6..11 on"), "{ending}");
    let picture = image::open(folder.path().join("plate.png")).unwrap().into_rgb8();
    assert_eq!((picture.dimensions(), picture[(10, 0)].0), ((11, 11), [0; 3]));
    assert!(picture[(3, 4)].0.iter().all(|&channel| channel > 200));
}

#[test]
fn an_empty_plate_and_no_parts_are_refused() {
    for option in ["--size", "--parts"] {
        let error = app::Options::try_parse_from(["heat", option, "0"]).err().unwrap().to_string();
        assert!(error.contains(option), "{error}");
    }
}

#[cfg(feature = "mpi")]
#[test]
fn any_number_of_ranks_prints_one_checksum() {
    let child = Child::new(|| run_the_app(&std::env::var(ARGUMENTS).unwrap()));
    for (ranks, size, parts) in [(1, 11, 1), (2, 11, 1), (3, 11, 1), (2, 11, 2), (3, 2, 1)] {
        let arguments = format!("--size {size} --steps 12 --parts {parts}");
        assert_one_checksum(&child.as_ranks(ranks, |command| command.env(ARGUMENTS, arguments)), size, 12);
    }
}
