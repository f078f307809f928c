//! Runs one work-item, up to its next barrier.

use super::code::{Code, Instruction};
use super::memory::{Memories, Place, Private};
use super::{Machine, Stop, Value, arithmetic};
use crate::ir::{Address, AtomicOp, Axis, Const, Direction, MemoryId, Operand, Query, Report, Rvalue, Stmt, Var};
use crate::ir::{Native, NativeOp, WIDE_BYTES};
use crate::message::SiteKind;
use crate::oracle::Message;
use crate::{LaunchFacts, Scalar, print};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, Default)]
pub struct Position {
    pub global_id: [usize; 3],
    pub local_id: [usize; 3],
    pub group_id: [usize; 3],
}

#[derive(Default)]
pub struct WorkItem {
    position: Position,
    next: usize,
    /// The instruction that it has stopped at, unless it has finished.
    pub waits_at: Option<usize>,
    /// The last instruction that it has run since its last barrier, of those that are not jumps ahead.
    pub furthest_statement: usize,
    /// How often it has gone round each loop since its last barrier, by the loop's first and last instructions.
    rounds: BTreeMap<(usize, usize), u64>,
    registers: Vec<Value>,
    pub private: Private,
}

impl WorkItem {
    /// Whether two that wait at one barrier are in the same iteration of each loop around it.
    pub fn is_in_step_with(&self, other: &Self) -> bool {
        self.rounds_around_barrier().eq(other.rounds_around_barrier())
    }

    fn rounds_around_barrier(&self) -> impl Iterator<Item = (&(usize, usize), &u64)> {
        self.rounds.iter().filter(|((first, last), _)| self.waits_at.is_some_and(|at| (*first..*last).contains(&at)))
    }

    pub fn start(&mut self, position: Position, code: &Code, memories: &Memories) {
        self.position = position;
        self.next = 0;
        self.registers.clear();
        self.registers.resize(code.register_count, None);
        self.private.clear();
        self.private.resize(memories.private_bytes, None);
    }

    /// In a group whose rows are whole sub-groups.
    pub fn lane(&self) -> usize {
        self.position.local_id[0] % crate::SUB_GROUP_SIZE
    }

    pub fn value(&self, code: &Code, operand: Operand) -> Value {
        match operand {
            Operand::Const(value) => Some(value),
            Operand::Var(var) => self.registers[code.register(var)],
        }
    }

    pub fn assign(&mut self, code: &Code, var: Var, value: Value) {
        self.registers[code.register(var)] = value;
    }
}

impl Machine<'_> {
    pub(super) fn run(&mut self, item: &mut WorkItem) -> Result<(), Stop> {
        let code = self.code;
        item.waits_at = None;
        item.furthest_statement = 0;
        item.rounds.clear();
        while let Some(instruction) = code.instructions.get(item.next) {
            self.execution.steps += 1;
            if self.execution.steps > self.max_steps {
                return Err(Stop::TooLong);
            }
            item.next += 1;
            match *instruction {
                Instruction::Run(
                    Stmt::Barrier(_)
                    | Stmt::Shuffle(..)
                    | Stmt::Ballot(..)
                    | Stmt::Native(Native { op: NativeOp::MultiplyAdd(_), .. }),
                ) => {
                    item.waits_at = Some(item.next - 1);
                    return Ok(());
                }
                Instruction::Run(stmt) => self.stmt(stmt, item).map_err(|what| self.undefined(&what, stmt, item))?,
                Instruction::JumpUnless(condition, target) => match item.value(code, condition) {
                    Some(value) if value.bits == 0 => item.next = target,
                    Some(_) => {}
                    None => {
                        let branch = Stmt::when(condition, Vec::new());
                        return Err(self.undefined("branches on an unspecified value", &branch, item));
                    }
                },
                Instruction::Jump(target) => {
                    // To start another iteration is to go on, too.
                    if target < item.next {
                        item.furthest_statement = item.furthest_statement.max(item.next - 1);
                        *item.rounds.entry((target, item.next - 1)).or_default() += 1;
                    }
                    item.next = target;
                }
                Instruction::EnterLoop => self.execution.loops += 1,
            }
        }
        Ok(())
    }

    fn undefined(&self, what: &str, stmt: &Stmt, item: &WorkItem) -> Stop {
        let place = print::headline(self.kernel, stmt);
        Stop::Undefined(format!("{what}, at `{place}` in work-item {:?}", item.position.global_id))
    }

    fn stmt(&mut self, stmt: &Stmt, item: &mut WorkItem) -> Result<(), String> {
        item.furthest_statement = item.furthest_statement.max(item.next - 1);
        match stmt {
            Stmt::Assign(var, value) => {
                let value = self.rvalue(value, item)?;
                item.assign(self.code, *var, value);
            }
            Stmt::Store(address, value) => {
                let place = self.locate(address, item)?;
                self.memories.store(place, item.value(self.code, *value), &mut item.private)?;
            }
            Stmt::Wide(direction, address, array) => self.wide(*direction, address, *array, item)?,
            Stmt::Atomic(var, op, address, values) => self.atomic(*var, *op, address, values, item)?,
            Stmt::Native(native) => self.native(native, item)?,
            // One item runs at a time, so all see one order already.
            Stmt::Fence(_) => {}
            Stmt::Fault(report) | Stmt::Report(report) => self.report(report, item),
            Stmt::If(..)
            | Stmt::Loop(..)
            | Stmt::Labelled(..)
            | Stmt::Break(_)
            | Stmt::Barrier(_)
            | Stmt::Shuffle(..)
            | Stmt::Ballot(..) => unreachable!("this statement is a jump or a stop"),
            Stmt::Call(_) => unreachable!("calls have been inlined"),
        }
        Ok(())
    }

    pub(super) fn locate(&self, address: &Address, item: &WorkItem) -> Result<Place, String> {
        self.memories.locate(self.kernel, address, |index| item.value(self.code, index))
    }

    fn rvalue(&self, value: &Rvalue, item: &WorkItem) -> Result<Value, String> {
        let of = |operand: &Operand| item.value(self.code, *operand);
        Ok(match value {
            Rvalue::Use(a) => of(a),
            Rvalue::Unary(op, a) => arithmetic::unary(*op, of(a)),
            Rvalue::Binary(op, a, b) => arithmetic::binary(*op, self.kernel.symbols.type_of(*a), of(a), of(b))?,
            Rvalue::Math(op, args) => {
                let args: Option<Vec<Const>> = args.iter().map(of).collect();
                args.map(|args| arithmetic::math(*op, &args))
            }
            Rvalue::Select(condition, a, b) => of(condition).and_then(|it| if it.bits != 0 { of(a) } else { of(b) }),
            Rvalue::Load(address) => self.memories.load(self.locate(address, item)?, &item.private),
            Rvalue::Query(query) => Some(Const::int(Scalar::USIZE, self.query(*query, &item.position) as i128)),
        })
    }

    fn query(&self, query: Query, position: &Position) -> usize {
        let (axis, dimension) = match query {
            Query::Axis(axis, dimension) => (axis, usize::from(dimension)),
            Query::Len(input) => return self.launch.len(input),
            // Either answer about shuffles or matrix units must give the same result, so NVIDIA's stands for all that have them.
            Query::Has(_) => return self.has_ptx.into(),
            Query::Parameter(..) => unreachable!("calls have been inlined"),
        };
        match axis {
            Axis::GlobalId => position.global_id[dimension],
            Axis::LocalId => position.local_id[dimension],
            Axis::GroupId => position.group_id[dimension],
            Axis::LocalSize => self.group[dimension],
            Axis::GroupCount => self.groups[dimension],
            Axis::GlobalSize if self.kernel.grouped => self.groups[dimension] * self.group[dimension],
            Axis::GlobalSize => self.launch.range[dimension],
        }
    }

    fn wide(
        &mut self,
        direction: Direction,
        address: &Address,
        array: MemoryId,
        item: &mut WorkItem,
    ) -> Result<(), String> {
        let mut in_slice = self.locate(address, item)?;
        if !self.memories.is_whole_vector(in_slice, WIDE_BYTES) {
            return Err("makes a wide access that is misaligned or out of bounds".into());
        }
        let mut in_array = self.locate(&Address::element(array, Operand::usize(0)), item)?;
        in_slice.ty = in_array.ty;
        for _ in 0..WIDE_BYTES / in_array.ty.size() {
            let (from, to) = if direction == Direction::Load { (in_slice, in_array) } else { (in_array, in_slice) };
            self.memories.store(to, self.memories.load(from, &item.private), &mut item.private)?;
            in_slice.offset += in_array.ty.size();
            in_array.offset += in_array.ty.size();
        }
        Ok(())
    }

    fn atomic(
        &mut self,
        result: Var,
        op: AtomicOp,
        address: &Address,
        values: &[Operand],
        item: &mut WorkItem,
    ) -> Result<(), String> {
        let place = self.locate(address, item)?;
        let operands: Option<Vec<Const>> = values.iter().map(|value| item.value(self.code, *value)).collect();
        let old = self.memories.load(place, &item.private);
        let new = old.zip(operands).and_then(|(old, operands)| arithmetic::atomic(op, old, &operands));
        item.assign(self.code, result, old);
        self.memories.store(place, new, &mut item.private)
    }

    fn report(&mut self, report: &Report, item: &WorkItem) {
        let site = &self.kernel.sites[report.site];
        if site.kind == SiteKind::Barrier {
            self.execution.missed_barrier = true;
            return;
        }
        // As in C, a signed value is extended by its sign. A message leaves out the values that are unspecified.
        let word = |value: &Operand| item.value(self.code, *value).map_or(0, |value| value.integer() as u64);
        let mut words: Vec<u64> = report.values.iter().map(word).collect();
        let mut id = item.position.global_id.map(|id| id as u64);
        if self.kernel.mapping.reports_name_items {
            id.copy_from_slice(&words[..3]);
            words.drain(..3);
        }
        let message = Message { item: id, line: site.line, text: site.render(&words) };
        if let SiteKind::Print(_) = site.kind {
            self.execution.printed.push(message);
        } else {
            self.execution.faults.insert(message);
        }
    }
}
