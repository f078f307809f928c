//! Tells each call what its function does with atomic operations. Until dead code has gone, any of them seems to be
//! waited for, and a kernel that may wait gives up some of its checks of barriers.

use crate::analysis::waiting;
use crate::ir::{Atomics, Kernel, Stmt, for_each_stmt_mut};

pub fn run(kernel: &mut Kernel) {
    let mut of_functions: Vec<Atomics> = Vec::new();
    for function in &mut kernel.functions {
        update_calls(&mut function.body, &of_functions);
        of_functions.push(waiting::atomics_in(&function.symbols, &function.body));
    }
    update_calls(&mut kernel.body, &of_functions);
}

fn update_calls(body: &mut [Stmt], of_functions: &[Atomics]) {
    for_each_stmt_mut(body, &mut |stmt| {
        if let Stmt::Call(call) = stmt {
            call.atomics = of_functions[call.function];
        }
    });
}
