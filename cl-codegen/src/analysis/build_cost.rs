//! Estimates what a kernel costs a driver to build. Its time grows much faster than the branches of one function, and
//! hardly at all with plain arithmetic.

use crate::ir::{Kernel, Rvalue, Stmt, statements};

/// A launch proves most checks away.
const CHECKS_PER_BRANCH: usize = 4;

/// The branches of the kernel and its functions. A long routine such as `sin` has some too, and counts as one.
pub fn branches(kernel: &Kernel) -> usize {
    let weight = |stmt: &Stmt| match stmt {
        Stmt::If(..) if stmt.failure().is_some() => 1,
        Stmt::If(..) => CHECKS_PER_BRANCH,
        Stmt::Assign(_, Rvalue::Math(op, _)) if !op.is_vector_instruction() => CHECKS_PER_BRANCH,
        _ => 0,
    };
    kernel.bodies().flat_map(|it| statements(&it.body)).map(weight).sum::<usize>() / CHECKS_PER_BRANCH
}
