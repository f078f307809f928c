//! How much stack a kernel may take as native Rust.
//!
//! An unoptimised build gives each expression a slot of its own. That includes the arrays that a device never copies:
//! constant tables, `[x; N]`, and elements of read-only buffers.

use super::Lowering;
use super::cell::{Leaf, Shape};
use super::value::{Array, Base, CellId, Value};
use crate::syntax::Expr;

/// For a tag, a reference or padding.
const WORDS: usize = 16;

impl Lowering {
    pub(super) fn note_native_size(&mut self, expr: &'static Expr, value: &Value) {
        if matches!(value, Value::Array(_) | Value::Compound(_)) {
            let bytes = self.native_size(value);
            let slot = self.shared.native_slots.entry(std::ptr::from_ref(expr)).or_default();
            *slot = bytes.max(*slot);
        }
    }

    fn native_size(&self, value: &Value) -> usize {
        match value {
            Value::Scalar(operand) => self.symbols.type_of(*operand).size(),
            Value::Ref(_) => WORDS,
            Value::Compound(compound) => {
                compound.fields().map(|field| self.native_size(field)).fold(WORDS, usize::saturating_add)
            }
            Value::Array(Array::Elements(elements)) => {
                elements.first().map_or(0, |first| self.native_size(first).saturating_mul(elements.len()))
            }
            Value::Array(Array::Repeat(element, len)) => self.native_size(element).saturating_mul(*len),
            Value::Array(Array::Blank(_)) => 0,
            Value::Array(Array::Stored(location)) => match &location.base {
                Base::Frozen(value) => self.native_size(value),
                Base::Cell(cell, _) => self.native_size_of_cell(*cell),
                Base::Memory(_, _, ty) => ty.size(),
            },
        }
    }

    fn native_size_of_cell(&self, cell: CellId) -> usize {
        match &self.cells[cell.0].shape {
            Shape::Empty => 0,
            Shape::Scalar(Leaf::Var(var)) => self.symbols[*var].ty.size(),
            Shape::Scalar(Leaf::Array(memory)) => {
                let types = std::iter::successors(Some(&self.symbols[*memory].ty), |ty| ty.element());
                types.last().map_or(0, |scalar| scalar.size())
            }
            Shape::Ref { .. } => WORDS,
            Shape::Array(element, len) => self.native_size_of_cell(*element).saturating_mul(*len),
            Shape::Compound { variants, .. } => {
                let fields = variants.iter().flatten().flat_map(|fields| fields.iter());
                fields.map(|field| self.native_size_of_cell(*field)).fold(WORDS, usize::saturating_add)
            }
        }
    }
}
