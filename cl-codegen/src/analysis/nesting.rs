//! How deeply a driver that has no jumps must nest a kernel's branches.

use crate::ir::Stmt;

/// Such a driver puts all that follows an early exit into the other side of its branch.
pub fn branch_depth(block: &[Stmt]) -> usize {
    let mut exits_passed = 0;
    let mut deepest = 0;
    for stmt in block {
        let inside = stmt.blocks().map(|inner| branch_depth(inner)).max().unwrap_or(0);
        let own = usize::from(matches!(stmt, Stmt::If(..)));
        deepest = deepest.max(exits_passed + own + inside);
        exits_passed += usize::from(stmt.exits().next().is_some());
    }
    deepest
}

#[cfg(test)]
mod tests {
    use super::branch_depth;
    use crate::testing::Setup;

    fn depth(body: &str) -> usize {
        let text = format!("fn k(it: Item, n: u64, out: &mut [u64]) {{ let i = global_id(0); {body} }}");
        branch_depth(&Setup::new(&text).kernel.body)
    }

    #[test]
    fn an_exit_nests_what_follows_it_up_to_its_label() {
        assert_eq!(depth("if i < n { out[i] = 1; } if n < i { out[i] = 2; }"), 1);
        assert_eq!(depth("if i < n { fault(0); } if n < i { return; } if i < 3 { if n < 4 { out[i] = 2; } }"), 4);
        assert_eq!(depth("'a: { if i < n { break 'a; } if n < i { break 'a; } } if i < 3 { out[i] = 2; }"), 2);
    }
}
