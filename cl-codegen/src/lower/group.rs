//! What work-items do together.

use super::value::{Array, Base, Head, Location, Value};
use super::{Flow, Lowering};
use crate::ir::{Barrier, Binary, MemoryId, Operand, Rvalue, Space, Step, Stmt, Unary};
use crate::message::{Part, SiteKind};
use crate::{Scalar, Type, TypeKind};
use std::rc::Rc;

impl Lowering {
    pub(super) fn scratch(&mut self, element: Type, index: Operand) -> Value {
        let ty = Type::array(element.clone(), 0);
        let known = self.symbols.memories.iter().position(|memory| memory.space == Space::Scratch && memory.ty == ty);
        let memory = known.map_or_else(|| self.symbols.new_memory("scratch", Space::Scratch, ty), MemoryId);
        Value::Ref(Location::from(Base::Memory(memory, vec![Step::Index(index)], element)).into())
    }

    pub(super) fn shuffle(&mut self, value: &Value, lane: Operand) -> Flow<Value> {
        self.barrier(Barrier::Shuffle)?;
        let lane = self.cast(lane, Scalar::U32);
        self.shuffle_parts(value, lane)
    }

    pub(super) fn ballot(&mut self, vote: Operand) -> Flow<Value> {
        self.barrier(Barrier::Shuffle)?;
        let lanes = self.symbols.new_temporary(Scalar::U32);
        self.emit(Stmt::Ballot(lanes, vote));
        Ok(Value::Scalar(Operand::Var(lanes)))
    }

    fn shuffle_parts(&mut self, value: &Value, lane: Operand) -> Flow<Value> {
        Ok(match value {
            Value::Scalar(operand) => Value::Scalar(self.shuffle_scalar(*operand, lane)),
            Value::Compound(compound) => {
                let mut compound = (**compound).clone();
                compound.tag = self.shuffle_scalar(compound.tag, lane);
                for field in compound.variants.iter_mut().flatten().flatten() {
                    *field = self.shuffle_parts(field, lane)?;
                }
                Value::Compound(Rc::new(compound))
            }
            Value::Array(_) => {
                let array = Location::of(value.clone());
                let elements = (0..self.array_len(&array)?).map(|index| {
                    let element = self.element_at(&array, Operand::usize(index))?;
                    let element = self.read_at(&element)?;
                    self.shuffle_parts(&element, lane)
                });
                Value::Array(Array::Elements(elements.collect::<Flow<_>>()?))
            }
            Value::Ref(_) => return self.expected("a `DeviceType`"),
        })
    }

    /// Sends the bits 32 at a time.
    fn shuffle_scalar(&mut self, value: Operand, lane: Operand) -> Operand {
        let ty = self.symbols.type_of(value);
        if value.constant().is_some() {
            return value;
        }
        let bits =
            if ty.is_float() { self.compute(Rvalue::Unary(Unary::Reinterpret(ty.unsigned()), value)) } else { value };
        let bits = self.cast(bits, ty.unsigned());
        let mut whole = Operand::int(ty.unsigned(), 0);
        for shift in (0..ty.bits()).step_by(32).map(|shift| Operand::int(Scalar::U32, shift)) {
            let word = self.binary(Binary::Shr, bits, shift);
            let received = self.symbols.new_temporary(Scalar::U32);
            let word = self.cast(word, Scalar::U32);
            self.emit(Stmt::Shuffle(received, word, lane));
            let word = self.cast(Operand::Var(received), ty.unsigned());
            let word = self.binary(Binary::Shl, word, shift);
            whole = self.binary(Binary::Or, whole, word);
        }
        if ty.is_float() { self.compute(Rvalue::Unary(Unary::Reinterpret(ty), whole)) } else { self.cast(whole, ty) }
    }

    pub(super) fn barrier(&mut self, kind: impl FnOnce(usize) -> Barrier) -> Flow<Value> {
        // The macros have the borrow checker enforce this; here is the backstop for what they cannot see.
        let holder =
            self.frames.iter().skip(1).find(|frame| frame.arguments.iter().any(|arg| self.borrows_shared(arg)));
        if let Some(name) = holder.filter(|frame| !frame.function.library).map(|frame| frame.function.name) {
            return self.error(format_args!(
                "`{name}` holds a reference into shared memory across a barrier, while other work-items may write \
                 there; pass it the whole `Local` or an index"
            ));
        }
        let site =
            self.site(SiteKind::Barrier, vec![Part::Text("only some work-items of the group reached this barrier")]);
        self.growth.barriers += 1;
        self.emit(Stmt::Barrier(kind(site)));
        Ok(Value::unit())
    }

    fn borrows_shared(&self, value: &Value) -> bool {
        match value {
            Value::Ref(place) => place.locations().any(|location| match &location.base {
                Base::Memory(memory, _, ty) => self.symbols[*memory].space.is_shared() && !is_atomic(ty),
                Base::Frozen(value) => self.borrows_shared(value),
                Base::Cell(..) => false,
            }),
            Value::Compound(compound) => {
                matches!(compound.head, Head::Adt(adt) if adt != crate::Adt::LOCAL)
                    && compound.fields().any(|field| self.borrows_shared(field))
            }
            _ => false,
        }
    }
}

fn is_atomic(ty: &Type) -> bool {
    match ty.kind() {
        TypeKind::Array(element, _) => is_atomic(element),
        TypeKind::Adt { adt, .. } => adt.kind == crate::AdtKind::Atomic,
        TypeKind::Scalar(_) => false,
    }
}
