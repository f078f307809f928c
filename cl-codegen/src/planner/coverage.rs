//! Remembers which launches each plan is known to fit.
//!
//! Every point that needed a proof is kept as it is, so that coming back to it is a lookup. Regions grow around the
//! recent ones, so that an argument that changes with every launch does not cost a proof each time.

use super::facts::Fact;
use crate::analysis::interval::Interval;
use crate::plan::{LaunchClass, Plan};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Bounds the memory, at some 20 MB for a kernel with ten facts.
const MAX_POINTS: usize = 1 << 16;
/// Bounds the time to search them.
const MAX_REGIONS: usize = 256;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    pub class: LaunchClass,
    /// For each fact.
    pub values: Vec<i128>,
}

impl Point {
    pub fn bounds(&self) -> Vec<Interval> {
        self.values.iter().copied().map(Interval::point).collect()
    }
}

#[derive(Debug)]
struct Region {
    class: LaunchClass,
    /// For each fact.
    bounds: Vec<Interval>,
    plan: Arc<Plan>,
}

impl Region {
    fn contains(&self, point: &Point) -> bool {
        self.class == point.class && self.facts_outside(point).next().is_none()
    }

    fn facts_outside(&self, point: &Point) -> impl Iterator<Item = usize> {
        (0..self.bounds.len()).filter(|fact| !self.bounds[*fact].contains(point.values[*fact]))
    }

    fn is_one_point(&self) -> bool {
        self.bounds.iter().all(|bound| bound.single().is_some())
    }
}

#[derive(Debug, Default)]
pub struct Coverage {
    points: FxHashMap<Point, Arc<Plan>>,
    /// The most recently used first.
    regions: Vec<Region>,
}

impl Coverage {
    pub fn find(&mut self, point: &Point) -> Option<Arc<Plan>> {
        // Most launches are like the one before.
        if let Some(latest) = self.regions.first().filter(|latest| latest.contains(point)) {
            return Some(Arc::clone(&latest.plan));
        }
        if let Some(plan) = self.points.get(point) {
            return Some(Arc::clone(plan));
        }
        let at = self.regions.iter().position(|region| region.contains(point))?;
        self.regions[..=at].rotate_right(1);
        Some(Arc::clone(&self.regions[0].plan))
    }

    /// Notes that the plan fits the point. `fits` proves whether it also fits a region.
    pub fn add(&mut self, point: Point, plan: &Arc<Plan>, facts: &[Fact], fits: impl FnOnce(&[Interval]) -> bool) {
        let mut bounds = point.bounds();
        let candidates = self.regions.iter().enumerate().filter(|(_, region)| Arc::ptr_eq(&region.plan, plan));
        if let Some((at, nearest)) = candidates.min_by_key(|(_, region)| region.facts_outside(&point).count()) {
            let wider = stretched(&nearest.bounds, &point, facts);
            if fits(&wider) {
                bounds = wider;
                self.regions.remove(at);
            }
        }
        if self.regions.len() == MAX_REGIONS {
            // A region of one point is among the points too, so dropping it forgets nothing.
            let oldest = self.regions.iter().rposition(Region::is_one_point).unwrap_or(MAX_REGIONS - 1);
            self.regions.remove(oldest);
        }
        self.regions.insert(0, Region { class: point.class, bounds, plan: Arc::clone(plan) });

        if self.points.len() == MAX_POINTS {
            // Dropping the oldest would make every launch of a longer cycle miss, so half go, in no order.
            let mut keeps = false;
            self.points.retain(|_, _| {
                keeps = !keeps;
                keeps
            });
        }
        self.points.insert(point, Arc::clone(plan));
    }
}

/// Bounds around the old ones and the point, which reach as far again beyond the point.
fn stretched(old: &[Interval], point: &Point, facts: &[Fact]) -> Vec<Interval> {
    let stretch = |fact: usize| {
        let value = point.values[fact];
        let mut bound = old[fact].union(Interval::point(value));
        let span = bound.high - bound.low;
        if value < old[fact].low {
            bound.low -= span;
        } else if value > old[fact].high {
            bound.high += span;
        }
        bound.intersection(facts[fact].limits())
    };
    (0..facts.len()).map(stretch).collect()
}
