//! What is known where paths meet, and what a later test of a flag brings back of each.

use super::{Fact, Knowledge, Value};
use crate::Scalar;
use crate::analysis::interval::Interval;
use crate::ir::{Operand, Var};
use std::collections::BTreeMap;
use std::rc::Rc;

/// One of the ways to a point where paths have met.
pub struct Path {
    /// What the flag was given on it.
    value: Value,
    /// The ranges that hold on it but not on all the others, by the numbers of their values.
    ranges: Rc<BTreeMap<Var, Interval>>,
}

impl Knowledge {
    /// Learns what holds on all of several paths, each given by its changes from the present state.
    pub fn merge(&mut self, paths: &[Vec<Fact>], is_mutable: impl Fn(Var) -> bool) {
        if let [only] = paths {
            for fact in only {
                self.learn(*fact);
            }
            return;
        }
        // What each changed variable holds on each path, and the changed ranges of each path.
        let mut held = BTreeMap::<Var, Vec<Option<Value>>>::new();
        let mut ranges = vec![BTreeMap::new(); paths.len()];
        for (path, facts) in paths.iter().enumerate() {
            for fact in facts {
                match *fact {
                    // It stays unknown, as on the first path. Each arm of a long `match` has many such temporaries.
                    Fact::Holds(var, _) if path > 0 && self.held(var).is_none() && !held.contains_key(&var) => {}
                    Fact::Holds(var, value) => {
                        let on_paths = held.entry(var).or_insert_with(|| vec![self.held(var); paths.len()]);
                        on_paths[path] = value;
                    }
                    Fact::Range(number, range) => {
                        ranges[path].insert(number, range);
                    }
                }
            }
        }
        let mut merged_ranges = Vec::new();
        for number in ranges.first().into_iter().flat_map(BTreeMap::keys) {
            let value = Operand::Var(*number);
            merged_ranges.push((value, self.range_on_any_path(&ranges, |_| value)));
        }
        let mut merged_values = Vec::new();
        for (var, on_paths) in held {
            match on_paths.into_iter().collect::<Option<Vec<Value>>>() {
                Some(values) if values.iter().all(|value| *value == values[0]) => self.hold(var, values[0]),
                Some(values) if is_mutable(var) => {
                    let merged = self.unknown(self.ty(values[0]));
                    merged_ranges.push((merged, self.range_on_any_path(&ranges, |path| values[path])));
                    self.hold(var, merged);
                    merged_values.push((merged, values));
                }
                _ => self.learn(Fact::Holds(var, None)),
            }
        }
        for (value, range) in merged_ranges {
            self.narrow(value, range);
        }
        self.remember_paths(merged_values, ranges);
    }

    /// Lets each flag among the merged values know its paths. A flag is an integer that some path sets to a constant.
    fn remember_paths(&mut self, mut merged: Vec<(Value, Vec<Value>)>, mut ranges: Vec<BTreeMap<Var, Interval>>) {
        merged.retain(|(value, _)| !self.ty(*value).is_float());
        for (value, sources) in &merged {
            for (on_path, source) in ranges.iter_mut().zip(sources) {
                let changed = source.variable().and_then(|number| on_path.get(&number).copied());
                on_path.extend(value.variable().map(|number| (number, changed.unwrap_or(self.range(*source)))));
            }
        }
        let ranges: Vec<_> = ranges.into_iter().map(Rc::new).collect();
        for (value, sources) in merged {
            let Operand::Var(number) = value else { continue };
            if ranges.iter().any(|on_path| on_path[&number].single().is_some()) {
                let paths =
                    sources.into_iter().zip(&ranges).map(|(value, ranges)| Path { value, ranges: ranges.clone() });
                self.values[number.0].paths = Some(paths.collect());
            }
        }
    }

    /// The union, over the paths, of the range that each path gives its value.
    fn range_on_any_path(&self, ranges: &[BTreeMap<Var, Interval>], value_on: impl Fn(usize) -> Value) -> Interval {
        let range_on = |path: usize| {
            let value = value_on(path);
            let changed = value.variable().and_then(|number| ranges[path].get(&number));
            changed.copied().unwrap_or(self.range(value))
        };
        (1..ranges.len()).map(range_on).fold(range_on(0), Interval::union)
    }

    /// Learns what holds on all the paths that can have given a flag a value in its range.
    pub(super) fn rule_out_paths(&mut self, flag: Var) -> bool {
        let Some(paths) = self.values[flag.0].paths.clone() else { return true };
        let range = self.values[flag.0].range;
        let is_possible = |path: &&Path| !path.ranges[&flag].intersection(range).is_empty();
        let possible: Vec<&Path> = paths.iter().filter(is_possible).collect();
        let Some((first, others)) = possible.split_first() else { return false };
        if possible.len() == paths.len() {
            return true;
        }
        for (number, on_first) in first.ranges.iter() {
            let on_any = others.iter().try_fold(*on_first, |all, path| Some(all.union(*path.ranges.get(number)?)));
            if on_any.is_some_and(|range| !self.narrow(Operand::Var(*number), range)) {
                return false;
            }
        }
        match range.single() {
            Some(truth) if others.is_empty() && self.ty(first.value) == Scalar::Bool => {
                self.assume(first.value, truth != 0)
            }
            _ => true,
        }
    }
}
