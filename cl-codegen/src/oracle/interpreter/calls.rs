//! Writes out a kernel's calls, so that the interpreter has one body to run.

use super::Stop;
use crate::ir::{Address, Axis, Block, Call, Kernel, Label, MemoryId, Operand, Query, Rvalue, Space, Stmt, Var};
use crate::ir::{for_each_stmt_mut, redirect_exits, rewrite};

const MAX_VARIABLES: usize = 2_000_000;

pub fn inline_all(kernel: &Kernel) -> Result<Kernel, Stop> {
    let mut whole = kernel.clone();
    let mut body = std::mem::take(&mut whole.body);
    if !whole.mapping.reports_name_items {
        name_items(&mut whole, &mut body);
    }
    inline(&mut whole, &kernel.functions, &mut body);
    if whole.symbols.vars.len() > MAX_VARIABLES {
        return Err(Stop::TooLong);
    }
    Ok(Kernel { body, ..whole })
}

/// Makes the kernel's own reports start with the ids of the item, as those of its functions do.
fn name_items(whole: &mut Kernel, body: &mut Block) {
    whole.mapping.reports_name_items = true;
    rewrite(body, &mut |mut stmt, out| {
        if let Stmt::Fault(report) | Stmt::Report(report) = &mut stmt {
            let mut builder = whole.symbols.append_to(out);
            report.values.splice(..0, [0, 1, 2].map(|dimension| builder.query(Axis::GlobalId, dimension)));
        }
        out.push(stmt);
    });
}

fn inline(whole: &mut Kernel, functions: &[Kernel], block: &mut Block) {
    rewrite(block, &mut |stmt, out| match stmt {
        Stmt::Call(call) if whole.symbols.vars.len() <= MAX_VARIABLES => {
            let mut body = copy_of(whole, &functions[call.function], &call);
            let end = whole.symbols.new_label();
            redirect_exits(&mut body, end, |label| (label == Label::EXIT).then(Block::new));
            inline(whole, functions, &mut body);
            out.push(Stmt::Labelled(end, body));
        }
        other => out.push(other),
    });
}

/// The function's body in the symbols of the kernel.
fn copy_of(whole: &mut Kernel, function: &Kernel, call: &Call) -> Block {
    let symbols = &mut whole.symbols;
    let (first_var, first_memory, last_label) = (symbols.vars.len(), symbols.memories.len(), symbols.labels);
    symbols.vars.extend_from_slice(&function.symbols.vars);
    symbols.labels += function.symbols.labels;
    let mut places = Vec::new();
    for (id, memory) in function.symbols.memories.iter().enumerate() {
        let mut parameters = function.parameters.iter().flat_map(|parameters| &parameters.memories);
        let passed = parameters.position(|parameter| parameter.0 == id).map(|at| call.memories[at].clone());
        places.push(passed.unwrap_or(Address::whole(MemoryId(first_memory + id))));
        // Only the private arrays among these copies are used.
        symbols.new_memory(&memory.name, Space::Private, memory.ty.clone());
    }

    let mut body = function.body.clone();
    for_each_stmt_mut(&mut body, &mut |stmt| {
        stmt.operands_mut(&mut |operand| {
            if let Operand::Var(Var(number)) = operand {
                *number += first_var;
            }
        });
        if let Some(Var(number)) = stmt.target_mut() {
            *number += first_var;
        }
        for address in stmt.addresses_mut() {
            let place = &places[address.memory.0];
            *address = Address { memory: place.memory, path: [&place.path[..], &address.path].concat() };
        }
        match stmt {
            Stmt::Labelled(label, _) | Stmt::Break(label) if *label != Label::EXIT => label.0 += last_label,
            Stmt::Assign(_, value) => {
                if let Rvalue::Query(Query::Parameter(number, _)) = *value {
                    *value = Rvalue::Use(call.arguments[number]);
                }
            }
            _ => {}
        }
    });
    body
}
