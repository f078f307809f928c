//! A value as the 32-bit words that it would have in memory, and back. Padding is zero.

use super::value::{Array, Compound, Head, Location, Place, Value, Window, tag};
use super::{Flow, Lowering};
use crate::ir::{Binary, Operand, Rvalue, Unary};
use crate::{Scalar, Tag, Type, TypeKind};
use std::rc::Rc;

const WORD_BYTES: usize = size_of::<u32>();

pub fn word_count(ty: &Type) -> usize {
    ty.size().div_ceil(WORD_BYTES)
}

fn bits(bytes: usize) -> Operand {
    Operand::int(Scalar::U32, 8 * bytes as u64)
}

impl Lowering {
    /// Gives a slice.
    pub(super) fn encode_words(&mut self, ty: &Type, value: &Value) -> Flow<Value> {
        let mut words = vec![Operand::int(Scalar::U32, 0); word_count(ty)];
        self.encode_at(ty, value, 0, Operand::TRUE, &mut words)?;
        let window = Some(Window { start: Operand::usize(0), len: Operand::usize(words.len()) });
        let array = Value::Array(Array::Elements(words.into_iter().map(Value::Scalar).collect()));
        Ok(Value::Ref(Location { window, ..Location::of(array) }.into()))
    }

    /// Variants overlap, so only one that `is_present` may leave its bits.
    fn encode_at(
        &mut self,
        ty: &Type,
        value: &Value,
        offset: usize,
        is_present: Operand,
        words: &mut [Operand],
    ) -> Flow<()> {
        match (ty.kind(), value) {
            (TypeKind::Scalar(_), Value::Scalar(scalar)) => self.encode_scalar(*scalar, offset, is_present, words),
            (TypeKind::Array(element, len), Value::Array(_)) => {
                for index in 0..*len {
                    let place = self.element_at(&Location::of(value.clone()), Operand::usize(index))?;
                    let value = self.read_at(&place)?;
                    self.encode_at(element, &value, offset + index * element.size(), is_present, words)?;
                }
            }
            (TypeKind::Adt { tag: encoding, .. }, Value::Compound(compound)) => {
                if let Tag::Index(scalar) = *encoding {
                    let stored = self.cast(compound.tag, scalar);
                    self.encode_scalar(stored, offset, is_present, words);
                }
                for (variant, values) in compound.variants.iter().enumerate() {
                    let is_chosen = self.binary(Binary::Eq, compound.tag, tag(variant));
                    let is_present = self.binary(Binary::And, is_present, is_chosen);
                    for (field, value) in ty.fields(variant).iter().zip(values.iter().flatten()) {
                        self.encode_at(&field.ty, value, offset + field.offset, is_present, words)?;
                    }
                }
            }
            _ => return self.expected("a `DeviceType`"),
        }
        Ok(())
    }

    fn encode_scalar(&mut self, value: Operand, offset: usize, is_present: Operand, words: &mut [Operand]) {
        let ty = self.symbols.type_of(value);
        let whole =
            if ty.is_float() { self.compute(Rvalue::Unary(Unary::Reinterpret(ty.unsigned()), value)) } else { value };
        let whole = self.cast(whole, ty.unsigned());
        for start in (0..ty.size()).step_by(WORD_BYTES) {
            let part = self.binary(Binary::Shr, whole, bits(start));
            let part = self.cast(part, Scalar::U32);
            let part = self.binary(Binary::Shl, part, bits(offset % WORD_BYTES));
            let word = &mut words[(offset + start) / WORD_BYTES];
            let joined = self.binary(Binary::Or, *word, part);
            *word = self.compute(Rvalue::Select(is_present, joined, *word));
        }
    }

    /// The value that starts `offset` bytes into a slice of words.
    pub(super) fn decode_words(&mut self, ty: &Type, words: &Place, offset: usize) -> Flow<Value> {
        Ok(match ty.kind() {
            TypeKind::Scalar(scalar) => Value::Scalar(self.decode_scalar(*scalar, words, offset)?),
            TypeKind::Array(element, len) => {
                let elements =
                    (0..*len).map(|index| self.decode_words(element, words, offset + index * element.size()));
                Value::Array(Array::Elements(elements.collect::<Flow<_>>()?))
            }
            TypeKind::Adt { adt, variants, tag: encoding } => {
                let stored = match *encoding {
                    Tag::None => tag(0),
                    Tag::Index(scalar) => self.decode_scalar(scalar, words, offset)?,
                    Tag::Zero => self.decode_scalar(Scalar::U32, words, offset)?,
                };
                let stored = self.cast(stored, Scalar::U32);
                let tag = self.binary(Binary::Min, stored, tag(variants.len().saturating_sub(1)));
                let variants = variants.iter().map(|fields| {
                    let fields = fields.iter().map(|field| self.decode_words(&field.ty, words, offset + field.offset));
                    fields.collect::<Flow<_>>().map(Some)
                });
                Value::Compound(Rc::new(Compound {
                    head: Head::Adt(adt),
                    tag,
                    variants: variants.collect::<Flow<_>>()?,
                }))
            }
        })
    }

    fn decode_scalar(&mut self, ty: Scalar, words: &Place, offset: usize) -> Flow<Operand> {
        let unsigned = ty.unsigned();
        let mut whole = Operand::int(unsigned, 0);
        for start in (0..ty.size()).step_by(WORD_BYTES) {
            let word = self.element(words, Operand::usize((offset + start) / WORD_BYTES))?;
            let word = self.scalar(Value::Ref(word))?;
            let part = self.binary(Binary::Shr, word, bits(offset % WORD_BYTES));
            let part = self.cast(part, unsigned);
            let part = self.binary(Binary::Shl, part, bits(start));
            whole = self.binary(Binary::Or, whole, part);
        }
        Ok(match ty {
            Scalar::Bool => self.binary(Binary::Lt, Operand::int(unsigned, 0), whole),
            Scalar::Char => self.character(whole),
            _ if ty.is_float() => self.compute(Rvalue::Unary(Unary::Reinterpret(ty), whole)),
            _ => self.cast(whole, ty),
        })
    }

    /// As on the host, a number that is no `char` becomes U+FFFD.
    fn character(&mut self, code: Operand) -> Operand {
        let number = |code: u32| Operand::int(Scalar::U32, code);
        let is_before_surrogates = self.binary(Binary::Lt, code, number(0xd800));
        let is_after_surrogates = self.binary(Binary::Lt, number(0xdfff), code);
        let is_no_surrogate = self.binary(Binary::Or, is_before_surrogates, is_after_surrogates);
        let is_in_range = self.binary(Binary::Lt, code, number(u32::from(char::MAX) + 1));
        let is_valid = self.binary(Binary::And, is_no_surrogate, is_in_range);
        let code = self.compute(Rvalue::Select(is_valid, code, number(char::REPLACEMENT_CHARACTER.into())));
        self.cast(code, Scalar::Char)
    }
}
