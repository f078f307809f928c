//! Ends each iteration of a loop that has barriers with a barrier, so that LLVM gives the loop only one back edge.
//!
//! ```text
//! loop {                              loop {
//!     barrier();                          barrier();
//!     if c { out[k] = 7; }      =>        if c { out[k] = 7; }
//!                                         barrier();
//!     k = k + 1;                          k = k + 1;
//! }                                   }
//! ```

use crate::ir::{Barrier, Kernel, Stmt, for_each_stmt_mut};

pub fn run(kernel: &mut Kernel) {
    for_each_stmt_mut(&mut kernel.body, &mut |stmt| {
        let Stmt::Loop(body, _) = stmt else { return };
        let is_assignment = |stmt: &Stmt| matches!(stmt, Stmt::Assign(..));
        let ends_in_barrier = matches!(body.iter().rfind(|stmt| !is_assignment(stmt)), Some(Stmt::Barrier(_)));
        if !ends_in_barrier && body.iter().any(Stmt::has_barrier) {
            // The counter's step stays last.
            let step = body.pop_if(|stmt| is_assignment(stmt));
            body.push(Stmt::Barrier(Barrier::Inserted));
            body.extend(step);
        }
    });
}
