//! Follows a typical item, far from the edges of its range, through a kernel without loops.
//!
//! A branch that tests the item's place, as at the border of an image, is taken to go as it does for that item. The guess
//! only steers the speed: the straightened body may run only where a test before it has confirmed the guess.
//!
//! ```text
//! if 0 < x { west = t[i - 1]; }       =>    test:  0 < x
//! else { west = here; }                     body:  west = t[i - 1];
//! ```

use crate::Scalar;
use crate::ir::{Address, Axis, Binary, Block, Const, Operand, Query, Rvalue, Stmt, Symbols, Var, diverges, fold};
use std::collections::{HashMap, HashSet};

/// Stands for every size and every integer argument.
const TYPICAL_SIZE: i128 = 1021;
const TYPICAL_LEN: i128 = 1 << 30;

pub struct UsualPath {
    /// Computes `is_taken`. It is safe for any item, and has no effect.
    pub test: Block,
    pub is_taken: Operand,
    /// What the kernel does if `is_taken` holds.
    pub body: Block,
    /// The places in read-only slices that the typical item is known to load.
    pub loads: HashSet<Address>,
}

impl UsualPath {
    /// The typical item has these ids, which should lie near half of [`TYPICAL_SIZE`].
    pub fn of(symbols: &mut Symbols, body: &[Stmt], ids: [i128; 3]) -> Self {
        let path = Self { test: Block::new(), is_taken: Operand::TRUE, body: Block::new(), loads: HashSet::new() };
        let mut follower = Follower { symbols, ids, known: HashMap::new(), path };
        let mut straight = Block::new();
        follower.block(body, &mut straight);
        Self { body: straight, ..follower.path }
    }
}

/// How a value changes from item to item.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trend {
    /// It follows from the arguments alone. Their typical values say nothing about a test of them, such as of a mode.
    Fixed,
    /// Neighbours mostly agree on a comparison with it.
    Steady,
    /// It repeats, as a remainder does, so neighbours often disagree.
    Periodic,
}

/// An integer or a `bool` that follows from the launch's numbers and the item's place.
#[derive(Clone, Copy)]
struct Known {
    typical: Const,
    trend: Trend,
    /// Where the test has the true value.
    in_test: Operand,
}

struct Follower<'a> {
    symbols: &'a mut Symbols,
    ids: [i128; 3],
    known: HashMap<Var, Known>,
    path: UsualPath,
}

impl Follower<'_> {
    fn block(&mut self, block: &[Stmt], out: &mut Block) {
        for stmt in block {
            if diverges(out) {
                return;
            }
            match stmt {
                Stmt::Assign(var, value) => {
                    self.assign(*var, value);
                    out.push(stmt.clone());
                }
                Stmt::If(condition, then, otherwise) if let Some(holds) = self.guess(*condition) => {
                    self.block(if holds { then } else { otherwise }, out);
                }
                Stmt::Labelled(label, body) => {
                    let mut inner = Block::new();
                    self.block(body, &mut inner);
                    inner.pop_if(|last| *last == Stmt::Break(*label));
                    if inner.iter().any(|stmt| stmt.breaks_to(*label)) {
                        self.keep(Stmt::Labelled(*label, inner), out);
                    } else {
                        out.append(&mut inner);
                    }
                }
                _ => self.keep(stmt.clone(), out),
            }
        }
    }

    /// Items may take any way through the statement, so what it assigns is no longer known.
    fn keep(&mut self, stmt: Stmt, out: &mut Block) {
        for var in stmt.with_nested().filter_map(Stmt::target) {
            self.known.remove(&var);
        }
        out.push(stmt);
    }

    /// What a condition is for most items, if that is plain. The test then confirms it.
    fn guess(&mut self, condition: Operand) -> Option<bool> {
        let known = self.operand(condition).filter(|known| known.trend == Trend::Steady)?;
        let holds = known.typical == Const::bool(true);
        let mut builder = self.symbols.append_to(&mut self.path.test);
        let agrees = if holds { known.in_test } else { builder.not(known.in_test) };
        self.path.is_taken = builder.and(self.path.is_taken, agrees);
        Some(holds)
    }

    fn assign(&mut self, var: Var, value: &Rvalue) {
        if let Some(address) = self.typical_form(value).as_ref().and_then(Rvalue::address) {
            let space = self.symbols.space_of(address);
            if space.is_global() && space.is_read_only() {
                self.path.loads.insert(address.clone());
            }
        }
        match self.evaluate(value) {
            Some(known) => self.known.insert(var, known),
            None => self.known.remove(&var),
        };
    }

    fn operand(&self, operand: Operand) -> Option<Known> {
        match operand {
            Operand::Const(typical) => Some(Known { typical, trend: Trend::Fixed, in_test: operand }),
            Operand::Var(var) => self.known.get(&var).copied(),
        }
    }

    /// The computation with the typical item's operands, if all are known.
    fn typical_form(&self, value: &Rvalue) -> Option<Rvalue> {
        self.with_operands(value, |known| Operand::Const(known.typical))
    }

    fn with_operands(&self, value: &Rvalue, replace: impl Fn(Known) -> Operand) -> Option<Rvalue> {
        let mut copy = value.clone();
        let mut are_known = true;
        copy.operands_mut(&mut |operand| match self.operand(*operand) {
            Some(known) => *operand = replace(known),
            None => are_known = false,
        });
        are_known.then_some(copy)
    }

    fn evaluate(&mut self, value: &Rvalue) -> Option<Known> {
        let ty = self.symbols.type_of_rvalue(value);
        // The driver may round the copy of a float otherwise than the original.
        if ty.is_float() {
            return None;
        }
        let in_test = self.with_operands(&value.unguarded(self.symbols)?, |known| known.in_test)?;
        let (typical, trend) = match *value {
            Rvalue::Query(Query::Axis(Axis::GlobalId, dimension)) => {
                (Const::int(ty, self.ids[usize::from(dimension)]), Trend::Steady)
            }
            Rvalue::Query(Query::Len(_)) => (Const::int(ty, TYPICAL_LEN), Trend::Fixed),
            Rvalue::Query(_) | Rvalue::Load(_) => (Const::int(ty, TYPICAL_SIZE), Trend::Fixed),
            _ => (fold(&self.typical_form(value)?)?.constant()?, self.trend(value, ty)),
        };
        let in_test = self.symbols.append_to(&mut self.path.test).compute(in_test);
        Some(Known { typical, trend, in_test })
    }

    fn trend(&self, value: &Rvalue, ty: Scalar) -> Trend {
        let mut trend = Trend::Fixed;
        value.operands(&mut |operand| trend = self.operand(*operand).map_or(trend, |known| trend.max(known.trend)));
        let repeats = matches!(value, Rvalue::Binary(Binary::Rem | Binary::And | Binary::Or | Binary::Xor, ..));
        if trend == Trend::Steady && repeats && ty != Scalar::Bool { Trend::Periodic } else { trend }
    }
}
