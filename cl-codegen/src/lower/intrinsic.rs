//! The functions that the compiler itself implements.

use super::memory::extended;
use super::value::{Array, Base, Place, Value};
use super::{Flow, Lowering};
use crate::Scalar;
use crate::definition::Intrinsic;
use crate::ir::{Address, AtomicOp, Axis, Barrier, Binary, Feature, Operand, Query, Rvalue, Step, Stmt};

impl Lowering {
    fn has(&mut self, feature: Feature) -> Operand {
        let answer = self.query(Query::Has(feature));
        self.binary(Binary::Eq, answer, Operand::usize(1))
    }

    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, args: Vec<Value>) -> Flow<Value> {
        let scalar = match (intrinsic, &args[..]) {
            (Intrinsic::Identity, [value]) => return Ok(value.clone()),
            (Intrinsic::BlankArray(len), []) => return Ok(Value::Array(Array::Blank(len))),
            (Intrinsic::Read, [Value::Ref(place)]) => return self.read(place),
            (Intrinsic::Fence(fence), []) => {
                self.emit(Stmt::Fence(fence));
                return Ok(Value::unit());
            }
            (Intrinsic::Barrier, _) => return self.barrier(Barrier::Group),
            (Intrinsic::BarrierExceptCopies(batches), _) => {
                return self.barrier(|site| Barrier::ExceptCopies(site, batches));
            }
            (Intrinsic::Collective, _) => return self.barrier(Barrier::Collective),
            (Intrinsic::Shuffle, [value, Value::Scalar(lane)]) => return self.shuffle(value, *lane),
            (Intrinsic::Ballot, [Value::Scalar(vote)]) => return self.ballot(*vote),
            (Intrinsic::WarpBarrier, _) => return self.barrier(Barrier::Warp),
            (Intrinsic::Scratch(element), [Value::Scalar(index)]) => return Ok(self.scratch(element(), *index)),
            (Intrinsic::MultiplyAdd(factors), [left, right, sums]) => {
                return self.multiply_add(factors, [left, right, sums]);
            }
            (Intrinsic::TryLoadFragment, [Value::Ref(words), Value::Ref(first), rest @ ..]) => {
                let rest = self.scalars(rest)?;
                return self.try_load_fragment(words, first, &rest);
            }
            (Intrinsic::TryCopyAsync, [Value::Ref(to), Value::Ref(from), Value::Scalar(count)]) => {
                return self.try_copy_async(to, from, *count);
            }
            (Intrinsic::HasMatrixUnits(factors), []) => self.has(Feature::MatrixUnits(factors)),
            (Intrinsic::EncodeWords(ty), [value]) => return self.encode_words(&ty(), value),
            (Intrinsic::DecodeWords(ty), [Value::Ref(words)]) => return self.decode_words(&ty(), words, 0),
            (Intrinsic::WordCount(ty), []) => Operand::usize(super::words::word_count(&ty())),
            (Intrinsic::HasPtx, []) => self.has(Feature::Ptx),
            (Intrinsic::HasShuffles, []) => self.has(Feature::Shuffles),
            (Intrinsic::OverflowChecks, []) => {
                if self.shared.overflow_checks {
                    Operand::TRUE
                } else {
                    Operand::FALSE
                }
            }
            (Intrinsic::FixedAxis(axis, dimension), _) => self.query(Query::Axis(axis, dimension)),
            (Intrinsic::Axis(axis), [.., Value::Scalar(dimension)]) => self.axis(axis, *dimension)?,
            (
                Intrinsic::AssignOperator(_)
                | Intrinsic::Discriminant
                | Intrinsic::FirstField
                | Intrinsic::Len
                | Intrinsic::Index
                | Intrinsic::IndexUnchecked
                | Intrinsic::Window
                | Intrinsic::Atomic(_),
                [Value::Ref(place), rest @ ..],
            ) => {
                let place = self.innermost(place.clone())?;
                let rest = self.scalars(rest)?;
                return self.place_intrinsic(intrinsic, &place, &rest);
            }
            _ => {
                let operands = self.scalars(&args)?;
                self.scalar_intrinsic(intrinsic, operands)?
            }
        };
        Ok(Value::Scalar(scalar))
    }

    fn scalars(&mut self, values: &[Value]) -> Flow<Vec<Operand>> {
        values.iter().map(|value| self.scalar(value.clone())).collect()
    }

    fn scalar_intrinsic(&mut self, intrinsic: Intrinsic, operands: Vec<Operand>) -> Flow<Operand> {
        match (intrinsic, &operands[..]) {
            (Intrinsic::UnaryOperator(op), &[a]) => self.primitive_unary(op, a),
            (Intrinsic::BinaryOperator(op), &[a, b]) => self.primitive_binary(op, a, b),
            (Intrinsic::Unary(crate::ir::Unary::Cast(to)), &[a]) => Ok(self.cast(a, to)),
            (Intrinsic::Unary(op), &[a]) => Ok(self.compute(Rvalue::Unary(op, a))),
            (Intrinsic::Binary(op), &[a, b]) => Ok(self.binary(op, a, b)),
            (Intrinsic::Select, &[condition, a, b]) => Ok(self.compute(Rvalue::Select(condition, a, b))),
            (Intrinsic::Math(op), [_, ..]) => Ok(self.compute(Rvalue::Math(op, operands))),
            _ => self.expected("the arguments of a built-in function"),
        }
    }

    fn place_intrinsic(&mut self, intrinsic: Intrinsic, place: &Place, operands: &[Operand]) -> Flow<Value> {
        match (intrinsic, operands) {
            (Intrinsic::AssignOperator(op), &[operand]) => {
                let old = self.scalar(Value::Ref(place.clone()))?;
                let new = self.primitive_binary(op, old, operand)?;
                self.write(place, &Value::Scalar(new))?;
                Ok(Value::unit())
            }
            (Intrinsic::Discriminant, []) => self.discriminant(place, Scalar::I64).map(Value::Scalar),
            (Intrinsic::FirstField, []) => self.field(place, 0, 0).map(Value::Ref),
            (Intrinsic::Len, []) => self.len(place).map(Value::Scalar),
            (Intrinsic::Index, &[index]) => self.checked_element(place, index).map(Value::Ref),
            (Intrinsic::IndexUnchecked, &[index]) => self.element(place, index).map(Value::Ref),
            (Intrinsic::Window, &[start, len]) => self.window(place, start, len).map(Value::Ref),
            (Intrinsic::Atomic(op), _) => self.atomic(op, place, operands),
            _ => self.expected("the arguments of a built-in function"),
        }
    }

    fn axis(&mut self, axis: Axis, dimension: Operand) -> Flow<Operand> {
        self.check_index(dimension, Operand::usize(3))?;
        if let Some(dimension) = dimension.integer() {
            self.shared.dimensions_asked = self.shared.dimensions_asked.max(dimension as usize + 1);
            return Ok(self.query(Query::Axis(axis, dimension as u8)));
        }
        self.shared.any_dimensions = true;
        let mut result = self.query(Query::Axis(axis, 2));
        for candidate in [1, 0] {
            let chosen = self.binary(Binary::Eq, dimension, Operand::usize(candidate.into()));
            let value = self.query(Query::Axis(axis, candidate));
            result = self.compute(Rvalue::Select(chosen, value, result));
        }
        Ok(result)
    }

    fn atomic(&mut self, op: AtomicOp, place: &Place, operands: &[Operand]) -> Flow<Value> {
        self.choose(place, |l, location| match &location.base {
            Base::Memory(memory, path, _) if l.symbols[*memory].space.is_shared() => {
                let address = Address { memory: *memory, path: extended(path, Step::Field { variant: 0, index: 0 }) };
                let old = l.symbols.new_temporary(l.symbols.type_at(&address));
                l.emit(Stmt::Atomic(old, op, address, operands.to_vec()));
                Ok(Value::Scalar(Operand::Var(old)))
            }
            _ => l.error("an atomic must lie in a buffer or in local memory"),
        })
    }
}
