//! Finds accesses whose index differs between work-items, and has been cut down to a few bits.

use super::uniformity::Uniformity;
use crate::ir::{Binary, Kernel, Rvalue, Stmt, Symbols, Unary, statements};
use std::collections::HashSet;

/// Whether the kernel has an access such as `tile[i & 15]`, `tile[i % 16]` or `tile[i as u8 as usize]`.
pub fn has_masked_index(kernel: &Kernel) -> bool {
    let uniformity = Uniformity::of(kernel);
    let mut masked = HashSet::new();
    loop {
        let before = masked.len();
        for stmt in statements(&kernel.body) {
            let Stmt::Assign(var, value) = stmt else { continue };
            let follows = value.address().is_none() && stmt.reads_any(|source| masked.contains(&source));
            if follows || (uniformity.varies((*var).into()) && masks(&kernel.symbols, value)) {
                masked.insert(*var);
            }
        }
        if masked.len() == before {
            break;
        }
    }
    let mut indices = statements(&kernel.body).filter_map(Stmt::address).flat_map(|address| address.indices());
    indices.any(|index| index.variable().is_some_and(|var| masked.contains(&var)))
}

fn masks(symbols: &Symbols, value: &Rvalue) -> bool {
    match *value {
        Rvalue::Binary(Binary::And | Binary::Rem, a, b) => a.constant().is_some() || b.constant().is_some(),
        Rvalue::Unary(Unary::Cast(to), a) => to.size() < symbols.type_of(a).size().min(4),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::has_masked_index;
    use crate::testing::Setup;

    fn has(body: &str) -> bool {
        let head = "fn k(it: Item, n_: u64, x: &[u64], out: &mut [u64])";
        has_masked_index(&Setup::new(&format!("{head} {{ let i = global_id(0); let n = n_; {body} }}")).kernel)
    }

    #[test]
    fn only_a_mask_of_a_varying_value_counts_and_only_in_an_index() {
        assert!(has("out[i] = x[i & 13];"));
        assert!(has("out[(i % 16) + n] = x[i];"));
        assert!(has("out[i] = x[(i as u8) as u64];"));
        assert!(!has("out[i] = x[(n & 13) + i];"));
        assert!(!has("out[i] = x[i % n];"));
        assert!(!has("if (i & 1) == 0 { out[i] = x[i]; }"));
    }
}
