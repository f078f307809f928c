//! Gives the fast version of a loop a counter of 32 bits. No plan can narrow one whose bounds come from memory, as those
//! of a row in a sparse matrix or of a cell's list do.
//!
//! ```text
//!                                         let mut short = k as i32;
//! if !(k < n) { break 'a; }               if !(short < n as i32) { break 'a; }
//! sum = sum + x[k];               =>      sum = sum + x[short];
//! k = exact(k + 1);                       short = exact(short + 1i32);
//! ```

use crate::Scalar;
use crate::analysis::loops::CountedLoop;
use crate::ir::{Binary, Block, Builder, Operand, Rvalue, Stmt, Unary, for_each_stmt_mut, replace_reads};

/// Rewrites the loop's body if its counter has 64 bits. The result is a condition that holds where the bounds do not fit
/// 32 bits, and the new body must not run. `end` is the loop's end, as it can be had in `before_loop`.
pub fn narrow(before_loop: &mut Builder, body: &mut Block, end: Operand) -> Option<Operand> {
    let counted = CountedLoop::of(body).filter(|counted| counted.test.is_bare())?;
    let counter = counted.counter();
    let work_start = counted.test.head.len() + 1;
    let stride = counted.step.stride().filter(|stride| Scalar::I32.holds(*stride))?;
    let comparison = body[0].target().filter(|_| before_loop.symbols[counter].ty == Scalar::U64)?;

    let largest = Operand::int(Scalar::U64, Scalar::I32.max_value() - stride);
    let starts_too_high = before_loop.less(largest, counter.into());
    let ends_too_high = before_loop.less(largest, end);
    let short = before_loop.symbols.duplicate(counter);
    before_loop.symbols[short].ty = Scalar::I32;
    let start = before_loop.cast(counter.into(), Scalar::I32);
    before_loop.push(Stmt::copy(short, start));
    let short_end = before_loop.cast(end, Scalar::I32);

    body.pop();
    let mut work = body.split_off(work_start);
    body[0] = Stmt::Assign(comparison, Rvalue::Binary(Binary::Lt, short.into(), short_end));
    // An index may have any type.
    for_each_stmt_mut(&mut work, &mut |stmt| {
        if let Some(address) = stmt.address_mut() {
            address.operands_mut(&mut |index| {
                if *index == Operand::Var(counter) {
                    *index = short.into();
                }
            });
        }
    });
    let long = before_loop.symbols.new_temporary(Scalar::U64);
    replace_reads(&mut work, counter, long);
    // The driver then sees that it is not negative, and can compare it in 32 bits.
    let unsigned = before_loop.symbols.append_to(body).cast(short.into(), Scalar::U32);
    body.push(Stmt::Assign(long, Rvalue::Unary(Unary::Cast(Scalar::U64), unsigned)));
    body.append(&mut work);
    // The driver drops this, unless something reads the counter after the loop.
    body.push(Stmt::Assign(counter, Rvalue::Binary(Binary::AddExact, long.into(), Operand::int(Scalar::U64, stride))));
    body.push(Stmt::Assign(short, Rvalue::Binary(Binary::AddExact, short.into(), Operand::int(Scalar::I32, stride))));
    Some(before_loop.or(starts_too_high, ends_too_high))
}
