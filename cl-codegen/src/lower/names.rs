//! Passes the names of the user's variables on to the IR, for whoever reads the C or what `explain` says.

use super::Lowering;
use super::cell::{Leaf, Shape, field_name};
use super::value::{Array, Base, CellId, Location, Value};
use crate::Declaration;
use crate::ir::Operand;

impl Lowering {
    /// Names the value's unnamed temporaries after the variable.
    pub(super) fn lend_name(&mut self, name: &str, value: &Value) {
        match value {
            Value::Scalar(Operand::Var(var)) => drop(self.symbols.vars[var.0].name.get_or_insert_with(|| name.into())),
            Value::Compound(compound) if compound.variants.len() == 1 => {
                for (index, field) in compound.fields().enumerate() {
                    match field_name(&compound.head, 0, index) {
                        Some(field_name) => self.lend_name(&format!("{name}_{field_name}"), field),
                        None => self.lend_name(name, field),
                    }
                }
            }
            _ => {}
        }
    }

    /// Makes the variable the owner of the arrays at a location that have none yet.
    pub(super) fn claim_arrays(&mut self, location: &Location, variable: Declaration) {
        match &location.base {
            Base::Cell(cell, _) => self.claim_cell(*cell, variable),
            Base::Frozen(value) => self.claim_value(value, variable),
            Base::Memory(..) => {}
        }
    }

    fn claim_value(&mut self, value: &Value, variable: Declaration) {
        match value {
            Value::Array(Array::Stored(location)) => self.claim_arrays(location, variable),
            Value::Compound(compound) => compound.fields().for_each(|field| self.claim_value(field, variable)),
            _ => {}
        }
    }

    fn claim_cell(&mut self, cell: CellId, variable: Declaration) {
        match &self.cells[cell.0].shape {
            Shape::Scalar(Leaf::Array(memory)) => _ = self.symbols[*memory].variable.get_or_insert(variable),
            Shape::Array(element, _) => self.claim_cell(*element, variable),
            Shape::Compound { variants, .. } => {
                for fields in variants.clone().into_iter().flatten() {
                    fields.iter().for_each(|field| self.claim_cell(*field, variable));
                }
            }
            Shape::Empty | Shape::Scalar(Leaf::Var(_)) | Shape::Ref { .. } => {}
        }
    }
}
