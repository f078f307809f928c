//! Accesses of neighbouring elements, which the compiler may turn into vectors. Many just miss what that takes.

use super::Generator;
use super::integers::wrapping;
use super::reading::WIDE_STRIDE;
use super::scope::{Array, Size, Variable};
use super::writing::{mixed, shifted};
use crate::constant::Values;
use crate::element::Element;
use crate::library::arithmetic::Integer;
use crate::number::Number::{self, Usize};
use crate::program::{Block, Expr, Head, Kind, Layout, Local, Stmt};
use cl_codegen::syntax::{BinaryOp, Unroll};

const VECTOR_BYTES: usize = 16;

/// A few elements of an input, as many of an output, and a variable that they pass through.
struct Run {
    element: Element,
    len: usize,
    input: Local,
    /// The index of the input's first element, and its type.
    first: (Expr, Number),
    output: Local,
    row: Expr,
    sum: Variable,
}

#[derive(Clone, Copy)]
enum Move {
    Load,
    Store,
    /// A load from the output.
    Reload,
}

impl Generator {
    pub(super) fn run(&mut self, out: &mut Block) {
        use Number::*;
        let is_loop = self.random.percent(40);
        let ty =
            self.random.pick(if is_loop { &[U8, I16, U32, F32, F32, U64] } else { &[U16, U32, I32, F32, U64, F64] });
        let element = if ty == U32 && self.random.percent(40) { Element::Pair } else { Element::Number(ty) };
        let in_vector = VECTOR_BYTES / element.device_type().size();
        let len = match self.random.below(10) {
            0 => in_vector + 1,
            1..=3 if in_vector <= 4 => 2 * in_vector,
            _ => in_vector,
        };
        let shift = self.random.pick(&[0, 0, 0, 0, 0, 1, in_vector / 2, in_vector]);
        let run = Run {
            element,
            len,
            input: self.parameter(Kind::Input { element, values: Values::Wild, per_item: WIDE_STRIDE }, 50),
            first: self.multiple_of(in_vector, out),
            output: self.parameter(Kind::Output(element, Layout::Rows { len, shift }), 50),
            row: shifted(self.item() * Expr::usize(len), shift),
            sum: self.declare(ty, Size::Any, true, out),
        };
        let provable = std::mem::replace(&mut self.context.is_provable, true);
        self.context.nesting += 1;
        if is_loop && len.is_multiple_of(2) && self.random.percent(40) {
            self.run_in_pairs(&run, out);
        } else if is_loop {
            self.run_in_loop(&run, out);
        } else {
            self.run_in_line(&run, out);
        }
        self.context.nesting -= 1;
        self.context.is_provable = provable;
    }

    /// Stores a whole vector. In between, an element of it is used through an index that the compiler cannot relate to
    /// the vector's, or the item may return.
    pub(super) fn overlapping_runs(&mut self, out: &mut Block) {
        let ty = self.random.pick(&[Number::U32, Number::I32, Number::U64]);
        let element = Element::Number(ty);
        let len = VECTOR_BYTES / element.device_type().size();
        let run = Run {
            element,
            len,
            input: self.parameter(Kind::Input { element, values: Values::Wild, per_item: WIDE_STRIDE }, 50),
            first: (self.item() * Expr::usize(len), Usize),
            output: self.parameter(Kind::Output(element, Layout::Rows { len, shift: 0 }), 50),
            row: self.item() * Expr::usize(len),
            sum: self.declare(ty, Size::Any, true, out),
        };
        let same_item = (self.item() * Expr::usize(3) + Expr::usize(1)) / Expr::usize(3);
        let alias = Run { row: same_item * Expr::usize(len), first: run.first.clone(), sum: run.sum.clone(), ..run };
        let mut pieces: Block = (0..len).map(|lane| self.movement(&run, Move::Store, Expr::usize(lane), 0)).collect();
        let intruder = match self.random.below(3) {
            0 => self.jump(),
            1 => self.movement(&alias, Move::Store, Expr::usize(0), 0),
            _ => self.movement(&alias, Move::Reload, Expr::usize(0), 0),
        };
        pieces.insert(1 + self.random.below(len - 1), intruder);
        out.append(&mut pieces);
    }

    /// A variable that is mostly a multiple of `factor`, by the way that it is computed.
    fn multiple_of(&mut self, factor: usize, out: &mut Block) -> (Expr, Number) {
        let ty = self.random.weighted(&[(6, Usize), (2, Number::U32), (1, Number::U8)]);
        let value = self.likely_multiple(ty, factor as i128, 2);
        let local = self.new_local("first", false);
        out.push(Stmt::Let(local, value));
        (local.into(), ty)
    }

    fn likely_multiple(&mut self, ty: Number, factor: i128, depth: usize) -> Expr {
        let Some(depth) = depth.checked_sub(1).filter(|_| self.random.percent(35)) else {
            let factor = if self.random.percent(85) { factor } else { self.random.pick(&[factor / 2, factor + 1, 1]) };
            let index = if self.random.percent(60) {
                self.item().cast(Usize, ty)
            } else {
                self.bounded(self.item(), Usize).cast(Usize, ty)
            };
            return match self.random.below(4) {
                0 => index << Expr::whole(Number::U32, factor.ilog2().into()),
                1 => index & !Expr::whole(ty, factor - 1),
                _ => wrapping(BinaryOp::Mul, ty, index, Expr::whole(ty, factor)),
            };
        };
        let a = self.likely_multiple(ty, factor, depth);
        let b = match self.random.below(4) {
            0 => self.literal(ty, 1, 12),
            1 => Expr::whole(ty, factor * self.random.between(1, 3)),
            _ => self.likely_multiple(ty, factor, depth),
        };
        match self.random.below(7) {
            0 => a | b,
            1 => a & b,
            2 => a.call(Integer::Min.of(ty), [b]),
            3 => Expr::If(self.condition(0).into(), a.into(), b.into()),
            4 => a % self.literal(ty, 4, 24),
            _ => wrapping(BinaryOp::Add, ty, a, b),
        }
    }

    fn run_in_line(&mut self, run: &Run, out: &mut Block) {
        let fields = run.element.fields().len().max(1);
        let mut moves = Vec::new();
        for (kind, chance) in [(Move::Load, 65), (Move::Reload, 30), (Move::Store, 80), (Move::Reload, 25)] {
            if self.random.percent(chance) {
                moves.extend((0..run.len * fields).map(|lane| (kind, Expr::usize(lane / fields), lane % fields)));
            }
        }
        if !moves.is_empty() && self.random.percent(15) {
            moves.remove(self.random.below(moves.len()));
        }
        if self.random.percent(40) {
            self.random.shuffle(&mut moves);
        }
        let mut pieces: Vec<_> =
            moves.into_iter().map(|(kind, at, field)| self.movement(run, kind, at, field)).collect();
        for _ in 0..self.random.below(3) {
            let intruder = self.intruder(run);
            pieces.insert(self.random.below(pieces.len() + 1), intruder);
        }
        out.append(&mut pieces);
    }

    /// A statement that may forbid moving the accesses of a run past it.
    fn intruder(&mut self, run: &Run) -> Stmt {
        let kind = self.random.pick(&[Move::Store, Move::Reload]);
        let at = self.surely_below(run.len);
        let access = self.movement(run, kind, at, 0);
        match self.random.below(8) {
            0 if !self.context.holds_lock => self.jump(),
            1 => Stmt::when(self.condition(0), vec![access]),
            2 => self.probe(),
            3 => self.loop_around(access),
            _ => access,
        }
    }

    fn run_in_loop(&mut self, run: &Run, out: &mut Block) {
        let counter = self.new_local("k", false);
        let body = self.nested(|generator| {
            generator.add_counter(counter, Usize, Some(run.len), true);
            generator.context.loops += 1;
            let mut body = Block::new();
            for (kind, chance) in [(Move::Load, 80), (Move::Reload, 25), (Move::Store, 70)] {
                if generator.random.percent(chance) {
                    let fields = 0..run.element.fields().len().max(1);
                    body.extend(fields.map(|field| generator.movement(run, kind, counter.into(), field)));
                }
            }
            if generator.random.percent(30) {
                body.push(generator.intruder(run));
            }
            body
        });
        out.push(self.plain_loop(counter, Expr::usize(run.len), Unroll::Auto, body));
    }

    /// A loop that takes two elements in each iteration. Its last step may pass its end.
    fn run_in_pairs(&mut self, run: &Run, out: &mut Block) {
        let counter = self.new_local("k", true);
        let k = Expr::from(counter);
        let mut body = Block::new();
        for kind in [Move::Load, Move::Store] {
            for lane in 0..2 {
                let fields = 0..run.element.fields().len().max(1);
                body.extend(fields.map(|field| self.movement(run, kind, shifted(k.clone(), lane), field)));
            }
        }
        body.push(Stmt::Compound(BinaryOp::Add, k.clone(), Expr::usize(2)));
        let goes_on = k.binary(BinaryOp::Lt, Expr::usize(run.len - self.random.below(2)));
        out.push(Stmt::Let(counter, Expr::usize(0)));
        out.push(Stmt::Loop(self.new_label(), Unroll::Auto, Head::While(goes_on), body));
    }

    fn movement(&mut self, run: &Run, kind: Move, at: Expr, field: usize) -> Stmt {
        let (first, index_type) = run.first.clone();
        let element = match kind {
            Move::Load => {
                let index = wrapping(BinaryOp::Add, index_type, first, at.cast(Usize, index_type));
                Expr::from(run.input).at(index.cast(index_type, Usize))
            }
            Move::Store | Move::Reload => Expr::from(run.output).at(run.row.clone() + at),
        };
        let place = match run.element.fields().get(field) {
            Some((name, _)) => element.field(name),
            None => element,
        };
        let Variable { place: sum, ty, .. } = run.sum.clone();
        match kind {
            Move::Store => Stmt::Assign(place, wrapping(BinaryOp::Add, ty, sum, self.literal(ty, 1, 99))),
            Move::Load | Move::Reload => Stmt::Assign(sum.clone(), mixed(ty, sum, place)),
        }
    }

    /// The heart of a matrix product: a loop around a short one, which adds a row of an input to a private array.
    pub(super) fn register_tile(&mut self, out: &mut Block) {
        let ty = if self.random.percent(75) { self.style.float } else { self.integer_type() };
        let len = self.random.pick(&[2, 4, 4, 8]);
        let sums = self.new_local("array", true);
        out.push(Stmt::Let(sums, Expr::Repeat(self.small(ty, 0).into(), ty, len)));
        self.scope.arrays.push(Array { local: sums, ty, len, is_mutable: true });

        let kind = Kind::Input { element: Element::Number(ty), values: Values::Small, per_item: WIDE_STRIDE };
        let input = self.parameter(kind, 50);
        let outer = self.new_local("k", false);
        let inner = self.new_local("k", false);
        let stride = self.literal(Usize, 1, 9);
        let row = if self.random.percent(50) { self.item() + outer.into() } else { outer.into() };
        let index = match self.random.below(4) {
            0 => Expr::from(inner) * stride + row,
            1 => (row * stride + Expr::usize(len)) - inner.into(),
            _ => row * stride + inner.into(),
        };
        // Reading another element passes a value from one iteration to the next.
        let source = if self.random.percent(80) { inner.into() } else { Expr::usize(self.random.below(len)) };
        let sum = wrapping(BinaryOp::Add, ty, Expr::from(sums).at(source), Expr::from(input).at(index));
        let update = Stmt::Assign(Expr::from(sums).at(inner.into()), sum);
        let row_loop = self.plain_loop(inner, Expr::usize(len), Unroll::Auto, vec![update]);
        let rows = self.uniform_if(true, |generator| generator.count(Usize));
        out.push(self.plain_loop(outer, rows, Unroll::Auto, vec![row_loop]));
    }
}
