//! Chooses the [`Plan`] for each launch.
//!
//! A launch is a *point*: the values of the [facts](facts) that a kernel's integers are computed from, such as sizes,
//! lengths and integer arguments. A [proof](proof) runs the range analysis for a point, or for a whole *region* of
//! points, and a check whose fault it cannot reach is left out of the program. Proofs are slow, so their results are
//! [remembered](coverage).

mod coverage;
mod explain;
mod facts;
mod locals;
mod proof;

pub use explain::{Check, Outcome};
pub use facts::LaunchFacts;

use crate::CompileError;
use crate::analysis::interval::Interval;
use crate::ir::{Const, Kernel, Rvalue, WIDE_BYTES};
use crate::module::with_deep_stack;
use crate::plan::{LaunchClass, Plan};
use crate::profile::{DeviceProfile, MergeStyle, Simd, Tuning};
use coverage::{Coverage, Point};
use facts::Fact;
use locals::Locals;
use proof::{Proof, Prover};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

/// Each plan is a program to build.
const MAX_PLANS: usize = 512;
/// Of those that differ only in what they have proved.
const MAX_ALIKE_PLANS: usize = 6;
/// Bounds of loops that change more often than this are not worth a program each.
const MAX_FIXED_BOUNDS: usize = 2;
/// An item that loops counts as this many towards a large launch.
const WEIGHT_OF_LOOPS: usize = 8;

#[derive(Debug)]
pub(crate) struct Planner {
    facts: Vec<Fact>,
    prover: Prover,
    locals: Locals,
    grouped: bool,
    may_repeat: bool,
    memory: Mutex<Memory>,
}

#[derive(Debug, Default)]
struct Memory {
    plans: Vec<Arc<Plan>>,
    /// The plans that assume nothing but the size of the group.
    by_group_size: BTreeMap<[usize; 3], Arc<Plan>>,
    /// Each set of loop bounds that has been compiled in.
    fixed_bounds: Vec<Vec<(Rvalue, Const)>>,
    coverage: Coverage,
    /// The launch at hand. It is kept so that a lookup allocates nothing.
    point: Point,
    /// How many proofs have been run.
    proofs: usize,
}

impl Planner {
    pub fn new(kernel: &Kernel) -> Self {
        Self {
            facts: facts::of(kernel),
            prover: Prover::new(kernel),
            locals: Locals::of(kernel),
            grouped: kernel.grouped,
            may_repeat: kernel.may_repeat(),
            memory: Mutex::default(),
        }
    }

    pub fn plan(
        &self,
        kernel: &Kernel,
        profile: &DeviceProfile,
        launch: &impl LaunchFacts,
    ) -> Result<Arc<Plan>, CompileError> {
        let memory = &mut *self.memory.lock().unwrap_or_else(PoisonError::into_inner);
        let plan = if profile.tuning.plans_launches {
            self.tailored_plan(kernel, profile, launch, memory)?
        } else {
            Arc::default()
        };
        // A group can be serialised only if its size is known.
        if !plan.is_tailored && profile.workarounds.serialise_groups && self.grouped && kernel.has_barrier() {
            return Ok(memory.plan_for_group_size(launch.local_size()));
        }
        Ok(plan)
    }

    /// Gives the default plan once there are too many.
    fn tailored_plan(
        &self,
        kernel: &Kernel,
        profile: &DeviceProfile,
        launch: &impl LaunchFacts,
        memory: &mut Memory,
    ) -> Result<Arc<Plan>, CompileError> {
        let (tuning, passable) =
            (&profile.tuning, profile.capabilities.max_passed_local_bytes.filter(|_| self.grouped));
        let declared_locals = passable.and_then(|passable| self.locals.to_declare(launch, passable));
        memory.point.class = LaunchClass { declared_locals, ..self.class(tuning, launch) };
        memory.point.values.clear();
        memory.point.values.extend(self.facts.iter().map(|fact| fact.value(launch)));
        match memory.coverage.find(&memory.point) {
            Some(plan) => Ok(plan),
            None => with_deep_stack(|| Ok(self.plan_new_point(kernel, tuning, memory))),
        }
    }

    fn plan_new_point(&self, kernel: &Kernel, tuning: &Tuning, memory: &mut Memory) -> Arc<Plan> {
        let point = memory.point.clone();
        let proof = self.prover.prove(kernel, &self.facts, &point.bounds());
        memory.proofs += 1;
        let fixed = self.fixed_values(tuning, &point, memory);
        let plan = memory.choose_plan(point.class, fixed, &proof);
        memory.coverage.add(point, &plan, &self.facts, |bounds| {
            memory.proofs += 1;
            self.prover.prove(kernel, &self.facts, bounds).allows(&plan.proved)
        });
        plan
    }

    /// The values to compile in: those that must be, and the small bounds of loops, which the driver can then unroll.
    fn fixed_values(&self, tuning: &Tuning, point: &Point, memory: &mut Memory) -> Vec<(Rvalue, Const)> {
        let values = || self.facts.iter().zip(point.values.iter().copied());
        let mut fixed: Vec<_> = values().filter_map(|(fact, value)| fact.fixed_at(value)).collect();
        if !point.class.has_small_bound {
            return fixed;
        }
        let bounds: Vec<_> = values().filter_map(|(fact, value)| fact.small_bound_at(value, tuning)).collect();
        if !memory.fixed_bounds.contains(&bounds) && memory.fixed_bounds.len() < MAX_FIXED_BOUNDS {
            memory.fixed_bounds.push(bounds.clone());
        }
        if memory.fixed_bounds.contains(&bounds) {
            fixed.extend(bounds);
        }
        fixed
    }

    pub fn explain(&self, kernel: &Kernel, launch: &impl LaunchFacts) -> Result<Vec<Check>, CompileError> {
        let bounds: Vec<_> = self.facts.iter().map(|fact| Interval::point(fact.value(launch))).collect();
        with_deep_stack(|| Ok(explain::checks(kernel, &self.prover.prove(kernel, &self.facts, &bounds))))
    }

    pub fn proofs(&self) -> usize {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner).proofs
    }

    fn class(&self, tuning: &Tuning, launch: &impl LaunchFacts) -> LaunchClass {
        let size = launch.global_size();
        let items = size.into_iter().fold(1, usize::saturating_mul);
        let work = if self.may_repeat { items.saturating_mul(WEIGHT_OF_LOOPS) } else { items };
        let is_large = items >= tuning.largest_group && work >= tuning.large_launch;
        // The runtime chooses the groups of an `Item` kernel, and makes each side a power of two.
        let chooses_groups = is_large && !self.grouped;
        let can_divide = |extent: usize| extent.is_multiple_of(tuning.largest_group) || extent.is_power_of_two();
        let merging =
            tuning.merging.filter(|it| !self.grouped && (it.min_items..=it.max_items).contains(&(items as u64)));
        let may_merge = merging.is_some_and(|merging| {
            size[0] >= merging.min_row && (self.may_repeat || merging.style == MergeStyle::Interleaved)
        });
        let may_use_vectors = tuning.simd.is_some_and(|simd| {
            let min_items = if self.may_repeat { simd.min_items_with_loops } else { tuning.large_launch };
            let fills_vectors = size[0] >= simd.lanes && items >= min_items;
            !self.grouped && items as u64 <= simd.max_items && (fills_vectors || simd.is_forced)
        });
        let mut whole_groups = size.map(|extent| chooses_groups && can_divide(extent));
        whole_groups[0] &= !may_use_vectors || size[0] >= Simd::MAX_LANES;
        LaunchClass {
            is_large,
            may_use_vectors,
            whole_groups,
            may_merge,
            may_merge_columns: merging.and_then(|merging| merging.min_column).is_some_and(|least| size[1] >= least),
            is_long_row: chooses_groups && size[0] == items && items >= 2 * tuning.large_launch,
            has_small_bound: chooses_groups
                && self.facts.iter().any(|fact| fact.small_bound_at(fact.value(launch), tuning).is_some()),
            no_offsets: is_large && !launch.has_offsets(),
            aligned: tuning.uses_wide_accesses && launch.is_aligned(WIDE_BYTES),
            narrows: tuning.narrows_indices,
            declared_locals: None,
        }
    }
}

impl Memory {
    fn next_number(&self) -> usize {
        self.plans.len() + self.by_group_size.len() + 1
    }

    fn plan_for_group_size(&mut self, size: [usize; 3]) -> Arc<Plan> {
        let number = self.next_number();
        Arc::clone(self.by_group_size.entry(size).or_insert_with(|| Arc::new(Plan::for_group_size(number, size))))
    }

    /// An existing plan that the proof allows and that is good enough, or else a new one.
    fn choose_plan(&mut self, class: LaunchClass, fixed: Vec<(Rvalue, Const)>, proof: &Proof) -> Arc<Plan> {
        let proved = proof.properties(class.narrows || class.may_use_vectors);
        let mut ideal = Plan { number: self.next_number(), is_tailored: true, class, fixed, proved };
        let alike: Vec<_> = self.plans.iter().filter(|plan| plan.class == class && plan.fixed == ideal.fixed).collect();
        let is_full = self.plans.len() >= MAX_PLANS || alike.len() >= MAX_ALIKE_PLANS;
        let allowed = alike.into_iter().filter(|plan| proof.allows(&plan.proved));
        if let Some(best) = allowed.max_by_key(|plan| (plan.checks_removed(), plan.proved.len())) {
            let is_nearly_ideal =
                best.checks_removed() == ideal.checks_removed() && 4 * best.proved.len() >= 3 * ideal.proved.len();
            if is_full || !class.is_large || is_nearly_ideal {
                return Arc::clone(best);
            }
        }
        if self.plans.len() >= MAX_PLANS {
            return Arc::default();
        }
        if is_full {
            // The last of these plans proves nothing, so that it fits every further launch that is like them.
            ideal.proved = BTreeSet::new();
        }
        let plan = Arc::new(ideal);
        self.plans.push(Arc::clone(&plan));
        plan
    }
}

#[cfg(test)]
mod tests;
