//! Finds calls of built-in functions that get an element which neighbouring work-items share.

use super::uniformity::Uniformity;
use crate::ir::{Axis, Binary, Kernel, Query, Rvalue, Space, Stmt, Unary, Var, statements};
use std::collections::HashSet;

/// Whether the kernel has a call such as `fma(x[i], y[k], sum)`, after a branch that may keep work-items from it.
pub fn may_skip_call_with_shared_element(kernel: &Kernel) -> bool {
    if kernel.mapping.group_size == Some([1; 3]) {
        return false;
    }
    let uniformity = Uniformity::among(kernel, 1);
    let is_varying_branch = |stmt: &Stmt| matches!(stmt, Stmt::If(condition, ..) if uniformity.varies(*condition));
    // A value can be computed alike by all who compute it, though only some do. The driver then shares it too.
    let differing = dependents(kernel, reads_first_id, |_| true);
    let loads_shared = |stmt: &Stmt| match stmt {
        Stmt::Assign(_, Rvalue::Load(address)) => {
            let space = kernel.symbols.space_of(address);
            !matches!(space, Space::Private | Space::Argument(_)) && !stmt.reads_any(|var| differing.contains(&var))
        }
        _ => false,
    };
    let elements = dependents(kernel, loads_shared, only_moves);
    // A branch in a loop also comes before the start of the next iteration.
    let may_part_items = |stmt: &&Stmt| match stmt {
        Stmt::Loop(..) => stmt.with_nested().any(is_varying_branch),
        _ => is_varying_branch(stmt),
    };
    statements(&kernel.body).skip_while(|stmt| !may_part_items(stmt)).any(|stmt| {
        is_call(stmt) && stmt.reads_any(|var| elements.contains(&var)) && stmt.reads_any(|var| !elements.contains(&var))
    })
}

/// The variables that the sources assign, and those that get their values from them by statements that `pass_on`.
fn dependents(kernel: &Kernel, is_source: impl Fn(&Stmt) -> bool, pass_on: impl Fn(&Stmt) -> bool) -> HashSet<Var> {
    let mut found = HashSet::new();
    loop {
        let before = found.len();
        for stmt in statements(&kernel.body) {
            if is_source(stmt) || (pass_on(stmt) && stmt.reads_any(|var| found.contains(&var))) {
                found.extend(stmt.target());
            }
        }
        if found.len() == before {
            return found;
        }
    }
}

fn reads_first_id(stmt: &Stmt) -> bool {
    matches!(stmt, Stmt::Assign(_, Rvalue::Query(Query::Axis(Axis::GlobalId | Axis::LocalId, 0))))
}

/// Whether the statement may need no instruction.
fn only_moves(stmt: &Stmt) -> bool {
    matches!(stmt, Stmt::Assign(_, Rvalue::Use(_) | Rvalue::Unary(Unary::Cast(_) | Unary::Reinterpret(_), _)))
}

fn is_call(stmt: &Stmt) -> bool {
    matches!(
        stmt,
        Stmt::Assign(
            _,
            Rvalue::Math(..)
                | Rvalue::Binary(Binary::Min | Binary::Max | Binary::MulHigh | Binary::MulOverflows | Binary::Rem, ..)
        )
    )
}

#[cfg(test)]
mod tests {
    use super::may_skip_call_with_shared_element;
    use crate::testing::Setup;

    fn may_skip(body: &str) -> bool {
        may_skip_in_groups_of(8, body)
    }

    fn may_skip_in_groups_of(size: usize, body: &str) -> bool {
        let head = "fn k(it: Item, n_: u64, x: &[u64], out: &mut [u64])";
        let text = format!("#[group_size({size}, 1, 1)] {head} {{ let i = global_id(0); let n = n_; {body} }}");
        may_skip_call_with_shared_element(&Setup::new(&text).kernel)
    }

    #[test]
    fn it_takes_a_shared_element_a_call_and_a_varying_branch() {
        assert!(may_skip("if i < n { out[i] = min(x[n + 1], i); }"));
        assert!(may_skip("if n < i { return; } out[i] = max(x[i], x[global_id(1)]);"));
        assert!(!may_skip_in_groups_of(1, "if i < n { out[i] = min(x[n + 1], i); }"));
        assert!(may_skip("'a: { loop { out[i] = min(x[n], i); if n < i { break 'a; } } }"));
        assert!(!may_skip("let least = min(x[n], i); if i < n { out[i] = least; }"));
        assert!(!may_skip("if 3 < n { out[i] = min(x[n + 1], i); }"));
        assert!(!may_skip("if i < n { out[i] = x[n] * i; }"));
        assert!(!may_skip("if i < n { out[i] = min(x[i], n); }"));
        assert!(!may_skip("if i < n { out[i] = min(x[n] * 3, i); }"));
    }
}
