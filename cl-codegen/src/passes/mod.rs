//! Transformations of the IR. Each keeps the invariants written down in [`crate::ir`].

mod barriers;
mod coordinates;
mod counted;
mod counters;
mod dead_code;
mod groups;
mod hoist;
pub mod interval;
pub mod items;
mod joins;
mod knowledge;
mod lanes;
mod lockstep;
mod loop_head;
mod narrow;
mod offsets;
mod polynomial;
pub mod simplify;
mod specialise;
mod strides;
mod structure;
mod tidy;
mod uniformity;
mod unroll;
mod versions;
mod wide;

use crate::ir::Kernel;
use crate::plan::Plan;
use crate::{Family, Target};

/// What every device and launch shares.
pub fn optimise(kernel: &mut Kernel) {
    coordinates::run(kernel);
    structure::run(kernel);
    clean(kernel);
    structure::flatten_loops(kernel);
    counters::run(kernel);
    clean(kernel);
}

/// The steps from there to the emitter.
pub fn finish(kernel: &mut Kernel, plan: &Plan, target: &Target, dimensions: usize) {
    let (family, shape) = (target.family, &plan.shape);
    if specialise::to_device(kernel, family) || plan.assumes_anything() {
        specialise::run(kernel, plan);
        optimise(kernel);
        narrow::run(kernel, plan);
        clean(kernel);
    }
    if shape.aligned {
        wide::expand(kernel);
    }
    if plan.number > 0 {
        if hoist::run(kernel) {
            clean(kernel);
        }
        versions::run(kernel, shape.for_gpu);
        if shape.for_gpu {
            unroll::run(kernel);
            offsets::run(kernel);
            dead_code::run(kernel);
        } else {
            unroll::limit(kernel);
        }
    }
    if !kernel.grouped {
        if family == Family::Nvidia && shape.is_large {
            unroll::short_loops(kernel);
        }
        items::run(kernel, shape, dimensions, target.stack_bytes.filter(|_| !shape.for_gpu));
    }
    if family == Family::Nvidia && shape.is_long_row {
        items::widen_groups(kernel);
    }
    kernel.no_offsets = shape.no_offsets;
    barriers::run(kernel);
    if let Some(stack_bytes) = target.stack_bytes
        && let Some(size) = items::group_to_serialise(kernel, shape)
        && let Some(serial) = groups::serialised(kernel, size, stack_bytes)
    {
        *kernel = serial;
    } else if family == Family::Cpu {
        barriers::end_turns_together(&mut kernel.body);
        joins::run(kernel);
    }
    tidy::run(kernel);
    dead_code::run(kernel);
    if shape.aligned {
        wide::merge(kernel);
    }
}

fn clean(kernel: &mut Kernel) {
    simplify::run(kernel, &|_| None);
    dead_code::run(kernel);
    structure::run(kernel);
}
