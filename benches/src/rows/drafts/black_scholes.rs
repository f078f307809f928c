//! The Black-Scholes prices of European calls and puts.

use super::harness::{Input, between, each, line, within};
use crate::bench::Bench;
use crate::opencl::Argument;
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use cl_runtime::prelude::*;
use std::f32::consts::PI;

const RATE: f32 = 0.02;
const VOLATILITY: f32 = 0.3;

#[derive(Clone, Copy, DeviceType, Pod, Zeroable)]
#[repr(C)]
struct Prices {
    call: f32,
    put: f32,
}

/// Formula 26.2.17 of Abramowitz and Stegun.
#[device]
fn normal_cdf(d: f32) -> f32 {
    const COEFFICIENTS: [f32; 5] = [0.31938154, -0.35656378, 1.7814779, -1.8212559, 1.3302745];
    let k = 1.0 / (1.0 + 0.2316419 * d.abs());
    let polynomial = COEFFICIENTS.iter().rev().fold(0.0, |sum, coefficient| (sum + coefficient) * k);
    let tail = 1.0 / (2.0 * PI).sqrt() * (-0.5 * d * d).exp() * polynomial;
    if d > 0.0 { 1.0 - tail } else { tail }
}

#[device]
fn prices(spot: f32, strike: f32, years: f32, rate: f32, volatility: f32) -> Prices {
    let spread = volatility * years.sqrt();
    let d1 = ((spot / strike).ln() + (rate + 0.5 * volatility.powi(2)) * years) / spread;
    let discounted = strike * (-rate * years).exp();
    let call = spot * normal_cdf(d1) - discounted * normal_cdf(d1 - spread);
    Prices { call, put: call - spot + discounted }
}

#[kernel]
fn price(it: Item, rate: f32, volatility: f32, spots: &[f32], strikes: &[f32], years: &[f32], out: &mut [Prices]) {
    let i = it.global_id(0);
    out[i] = prices(spots[i], strikes[i], years[i], rate, volatility);
}

pub fn run(bench: &Bench) -> Result<()> {
    let n = bench.raw.size(1 << 25, 1 << 19);
    let column = |low, high| Input::random(bench, n, |random, _| between(random, low, high));
    let (spots, strikes, years) = (column(5.0, 30.0)?, column(5.0, 30.0)?, column(0.25, 10.0)?);
    let on_host = each(|i| prices(spots.host[i], strikes.host[i], years.host[i], RATE, VOLATILITY));
    let inputs = [Argument::Float(RATE), Argument::Float(VOLATILITY), spots.for_c(), strikes.for_c(), years.for_c()];
    let subject = Subject::new("Black-Scholes", format!("2^{}", n.ilog2()), Work::Bytes(5 * n * size_of::<f32>()));
    Row::new(bench, subject, n, on_host, within(2e-4))
        .against_c(line(include_str!("black_scholes.cl"), "price", &inputs, n))?
        .run(|out| bench.queue.parallel_for(n, price(RATE, VOLATILITY, &spots.ours, &strikes.ours, &years.ours, out)))
}
