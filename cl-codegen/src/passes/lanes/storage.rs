//! Carries each lane's values from one run to another: in an array, or by computing them again.

use super::{Lanes, Runs, exposure};
use crate::Type;
use crate::ir::{Address, Binary, Block, Kernel, MemoryId, Operand, Rvalue, Space, Step, Stmt, Var};
use crate::ir::{for_each_stmt, for_each_stmt_mut};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// The most operations that a run repeats to get one value.
const MAX_RECIPE_COST: usize = 16;

pub struct Storage {
    arrays: BTreeMap<Var, MemoryId>,
    /// Indices are computed in each run that needs them, so that the driver sees which accesses are neighbours.
    recipes: HashMap<Var, Rvalue>,
    /// The private arrays that have gained a first index, which is the lane.
    widened: BTreeSet<MemoryId>,
}

/// The parts of a body that has been cut.
#[derive(Default)]
struct Parts<'a> {
    /// Each run, and whether a loop repeats it.
    runs: Vec<(&'a Block, bool)>,
    conditions: BTreeSet<Var>,
}

impl<'a> Parts<'a> {
    fn gather(&mut self, block: &'a [Stmt], runs: &Runs, repeats: bool) {
        for stmt in block {
            match stmt {
                Stmt::Labelled(label, run) if runs.contains_key(label) => self.runs.push((run, repeats)),
                _ => {
                    stmt.reads(|var| _ = self.conditions.insert(var));
                    let repeats = repeats || matches!(stmt, Stmt::Loop(..));
                    stmt.blocks().for_each(|inner| self.gather(inner, runs, repeats));
                }
            }
        }
    }
}

impl Storage {
    pub fn plan(kernel: &mut Kernel, lanes: &Lanes, body: &Block, own: &HashSet<Var>, runs: &Runs) -> Self {
        let mut parts = Parts::default();
        parts.gather(body, runs, false);
        let mut carried = parts.conditions.clone();
        parts.runs.iter().for_each(|(run, _)| carried.append(&mut exposure::exposed(kernel, run)));
        carried.retain(|var| own.contains(var) && !lanes.ids.contains(var));

        let mut known = possible_recipes(kernel, lanes, body, own, &parts.conditions);
        let (mut pending, mut recipes) = (Vec::from_iter(carried.iter().copied()), HashMap::new());
        while let Some(var) = pending.pop() {
            if let Some(value) = known.remove(&var) {
                value.operands(&mut |operand| pending.extend(operand.variable()));
                recipes.insert(var, value);
            }
        }

        let count = lanes.extent.iter().product();
        let arrays = carried.into_iter().filter(|var| !recipes.contains_key(var)).map(|var| {
            kernel.vars[var.0].mutable = true;
            let name = format!("all_{}", kernel[var].name.as_deref().unwrap_or("values"));
            (var, kernel.new_memory(name, Space::Private, Type::array(Type::scalar(kernel[var].ty), count)))
        });
        let (arrays, widened) = (arrays.collect(), lasting_arrays(kernel, &parts));
        for memory in &widened {
            kernel.memories[memory.0].ty = Type::array(kernel[*memory].ty.clone(), count);
        }
        Self { arrays, recipes, widened }
    }

    /// Appends a run, with what brings its values in and out, for the lane at `slot`.
    pub fn connect(&self, mut run: Block, slot: Operand, out: &mut Block) {
        self.drop_recipes(&mut run);
        let (mut mentioned, mut assigned) = (BTreeSet::new(), BTreeSet::new());
        for_each_stmt_mut(&mut run, &mut |stmt| {
            stmt.reads(|var| _ = mentioned.insert(var));
            assigned.extend(stmt.target());
            if let Some(address) = stmt.address_mut().filter(|address| self.widened.contains(&address.memory)) {
                address.path.insert(0, Step::Index(slot));
            }
        });
        let mut computed = HashSet::new();
        for &var in mentioned.union(&assigned) {
            self.compute(var, &mut computed, out);
            out.extend(self.element(var, slot).map(|address| Stmt::Assign(var, Rvalue::Load(address))));
        }
        out.append(&mut run);
        out.extend(
            assigned.into_iter().filter_map(|var| Some(Stmt::Store(self.element(var, slot)?, Operand::Var(var)))),
        );
    }

    /// A condition that all lanes agree on, though each has computed it.
    pub fn in_first_lane(&self, kernel: &mut Kernel, condition: Operand, out: &mut Block) -> Operand {
        let element = condition.variable().and_then(|var| self.element(var, Operand::usize(0)));
        element.map_or(condition, |address| kernel.compute(out, Rvalue::Load(address)))
    }

    fn element(&self, var: Var, slot: Operand) -> Option<Address> {
        Some(Address { memory: *self.arrays.get(&var)?, path: vec![Step::Index(slot)] })
    }

    fn compute(&self, var: Var, computed: &mut HashSet<Var>, out: &mut Block) {
        if let Some(value) = self.recipes.get(&var).filter(|_| computed.insert(var)) {
            value.operands(&mut |operand| {
                operand.variable().into_iter().for_each(|var| self.compute(var, computed, out))
            });
            out.push(Stmt::Assign(var, value.clone()));
        }
    }

    fn drop_recipes(&self, block: &mut Block) {
        block.retain(|stmt| stmt.target().is_none_or(|var| !self.recipes.contains_key(&var)));
        block.iter_mut().flat_map(Stmt::blocks_mut).for_each(|inner| self.drop_recipes(inner));
    }
}

/// The integers that follow cheaply and harmlessly from the lane's position and from common values that stay.
fn possible_recipes(
    kernel: &Kernel,
    lanes: &Lanes,
    body: &Block,
    own: &HashSet<Var>,
    conditions: &BTreeSet<Var>,
) -> HashMap<Var, Rvalue> {
    let (mut recipes, mut costs) = (HashMap::new(), HashMap::from(lanes.ids.map(|id| (id, 0))));
    for_each_stmt(body, &mut |stmt| {
        let Stmt::Assign(var, value) = stmt else { return };
        let is_harmless = match value {
            Rvalue::Binary(Binary::Div | Binary::Rem, _, divisor) => divisor.integer() > Some(0),
            other => !matches!(other, Rvalue::Load(_)),
        };
        let mut cost = (is_harmless && !kernel[*var].ty.is_float()).then_some(1);
        stmt.reads(|source| {
            let stays = !own.contains(&source) && !kernel[source].mutable;
            cost = cost.zip(costs.get(&source).copied().or(stays.then_some(0))).map(|(cost, more)| cost + more);
        });
        if let Some(cost @ ..=MAX_RECIPE_COST) = cost
            && own.contains(var)
            && !kernel[*var].mutable
            && !conditions.contains(var)
        {
            costs.insert(*var, cost);
            recipes.insert(*var, value.clone());
        }
    });
    recipes
}

/// The private arrays whose contents may have to outlast a run.
fn lasting_arrays(kernel: &Kernel, parts: &Parts) -> BTreeSet<MemoryId> {
    let (mut seen, mut lasting) = (BTreeSet::new(), BTreeSet::new());
    for (run, repeats) in &parts.runs {
        let mut used = BTreeSet::new();
        for_each_stmt(run, &mut |stmt| used.extend(stmt.address().map(|address| address.memory)));
        used.retain(|memory| kernel[*memory].space == Space::Private);
        lasting.extend(used.into_iter().filter(|memory| !seen.insert(*memory) || *repeats));
    }
    lasting
}
