//! Matrix units and asynchronous copies, as NVIDIA describes them. A copy is complete at once.

use super::memory::Place;
use super::work_item::WorkItem;
use super::{Machine, Value, arithmetic};
use crate::ir::{Address, Const, FRAGMENT_SHARE, FRAGMENT_SIDE, Factors, Native, NativeOp, Operand, Unary, WIDE_BYTES};
use crate::{SUB_GROUP_SIZE, Scalar};

/// The line that an element of a lane's share lies in, and its place along that.
fn position(lane: usize, index: usize, per_word: usize) -> (usize, usize) {
    let word = index / per_word;
    (lane / 4 + word % 2 * 8, (word / 2 * 4 + lane % 4) * per_word + index % per_word)
}

impl Machine<'_> {
    /// Runs what a work-item does alone. An attempt fails, as it always may.
    pub(super) fn native(&mut self, native: &Native, item: &mut WorkItem) -> Result<(), String> {
        if let Some(done) = native.done {
            item.assign(self.code, done, Some(Const::bool(false)));
            return Ok(());
        }
        let numbers = native.operands.iter().map(|operand| Some(item.value(self.code, *operand)?.bits as usize));
        let numbers: Vec<usize> = numbers.collect::<Option<_>>().ok_or("counts by an unspecified value")?;
        let (to, from) = (self.locate(&native.addresses[0], item)?, self.locate(&native.addresses[1], item)?);
        match native.op {
            NativeOp::CopyAsync { piece } => {
                let source = &native.addresses[1];
                let element = self.kernel.symbols[source.memory].ty.at(&source.path).ok_or("copies from nowhere")?;
                for offset in 0..numbers[0] * element.size() {
                    if offset % piece == 0 {
                        self.require_vector(to.advanced(offset, Scalar::U8), piece)?;
                        self.require_vector(from.advanced(offset, Scalar::U8), piece)?;
                    }
                    self.copy(to.advanced(offset, Scalar::U8), from.advanced(offset, Scalar::U8), item)?;
                }
            }
            NativeOp::LoadFragment(layout) => {
                for index in 0..FRAGMENT_SHARE {
                    let (line, along) = position(item.lane(), index, 2);
                    let (x, y) = if layout.by_lines { (along, line) } else { (line, along) };
                    let (stride, column, row) = (numbers[0], numbers[1] + x, numbers[2] + y);
                    let at = row * stride + if layout.is_swizzled { column ^ (row % 8 * 8) } else { column };
                    self.require_vector(from.advanced(2 * (at - x % 8), Scalar::U16), WIDE_BYTES)?;
                    let element = from.advanced(2 * at, Scalar::U16);
                    self.copy(to.advanced(2 * index, Scalar::U16), element, item)?;
                }
            }
            NativeOp::MultiplyAdd(_) => unreachable!("this statement is a stop"),
        }
        Ok(())
    }

    fn require_vector(&self, place: Place, bytes: usize) -> Result<(), String> {
        let fits = self.memories.is_whole_vector(place, bytes);
        if fits { Ok(()) } else { Err("makes a wide access that is misaligned or out of bounds".into()) }
    }

    fn copy(&mut self, to: Place, from: Place, item: &mut WorkItem) -> Result<(), String> {
        self.memories.store(to, self.memories.load(from, &item.private), &mut item.private)
    }

    /// Rounds as the library's own code does, so that either gives the same bits here.
    pub(super) fn multiply_add(
        &mut self,
        factors: Factors,
        native: &Native,
        lanes: &mut [WorkItem],
    ) -> Result<(), String> {
        if lanes.len() != SUB_GROUP_SIZE {
            return Err("multiplies fragments in a sub-group that lacks lanes".into());
        }
        let (left, right) = native.operands.split_at(factors.words());
        let [left, right] = [left, right].map(|words| self.lines_of(factors, words, lanes));
        for (lane, item) in lanes.iter_mut().enumerate() {
            for index in 0..FRAGMENT_SHARE {
                let (row, column) = position(lane, index, 2);
                let place = self.locate(&Address::element(native.addresses[0].memory, Operand::usize(index)), item)?;
                let mut terms = left[row].iter().zip(right[column]);
                let before = self.memories.load(place, &item.private);
                let sum =
                    before.and_then(|before| terms.try_fold(before, |sum, (a, b)| Some(plus_product(sum, (*a)?, b?))));
                self.memories.store(place, sum, &mut item.private)?;
            }
        }
        Ok(())
    }

    /// A whole factor, in the type of the sums.
    fn lines_of(
        &self,
        factors: Factors,
        words: &[Operand],
        lanes: &[WorkItem],
    ) -> [[Value; FRAGMENT_SIDE]; FRAGMENT_SIDE] {
        let mut lines = [[None; FRAGMENT_SIDE]; FRAGMENT_SIDE];
        for (lane, item) in lanes.iter().enumerate() {
            for index in 0..FRAGMENT_SHARE {
                let (line, along) = position(lane, index, factors.per_word());
                let word = item.value(self.code, words[index / factors.per_word()]);
                lines[line][along] = word.and_then(|word| widened(factors, word, index % factors.per_word()));
            }
        }
        lines
    }
}

fn widened(factors: Factors, word: Const, slot: usize) -> Value {
    let bits = word.bits >> (slot * 32 / factors.per_word());
    let float = |bits: u64| Some(Const { ty: Scalar::F32, bits: bits & u64::from(u32::MAX) });
    match factors {
        Factors::F16 => arithmetic::unary(Unary::FromHalf, Some(Const::int(Scalar::U16, (bits as u16).into()))),
        Factors::Bf16 => float(bits << 16),
        Factors::Tf32 => float(bits & !0x1FFF),
        Factors::I8 => Some(Const::int(Scalar::I32, (bits as i8).into())),
        Factors::F64 => Some(word),
    }
}

fn plus_product(sum: Const, a: Const, b: Const) -> Const {
    if sum.ty.is_float() {
        arithmetic::math(crate::ir::Math::MulAdd, &[a, b, sum])
    } else {
        Const::int(sum.ty, sum.integer() + a.integer() * b.integer())
    }
}
