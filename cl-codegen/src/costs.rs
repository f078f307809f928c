//! Finds what slows a launch down on each kind of device, other than its checks.

use crate::ir::{Kernel, LoopHint, Space, Stmt, Symbols};
use crate::module::with_deep_stack;
use crate::passes::mapping::simd::{self, Obstacle};
use crate::pipeline::{self, Context};
use crate::planner::{LaunchFacts, Planner};
use crate::{CompileError, Declaration, DeviceProfile, Driver, Hardware};
use std::collections::BTreeSet;

/// What a launch pays for, apart from its checks.
#[derive(Clone, Debug, Default)]
pub struct Costs {
    /// The kernel itself.
    pub kernel: Declaration,
    /// The variables whose arrays a GPU cannot keep in registers.
    pub arrays_in_memory: BTreeSet<Declaration>,
    /// Whether it has such an array that no variable holds.
    pub has_temporary_in_memory: bool,
    /// For an `Item` kernel with loops, why PoCL does not get vector code for it.
    pub obstacle_to_vectors: Option<Obstacle>,
}

pub fn of(kernel: &Kernel, launch: &impl LaunchFacts) -> Result<Costs, CompileError> {
    let Kernel { name, file, line, column, .. } = *kernel;
    let mut costs = Costs { kernel: Declaration { file, line, column, name }, ..Costs::default() };
    let on_gpu = compile(kernel, &DeviceProfile::default(), launch, &mut pipeline::unobserved)?;
    on_gpu.bodies().for_each(|it| find_arrays(&it.symbols, &it.body, &mut costs));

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
fn find_arrays(symbols: &Symbols, block: &[Stmt], costs: &mut Costs) {
    for stmt in block.iter().filter(|stmt| !matches!(stmt, Stmt::Loop(_, LoopHint::Unroll))) {
        if let Some(address) = stmt.address()
            && matches!(symbols.space_of(address), Space::Private | Space::Borrowed)
            && address.indices().any(|index| index.variable().is_some())
        {
            let variable = symbols[address.memory].variable;
            costs.arrays_in_memory.extend(variable);
            costs.has_temporary_in_memory |= variable.is_none();
        }
        stmt.blocks().for_each(|inner| find_arrays(symbols, inner, costs));
    }
}
