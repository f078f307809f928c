//! The payoff of an Asian call along one Monte Carlo path for each work-item.

use super::generator::Generator;
use super::harness::{each, line, within};
use crate::bench::Bench;
use crate::opencl::Argument;
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use cl_runtime::prelude::*;
use std::f32::consts::TAU;

#[derive(Clone, Copy, DeviceType)]
struct Contract {
    spot: f32,
    strike: f32,
    rate: f32,
    volatility: f32,
    years: f32,
    steps: u32,
}

/// The Box-Muller transform.
#[device]
fn gaussian(random: &mut Generator) -> f32 {
    let radius = (-2.0 * (1.0 - random.uniform()).ln()).sqrt();
    radius * (TAU * random.uniform()).cos()
}

#[device]
fn payoff(contract: Contract, mut random: Generator) -> f32 {
    let Contract { spot, strike, rate, volatility, years, steps } = contract;
    let dt = years / steps as f32;
    let (mut price, mut sum) = (spot, 0.0);
    for _ in 0..steps {
        price *= ((rate - 0.5 * volatility * volatility) * dt + volatility * dt.sqrt() * gaussian(&mut random)).exp();
        sum += price;
    }
    (sum / steps as f32 - strike).max(0.0) * (-rate * years).exp()
}

#[kernel]
fn simulate(it: Item, seed: u32, contract: Contract, payoffs: &mut [f32]) {
    let path = it.global_id(0);
    payoffs[path] = payoff(contract, Generator::new(seed, path));
}

pub fn run(bench: &Bench) -> Result<()> {
    let (n, seed) = (bench.raw.size(1 << 21, 1 << 12), fastrand::u32(..));
    let contract = Contract { spot: 1.0, strike: 0.9, rate: 0.03, volatility: 0.25, years: 1.0, steps: 64 };
    let terms = [contract.spot, contract.strike, contract.rate, contract.volatility, contract.years];
    let inputs = [&[seed, contract.steps].map(Argument::Uint)[..], &terms.map(Argument::Float)].concat();
    let source = concat!(include_str!("generator.cl"), include_str!("asian_option.cl"));
    let subject = Subject::new("Asian option", format!("2^{} paths", n.ilog2()), Work::Bytes(n * size_of::<f32>()));
    Row::new(bench, subject, n, each(|path| payoff(contract, Generator::new(seed, path))), within(1e-4))
        .against_c(line(source, "simulate", &inputs, n))?
        .run(|payoffs| bench.queue.parallel_for(n, simulate(seed, contract, payoffs)))
}
