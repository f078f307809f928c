//! Gives each of a GPU's work-items a short column of a stencil's items, which have many of their loads in common.
//! So it does in a transposition, where the items of a column use the same cache lines.
//!
//! A driver merges equal loads only if no branch parts them. So the items follow their [usual path](super::usual_path)
//! if all can, and else run one by one as they were written.
//!
//! ```text
//!                                         let first = global_id(1) * 4;
//! let y = global_id(1);                   if first + 3 < global_size(1) & 0 < first {
//! if y == 0 { return; }           =>          out[first] = x[first - 1] + x[first];
//! out[y] = x[y - 1] + x[y];                   out[first + 1] = x[first] + x[first + 1];
//!                                             ...
//!                                         } else {
//!                                             // a loop over the items that are inside the range
//!                                         }
//! ```

use super::copies::{can_share_work_item, copy_for_item, independent_copy, replace_id};
use super::items::is_inside_range;
use super::usual_path::UsualPath;
use crate::Scalar;
use crate::analysis::strides::{Stride, Strides};
use crate::ir::{Axis, Binary, Block, Kernel, Label, LoopHint, Operand, Rvalue, Stmt, Summary, statements};

const DIMENSION: u8 = 1;
const SHORT_COLUMN: usize = 4;
const LONG_COLUMN: usize = 8;
/// The least part of an item's loads that it must have in common with the item before it.
const SHARE_FOR_SHORT_COLUMN: f64 = 0.25;
const SHARE_FOR_LONG_COLUMN: f64 = 0.66;
const MAX_STATEMENTS_IN_COLUMN: usize = 1600;
const TYPICAL_IDS: [i128; 3] = [487, 509, 541];
/// No stencil reaches this far.
const DISTANT_ROWS: i128 = 100;

/// Returns whether the kernel has become one of columns.
pub fn run(kernel: &mut Kernel) -> bool {
    kernel.mapping.transposes = !kernel.has_loop() && transposes(kernel);
    let Some(items) = column_length(kernel) else { return false };
    let mut out = Block::new();
    let mut builder = kernel.symbols.append_to(&mut out);
    let work_item = builder.query(Axis::GlobalId, DIMENSION);
    let first = builder.binary(Binary::MulExact, work_item, Operand::usize(items));
    let ids: Vec<_> = (0..items).map(|row| builder.binary(Binary::AddExact, first, Operand::usize(row))).collect();
    let mut all_are_usual = is_inside_range(&mut builder, ids[items - 1], DIMENSION);

    let mut together = Block::new();
    for id in ids {
        let mut path = usual_path(kernel, id);
        out.append(&mut path.test);
        all_are_usual = kernel.symbols.append_to(&mut out).and(all_are_usual, path.is_taken);
        together.append(&mut path.body);
    }
    out.push(Stmt::If(all_are_usual, together, one_by_one(kernel, first, items)));
    kernel.body = out;
    kernel.mapping.merged = Some([1, items, 1]);
    true
}

/// Whether neighbours in some slice belong to neighbours along dimension 1, and not to those along dimension 0.
fn transposes(kernel: &Kernel) -> bool {
    let [in_row, in_column] = [0, DIMENSION].map(|dimension| Strides::along(kernel, dimension));
    statements(&kernel.body).filter_map(Stmt::address).any(|address| {
        kernel.symbols.space_of(address).is_global()
            && in_row.at(address) == Stride::Large
            && in_column.at(address) == Stride::Small
    })
}

/// How many items a column should have, if an item has enough in common with the item before it.
fn column_length(kernel: &Kernel) -> Option<usize> {
    let summary = Summary::of(&kernel.body);
    let fits = |items: usize| items * summary.statements <= MAX_STATEMENTS_IN_COLUMN;
    if summary.loops > 0 || !fits(SHORT_COLUMN) || !can_share_work_item(kernel) {
        return None;
    }
    let [x, y, z] = TYPICAL_IDS;
    let loads_in_row = |row| UsualPath::of(&mut kernel.symbols.clone(), &kernel.body, [x, row, z]).loads;
    // What every row loads, such as a filter's weights, is in the cache anyway.
    let own = &loads_in_row(y) - &loads_in_row(y + DISTANT_ROWS);
    let shared = own.intersection(&loads_in_row(y - 1)).count();
    let share = shared as f64 / own.len().max(1) as f64;
    if share >= SHARE_FOR_LONG_COLUMN && fits(LONG_COLUMN) {
        return Some(LONG_COLUMN);
    }
    // A driver does not start the next item's loads before the branches of a routine such as `sin`.
    let is_routine = |stmt: &Stmt| matches!(stmt, Stmt::Assign(_, Rvalue::Math(op, _)) if !op.is_vector_instruction());
    let shares_lines = kernel.mapping.transposes && !statements(&kernel.body).any(is_routine);
    (share >= SHARE_FOR_SHORT_COLUMN || shares_lines).then_some(SHORT_COLUMN)
}

/// The usual path of the item with this id. It has variables and labels of its own.
fn usual_path(kernel: &mut Kernel, id: Operand) -> UsualPath {
    let body = independent_copy(kernel);
    let mut path = UsualPath::of(&mut kernel.symbols, &body, TYPICAL_IDS);
    replace_id(&mut path.test, DIMENSION, id);
    replace_id(&mut path.body, DIMENSION, id);
    path
}

fn one_by_one(kernel: &mut Kernel, first: Operand, items: usize) -> Block {
    let id = kernel.symbols.new_mutable(Scalar::USIZE, "row");
    let mut out = vec![Stmt::copy(id, first)];
    let mut builder = kernel.symbols.append_to(&mut out);
    let size = builder.query(Axis::GlobalSize, DIMENSION);
    let after_column = builder.binary(Binary::AddExact, first, Operand::usize(items));
    let end = builder.binary(Binary::Min, after_column, size);

    let mut body = Block::new();
    let mut builder = kernel.symbols.append_to(&mut body);
    builder.break_unless_less(id.into(), end, Label::EXIT);
    body.extend(copy_for_item(kernel, DIMENSION, id.into()));
    body.push(Stmt::Assign(id, Rvalue::Binary(Binary::AddExact, id.into(), Operand::usize(1))));
    out.push(Stmt::Loop(body, LoopHint::UnrollBy(1)));
    out
}
