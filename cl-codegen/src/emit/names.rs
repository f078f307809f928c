//! Every name in the output. A prefix keeps the user's names apart from C's keywords, macros and built-ins.

use crate::ir::{Kernel, MemoryId, Var};
use std::collections::HashMap;

pub struct Names {
    vars: Vec<Option<String>>,
    memories: Vec<Option<String>>,
    taken: HashMap<String, usize>,
    temporaries: usize,
}

impl Names {
    pub fn new(kernel: &Kernel) -> Self {
        let (vars, memories) = (vec![None; kernel.vars.len()], vec![None; kernel.memories.len()]);
        let mut names = Self { vars, memories, taken: HashMap::new(), temporaries: 0 };
        for (id, memory) in kernel.memories.iter().enumerate() {
            if super::signature::input_of(memory).is_some() {
                names.memory(kernel, MemoryId(id));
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

    pub fn var(&mut self, kernel: &Kernel, var: Var) -> String {
        if let Some(name) = &self.vars[var.0] {
            return name.clone();
        }
        let name = match &kernel[var].name {
            Some(name) => self.unique(name),
            None => {
                self.temporaries += 1;
                format!("t{}", self.temporaries)
            }
        };
        self.vars[var.0].insert(name).clone()
    }

    pub fn memory(&mut self, kernel: &Kernel, memory: MemoryId) -> String {
        if let Some(name) = &self.memories[memory.0] {
            return name.clone();
        }
        let name = self.unique(&kernel[memory].name);
        self.memories[memory.0].insert(name).clone()
    }

    /// The name of something that goes with a memory, as `len_x` for `v_x`.
    pub fn beside(&mut self, kernel: &Kernel, memory: MemoryId, prefix: &str) -> String {
        format!("{prefix}{}", &self.memory(kernel, memory)[1..])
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
