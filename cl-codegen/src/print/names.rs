//! Names in order of first appearance, so that the text does not depend on what earlier passes made and dropped.

use crate::ir::{Label, MemoryId, Symbols, Var};
use std::collections::{HashMap, HashSet};

#[derive(Default)]
pub struct Names {
    vars: HashMap<Var, String>,
    memories: HashMap<MemoryId, String>,
    labels: HashMap<Label, String>,
    taken: Taken,
}

#[derive(Default)]
struct Taken {
    names: HashSet<String>,
    /// How often each name was asked for.
    requests: HashMap<String, usize>,
}

impl Taken {
    /// `x`, then `x_2` and so on. Without a name, `t1`, then `t2`.
    fn unique(&mut self, wanted: Option<&str>) -> String {
        let requests = self.requests.entry(wanted.unwrap_or_default().into()).or_default();
        loop {
            *requests += 1;
            let name = match wanted {
                Some(wanted) if *requests == 1 => wanted.into(),
                Some(wanted) => format!("{wanted}_{requests}"),
                None => format!("t{requests}"),
            };
            if self.names.insert(name.clone()) {
                return name;
            }
        }
    }
}

impl Names {
    pub fn var(&mut self, symbols: &Symbols, var: Var) -> String {
        self.vars.entry(var).or_insert_with(|| self.taken.unique(symbols[var].name.as_deref())).clone()
    }

    pub fn memory(&mut self, symbols: &Symbols, memory: MemoryId) -> String {
        self.memories.entry(memory).or_insert_with(|| self.taken.unique(Some(&symbols[memory].name))).clone()
    }

    /// `'a` to `'z`, then `'a1` and so on.
    pub fn label(&mut self, label: Label) -> String {
        let count = self.labels.len();
        let letter = char::from(b'a' + (count % 26) as u8);
        let new_name = || if count < 26 { format!("'{letter}") } else { format!("'{letter}{}", count / 26) };
        self.labels.entry(label).or_insert_with(new_name).clone()
    }
}
