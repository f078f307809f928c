//! Carries each lane's values from one segment to another: in an array, or by *rematerialising* them, which is to
//! compute them again.

use super::{Cut, Lanes};
use crate::Type;
use crate::analysis::assignment::read_before_assignment;
use crate::analysis::uses::Uses;
use crate::ir::{Address, Block, Builder, MemoryId, Operand, Rvalue, Space, Step, Stmt, Symbols, Var};
use crate::ir::{for_each_stmt_mut, memories_in, rewrite};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// The most operations that a segment repeats to get one value.
const MAX_REMATERIALISATION_COST: usize = 16;

pub struct Storage {
    arrays: BTreeMap<Var, MemoryId>,
    /// Indices are computed in each segment that needs them, so that the driver sees which accesses are neighbours.
    rematerialised: HashMap<Var, Rvalue>,
    /// The private arrays that have gained a first index, which is the lane.
    per_lane_arrays: BTreeSet<MemoryId>,
}

impl Storage {
    pub fn plan(symbols: &mut Symbols, lanes: &Lanes, body: &[Stmt], cut: &Cut) -> Self {
        let mut parts = Parts::default();
        parts.gather(body, cut, false);
        let mut carried = parts.read_by_skeleton.clone();
        for segment in &parts.segments {
            carried.extend(inputs_of(symbols, segment.stmts));
        }
        carried.retain(|var| cut.per_lane.contains(var) && !lanes.ids.contains(var));

        let mut candidates = rematerialisable(symbols, lanes, cut, &parts);
        let mut rematerialised = HashMap::new();
        let mut pending = Vec::from_iter(carried.iter().copied());
        while let Some(var) = pending.pop() {
            if let Some(value) = candidates.remove(&var) {
                value.operands(&mut |operand| pending.extend(operand.variable()));
                rematerialised.insert(var, value);
            }
        }

        let count = lanes.extent.iter().product();
        let mut arrays = BTreeMap::new();
        for var in carried.into_iter().filter(|var| !rematerialised.contains_key(var)) {
            symbols[var].mutable = true;
            let name = format!("all_{}", symbols[var].name.as_deref().unwrap_or("values"));
            let ty = Type::array(Type::scalar(symbols[var].ty), count);
            let array = symbols.new_memory(name, Space::Private, ty);
            symbols[array].has_holes = true;
            arrays.insert(var, array);
        }
        let per_lane_arrays = lasting_arrays(symbols, &parts);
        for memory in &per_lane_arrays {
            symbols[*memory].ty = Type::array(symbols[*memory].ty.clone(), count);
        }
        Self { arrays, rematerialised, per_lane_arrays }
    }

    /// Appends a segment, with what brings its values in and out, for the lane at `slot`.
    pub fn connect(&self, mut segment: Block, slot: Operand, out: &mut Block) {
        rewrite(&mut segment, &mut |stmt, block| {
            if stmt.target().is_none_or(|var| !self.rematerialised.contains_key(&var)) {
                block.push(stmt);
            }
        });
        let mut read = BTreeSet::new();
        let mut assigned = BTreeSet::new();
        for_each_stmt_mut(&mut segment, &mut |stmt| {
            stmt.reads(|var| {
                read.insert(var);
            });
            assigned.extend(stmt.target());
            for address in stmt.addresses_mut().filter(|address| self.per_lane_arrays.contains(&address.memory)) {
                address.path.insert(0, Step::Index(slot));
            }
        });

        let mut computed = HashSet::new();
        for &var in read.union(&assigned) {
            self.rematerialise(var, &mut computed, out);
            if let Some(element) = self.element(var, slot) {
                out.push(Stmt::Assign(var, Rvalue::Load(element)));
            }
        }
        out.append(&mut segment);
        for var in assigned {
            if let Some(element) = self.element(var, slot) {
                out.push(Stmt::Store(element, var.into()));
            }
        }
    }

    /// A condition that all lanes agree on, though each may have computed it.
    pub fn in_first_lane(&self, builder: &mut Builder, condition: Operand) -> Operand {
        match condition.variable().and_then(|var| self.element(var, Operand::usize(0))) {
            Some(element) => builder.load(element),
            None => condition,
        }
    }

    fn element(&self, var: Var, slot: Operand) -> Option<Address> {
        Some(Address::element(*self.arrays.get(&var)?, slot))
    }

    fn rematerialise(&self, var: Var, computed: &mut HashSet<Var>, out: &mut Block) {
        let Some(value) = self.rematerialised.get(&var) else { return };
        if !computed.insert(var) {
            return;
        }
        let assignment = Stmt::Assign(var, value.clone());
        assignment.reads(|source| self.rematerialise(source, computed, out));
        out.push(assignment);
    }
}

/// The parts of a body that has been cut.
#[derive(Default)]
struct Parts<'a> {
    segments: Vec<Segment<'a>>,
    read_by_skeleton: BTreeSet<Var>,
}

struct Segment<'a> {
    stmts: &'a [Stmt],
    is_in_loop: bool,
}

impl<'a> Parts<'a> {
    fn gather(&mut self, block: &'a [Stmt], cut: &Cut, is_in_loop: bool) {
        for stmt in block {
            if let Stmt::Labelled(label, stmts) = stmt
                && cut.segments.contains_key(label)
            {
                self.segments.push(Segment { stmts, is_in_loop });
                continue;
            }
            stmt.reads(|var| {
                self.read_by_skeleton.insert(var);
            });
            for inner in stmt.blocks() {
                self.gather(inner, cut, is_in_loop || matches!(stmt, Stmt::Loop(..)));
            }
        }
    }
}

/// The variables whose values a segment needs from before it.
fn inputs_of(symbols: &Symbols, segment: &[Stmt]) -> BTreeSet<Var> {
    let uses = Uses::of(segment);
    let mut inputs = read_before_assignment(symbols, segment);
    // A temporary may be assigned under one guard and read under the next, but never without its assignment.
    inputs.retain(|var| symbols[*var].mutable || !uses.assigns(*var));
    inputs
}

/// The integers that follow cheaply and safely from the lane's position and from uniform temporaries.
fn rematerialisable(symbols: &Symbols, lanes: &Lanes, cut: &Cut, parts: &Parts) -> HashMap<Var, Rvalue> {
    let mut values = HashMap::new();
    let mut costs = HashMap::from(lanes.ids.map(|id| (id, 0)));
    for top_level in parts.segments.iter().flat_map(|segment| segment.stmts) {
        for stmt in top_level.with_nested() {
            let Stmt::Assign(var, value) = stmt else { continue };
            let is_candidate = cut.per_lane.contains(var)
                && !symbols[*var].mutable
                && !symbols[*var].ty.is_float()
                && !parts.read_by_skeleton.contains(var)
                && value.address().is_none();
            let Some(unguarded) = value.unguarded(symbols).filter(|_| is_candidate) else { continue };

            let mut cost = 1;
            let has_its_operands = value.all_operands(|operand| {
                let Operand::Var(source) = operand else { return true };
                cost += costs.get(&source).unwrap_or(&0);
                costs.contains_key(&source) || !(cut.per_lane.contains(&source) || symbols[source].mutable)
            });
            if has_its_operands && cost <= MAX_REMATERIALISATION_COST {
                // What every lane has computed once is safe to compute again as it stands.
                let had_no_guard = std::ptr::eq(stmt, top_level);
                costs.insert(*var, cost);
                values.insert(*var, if had_no_guard { value.clone() } else { unguarded });
            }
        }
    }
    values
}

/// The private arrays whose contents may have to outlast a segment.
fn lasting_arrays(symbols: &Symbols, parts: &Parts) -> BTreeSet<MemoryId> {
    let mut seen = BTreeSet::new();
    let mut lasting = BTreeSet::new();
    for segment in &parts.segments {
        for memory in memories_in(segment.stmts).into_iter().filter(|memory| symbols[*memory].space == Space::Private) {
            let is_first_use = seen.insert(memory);
            if segment.is_in_loop || !is_first_use {
                lasting.insert(memory);
            }
        }
    }
    lasting
}
