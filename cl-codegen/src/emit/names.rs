//! Every name in the output. A prefix keeps the user's names apart from C's keywords, macros and built-ins.

use crate::ir::{MemoryId, Symbols, Var};
use std::collections::HashMap;

pub struct Names {
    vars: Vec<Option<String>>,
    memories: Vec<Option<String>>,
    taken: HashMap<String, usize>,
    temporaries: usize,
}

impl Names {
    pub fn new(symbols: &Symbols) -> Self {
        let vars = vec![None; symbols.vars.len()];
        let memories = vec![None; symbols.memories.len()];
        let mut names = Self { vars, memories, taken: HashMap::new(), temporaries: 0 };
        for (id, memory) in symbols.memories.iter().enumerate() {
            if memory.space.input().is_some() {
                names.memory(symbols, MemoryId(id));
            }
        }
        names
    }

    /// `v_x`, then `v2_x`, and so on.
    fn unique(&mut self, name: &str) -> String {
        let name = ascii(name);
        let count = self.taken.entry(name.clone()).or_default();
        *count += 1;
        if *count == 1 { format!("v_{name}") } else { format!("v{count}_{name}") }
    }

    pub fn var(&mut self, symbols: &Symbols, var: Var) -> String {
        if let Some(name) = &self.vars[var.0] {
            return name.clone();
        }
        let name = match &symbols[var].name {
            Some(name) => self.unique(name),
            None => {
                self.temporaries += 1;
                format!("t{}", self.temporaries)
            }
        };
        self.vars[var.0].insert(name).clone()
    }

    pub fn memory(&mut self, symbols: &Symbols, memory: MemoryId) -> String {
        if let Some(name) = &self.memories[memory.0] {
            return name.clone();
        }
        let name = self.unique(&symbols[memory].name);
        self.memories[memory.0].insert(name).clone()
    }

    /// The name of something that goes with a memory, as `len_x` for `v_x`.
    pub fn beside(&mut self, symbols: &Symbols, memory: MemoryId, prefix: &str) -> String {
        format!("{prefix}{}", &self.memory(symbols, memory)[1..])
    }
}

/// The name in characters that every compiler takes.
pub fn ascii(name: &str) -> String {
    let spell = |c: char| match c {
        '.' => "_".into(),
        c if c.is_ascii_alphanumeric() || c == '_' => c.to_string(),
        c => format!("u{:04x}", u32::from(c)),
    };
    name.chars().map(spell).collect()
}
