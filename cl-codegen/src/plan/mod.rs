//! What a launch lets the compiler assume.
//!
//! The range analysis of [`simplify`](crate::passes::simplify) runs again on the host, with the launch's sizes, lengths
//! and integer arguments filled in. A check whose fault it cannot reach is left out of the program for that launch.
//! The analysis is in 128 bits, so nothing in it wraps. Its result is kept for a whole box of such numbers, which
//! grows as launches come, so that a changing argument does not cost an analysis each time.

mod explain;
mod facts;
mod proof;

pub use explain::{Check, Outcome};
pub use facts::LaunchFacts;
pub use proof::Property;

use crate::Family;
use crate::ir::{Axis, Const, Kernel, Query, Rvalue, Stmt};
use crate::passes::interval::Interval;
use crate::passes::items::CPU_LANES;
use facts::Fact;
use proof::{Outline, Proof};
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

/// A launch with fewer items takes any program that fits it, since building a better one would cost more.
const LARGE_LAUNCH: usize = 1 << 16;
/// With fewer items, merging them would leave part of a GPU idle.
const MERGED_LAUNCH: usize = 1 << 20;
/// On a CPU, it would leave cores idle; and with more items, there would be too many groups of one work-item.
const MERGED_LAUNCH_ON_CPU: Range<u64> = 1 << 11..1 << 35;
/// Each plan is a program to build.
const MAX_PLANS: usize = 512;
const MAX_PLANS_OF_ONE_SHAPE: usize = 6;
const MAX_BOXES: usize = 32;

/// The assumptions that a program is compiled under. The default makes none.
#[derive(Debug, Default)]
pub struct Plan {
    /// Tells the plans of one module apart. The default plan's is 0.
    pub number: usize,
    pub(crate) shape: Shape,
    pub(crate) proved: BTreeSet<Property>,
}

/// The assumptions that a launch either meets exactly or not at all.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Shape {
    /// Group sizes and specialised arguments.
    pub fixed: Vec<(Rvalue, Const)>,
    pub whole_groups: [bool; 3],
    pub may_merge: bool,
    pub is_large: bool,
    /// The range is one row, long enough to fill a GPU with wide groups.
    pub is_long_row: bool,
    /// Every slice starts where its buffer does.
    pub no_offsets: bool,
    /// Wide loads and stores are wanted, and every slice starts aligned for them.
    pub aligned: bool,
    /// The code is shaped for a GPU.
    pub for_gpu: bool,
}

impl Plan {
    pub(crate) fn assumes_anything(&self) -> bool {
        !self.proved.is_empty() || !self.shape.fixed.is_empty()
    }

    pub(crate) fn group_size(&self) -> Option<[usize; 3]> {
        let along = |dimension| {
            let source = Rvalue::Query(Query::Axis(Axis::LocalSize, dimension));
            self.shape.fixed.iter().find(|(fixed, _)| *fixed == source).map(|(_, size)| size.bits as usize)
        };
        Some([along(0)?, along(1)?, along(2)?])
    }

    fn checks_removed(&self) -> usize {
        self.proved.iter().filter(|property| matches!(property, Property::Unreachable(_))).count()
    }
}

#[derive(Debug)]
pub(crate) struct Planner {
    facts: Vec<Fact>,
    outline: Outline,
    grouped: bool,
    loops: bool,
    known: Mutex<Known>,
}

#[derive(Debug, Default)]
struct Known {
    plans: Vec<Arc<Plan>>,
    /// The most recently used first.
    boxes: Vec<Covered>,
}

/// Launches that a plan is known to fit.
#[derive(Debug)]
struct Covered {
    /// For each fact.
    bounds: Vec<Interval>,
    /// The launches' shape, less its fixed values.
    class: Shape,
    plan: Arc<Plan>,
}

impl Planner {
    pub fn new(kernel: &Kernel) -> Self {
        Self {
            facts: facts::of(kernel),
            outline: Outline::of(kernel),
            grouped: kernel.grouped,
            loops: kernel.body.iter().any(Stmt::has_loop),
            known: Mutex::default(),
        }
    }

    pub fn plan(&self, family: Family, launch: &impl LaunchFacts) -> Arc<Plan> {
        let class = self.class(family, launch);
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let covers = |covered: &Covered| {
            let mut bounds = self.facts.iter().zip(&covered.bounds);
            covered.class == class && bounds.all(|(fact, bound)| bound.contains(fact.value(launch)))
        };
        if let Some(at) = known.boxes.iter().position(covers) {
            known.boxes[..=at].rotate_right(1);
            return known.boxes[0].plan.clone();
        }
        let point = self.point(launch);
        let fixed = self.facts.iter().zip(&point).filter_map(|(fact, value)| fact.fixed_at(value.low)).collect();
        let (shape, proof) = (Shape { fixed, ..class.clone() }, self.outline.prove(&self.facts, &point));
        let plan = known.plan_for(shape, &proof);
        let similar =
            known.boxes.iter().position(|covered| covered.class == class && Arc::ptr_eq(&covered.plan, &plan));
        let mut bounds = point;
        if let Some(at) = similar {
            let wider = self.stretched(&known.boxes[at].bounds, &bounds);
            if self.outline.prove(&self.facts, &wider).allows(&plan.proved) {
                bounds = wider;
                known.boxes.remove(at);
            }
        }
        known.boxes.insert(0, Covered { bounds, class, plan: plan.clone() });
        known.boxes.truncate(MAX_BOXES);
        plan
    }

    pub fn explain(&self, kernel: &Kernel, launch: &impl LaunchFacts) -> Vec<Check> {
        explain::checks(kernel, &self.outline.prove(&self.facts, &self.point(launch)))
    }

    fn point(&self, launch: &impl LaunchFacts) -> Vec<Interval> {
        self.facts.iter().map(|fact| Interval::point(fact.value(launch))).collect()
    }

    fn class(&self, family: Family, launch: &impl LaunchFacts) -> Shape {
        let size = launch.global_size();
        let items = size.iter().fold(1usize, |items, extent| items.saturating_mul(*extent));
        let (shaped, is_gpu) = (items >= LARGE_LAUNCH && !self.grouped, family != Family::Cpu);
        let may_merge = match is_gpu {
            true => items >= MERGED_LAUNCH && size[0] >= 1024,
            false => self.loops && MERGED_LAUNCH_ON_CPU.contains(&(items as u64)) && size[0] >= CPU_LANES,
        };
        Shape {
            fixed: Vec::new(),
            whole_groups: size.map(|extent| shaped && (extent.is_multiple_of(1024) || extent.is_power_of_two())),
            may_merge: may_merge && !self.grouped,
            is_long_row: shaped && size[0] == items && items >= 2 * LARGE_LAUNCH,
            is_large: items >= LARGE_LAUNCH,
            no_offsets: items >= LARGE_LAUNCH && !launch.has_offsets(),
            aligned: is_gpu && launch.is_aligned(crate::ir::WIDE_BYTES),
            for_gpu: is_gpu,
        }
    }

    /// A box around the old one and the new point, which reaches as far again beyond that point.
    fn stretched(&self, old: &[Interval], point: &[Interval]) -> Vec<Interval> {
        let stretch = |((fact, old), new): ((&Fact, &Interval), &Interval)| {
            let both = old.union(*new);
            let (below, above) = (both.low < old.low, both.high > old.high);
            let span = both.high - both.low;
            Interval::new(both.low - span * i128::from(below), both.high + span * i128::from(above))
                .intersection(fact.limits())
        };
        self.facts.iter().zip(old).zip(point).map(stretch).collect()
    }
}

impl Known {
    fn plan_for(&mut self, shape: Shape, proof: &Proof) -> Arc<Plan> {
        let ideal = Plan { number: self.plans.len() + 1, proved: proof.properties(shape.for_gpu), shape };
        let alike = || self.plans.iter().filter(|plan| plan.shape == ideal.shape);
        let best = alike()
            .filter(|plan| proof.allows(&plan.proved))
            .max_by_key(|plan| (plan.checks_removed(), plan.proved.len()));
        let is_full = self.plans.len() >= MAX_PLANS || alike().count() >= MAX_PLANS_OF_ONE_SHAPE;
        let is_as_good = |plan: &Plan| {
            plan.checks_removed() == ideal.checks_removed() && 4 * plan.proved.len() >= 3 * ideal.proved.len()
        };
        match best {
            Some(plan) if is_full || !ideal.shape.is_large || is_as_good(plan) => plan.clone(),
            None if self.plans.len() >= MAX_PLANS => Arc::default(),
            _ => {
                // The last plan of a shape assumes nothing else, so that it fits every further launch of that shape.
                self.plans.push(Arc::new(if is_full { Plan { proved: BTreeSet::new(), ..ideal } } else { ideal }));
                self.plans[self.plans.len() - 1].clone()
            }
        }
    }
}
