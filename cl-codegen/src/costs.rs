//! Finds what slows a launch down on each kind of device, other than its checks.

use crate::ir::{Kernel, LoopHint, Space, Stmt, Symbols};
use crate::module::with_deep_stack;
use crate::passes::mapping::simd::{self, Obstacle};
use crate::pipeline::{self, Context};
use crate::planner::{LaunchFacts, Planner};
use crate::{CompileError, DeviceProfile, Driver, Hardware};
use std::collections::BTreeSet;

/// What a launch pays for, apart from its checks.
#[derive(Clone, Debug, Default)]
pub struct Costs {
    /// The names of the private arrays that a GPU cannot keep in registers.
    pub arrays_in_memory: BTreeSet<String>,
    /// For an `Item` kernel with loops, why PoCL does not get vector code for it.
    pub obstacle_to_vectors: Option<Obstacle>,
}

pub fn of(kernel: &Kernel, launch: &impl LaunchFacts) -> Result<Costs, CompileError> {
    let mut costs = Costs::default();
    let on_gpu = compile(kernel, &DeviceProfile::default(), launch, &mut pipeline::unobserved)?;
    on_gpu.bodies().for_each(|it| find_arrays(&it.symbols, &it.body, &mut costs.arrays_in_memory));

    let pocl = DeviceProfile::new(Hardware::Cpu, Driver::Pocl);
    if let Some(tuning) = pocl.tuning.simd.filter(|_| !kernel.grouped && kernel.may_repeat()) {
        costs.obstacle_to_vectors = Some(Obstacle::SmallLaunch);
        compile(kernel, &pocl, launch, &mut |step, kernel| {
            if step == "choose_simd" {
                costs.obstacle_to_vectors = simd::width(kernel, tuning, &pocl.capabilities).err();
            }
        })?;
    }
    Ok(costs)
}

fn compile(
    kernel: &Kernel,
    profile: &DeviceProfile,
    launch: &impl LaunchFacts,
    observer: pipeline::Observer,
) -> Result<Kernel, CompileError> {
    // With a planner of its own, this does not change what real launches get.
    let plan = Planner::new(kernel).plan(kernel, profile, launch)?;
    with_deep_stack(|| {
        let mut compiled = kernel.clone();
        pipeline::run_for_program(&mut compiled, &Context { profile, plan: &plan, dimensions: 3 }, observer)?;
        Ok(compiled)
    })
}

/// An array is in memory if it has a computed index, outside the loops that the driver unrolls.
fn find_arrays(symbols: &Symbols, block: &[Stmt], found: &mut BTreeSet<String>) {
    for stmt in block.iter().filter(|stmt| !matches!(stmt, Stmt::Loop(_, LoopHint::Unroll))) {
        if let Some(address) = stmt.address()
            && matches!(symbols.space_of(address), Space::Private | Space::Borrowed)
            && address.indices().any(|index| index.variable().is_some())
        {
            found.insert(symbols[address.memory].name.clone());
        }
        stmt.blocks().for_each(|inner| find_arrays(symbols, inner, found));
    }
}
