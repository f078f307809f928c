//! `cavity` against published velocities, and against the symmetry of a creeping flow.

#[path = "../../cavity/main.rs"]
#[allow(dead_code, reason = "its `main`")]
mod app;

use clap::Parser;
use std::path::Path;

/// y and u on the vertical centre line at Re 100, from Ghia, Ghia and Shin, J. Comput. Phys. 48 (1982), table I.
const PUBLISHED: [(f64, f64); 11] = [
    (0.9766, 0.84123),
    (0.9531, 0.68717),
    (0.8516, 0.23151),
    (0.7344, 0.00332),
    (0.6172, -0.13641),
    (0.5, -0.20581),
    (0.4531, -0.21090),
    (0.2813, -0.15662),
    (0.1719, -0.10150),
    (0.1016, -0.06434),
    (0.0547, -0.03717),
];

fn run(reynolds: &str, size: &str, out: &Path) -> anyhow::Result<()> {
    app::run(&app::Options::parse_from([
        "cavity",
        "--reynolds",
        reynolds,
        "--size",
        size,
        "--out",
        out.to_str().unwrap(),
    ]))
}

/// The position, u and v of each cell.
fn centre_lines(reynolds: &str, size: &str) -> Vec<[f64; 3]> {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("new folder");
    run(reynolds, size, &out).unwrap();
    assert!(image::open(out.join("flow.png")).unwrap().into_rgb8().pixels().any(|pixel| pixel.0 == [255; 3]));
    let text = std::fs::read_to_string(out.join("centre.csv")).unwrap();
    let rows = text.strip_prefix("position,u,v\n").unwrap().lines();
    rows.map(|row| Vec::from_iter(row.split(',').map(|number| number.parse().unwrap())).try_into().unwrap()).collect()
}

#[test]
fn the_published_flow_comes_out() {
    let cells = centre_lines("100", "96");
    assert_eq!(cells.len(), 96);
    for (y, published) in PUBLISHED {
        let above = cells.partition_point(|[position, ..]| *position < y);
        let ([y0, u0, _], [y1, u1, _]) = (cells[above - 1], cells[above]);
        let u = u0 + (u1 - u0) * (y - y0) / (y1 - y0);
        assert!((u - published).abs() < 0.015, "u is {u} at {y}");
    }
}

#[test]
fn a_creeping_flow_rises_on_the_left_as_it_sinks_on_the_right() {
    let cells = centre_lines("0.001", "7");
    assert!(cells[1][2] > 0.1);
    for (left, right) in cells.iter().zip(cells.iter().rev()) {
        assert!((left[2] + right[2]).abs() < 1e-3, "{cells:?}");
    }
}

#[test]
fn what_cannot_be_computed_is_refused_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let refusal = |reynolds, size, out: &Path| run(reynolds, size, out).unwrap_err().to_string();
    for reynolds in ["0", "-5", "NaN", "inf", "10000"] {
        assert!(refusal(reynolds, "96", folder.path()).contains("from 0.001 to 7500"));
    }
    assert!(refusal("1000", "32", folder.path()).contains("--size of at least 84"));
    let file = folder.path().join("file");
    std::fs::write(&file, "kept").unwrap();
    assert!(refusal("100", "96", &file).contains("cannot make the folder"));
}
