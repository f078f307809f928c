//! Runs the IR, and stops at whatever OpenCL C leaves undefined.
//!
//! Groups run one after another. Within a group, each work-item in turn runs up to its next barrier. These are
//! undefined:
//! - an index outside its array or slice, and a wide access that is not aligned;
//! - an exact operation that overflows, and an integer division by zero or with overflow;
//! - a branch, an index, a divisor or a store to shared memory that depends on an *unspecified* value, which is that of
//!   a variable or a private array before its assignment, or of a shift by too much;
//! - in a [`Converged`](Phase::Converged) kernel, a barrier that only some work-items reach.

mod arithmetic;
mod calls;
mod code;
mod memory;
mod native;
mod work_item;

use super::{Execution, Launch};
use crate::ir::{Barrier, Const, Kernel, Native, NativeOp, Phase, Stmt};
use crate::{SUB_GROUP_SIZE, Scalar};
use code::Code;
use memory::Memories;
use work_item::{Position, WorkItem};

/// `None` is an unspecified value.
type Value = Option<Const>;

pub enum Stop {
    /// It completes "the kernel ...".
    Undefined(String),
    TooLong,
}

pub fn interpret(kernel: &Kernel, launch: &Launch, has_ptx: bool, max_steps: u64) -> Result<Execution, Stop> {
    if kernel.has_calls() {
        return interpret(&calls::inline_all(kernel)?, launch, has_ptx, max_steps);
    }
    let mapping = &kernel.mapping;
    // Like the runtime, it makes no group longer than it must be to cover the range.
    let wanted = std::array::from_fn(|axis| launch.group[axis].min(launch.range[axis].next_power_of_two()));
    let group = mapping.group_size.unwrap_or(mapping.fit_group(launch.range, wanted));
    let work_items = mapping.work_items(launch.range, group);
    let groups = std::array::from_fn(|axis| work_items[axis] / group[axis]);
    let code = Code::of(kernel);
    let mut machine = Machine {
        kernel,
        launch,
        code: &code,
        has_ptx,
        group,
        groups,
        memories: Memories::new(kernel, launch, mapping.items_in_group(group).iter().product()),
        execution: Execution::default(),
        max_steps,
        spare: Vec::new(),
        furthest_statement: 0,
    };
    for group_id in points(groups) {
        machine.run_group(group_id)?;
    }
    let mut execution = machine.execution;
    execution.memory = machine.memories.into_inputs(kernel, launch);
    execution.printed.sort_by_key(|message| message.item);
    Ok(execution)
}

/// Dimension 0 varies fastest.
fn points([width, height, depth]: [usize; 3]) -> impl Iterator<Item = [usize; 3]> {
    (0..width * height * depth).map(move |at| [at % width, at / width % height, at / (width * height)])
}

struct Machine<'a> {
    kernel: &'a Kernel,
    launch: &'a Launch,
    code: &'a Code<'a>,
    has_ptx: bool,
    group: [usize; 3],
    groups: [usize; 3],
    memories: Memories,
    execution: Execution,
    max_steps: u64,
    /// Finished work-items, whose memory the next ones reuse.
    spare: Vec<WorkItem>,
    /// The furthest statement that a work-item has run on its way to its end, since the last barrier.
    furthest_statement: usize,
}

impl<'a> Machine<'a> {
    fn run_group(&mut self, group_id: [usize; 3]) -> Result<(), Stop> {
        self.memories.start_group(self.kernel);
        self.furthest_statement = 0;
        let mut waiting = Vec::new();
        for local_id in points(self.group) {
            let global_id = std::array::from_fn(|axis| group_id[axis] * self.group[axis] + local_id[axis]);
            if self.is_run(global_id) {
                let mut work_item = self.spare.pop().unwrap_or_default();
                work_item.start(Position { global_id, local_id, group_id }, self.code, &self.memories);
                self.resume(work_item, &mut waiting)?;
            }
        }
        while !waiting.is_empty() {
            let Some(stmt) = self.common_barrier(&waiting)? else {
                self.execution.missed_barrier = true;
                return Ok(());
            };
            self.execution.may_miss_barrier |= waiting[0].waits_at.is_some_and(|at| at < self.furthest_statement);
            self.execution.may_miss_barrier |= waiting.iter().any(|work_item| !work_item.is_in_step_with(&waiting[0]));
            self.furthest_statement = 0;
            self.exchange(stmt, &mut waiting);
            if let Stmt::Native(native @ Native { op: NativeOp::MultiplyAdd(factors), .. }) = stmt {
                for lanes in waiting.chunks_mut(SUB_GROUP_SIZE) {
                    self.multiply_add(*factors, native, lanes).map_err(Stop::Undefined)?;
                }
            }
            for work_item in std::mem::take(&mut waiting) {
                self.resume(work_item, &mut waiting)?;
            }
        }
        Ok(())
    }

    /// Until its items are mapped, a kernel is only meant for those inside the range.
    fn is_run(&self, global_id: [usize; 3]) -> bool {
        let is_inside = (0..3).all(|axis| global_id[axis] < self.launch.range[axis]);
        is_inside || self.kernel.phase >= Phase::Mapped || self.kernel.skips_excess_items
    }

    fn resume(&mut self, mut work_item: WorkItem, waiting: &mut Vec<WorkItem>) -> Result<(), Stop> {
        self.run(&mut work_item)?;
        if work_item.waits_at.is_some() {
            waiting.push(work_item);
        } else {
            self.furthest_statement = self.furthest_statement.max(work_item.furthest_statement);
            self.spare.push(work_item);
        }
        Ok(())
    }

    /// The statement that the work-items wait at, unless it lacks some that it needs.
    fn common_barrier(&self, waiting: &[WorkItem]) -> Result<Option<&'a Stmt>, Stop> {
        let first = waiting[0].waits_at;
        let stmt = first.and_then(|at| self.code.stmt(at));
        let is_converged = self.kernel.phase >= Phase::Converged;
        let excuses_finished =
            !is_converged && matches!(stmt, Some(Stmt::Barrier(Barrier::Group(_) | Barrier::ExceptCopies(..))));
        let has_enough = excuses_finished || waiting.len() == self.group.iter().product();
        if has_enough && waiting.iter().all(|work_item| work_item.waits_at == first) {
            Ok(stmt)
        } else if is_converged {
            Err(Stop::Undefined("brings only some work-items of a group to a barrier".into()))
        } else {
            Ok(None)
        }
    }

    /// Completes a shuffle or a ballot, which the whole group waits at.
    fn exchange(&self, stmt: &Stmt, group: &mut [WorkItem]) {
        let (Stmt::Shuffle(result, operand, _) | Stmt::Ballot(result, operand)) = *stmt else { return };
        for warp in group.chunks_mut(SUB_GROUP_SIZE) {
            let values: Vec<Value> = warp.iter().map(|lane| lane.value(self.code, operand)).collect();
            for lane in warp {
                let received = if let Stmt::Shuffle(_, _, source) = *stmt {
                    let source = lane.value(self.code, source);
                    source.and_then(|source| *values.get(source.bits as usize % SUB_GROUP_SIZE)?)
                } else {
                    let votes = values.iter().enumerate().map(|(at, vote)| Some(i128::from((*vote)?.bits != 0) << at));
                    votes.sum::<Option<i128>>().map(|bits| Const::int(Scalar::U32, bits))
                };
                lane.assign(self.code, result, received);
            }
        }
    }
}
