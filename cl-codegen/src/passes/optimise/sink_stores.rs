//! Makes one store of those that end both sides of a branch. In vector code, each of the two would need a mask.
//!
//! ```text
//! if c { out[i] = a; }            if c { at = i; value = a; }
//! else { out[j] = b; }      =>    else { at = j; value = b; }
//!                                 out[at] = value;
//! ```

use crate::ir::{Address, Block, Kernel, Operand, Step, Stmt, Symbols, rewrite};

pub fn run(Kernel { symbols, body, .. }: &mut Kernel) {
    rewrite(body, &mut |mut stmt, out| {
        let mut sunk = Block::new();
        if let Stmt::If(_, then, otherwise) = &mut stmt {
            while let Some(store) = sink_last(symbols, then, otherwise) {
                sunk.insert(0, store);
            }
        }
        out.push(stmt);
        out.append(&mut sunk);
    });
}

/// Takes the last store out of each side, if the two are alike, and gives the one that stands for both.
fn sink_last(symbols: &mut Symbols, then: &mut Block, otherwise: &mut Block) -> Option<Stmt> {
    let (at_then, address, a) = last_store(symbols, then)?;
    let (at_otherwise, other, b) = last_store(symbols, otherwise)?;
    let ([Step::Index(i), inside @ ..], [Step::Index(j), other_inside @ ..]) = (&address.path[..], &other.path[..])
    else {
        return None;
    };
    let is_alike = address.memory == other.memory
        && inside == other_inside
        && address.indices().skip(1).all(|index| index.constant().is_some())
        && symbols.type_of(*i) == symbols.type_of(*j);
    if !is_alike {
        return None;
    }
    let [at, value] = [(*i, "at"), (a, "value")].map(|(like, name)| symbols.new_mutable(symbols.type_of(like), name));
    then.splice(at_then..=at_then, [Stmt::copy(at, *i), Stmt::copy(value, a)]);
    otherwise.splice(at_otherwise..=at_otherwise, [Stmt::copy(at, *j), Stmt::copy(value, b)]);
    let path = [&[Step::Index(at.into())], inside].concat();
    Some(Stmt::Store(Address { memory: address.memory, path }, value.into()))
}

/// A store to a slice, with its position, if only computations without loads follow it.
fn last_store(symbols: &Symbols, block: &[Stmt]) -> Option<(usize, Address, Operand)> {
    let at = block.iter().rposition(|stmt| !matches!(stmt, Stmt::Assign(_, value) if value.address().is_none()))?;
    let Stmt::Store(address, value) = &block[at] else { return None };
    symbols.space_of(address).is_global().then(|| (at, address.clone(), *value))
}
