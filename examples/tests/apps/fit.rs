//! `fit` against the parameters that its points are made from.

#[path = "../../fit.rs"]
#[allow(dead_code, reason = "its `main`")]
mod app;

use clap::Parser;

/// The tolerances are several times the standard error of the height, which is the least certain parameter.
#[test]
fn the_parameters_are_recovered() {
    for (points, tolerance) in [("1000", 0.06), ("100000", 0.006)] {
        let found = app::run(&app::Options::parse_from(["fit", "--points", points])).unwrap();
        assert!(found.iter().zip(app::TRUTH).all(|(found, truth)| (found - truth).abs() < tolerance), "{found:?}");
    }
}
