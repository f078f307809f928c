//! Finds the short loops that a CPU should run as one vector. PoCL 5 vectorises nothing unless it is given a width.

use crate::ir::{Address, Binary, Kernel, Operand, Rvalue, Step, Stmt, Unary};

/// The turns of a loop over the lanes of arrays of floats.
///
/// A width also lets the driver reorder a sum, so no turn may pass anything to the next. With several work-items in a
/// group, the driver's loop over those is the better one to vectorise.
pub fn width(kernel: &Kernel, body: &[Stmt]) -> Option<i128> {
    let (Stmt::Assign(_, Rvalue::Binary(Binary::Lt, lane, end)), Stmt::Assign(counter, step)) =
        (body.first()?, body.last()?)
    else {
        return None;
    };
    let exit = body.iter().take(3).position(|stmt| matches!(stmt, Stmt::If(..)))?;
    let work = &body[exit + 1..body.len() - 1];
    let counts = *lane == Operand::Var(*counter)
        && matches!(step, Rvalue::Binary(Binary::Add | Binary::AddExact, from, by) if from == lane && by.integer() == Some(1));
    let is_fixed = |operand: &Operand| {
        operand != lane && work.iter().all(|stmt| stmt.target().is_none_or(|var| *operand != Operand::Var(var)))
    };
    let follows_lane = |index: Operand| {
        let is_sum = |stmt: &Stmt| {
            matches!(stmt, Stmt::Assign(var, Rvalue::Binary(Binary::Add | Binary::AddExact, start, added))
                if index == Operand::Var(*var) && added == lane && is_fixed(start))
        };
        index == *lane || work.iter().any(is_sum)
    };
    let stores = || work.iter().filter(|stmt| matches!(stmt, Stmt::Store(..))).filter_map(Stmt::address);
    let is_own = |read: &Address| stores().any(|at| at == read) || stores().all(|at| at.memory != read.memory);
    // The driver prints a warning for a loop that it cannot vectorise, such as one that calls a function.
    let is_plain = |value: &Rvalue| match value {
        Rvalue::Load(address) => is_own(address),
        Rvalue::Binary(op, ..) => matches!(op.wrapping(), Binary::Add | Binary::Sub | Binary::Mul),
        other => matches!(other, Rvalue::Use(_) | Rvalue::Unary(Unary::Neg, _)),
    };
    let is_apart = |stmt: &Stmt| match stmt {
        Stmt::Assign(var, value) => !kernel[*var].mutable && is_plain(value),
        Stmt::Store(address, _) => {
            kernel.type_at(address).is_float()
                && address.path.iter().any(|step| matches!(*step, Step::Index(index) if follows_lane(index)))
        }
        _ => false,
    };
    let is_alone = kernel.merged.or(kernel.group_size) == Some([1; 3]);
    let suits = is_alone && counts && stores().next().is_some() && work.iter().all(is_apart);
    end.integer().filter(|turns| suits && matches!(turns, 4 | 8 | 16))
}
