//! Asks a group, through local memory, whether a condition holds for any of its work-items.

use crate::ir::{Address, Axis, Barrier, Binary, Block, Builder, MemoryId, Operand, Space, Step, Stmt, Symbols, Var};
use crate::{Scalar, Type};

/// One round's slots are cleared while the next's are filled and the last's are still being read.
const ROUNDS: usize = 3;
/// The most conditions in one vote.
const QUESTIONS: usize = 2;

#[derive(Clone, Copy)]
pub struct Votes {
    slots: MemoryId,
    round: Var,
}

impl Votes {
    pub fn new(symbols: &mut Symbols) -> Self {
        let ty = Type::array(Type::array(Type::scalar(Scalar::U32), QUESTIONS), ROUNDS);
        Self { slots: symbols.new_memory("votes", Space::Local, ty), round: symbols.new_mutable(Scalar::U32, "round") }
    }

    /// What the kernel must start with.
    pub fn prologue(self) -> Block {
        let mut prologue = vec![Stmt::copy(self.round, word(0))];
        prologue.extend(self.clear(word(0)));
        prologue.push(Stmt::Barrier(Barrier::Inserted));
        prologue
    }

    /// For each condition, whether it holds for any work-item. This includes a barrier.
    pub fn any<const N: usize>(self, builder: &mut Builder, conditions: [Operand; N]) -> [Operand; N] {
        let round = Operand::Var(self.round);
        let next_round = builder.binary(Binary::AddExact, round, word(1));
        let next_round = builder.binary(Binary::Rem, next_round, word(ROUNDS as u32));
        let column = builder.query(Axis::LocalId, 0);
        let is_first = builder.equal(column, Operand::usize(0));
        builder.push(Stmt::when(is_first, self.clear(next_round)));
        for (question, condition) in conditions.into_iter().enumerate() {
            builder.push(Stmt::when(condition, vec![Stmt::Store(self.slot(round, question), word(1))]));
        }
        builder.push(Stmt::Barrier(Barrier::Inserted));
        let answers = std::array::from_fn(|question| {
            let votes = builder.load(self.slot(round, question));
            builder.equal(votes, word(1))
        });
        builder.push(Stmt::copy(self.round, next_round));
        answers
    }

    fn clear(self, round: Operand) -> Block {
        (0..QUESTIONS).map(|question| Stmt::Store(self.slot(round, question), word(0))).collect()
    }

    fn slot(self, round: Operand, question: usize) -> Address {
        Address { memory: self.slots, path: vec![Step::Index(round), Step::Index(Operand::usize(question))] }
    }
}

pub fn word(value: u32) -> Operand {
    Operand::int(Scalar::U32, value)
}
