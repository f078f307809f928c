//! Transformations of the IR. Each keeps the invariants written down in [`crate::ir`].

mod barriers;
mod counters;
mod dead_code;
mod interval;
mod knowledge;
mod simplify;
mod structure;
mod tidy;
mod uniformity;

use crate::ir::{Axis, Binary, Kernel, Label, Query, Rvalue, Stmt, Unary};

/// What every device and launch shares.
pub fn optimise(kernel: &mut Kernel) {
    structure::run(kernel);
    clean(kernel);
    counters::run(kernel);
    clean(kernel);
}

/// The last steps before emission.
pub fn finish(kernel: &mut Kernel) {
    barriers::run(kernel);
    tidy::run(kernel);
    dead_code::run(kernel);
}

fn clean(kernel: &mut Kernel) {
    simplify::run(kernel, &|_| None);
    dead_code::run(kernel);
    structure::run(kernel);
}

/// Ends the work-items that only fill up the last group of an `Item` kernel.
pub fn skip_excess_items(kernel: &mut Kernel, dimensions: usize) {
    let mut guards = Vec::new();
    for dimension in 0..dimensions as u8 {
        let [id, size] = [Axis::GlobalId, Axis::GlobalSize]
            .map(|axis| kernel.compute(&mut guards, Rvalue::Query(Query::Axis(axis, dimension))));
        let inside = kernel.compute(&mut guards, Rvalue::Binary(Binary::Lt, id, size));
        let outside = kernel.compute(&mut guards, Rvalue::Unary(Unary::Not, inside));
        guards.push(Stmt::If(outside, vec![Stmt::Break(Label::EXIT)], Vec::new()));
    }
    kernel.body.splice(0..0, guards);
}
