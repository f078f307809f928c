//! Unrolls `for` loops over short tables of integers, such as a stencil's offsets, so that proofs see each one.

use super::value::{Array, Base, Location, Place, Value};
use super::{Flow, Lowering, pattern};
use crate::syntax::{For, Unroll};

/// Of nested loops together: a cell and its neighbours in three dimensions.
const MAX_ITERATIONS: usize = 27;

impl Lowering {
    /// The items of such a table, or of a reference to one.
    pub(super) fn short_table(&self, iterable: &Value, unroll: Unroll) -> Option<Vec<Value>> {
        let (table, borrowed) = match iterable {
            Value::Ref(Place(targets)) => match &targets[..] {
                [(_, Location { base: Base::Frozen(table), window: None, .. })] => (table, true),
                _ => return None,
            },
            table => (table, false),
        };
        let Value::Array(Array::Elements(elements)) = table else { return None };
        let is_short = self.unrolled.iter().product::<usize>() * elements.len() <= MAX_ITERATIONS;
        let suits =
            is_short && matches!(unroll, Unroll::Auto | Unroll::Fully) && table.is_constant() && has_integer(table);
        let item =
            |element: &Value| if borrowed { Value::Ref(Place::frozen(element.clone())) } else { element.clone() };
        suits.then(|| elements.iter().map(item).collect())
    }

    pub(super) fn unroll_table(&mut self, for_loop: &'static For, items: Vec<Value>) -> Flow<()> {
        self.unrolled.push(items.len());
        let outcome = self.escape(|l, done| {
            for item in items {
                let item = l.temporary(item, pattern::access(&for_loop.pat))?;
                l.bind(&for_loop.pat, &item, None, None)?;
                l.iteration(for_loop.scope, done, |l, next| l.value_into(&for_loop.body, next))?;
            }
            l.leave(done)
        });
        self.unrolled.pop();
        outcome
    }
}

fn has_integer(value: &Value) -> bool {
    match value {
        Value::Scalar(operand) => operand.integer().is_some(),
        Value::Compound(compound) => compound.fields().any(has_integer),
        Value::Array(Array::Elements(elements)) => elements.iter().any(has_integer),
        Value::Array(_) | Value::Ref(_) => false,
    }
}
