//! Values in memory that has a layout: buffers, arguments, local memory and constants from the host.

use super::value::{Array, Base, Compound, Head, Location, Place, Value, tag};
use super::{Flow, Lowering};
use crate::definition::Constant;
use crate::ir::{Address, Binary, Const, MemoryId, Operand, Rvalue, Step, Stmt};
use crate::{Scalar, Tag, Type, TypeKind};
use std::rc::Rc;

pub fn extended(path: &[Step], step: Step) -> Vec<Step> {
    path.iter().copied().chain([step]).collect()
}

impl Lowering {
    pub(super) fn memory_tag(&mut self, memory: MemoryId, path: &[Step], ty: &Type) -> Operand {
        match ty.kind() {
            TypeKind::Adt { variants, .. } if variants.len() > 1 => {
                let stored = self.compute(Rvalue::Load(Address { memory, path: extended(path, Step::Tag) }));
                let stored = self.cast(stored, Scalar::U32);
                // Fresh local memory may hold any bytes, and a four-byte `Option` holds its payload here.
                self.binary(Binary::Min, stored, tag(variants.len() - 1))
            }
            _ => tag(0),
        }
    }

    pub(super) fn read_memory(&mut self, memory: MemoryId, path: &[Step], ty: &Type) -> Flow<Value> {
        Ok(match ty.kind() {
            TypeKind::Scalar(_) => Value::Scalar(self.compute(Rvalue::Load(Address { memory, path: path.to_vec() }))),
            TypeKind::Array(..) => {
                let location = Base::Memory(memory, path.to_vec(), ty.clone()).into();
                match self.symbols[memory].space.is_read_only() {
                    true => Value::Array(Array::Stored(Rc::new(location))),
                    false => self.snapshot(location)?,
                }
            }
            TypeKind::Adt { adt, variants, .. } => {
                let tag = self.memory_tag(memory, path, ty);
                let mut read = Vec::new();
                for (variant, fields) in variants.iter().enumerate() {
                    let fields = fields.iter().enumerate().map(|(index, field)| {
                        self.read_memory(memory, &extended(path, Step::Field { variant, index }), &field.ty)
                    });
                    read.push(Some(fields.collect::<Flow<_>>()?));
                }
                Value::Compound(Rc::new(Compound { head: Head::Adt(adt), tag, variants: read }))
            }
        })
    }

    pub(super) fn write_memory(&mut self, memory: MemoryId, path: &[Step], ty: &Type, value: &Value) -> Flow<()> {
        match (ty.kind(), value) {
            (TypeKind::Scalar(scalar), Value::Scalar(operand)) if *scalar == self.symbols.type_of(*operand) => {
                self.emit(Stmt::Store(Address { memory, path: path.to_vec() }, *operand));
            }
            (TypeKind::Array(..), Value::Array(array)) => {
                self.write_array(&Base::Memory(memory, path.to_vec(), ty.clone()).into(), array)?;
            }
            (TypeKind::Adt { tag: encoding, .. }, Value::Compound(compound)) => {
                let tag_address = Address { memory, path: extended(path, Step::Tag) };
                if let Tag::Index(scalar) = *encoding {
                    let stored = self.cast(compound.tag, scalar);
                    self.emit(Stmt::Store(tag_address.clone(), stored));
                }
                for (variant, values) in compound.variants.iter().enumerate() {
                    let Some(values) = values else { continue };
                    let active = self.binary(Binary::Eq, compound.tag, tag(variant));
                    self.when(active, |l| {
                        if *encoding == Tag::Zero && variant == 0 {
                            l.emit(Stmt::Store(tag_address.clone(), tag(0)));
                        }
                        ty.fields(variant).iter().zip(values).enumerate().try_for_each(|(index, (field, value))| {
                            l.write_memory(memory, &extended(path, Step::Field { variant, index }), &field.ty, value)
                        })
                    })?;
                }
            }
            _ => return self.expected("a value of the buffer's type"),
        }
        Ok(())
    }
}

pub fn constant(constant: &Constant) -> Value {
    let value = decode(&constant.ty, &constant.bytes);
    if constant.borrowed { Value::Ref(Place::from(Location::of(value))) } else { value }
}

fn decode(ty: &Type, bytes: &[u8]) -> Value {
    match ty.kind() {
        TypeKind::Scalar(scalar) => Value::Scalar(Operand::Const(Const::read(*scalar, bytes))),
        TypeKind::Array(element, len) => {
            Value::Array(Array::Elements((0..*len).map(|i| decode(element, &bytes[i * element.size()..])).collect()))
        }
        TypeKind::Adt { adt, .. } => {
            let variant = ty.read_tag(bytes);
            let fields = ty.fields(variant).iter().map(|field| decode(&field.ty, &bytes[field.offset..]));
            Value::variant(adt, variant, fields.collect())
        }
    }
}
