//! What the driver is told about a loop.

use crate::DeviceProfile;
use crate::definition::FloatMode;
use crate::ir::LoopHint;

pub fn for_loop(hint: LoopHint, holds_loop: bool, floats: FloatMode, profile: &DeviceProfile) -> Vec<String> {
    let unrolling = match hint {
        LoopHint::Vectorise(width) => return vec![format!("clang loop vectorize_width({width})")],
        LoopHint::OneVector(width) => return vec![format!("clang loop vectorize_width({width}) unroll(disable)")],
        LoopHint::None => None,
        LoopHint::Unroll | LoopHint::UnrollBy(2..) if profile.workarounds.ask_for_no_unrolling => None,
        LoopHint::Unroll => Some("unroll".into()),
        LoopHint::UnrollBy(copies) => Some(format!("unroll {copies}")),
    };
    // Where it may reorder sums, LLVM would make vectors across the iterations of the rolled loop of a nest, and gather
    // every element. The unrolled loops inside are the better ones.
    let may_reorder_on_cpu = floats == FloatMode::Fast && profile.capabilities.clang_builtins;
    let would_gather = may_reorder_on_cpu && holds_loop && hint == LoopHint::UnrollBy(1);
    let stays_scalar = would_gather || profile.workarounds.vectorise_only_hinted_loops;
    unrolling.into_iter().chain(stays_scalar.then(|| "clang loop vectorize(disable)".into())).collect()
}
