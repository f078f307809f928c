//! A process that checks a few seeds. It takes its leaked trees with it when it ends, and may crash or hang.

use crate::case::Case;
use crate::check::device::{self, Bench};
use crate::check::{Series, describe, interpreter};
use crate::definition::define;
use crate::program::translate::translate;
use crate::program::{Kernel, prune};
use crate::protocol::{Listing, Message, Order, Problem, Target};
use crate::tally::Tally;
use anyhow::{Result, anyhow};
use std::fs::File;

pub fn run(order: &Order) -> Result<()> {
    let mut log = File::open(&order.log)?;
    let mut bench: Option<Bench> = None;
    for &seed in &order.seeds {
        let tuning = device::tuning_of(seed);
        if order.target == Target::Device && bench.as_ref().is_none_or(|bench| bench.tuning != tuning) {
            bench = Some(Bench::new(tuning)?);
        }
        send(&Message::Verdict(check(seed, order, bench.as_ref(), &mut log)));
    }
    Ok(())
}

fn send(message: &Message) {
    println!("{}", serde_json::to_string(message).expect("a message has only strings for keys"));
}

fn check(seed: u64, order: &Order, bench: Option<&Bench>, log: &mut File) -> Result<Tally, Problem> {
    let mut latest = None;
    let case = Case::new(seed, order.target, |kernel| {
        let source = source(&prune::without(kernel, &order.without));
        send(&Message::Kernel(Listing { source, statements: prune::kept(kernel, &order.without) }));
        latest = Some(kernel.clone());
    });
    let mut case = match (case, latest) {
        // The whole kernel has no launches, so the question is whether a part of it compiles.
        (Err(_), Some(kernel)) if !order.without.is_empty() => {
            cl_codegen::Module::compile(&define(&prune::without(&kernel, &order.without)))?;
            return Ok(Tally::default());
        }
        (case, _) => case?,
    };
    let mut all = choose_series(&mut case, bench)?;
    if !order.without.is_empty() {
        case.prune(&order.without, all.iter_mut().map(|series| &mut series.trials))?;
    }
    let mut tally = match bench {
        Some(bench) => bench.check(&case, &all[0], log)?,
        None => interpreter::check(&mut case, &all)?,
    };
    tally.kernels = 1;
    Ok(tally)
}

fn choose_series(case: &mut Case, bench: Option<&Bench>) -> Result<Vec<Series>, Problem> {
    match bench {
        Some(bench) => Ok(vec![bench.choose_series(case)?]),
        None => interpreter::choose_series(case),
    }
}

/// The kernel as Rust, followed by the structs that it uses, which leaves its lines as the compiler knows them.
fn source(kernel: &Kernel) -> String {
    let used = kernel.input_elements();
    let records = crate::element::Element::RECORDS.into_iter().filter(|record| used.contains(record));
    let checks = if kernel.overflow_checks { "with" } else { "without" };
    let declarations: String = records.map(|record| record.declaration()).collect();
    format!("{}{declarations}// It is compiled {checks} overflow checks.\n", translate(kernel).text)
}

/// Prints a seed's kernel and launches.
pub fn show(seed: u64, target: Target) -> Result<()> {
    let bench = (target == Target::Device).then(|| Bench::new(device::tuning_of(seed))).transpose()?;
    let mut latest = String::new();
    let case = Case::new(seed, target, |kernel| latest = source(kernel));
    print!("{latest}");
    let mut case = case.map_err(|problem| anyhow!(problem.details))?;
    for series in choose_series(&mut case, bench.as_ref()).map_err(|problem| anyhow!(problem.details))? {
        let tunings: Vec<_> = series.tunings.iter().map(ToString::to_string).collect();
        println!("// Under {}:", tunings.join(", "));
        for trial in &series.trials {
            println!("// - {}", describe(&case.kernel, trial));
        }
    }
    Ok(())
}
