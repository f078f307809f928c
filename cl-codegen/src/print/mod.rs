//! Shows the IR as text that looks like Rust.
//!
//! ```text
//! fn total(it: Item, n: u64, x: &[f32], out: &mut [f32]) {
//!     let mut sum = 0.0f32;
//!     let mut k = 0;
//!     'a: {
//!         loop {
//!             if !(k < n) { break 'a; }
//!             if !(k < len(x)) { fault(0, k); }
//!             sum = sum + x[k];
//!             k = exact(k + 1);
//!         }
//!     }
//!     out[0] = sum;
//! }
//! ```
//!
//! - Arithmetic wraps. `exact(..)` is known not to overflow, and `overflows(..)` tests whether it would.
//! - A number without a suffix is a `usize`. The first number in a `fault`, a `report` or a barrier is its site.
//! - A variable's scope is the whole kernel, and `let` only marks its first assignment.
//! - A nested expression stands for temporaries that are assigned, from left to right, just before the statement.

mod expression;
mod names;

use crate::analysis::uses::Uses;
use crate::ir::{
    Barrier, Direction, Kernel, Label, LoopHint, Memory, MemoryId, NativeOp, Operand, Report, Space, Stmt, Var,
};
use crate::ir::{Parameters, memories_in, statements};
use expression::{Text, constant, type_name};
use names::Names;
use std::collections::{HashMap, HashSet};

pub fn kernel(kernel: &Kernel) -> String {
    let functions =
        kernel.called_functions().into_iter().map(|(number, it)| format!("#[function({number})]\n{}", body(it)));
    functions.chain([body(kernel)]).collect()
}

fn body(kernel: &Kernel) -> String {
    let mut printer = Printer::new(kernel);
    printer.signature();
    printer.declarations();
    printer.block(&kernel.body, 1);
    printer.line(0, "}");
    printer.lines.iter().map(|line| format!("{line}\n")).collect()
}

/// One statement without its blocks, for a message.
pub fn headline(kernel: &Kernel, stmt: &Stmt) -> String {
    let mut printer = Printer::new(kernel);
    printer.head(stmt)
}

struct Printer<'a> {
    kernel: &'a Kernel,
    uses: Uses,
    names: Names,
    declared: HashSet<Var>,
    /// The temporaries of the statement at hand that are shown inside it.
    nested: HashMap<Var, Text>,
    lines: Vec<String>,
}

impl<'a> Printer<'a> {
    fn new(kernel: &'a Kernel) -> Self {
        Self {
            kernel,
            uses: Uses::of(&kernel.body),
            names: Names::default(),
            declared: HashSet::new(),
            nested: HashMap::new(),
            lines: Vec::new(),
        }
    }

    fn line(&mut self, depth: usize, text: impl std::fmt::Display) {
        self.lines.push(format!("{:width$}{text}", "", width = 4 * depth));
    }

    fn memory(&mut self, id: MemoryId) -> String {
        self.names.memory(&self.kernel.symbols, id)
    }

    fn signature(&mut self) {
        let kernel = self.kernel;
        for (attribute, size) in [("group_size", kernel.mapping.group_size), ("merged", kernel.mapping.merged)] {
            if let Some([x, y, z]) = size {
                self.line(0, format!("#[{attribute}({x}, {y}, {z})]"));
            }
        }
        if kernel.mapping.transposes {
            self.line(0, "#[transposes]");
        }
        if kernel.mapping.has_uneven_items {
            self.line(0, "#[uneven_items]");
        }
        let (mut parameters, memories): (Vec<String>, Vec<MemoryId>) = match &kernel.parameters {
            Some(Parameters { numbers, memories }) => {
                let numbers = numbers.iter().enumerate().map(|(number, ty)| format!("p{number}: {}", ty.rust_name()));
                (numbers.collect(), memories.clone())
            }
            None => {
                let item = format!("it: {}", if kernel.grouped { "NdItem" } else { "Item" });
                (vec![item], (0..kernel.symbols.memories.len()).map(MemoryId).collect())
            }
        };
        for id in memories {
            let Memory { space, ty, .. } = &kernel.symbols[id];
            let element = type_name(ty.element().unwrap_or(ty));
            let ty = match space {
                Space::Argument(_) => type_name(ty),
                Space::Global { writable: false, .. } => format!("&[{element}]"),
                Space::Global { writable: true, .. } => format!("&mut [{element}]"),
                Space::Local => format!("Local<{}>", type_name(ty)),
                Space::LocalSizedAtLaunch(_) => format!("Local<[{element}]>"),
                Space::Scratch => format!("Scratch<[{element}]>"),
                Space::Borrowed => format!("&mut {}", type_name(ty)),
                Space::Constant(_) if kernel.is_function() => format!("&{}", type_name(ty)),
                Space::Private | Space::Constant(_) => continue,
            };
            parameters.push(format!("{}: {ty}", self.memory(id)));
        }
        self.line(0, format!("fn {}({}) {{", kernel.name, parameters.join(", ")));
    }

    /// The private arrays and the tables that the body uses.
    fn declarations(&mut self) {
        let kernel = self.kernel;
        let mut used = memories_in(&kernel.body);
        // A wide access names its private array without an address.
        let effects = statements(&kernel.body).map(Stmt::effects);
        used.extend(effects.flat_map(|effects| [effects.loads, effects.stores]).flatten());
        for id in used {
            let ty = type_name(&kernel.symbols[id].ty);
            let name = self.memory(id);
            if let Space::Constant(values) = &kernel.symbols[id].space {
                let values: Vec<_> = values.iter().map(|value| constant(*value)).collect();
                self.line(1, format!("const {name}: {ty} = [{}];", values.join(", ")));
            } else if kernel.symbols[id].space == Space::Private {
                self.line(1, format!("let {name}: {ty};"));
            }
        }
    }

    fn block(&mut self, block: &[Stmt], depth: usize) {
        let is_nested = self.find_nested(block);
        for (stmt, is_nested) in block.iter().zip(is_nested) {
            match stmt {
                Stmt::Assign(var, value) if is_nested => {
                    let text = self.rvalue(value);
                    self.nested.insert(*var, text);
                }
                _ => self.stmt(stmt, depth),
            }
        }
    }

    /// For each statement, whether it can be shown inside a later one without hiding the order of evaluation.
    fn find_nested(&self, block: &[Stmt]) -> Vec<bool> {
        let mut is_nested = vec![false; block.len()];
        // The temporaries that the statements just before have computed, and that nothing has read yet.
        let mut unread: Vec<(Var, usize)> = Vec::new();
        for (at, stmt) in block.iter().enumerate() {
            let mut reads = Vec::new();
            stmt.reads(|var| reads.push(var));
            for var in reads.into_iter().rev() {
                if let Some((_, position)) = unread.pop_if(|(newest, _)| *newest == var) {
                    is_nested[position] = true;
                }
            }
            match stmt {
                Stmt::Assign(var, _) if self.is_anonymous(*var) => unread.push((*var, at)),
                _ => unread.clear(),
            }
        }
        is_nested
    }

    fn is_anonymous(&self, var: Var) -> bool {
        let variable = &self.kernel.symbols[var];
        variable.name.is_none() && !variable.mutable && self.uses.reads(var) == 1
    }

    fn stmt(&mut self, stmt: &Stmt, depth: usize) {
        let head = self.head(stmt);
        match stmt {
            Stmt::If(_, then, otherwise)
                if let ([only], []) = (&then[..], &otherwise[..])
                    && only.effects().jump.is_some() =>
            {
                let jump = self.head(only);
                self.line(depth, format!("{head} {{ {jump}; }}"));
            }
            Stmt::If(_, then, otherwise) => {
                self.line(depth, format!("{head} {{"));
                self.block(then, depth + 1);
                if !otherwise.is_empty() {
                    self.line(depth, "} else {");
                    self.block(otherwise, depth + 1);
                }
                self.line(depth, "}");
            }
            Stmt::Loop(body, _) | Stmt::Labelled(_, body) => {
                self.line(depth, format!("{head} {{"));
                self.block(body, depth + 1);
                self.line(depth, "}");
            }
            _ => self.line(depth, format!("{head};")),
        }
    }

    fn head(&mut self, stmt: &Stmt) -> String {
        match stmt {
            Stmt::Assign(var, value) => {
                let value = self.rvalue(value).bare();
                self.assignment(*var, value)
            }
            Stmt::Store(address, value) => format!("{} = {}", self.address(address), self.operand(*value).bare()),
            Stmt::Wide(Direction::Load, address, array) => {
                format!("wide_load({}, {})", self.memory(*array), self.address(address))
            }
            Stmt::Wide(Direction::Store, address, array) => {
                format!("wide_store({}, {})", self.address(address), self.memory(*array))
            }
            Stmt::Atomic(var, op, address, values) => {
                let call = format!("atomic({op:?}, {}{})", self.address(address), self.further_arguments(values));
                self.assignment(*var, call)
            }
            Stmt::If(condition, ..) => format!("if {}", self.operand(*condition).bare()),
            Stmt::Loop(_, hint) => format!("{}loop", attribute(*hint)),
            Stmt::Labelled(label, _) => format!("{}:", self.names.label(*label)),
            Stmt::Break(Label::EXIT) => "return".into(),
            Stmt::Break(label) => format!("break {}", self.names.label(*label)),
            Stmt::Fault(Report { site, values }) => format!("fault({site}{})", self.further_arguments(values)),
            Stmt::Report(Report { site, values }) => format!("report({site}{})", self.further_arguments(values)),
            Stmt::Fence(fence) => format!("fence({fence:?})"),
            Stmt::Barrier(Barrier::Inserted) => "barrier()".into(),
            Stmt::Barrier(Barrier::Lockstep) => "lockstep()".into(),
            Stmt::Barrier(Barrier::Group(site)) => format!("barrier({site})"),
            Stmt::Barrier(Barrier::ExceptCopies(site, batches)) => format!("barrier_except_copies({site}, {batches})"),
            Stmt::Barrier(Barrier::Collective(site)) => format!("collective({site})"),
            Stmt::Barrier(Barrier::Shuffle(site)) => format!("before_shuffle({site})"),
            Stmt::Barrier(Barrier::Warp(site)) => format!("warp_barrier({site})"),
            Stmt::Shuffle(var, value, lane) => {
                let call = self.call("shuffle", &[*value, *lane]).bare();
                self.assignment(*var, call)
            }
            Stmt::Ballot(var, vote) => {
                let call = self.call("ballot", &[*vote]).bare();
                self.assignment(*var, call)
            }
            Stmt::Native(native) => {
                let name = match native.op {
                    NativeOp::MultiplyAdd(factors) => format!("multiply_add({factors:?}"),
                    NativeOp::LoadFragment(layout) => format!("load_fragment({}", layout.by_lines),
                    NativeOp::CopyAsync { piece } => format!("copy_async({piece}"),
                };
                let addresses: String = native.addresses.iter().map(|it| format!(", {}", self.address(it))).collect();
                let call = format!("{name}{addresses}{})", self.further_arguments(&native.operands));
                match native.done {
                    Some(done) => self.assignment(done, call),
                    None => call,
                }
            }
            Stmt::Call(call) => {
                let numbers = self.further_arguments(&call.arguments);
                let memories: String = call.memories.iter().map(|it| format!(", {}", self.address(it))).collect();
                format!("call({}{numbers}{memories})", call.function)
            }
        }
    }

    fn assignment(&mut self, var: Var, value: String) -> String {
        let keyword = match (self.declared.insert(var), self.kernel.symbols[var].mutable) {
            (false, _) => "",
            (true, false) => "let ",
            (true, true) => "let mut ",
        };
        format!("{keyword}{} = {value}", self.names.var(&self.kernel.symbols, var))
    }

    fn further_arguments(&mut self, values: &[Operand]) -> String {
        values.iter().map(|value| format!(", {}", self.operand(*value).bare())).collect()
    }
}

fn attribute(hint: LoopHint) -> String {
    match hint {
        LoopHint::None => String::new(),
        LoopHint::Unroll => "#[unroll] ".into(),
        LoopHint::UnrollBy(copies) => format!("#[unroll({copies})] "),
        LoopHint::Vectorise(width) => format!("#[vectorise({width})] "),
        LoopHint::OneVector(width) => format!("#[one_vector({width})] "),
    }
}

#[cfg(test)]
mod tests;
