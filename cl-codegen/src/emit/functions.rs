//! Real functions, and calls of them.

use super::signature::Signature;
use super::types::scalar_name;
use super::{Emitter, names};
use crate::Argument;
use crate::ir::{Address, Call, Kernel, Memory, Space, memories_in};
use std::collections::BTreeSet;

/// What a caller must know of a function.
#[derive(Clone)]
pub struct Callee {
    name: String,
    /// The arguments of the kernel that it needs for its reports.
    records: BTreeSet<Argument>,
}

/// A function whose head is still to come, since the kernel's signature decides where some of its memory lies.
pub struct Headless<'a> {
    function: &'a Kernel,
    pub callee: Callee,
    /// Those of its memories.
    names: Vec<String>,
    lines: Vec<String>,
}

impl<'a> Emitter<'a> {
    /// Writes the body of the function that this emitter is for.
    pub(super) fn headless(&mut self, number: usize) -> Headless<'a> {
        for id in memories_in(&self.kernel.body) {
            if self.symbols[id].space == Space::Private {
                let declaration = self.private_array(id);
                self.lines.push(declaration);
            }
        }
        self.body();
        let memories = self.kernel.parameters.iter().flat_map(|parameters| &parameters.memories);
        Headless {
            function: self.kernel,
            callee: Callee {
                name: format!("fn{number}_{}", names::ascii(self.kernel.name)),
                records: std::mem::take(&mut self.used),
            },
            names: memories.map(|id| self.names.memory(self.symbols, *id)).collect(),
            lines: std::mem::take(&mut self.lines),
        }
    }

    /// The whole text of a function, given the signature of the kernel that this emitter is for.
    pub(super) fn with_head(&mut self, headless: &Headless, signature: &Signature) -> String {
        let Headless { function, callee, names, lines } = headless;
        let mut declarations = Vec::new();
        if let Some(parameters) = &function.parameters {
            for (number, ty) in parameters.numbers.iter().enumerate() {
                self.types.scalar(*ty);
                declarations.push(format!("{} p{number}", scalar_name(*ty)));
            }
            for (id, name) in parameters.memories.iter().zip(names) {
                declarations.push(self.pointer(&function.symbols[*id], name, signature));
            }
        }
        declarations.extend(callee.records.iter().filter_map(|record| Some(record_parameter(*record)?.join(" "))));
        let declarations = if declarations.is_empty() { "void".into() } else { declarations.join(", ") };
        format!("static __attribute__((noinline)) void {}({declarations})\n{{\n{}\n}}\n", callee.name, lines.join("\n"))
    }

    /// A by-value argument is passed as a pointer to all of it, and any other memory as one to its first element.
    fn pointer(&mut self, memory: &Memory, name: &str, signature: &Signature) -> String {
        let in_kernel = memory.space.input().and_then(|input| self.symbols.memory_of_input(input));
        let in_kernel = in_kernel.or_else(|| self.symbols.equal_table(memory));
        let space = match memory.space {
            _ if in_kernel.is_some_and(|id| signature.moved_to_buffers.contains(&id)) => "global const ",
            Space::Private | Space::Borrowed | Space::Argument(_) => "",
            Space::Constant(_) => "constant ",
            Space::Global { writable: true, .. } => "global ",
            Space::Global { writable: false, .. } => "global const ",
            Space::Local | Space::LocalSizedAtLaunch(_) | Space::Scratch => "local ",
        };
        let target = match memory.space {
            Space::Argument(_) => &memory.ty,
            _ => memory.ty.element().unwrap_or(&memory.ty),
        };
        format!("{space}{}", self.types.declare(target, &format!("(*{name})")))
    }

    pub(super) fn call(&mut self, call: &Call) -> String {
        let Callee { name, records } = self.callees[&call.function].clone();
        let mut arguments: Vec<String> = call.arguments.iter().map(|argument| self.operand(*argument).0).collect();
        arguments.extend(call.memories.iter().map(|address| self.pointer_to(address)));
        arguments.extend(records.iter().filter_map(|record| Some(record_parameter(*record)?[1].into())));
        self.used.extend(records);
        format!("{name}({});", arguments.join(", "))
    }

    fn pointer_to(&mut self, address: &Address) -> String {
        let text = self.address(address);
        if matches!(self.symbols.space_of(address), Space::Argument(_)) { format!("&{text}") } else { text }
    }
}

/// The type and the name of an argument that reports go through.
pub fn record_parameter(argument: Argument) -> Option<[&'static str; 2]> {
    match argument {
        Argument::Faults => Some(["global ulong*", "faults"]),
        Argument::FaultOffset => Some(["uint", "fault_at"]),
        Argument::Log => Some(["global ulong*", "printed"]),
        _ => None,
    }
}
