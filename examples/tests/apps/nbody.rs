//! `nbody` against the Benchmarks Game's energies, and against the conservation of energy.

#[path = "../../nbody.rs"]
#[allow(dead_code, reason = "its `main`")]
mod app;

use clap::Parser;

fn run(arguments: &[&str]) -> [f64; 2] {
    app::run(&app::Options::parse_from(["nbody"].iter().chain(arguments))).unwrap()
}

#[test]
fn the_planets_have_the_published_energies() {
    assert_eq!(run(&["--steps", "1000"]).map(|energy| format!("{energy:.9}")), ["-0.169075164", "-0.169087605"]);
}

#[test]
fn a_cloud_of_several_tiles_keeps_its_energy() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cloud.png");
    let [before, after] = run(&["--bodies", "301", "--steps", "50", "--picture", path.to_str().unwrap()]);
    assert!(before < 0.0 && after != before && (after / before - 1.0).abs() < 2e-3, "{before} became {after}");
    let lit = image::open(path).unwrap().into_luma8().pixels().filter(|pixel| pixel.0 == [255]).count();
    assert!((4 * 280..=4 * 301).contains(&lit), "{lit}");
}
