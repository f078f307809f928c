//! Writes what the device and the plan settle into the kernel. Here the plan has proved that the check cannot fail and
//! that the sum cannot wrap, and has fixed the group's size:
//!
//! ```text
//! if !(i < len(out)) { fault(0); }    =>    if !(i < len(out)) {}
//! out[i] = i + local_size(0);               out[i] = exact(i + 64);
//! ```

use crate::analysis::assignment::read_before_assignment;
use crate::ir::{Binary, Feature, Kernel, Operand, Query, Rvalue, Stmt, Var, rewrite, statements};
use crate::plan::{Plan, Property};
use crate::profile::Capabilities;

pub fn has_work(kernel: &Kernel, plan: &Plan) -> bool {
    let asks_about_device = |stmt: &Stmt| matches!(stmt, Stmt::Assign(_, Rvalue::Query(Query::Has(_))));
    plan.assumes_values() || statements(&kernel.body).any(asks_about_device)
}

pub fn run(Kernel { symbols, body, mapping, .. }: &mut Kernel, capabilities: &Capabilities, plan: &Plan) {
    mapping.group_size = plan.group_size();
    rewrite(body, &mut |stmt, out| match stmt {
        Stmt::Fault(report) if plan.proved.contains(&Property::Unreachable(report.site)) => {}
        Stmt::Assign(var, Rvalue::Binary(Binary::Rem, a, b)) if plan.proved.contains(&Property::WrapsOnce(var)) => {
            symbols[var].mutable = true;
            let is_below = symbols.append_to(out).less(a, b);
            let wrapped = Stmt::Assign(var, Rvalue::Binary(Binary::SubExact, a, b));
            out.push(Stmt::If(is_below, vec![Stmt::copy(var, a)], vec![wrapped]));
        }
        Stmt::Assign(var, value) => out.push(Stmt::Assign(var, specialised(var, value, capabilities, plan))),
        other => out.push(other),
    });
    // A path that ended in a fault now seems to go on, perhaps past the assignment of a temporary.
    for var in read_before_assignment(symbols, body) {
        symbols[var].mutable = true;
    }
}

fn specialised(var: Var, value: Rvalue, capabilities: &Capabilities, plan: &Plan) -> Rvalue {
    if let Some(fixed) = plan.value_of(&value) {
        return Rvalue::Use(Operand::Const(fixed));
    }
    let never_overflows = plan.proved.contains(&Property::NeverOverflows(var));
    match value {
        Rvalue::Query(Query::Has(feature)) => {
            let is_available = match feature {
                Feature::Ptx => capabilities.inline_ptx,
                Feature::Shuffles => capabilities.has_shuffles(plan.group_size()),
                Feature::MatrixUnits(factors) => capabilities.multiplies(factors),
            };
            Rvalue::Use(Operand::usize(is_available.into()))
        }
        Rvalue::Binary(op, ..) if never_overflows && op.is_overflow_test() => Rvalue::Use(Operand::FALSE),
        Rvalue::Binary(op, a, b) if never_overflows => Rvalue::Binary(op.exact(), a, b),
        other => other,
    }
}
