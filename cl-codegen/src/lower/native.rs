//! The intrinsics for [instructions that only some devices have](crate::ir::Native).

use super::value::{Array, Base, Location, Place, Value};
use super::{Flow, Lowering};
use crate::ir::{
    Address, Barrier, FRAGMENT_SHARE, Factors, FragmentLayout, MemoryId, Native, NativeOp, Operand, Rvalue, Space, Stmt,
};
use crate::{Scalar, Type};

impl Lowering {
    pub(super) fn multiply_add(&mut self, factors: Factors, [left, right, sums]: [&Value; 3]) -> Flow<Value> {
        self.barrier(Barrier::Shuffle)?;
        let mut operands = self.first_scalars(left, factors.words())?;
        operands.extend(self.first_scalars(right, factors.words())?);
        let array = self.registers("sums", factors.sum_type(), FRAGMENT_SHARE);
        for (index, sum) in self.first_scalars(sums, FRAGMENT_SHARE)?.into_iter().enumerate() {
            self.emit(Stmt::Store(Address::element(array, Operand::usize(index)), sum));
        }
        let op = NativeOp::MultiplyAdd(factors);
        self.emit(Stmt::Native(Native { op, done: None, addresses: vec![Address::whole(array)], operands }));
        let sums = (0..FRAGMENT_SHARE).map(|index| self.register(array, index));
        Ok(Value::Array(Array::Elements(sums.collect())))
    }

    /// Gives whether it has filled `words`.
    pub(super) fn try_load_fragment(&mut self, words: &Place, first: &Place, rest: &[Operand]) -> Flow<Value> {
        let flags: Option<Vec<bool>> = rest.iter().skip(3).map(|flag| Some(flag.integer()? != 0)).collect();
        let Some(&[is_right, by_lines, is_swizzled]) = flags.as_deref() else { return self.expected("a layout") };
        let op = NativeOp::LoadFragment(FragmentLayout { is_right, by_lines, is_swizzled });
        self.choose(first, |l, location| {
            let is_half = matches!(&location.base, Base::Memory(_, _, ty) if ty.size() == 2);
            let Some(first) = l.address_in(location, Space::is_local).filter(|_| is_half) else {
                return Ok(Value::Scalar(Operand::FALSE));
            };
            let count = Factors::F16.words();
            let array = l.registers("words", Scalar::U32, count);
            let done = l.emit_attempt(op, [Address::whole(array), first], &rest[..3]);
            l.when(done, |l| {
                (0..count).try_for_each(|index| {
                    let (place, word) = (l.element(words, Operand::usize(index))?, l.register(array, index));
                    l.write(&place, &word)
                })
            })?;
            Ok(Value::Scalar(done))
        })
    }

    /// Gives whether it has started the copy.
    pub(super) fn try_copy_async(&mut self, to: &Place, from: &Place, count: Operand) -> Flow<Value> {
        self.choose(to, |l, to| {
            l.choose(from, |l, from| {
                let is_source = |space: &Space| space.is_global() && space.is_read_only();
                let ends = l.address_in(to, Space::is_local).zip(l.address_in(from, is_source));
                let attempt =
                    |ends: (Address, Address)| l.emit_attempt(NativeOp::CopyAsync { piece: 0 }, ends.into(), &[count]);
                Ok(Value::Scalar(ends.map_or(Operand::FALSE, attempt)))
            })
        })
    }

    fn emit_attempt(&mut self, op: NativeOp, addresses: [Address; 2], operands: &[Operand]) -> Operand {
        let done = self.symbols.new_temporary(Scalar::Bool);
        self.emit(Stmt::Native(Native {
            op,
            done: Some(done),
            addresses: addresses.into(),
            operands: operands.into(),
        }));
        done.into()
    }

    /// The address of a location, if it lies in such a space.
    fn address_in(&mut self, location: &Location, is_wanted: impl Fn(&Space) -> bool) -> Option<Address> {
        let Base::Memory(memory, path, _) = &location.base else { return None };
        self.note_access(location);
        is_wanted(&self.symbols[*memory].space).then(|| Address { memory: *memory, path: path.clone() })
    }

    /// A private array for the results of an instruction, since a statement assigns at most one variable.
    fn registers(&mut self, name: &str, ty: Scalar, count: usize) -> MemoryId {
        self.symbols.new_memory(name, Space::Private, Type::array(Type::scalar(ty), count))
    }

    fn register(&mut self, array: MemoryId, index: usize) -> Value {
        Value::Scalar(self.compute(Rvalue::Load(Address::element(array, Operand::usize(index)))))
    }

    fn first_scalars(&mut self, array: &Value, count: usize) -> Flow<Vec<Operand>> {
        let array = Location::of(array.clone());
        let scalars = (0..count).map(|index| {
            let element = self.element_at(&array, Operand::usize(index))?;
            let element = self.read_at(&element)?;
            self.scalar(element)
        });
        scalars.collect()
    }
}
