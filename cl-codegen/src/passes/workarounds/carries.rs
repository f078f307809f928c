//! Finds the carry of an unsigned sum from its bits, and not by comparing the sum with one of its terms.
//!
//! NVIDIA's compiler gets that comparison wrong when the other term is a loop's counter. It is the usual test for
//! overflow, both ours and in users' code. Here `x < y` becomes the borrow out of `x - y`, which is the same for any values.
//!
//! ```text
//! let sum = i + k;            let sum = i + k;
//! let carry = sum < i;   =>   let borrows = (!sum & i) | ((!sum | i) & (sum - i));
//!                             let carry = (borrows >> 63) == 1;
//! ```

use crate::Scalar;
use crate::ir::{Binary, Builder, Kernel, Operand, Rvalue, Stmt, Var, rewrite, statements};
use std::collections::HashSet;

pub fn run(Kernel { symbols, body, .. }: &mut Kernel) {
    let results_and_terms = results_and_terms(body);
    let is_term_of = |result: Operand, term: Operand| {
        result.variable().zip(term.variable()).is_some_and(|pair| results_and_terms.contains(&pair))
    };
    rewrite(body, &mut |stmt, out| {
        let Stmt::Assign(var, Rvalue::Binary(op, a, b)) = stmt else { return out.push(stmt) };
        let ty = symbols.type_of(a);
        let mut builder = symbols.append_to(out);
        let value = match (op, ty) {
            // The emitter tests narrower sums in 64 bits, where they have no carry.
            (Binary::AddOverflows, Scalar::U64) => {
                let sum = builder.binary(Binary::Add, a, b);
                is_less_by_borrow(&mut builder, ty, sum, a)
            }
            (Binary::Lt, Scalar::U32 | Scalar::U64) if is_term_of(a, b) || is_term_of(b, a) => {
                is_less_by_borrow(&mut builder, ty, a, b)
            }
            _ => Rvalue::Binary(op, a, b),
        };
        builder.push(Stmt::Assign(var, value));
    });
}

/// Pairs each variable that is assigned a sum or a difference with the variables that are its terms. C does not show
/// which sums are exact, so those count too.
fn results_and_terms(body: &[Stmt]) -> HashSet<(Var, Var)> {
    let mut pairs = HashSet::new();
    for stmt in statements(body) {
        if let Stmt::Assign(result, Rvalue::Binary(op, a, b)) = *stmt
            && matches!(op, Binary::Add | Binary::AddExact | Binary::Sub | Binary::SubExact)
        {
            pairs.extend([a, b].into_iter().filter_map(Operand::variable).map(|term| (result, term)));
        }
    }
    pairs
}

fn is_less_by_borrow(builder: &mut Builder, ty: Scalar, x: Operand, y: Operand) -> Rvalue {
    let not_x = builder.binary(Binary::Xor, x, Operand::int(ty, -1));
    let generated = builder.binary(Binary::And, not_x, y);
    let passes_on = builder.binary(Binary::Or, not_x, y);
    let difference = builder.binary(Binary::Sub, x, y);
    let passed_on = builder.binary(Binary::And, passes_on, difference);
    let borrows = builder.binary(Binary::Or, generated, passed_on);
    let last_borrow = builder.binary(Binary::Shr, borrows, Operand::int(Scalar::U32, ty.bits() - 1));
    Rvalue::Binary(Binary::Eq, last_borrow, Operand::int(ty, 1))
}
