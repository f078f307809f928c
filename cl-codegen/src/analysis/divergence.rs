//! Finds loops in which work-items part ways and meet again.

use super::uniformity::Uniformity;
use crate::ir::{Kernel, Stmt, diverges, statements};

/// Whether some loop has a branch on a varying value, both of whose sides may stay in the loop.
pub fn splits_an_iteration(kernel: &Kernel) -> bool {
    let uniformity = Uniformity::of(kernel);
    let mut loops = statements(&kernel.body).filter(|stmt| matches!(stmt, Stmt::Loop(..)));
    loops.any(|repeated| {
        repeated.with_nested().any(|stmt| match stmt {
            Stmt::If(condition, then, otherwise) => {
                uniformity.varies(*condition) && !leaves(repeated, then) && !leaves(repeated, otherwise)
            }
            _ => false,
        })
    })
}

/// Whether every way through a block ends outside the loop that holds it.
fn leaves(repeated: &Stmt, block: &[Stmt]) -> bool {
    let mut jumps = block.iter().flat_map(Stmt::exits);
    diverges(block) && jumps.all(|jump| repeated.exits().any(|exit| exit == jump))
}

#[cfg(test)]
mod tests {
    use super::splits_an_iteration;
    use crate::testing::{Setup, counted_loop};

    fn splits(work: &str) -> bool {
        splits_an_iteration(&Setup::new(&counted_loop("n", work)).kernel)
    }

    #[test]
    fn a_varying_branch_splits_an_iteration_unless_it_leaves_the_loop() {
        assert!(splits("if i < k { sum = sum + x[k]; }"));
        assert!(splits("'skip: { if i < k { break 'skip; } sum = sum + x[k]; }"));
        assert!(!splits("if i < k { break 'a; } sum = sum + x[k];"));
        assert!(!splits("if i < k { fault(1); } sum = sum + x[k];"));
        assert!(!splits("if k < m { sum = sum + x[k]; }"));
    }
}
