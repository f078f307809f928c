//! Transformations of the IR. Each keeps the invariants written down in [`crate::ir`].

mod barriers;
mod counters;
mod dead_code;
pub mod interval;
mod items;
mod joins;
mod knowledge;
mod loop_head;
mod narrow;
mod polynomial;
pub mod simplify;
mod specialise;
mod structure;
mod tidy;
mod uniformity;
mod unroll;
mod versions;
mod wide;

use crate::Family;
use crate::ir::Kernel;
use crate::plan::Plan;

/// What every device and launch shares.
pub fn optimise(kernel: &mut Kernel) {
    structure::run(kernel);
    clean(kernel);
    structure::flatten_loops(kernel);
    counters::run(kernel);
    clean(kernel);
}

/// The steps from there to the emitter. Returns how many items each work-item runs.
pub fn finish(kernel: &mut Kernel, plan: &Plan, family: Family, dimensions: usize) -> usize {
    if specialise::to_device(kernel, family) || plan.assumes_anything() {
        specialise::run(kernel, plan);
        optimise(kernel);
        narrow::run(kernel, plan);
        clean(kernel);
    }
    if plan.shape.aligned {
        wide::expand(kernel);
    }
    if plan.number > 0 {
        versions::run(kernel, plan.shape.for_gpu);
    }
    if plan.shape.for_gpu {
        unroll::run(kernel);
    }
    let merged = if kernel.grouped { 1 } else { items::run(kernel, &plan.shape, dimensions) };
    if family == Family::Nvidia && plan.shape.is_long_row {
        items::widen_groups(kernel);
    }
    kernel.no_offsets = plan.shape.no_offsets;
    barriers::run(kernel, family);
    if family == Family::Cpu {
        joins::run(kernel);
    }
    tidy::run(kernel);
    dead_code::run(kernel);
    if plan.shape.aligned {
        wide::merge(kernel);
    }
    merged
}

fn clean(kernel: &mut Kernel) {
    simplify::run(kernel, &|_| None);
    dead_code::run(kernel);
    structure::run(kernel);
}
