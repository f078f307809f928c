//! `kmeans` on points whose clusters can be worked out by hand.

#[path = "../../kmeans.rs"]
#[allow(dead_code, reason = "its `main`")]
mod app;

use cl_array::prelude::*;
use cl_runtime::Queue;
use clap::Parser;

fn cluster(shape: &[usize], values: &[f32], clusters: &str) -> anyhow::Result<app::Clusters> {
    let file = tempfile::NamedTempFile::new()?;
    Array::from_shape_vec(&Queue::host(), shape, values.into())?.write_npy(&file)?;
    app::run(&app::Options::parse_from(["kmeans", file.path().to_str().unwrap(), "--clusters", clusters]))
}

#[test]
fn both_first_centres_start_in_one_cluster() {
    let found = cluster(&[5, 2], &[0.0, 0.0, 2.0, 0.0, 10.0, 1.0, 10.0, 4.0, 10.0, 7.0], "2").unwrap();
    assert_eq!((found.inertia, found.sizes), (2.0 + 18.0, vec![2, 3]));
}

#[test]
fn equal_points_leave_a_cluster_empty() {
    let found = cluster(&[3, 2], &[1.0; 6], "2").unwrap();
    assert_eq!((found.inertia, found.sizes), (0.0, vec![3, 0]));
}

#[test]
fn bad_input_gets_one_clear_line() {
    let cases: [(&[usize], &[f32], _, _); 4] = [
        (&[2], &[1.0, 2.0], "1", "needs two axes, but has the shape [2]"),
        (&[2, 1], &[1.0, 2.0], "3", "has only 2 points, which is too few for 3 clusters"),
        (&[2, 1], &[1.0, 2.0], "0", "at least one cluster"),
        (&[2, 1], &[1.0, f32::NAN], "1", "has NaN at [1, 0]"),
    ];
    for (shape, values, clusters, cause) in cases {
        let error = cluster(shape, values, clusters).err().unwrap().to_string();
        assert!(error.contains(cause) && !error.contains('\n'), "{error}");
    }
}
