//! The passes, in their order. Each constraint on that order stands beside the pass that it is for.

mod runner;

pub use runner::{Observer, run_for_program, run_portable, unobserved};

use crate::DeviceProfile;
use crate::ir::{Kernel, Phase};
use crate::passes::mapping::{converge, group_shape, groups, items, simd};
use crate::passes::optimise::{
    attempts, batch_loads, call_atomics, counters, dead_code, flatten_loops, float_bounds, hoist_fields,
    merge_branches, narrow, offsets, peel, reciprocals, scalarise, select_elements, simplify, sink_stores, specialise,
    structure, unroll, vectorise, versions, wide,
};
use crate::passes::workarounds::{back_edges, carries, joins};
use crate::plan::Plan;
use crate::profile::Unrolling;

/// What a program is being made for.
pub struct Context<'a> {
    pub profile: &'a DeviceProfile,
    pub plan: &'a Plan,
    /// The most that the kernel's range can have.
    pub dimensions: usize,
}

/// Passes that run together or not at all.
pub struct Stage {
    pub name: &'static str,
    pub takes: Bodies,
    pub applies: fn(&Kernel, &Context) -> bool,
    /// The kernel is in this phase after the stage's last pass, and also if the stage is left out.
    pub phase: Phase,
    pub passes: &'static [Pass],
}

/// What a stage runs on, where a kernel has real functions.
#[derive(Clone, Copy)]
pub enum Bodies {
    All,
    WithoutCalls,
    Kernel,
    KernelWithoutCalls,
}

impl Bodies {
    fn includes(self, body: &Kernel) -> bool {
        match self {
            Self::All => true,
            Self::WithoutCalls => !body.has_calls(),
            Self::Kernel => !body.is_function(),
            Self::KernelWithoutCalls => !body.is_function() && !body.has_calls(),
        }
    }
}

impl Stage {
    /// The name of one of its passes in dumps and errors, such as `specialise/narrow`.
    pub fn step(&self, pass: &Pass) -> String {
        if pass.name == self.name { pass.name.into() } else { format!("{}/{}", self.name, pass.name) }
    }
}

pub struct Pass {
    pub name: &'static str,
    pub run: fn(&mut Kernel, &Context),
}

const SCALARISE: Pass = Pass { name: "scalarise", run: |kernel, _| scalarise::run(kernel) };
const STRUCTURE: Pass = Pass { name: "structure", run: |kernel, _| structure::run(kernel) };
const SIMPLIFY: Pass = Pass { name: "simplify", run: |kernel, _| simplify::run(kernel) };
const DEAD_CODE: Pass = Pass { name: "dead_code", run: |kernel, _| dead_code::run(kernel) };
const FLATTEN_LOOPS: Pass = Pass { name: "flatten_loops", run: |kernel, _| flatten_loops::run(kernel) };
const COUNTERS: Pass = Pass { name: "counters", run: |kernel, _| counters::run(kernel) };

/// The stages of the phase `Portable` depend on neither device nor launch. They run once, and plans are proved on their
/// result. The others run for each program.
pub const PIPELINE: &[Stage] = &[
    Stage {
        name: "portable",
        takes: Bodies::All,
        applies: |_, _| true,
        phase: Phase::Portable,
        passes: &[
            // Before `simplify`, which does not follow values through memory.
            SCALARISE,
            // Before `simplify`, which learns less where jumps meet than from an `if`.
            STRUCTURE,
            // These three always go together: the first leaves dead code, and removing that leaves empty branches.
            SIMPLIFY,
            DEAD_CODE,
            STRUCTURE,
            // After `dead_code`, since the inner loop must be the very first statement of the outer.
            FLATTEN_LOOPS,
            // After `simplify`, which reduces an iterator's `next` to a test and a step.
            COUNTERS,
            // The copies of counters go, which leaves counted loops for all later passes.
            SIMPLIFY,
            DEAD_CODE,
            STRUCTURE,
        ],
    },
    // After the first stage, which has made each loop's body as short as it can be.
    Stage {
        name: "unroll_early",
        takes: Bodies::All,
        applies: |kernel, _| simplify::unroll::has_work(kernel),
        phase: Phase::Portable,
        passes: &[
            Pass { name: "unroll_early", run: |kernel, _| simplify::run_unrolling(kernel) },
            // Before `scalarise`, since a dead access at a computed index would keep an array in memory.
            DEAD_CODE,
            SCALARISE,
            STRUCTURE,
            SIMPLIFY,
            DEAD_CODE,
            STRUCTURE,
        ],
    },
    // After `unroll_early`, which may show that a divisor is a constant.
    Stage {
        name: "reciprocals",
        takes: Bodies::All,
        applies: |kernel, _| reciprocals::has_work(kernel),
        phase: Phase::Portable,
        passes: &[Pass { name: "reciprocals", run: |kernel, _| reciprocals::run(kernel) }, DEAD_CODE],
    },
    // After `dead_code` and `counters`, which show what is read, and which loops only count.
    Stage {
        name: "call_atomics",
        takes: Bodies::Kernel,
        applies: |kernel, _| kernel.has_calls(),
        phase: Phase::Portable,
        passes: &[Pass { name: "call_atomics", run: |kernel, _| call_atomics::run(kernel) }],
    },
    // Straight after the portable stages, since a plan names the sites and the variables of their result.
    Stage {
        name: "specialise",
        takes: Bodies::All,
        applies: |kernel, context| specialise::has_work(kernel, context.plan),
        phase: Phase::Specialised,
        passes: &[
            Pass {
                name: "specialise",
                run: |kernel, context| specialise::run(kernel, &context.profile.capabilities, context.plan),
            },
            // The first stage again, which now has constants to work with and fewer checks in its way.
            SCALARISE,
            STRUCTURE,
            SIMPLIFY,
            DEAD_CODE,
            STRUCTURE,
            FLATTEN_LOOPS,
            COUNTERS,
            SIMPLIFY,
            DEAD_CODE,
            STRUCTURE,
        ],
    },
    // After `specialise`, which removes the checks that would part the lanes. Before `narrow`, whose casts hide the ids.
    Stage {
        name: "attempts",
        takes: Bodies::All,
        applies: |kernel, _| attempts::has_work(kernel),
        phase: Phase::Specialised,
        passes: &[
            Pass {
                name: "attempts",
                run: |kernel, context| attempts::run(kernel, &context.profile.capabilities, context.plan.class),
            },
            SIMPLIFY,
            DEAD_CODE,
            STRUCTURE,
        ],
    },
    // After `specialise`, since `simplify` gives equal indices one variable.
    Stage {
        name: "hoist_fields",
        takes: Bodies::KernelWithoutCalls,
        applies: |kernel, context| context.plan.is_tailored && !kernel.has_barrier(),
        phase: Phase::Specialised,
        passes: &[Pass { name: "hoist_fields", run: |kernel, _| hoist_fields::run(kernel) }],
    },
    // After `specialise`, which leaves the kernel as it will run.
    Stage {
        name: "choose_simd",
        takes: Bodies::Kernel,
        applies: |_, context| context.plan.class.may_use_vectors,
        phase: Phase::Specialised,
        passes: &[Pass { name: "choose_simd", run: |kernel, context| simd::choose(kernel, context.profile) }],
    },
    // After `counters`, which would not see through the casts. Before any pass that copies code, since the plan says
    // nothing of the copies' variables.
    Stage {
        name: "narrow",
        takes: Bodies::Kernel,
        applies: |kernel, context| context.plan.class.narrows || kernel.vector_width.is_some(),
        phase: Phase::Specialised,
        passes: &[
            Pass { name: "narrow", run: |kernel, context| narrow::run(kernel, context.plan) },
            SIMPLIFY,
            DEAD_CODE,
            STRUCTURE,
        ],
    },
    // After `narrow`, which knows nothing of the variables that these two make.
    Stage {
        name: "select_elements",
        takes: Bodies::WithoutCalls,
        applies: |kernel, context| {
            let wants_registers = context.profile.tuning.unrolling == Unrolling::SmallArrays;
            (wants_registers || kernel.vector_width.is_some()) && select_elements::has_work(kernel)
        },
        phase: Phase::Specialised,
        passes: &[
            Pass { name: "select_elements", run: |kernel, _| select_elements::run(kernel) },
            SCALARISE,
            // It drops the selections that the range of an index rules out.
            SIMPLIFY,
            DEAD_CODE,
        ],
    },
    Stage {
        name: "sink_stores",
        takes: Bodies::KernelWithoutCalls,
        applies: |kernel, _| kernel.vector_width.is_some(),
        phase: Phase::Specialised,
        passes: &[Pass { name: "sink_stores", run: |kernel, _| sink_stores::run(kernel) }],
    },
    // Before `peel` and `unroll`, which would treat these loops as if they stayed.
    Stage {
        name: "unroll_for_wide",
        takes: Bodies::KernelWithoutCalls,
        applies: |_, context| context.plan.class.aligned,
        phase: Phase::Specialised,
        passes: &[Pass { name: "unroll_for_wide", run: |kernel, _| wide::unroll::run(kernel) }],
    },
    // Before `versions`, since it removes a check without a second loop. It is `simplify` that removes it.
    Stage {
        name: "peel",
        takes: Bodies::KernelWithoutCalls,
        applies: |kernel, context| context.plan.is_tailored && peel::has_work(kernel),
        phase: Phase::Specialised,
        passes: &[Pass { name: "peel", run: |kernel, _| peel::run(kernel) }, SIMPLIFY, DEAD_CODE, STRUCTURE],
    },
    // No `simplify` may follow: past a failed check, a speculated loop holds values that the plan rules out. In vector
    // code, lanes that took different versions of a loop could no longer share its counter.
    Stage {
        name: "loops",
        takes: Bodies::WithoutCalls,
        applies: |kernel, context| context.plan.is_tailored && kernel.vector_width.is_none(),
        phase: Phase::Specialised,
        passes: &[
            Pass {
                name: "versions",
                run: |kernel, context| {
                    // Speculation needs the lengths of slices, which a function is not told.
                    let speculated = context.profile.tuning.speculated_iterations.filter(|_| !kernel.is_function());
                    versions::run(kernel, speculated, context.plan.class.narrows);
                },
            },
            // After `versions`, so that it sees the size of each version.
            Pass {
                name: "unroll",
                run: |kernel, context| unroll::constant_loops(kernel, context.profile.tuning.unrolling),
            },
        ],
    },
    // After `unroll`, whose hints it reads, and `narrow`, which it partly undoes.
    Stage {
        name: "offsets",
        takes: Bodies::KernelWithoutCalls,
        applies: |_, context| context.plan.class.narrows,
        phase: Phase::Specialised,
        // The later passes go by the size of the code, so the indices that it has replaced must go.
        passes: &[Pass { name: "offsets", run: |kernel, _| offsets::run(kernel) }, DEAD_CODE],
    },
    // After `versions`, which takes the exits out of loops. Before `items`, while uniformity is still about items.
    Stage {
        name: "reading_loops",
        takes: Bodies::KernelWithoutCalls,
        applies: |kernel, context| !kernel.grouped && context.plan.class.is_large,
        phase: Phase::Specialised,
        passes: &[
            // First, since the other leaves a loop alone that has a hint.
            Pass {
                name: "batch_loads",
                run: |kernel, context| {
                    if let Some(copies) = context.profile.tuning.short_loop_copies {
                        batch_loads::run(kernel, copies as usize);
                    }
                },
            },
            Pass {
                name: "unroll_short_loops",
                run: |kernel, context| {
                    if let Some(copies) = context.profile.tuning.short_loop_copies {
                        unroll::short_loops(kernel, copies);
                    }
                },
            },
        ],
    },
    // After the last `simplify`, which takes every id to be inside the range and would remove the test for that. After
    // `versions`, since items cannot share a loop that has checks.
    Stage {
        name: "items",
        takes: Bodies::Kernel,
        applies: |_, _| true,
        phase: Phase::Mapped,
        passes: &[Pass {
            name: "items",
            run: |kernel, context| items::run(kernel, context.profile, context.plan.class, context.dimensions),
        }],
    },
    // After `items`, since merged items take more registers.
    Stage {
        name: "group_shape",
        takes: Bodies::KernelWithoutCalls,
        applies: |kernel, context| {
            !kernel.grouped && context.plan.class.is_large && context.profile.tuning.wide_group.is_some()
        },
        phase: Phase::Mapped,
        passes: &[Pass {
            name: "group_shape",
            run: |kernel, context| group_shape::run(kernel, &context.profile.tuning, context.plan.class),
        }],
    },
    // After every pass that adds a `return` or a fault, and after the last `structure`, which would move its guards.
    Stage {
        name: "converge",
        takes: Bodies::Kernel,
        applies: |_, _| true,
        phase: Phase::Converged,
        passes: &[Pass { name: "converge", run: |kernel, _| converge::run(kernel) }],
    },
    // After `converge`, since all lanes must agree on the control flow around the barriers.
    Stage {
        name: "groups",
        takes: Bodies::Kernel,
        applies: |_, context| context.profile.serialises_groups(),
        phase: Phase::Converged,
        passes: &[Pass {
            name: "groups",
            run: |kernel, context| groups::run(kernel, context.profile, context.plan.class),
        }],
    },
    // After `converge`, since all work-items must reach the new barriers, and after `groups`, which leaves none.
    Stage {
        name: "back_edges",
        takes: Bodies::Kernel,
        applies: |_, context| context.profile.workarounds.end_iterations_with_barrier,
        phase: Phase::Converged,
        passes: &[Pass { name: "back_edges", run: |kernel, _| back_edges::run(kernel) }],
    },
    // After `back_edges`, since it takes every loop with barriers to end in one.
    Stage {
        name: "joins",
        takes: Bodies::Kernel,
        applies: |_, context| context.profile.workarounds.end_joining_paths_with_barrier,
        phase: Phase::Converged,
        passes: &[Pass { name: "joins", run: |kernel, _| joins::run(kernel) }],
    },
    // After every pass that reasons about comparisons or overflow, which it turns into operations on bits.
    Stage {
        name: "carries",
        takes: Bodies::All,
        applies: |_, context| context.profile.workarounds.find_carries_from_bits,
        phase: Phase::Converged,
        passes: &[Pass { name: "carries", run: |kernel, _| carries::run(kernel) }],
    },
    // After every pass that looks for checks or learns from branches, which it hides in conditions and selections.
    Stage {
        name: "merge_branches",
        takes: Bodies::All,
        applies: |_, _| true,
        phase: Phase::Converged,
        passes: &[Pass { name: "merge_branches", run: |kernel, _| merge_branches::run(kernel) }, DEAD_CODE],
    },
    // After `merge_branches`, which makes its selections.
    Stage {
        name: "float_bounds",
        takes: Bodies::All,
        applies: |kernel, context| {
            let capabilities = &context.profile.capabilities;
            capabilities.inline_ptx && capabilities.ptx_bounds_keep_nan && kernel.vector_width.is_none()
        },
        phase: Phase::Converged,
        passes: &[Pass { name: "float_bounds", run: |kernel, _| float_bounds::run(kernel) }, DEAD_CODE],
    },
    // After `merge_branches`, since a selection needs no mask. No later pass knows what lanes may share.
    Stage {
        name: "simd",
        takes: Bodies::KernelWithoutCalls,
        applies: |kernel, _| kernel.vector_width.is_some(),
        phase: Phase::Vectorised,
        passes: &[
            Pass {
                name: "simd",
                run: |kernel, context| {
                    if let Some(tuning) = context.profile.tuning.simd {
                        simd::run(kernel, tuning, context.plan.class);
                    }
                },
            },
            DEAD_CODE,
        ],
    },
    // Last, with `vectorise`: `merge_branches` has removed the branches that would keep accesses apart.
    Stage {
        name: "merge_wide",
        takes: Bodies::KernelWithoutCalls,
        applies: |_, context| context.plan.class.aligned,
        phase: Phase::Vectorised,
        passes: &[Pass { name: "merge_wide", run: |kernel, _| wide::merge::run(kernel) }],
    },
    // Its hint rests on the exact statements of a loop, so nothing may change them afterwards.
    Stage {
        name: "vectorise",
        takes: Bodies::KernelWithoutCalls,
        applies: |_, context| context.profile.tuning.hints_vector_widths,
        phase: Phase::Vectorised,
        passes: &[Pass { name: "vectorise", run: |kernel, _| vectorise::run(kernel) }],
    },
];
