//! The cost of a gradient from `Dual`, against that of the function alone.

use crate::bench::Bench;
use crate::data::{agree, random};
use crate::report::{self, Subject, Work};
use crate::timing;
use anyhow::{Context, Result};
use cl_runtime::Dual;
use cl_runtime::math::Special;
use cl_runtime::prelude::*;

const SAMPLES: usize = 32;

/// The squared error of a model over some samples: a sum of damped waves, or a polynomial.
#[device]
fn loss<T: Special, const N: usize, const HAS_WAVES: bool>(parameters: [T; N], samples: &[[f32; 2]]) -> T {
    let number = |value: f32| T::from(value).unwrap();
    samples.iter().fold(T::zero(), |sum, &[x, y]| {
        let model = if HAS_WAVES {
            let wave = |pair: &[T]| (-pair[0] * number(x)).exp() * (pair[1] * number(x)).sin();
            parameters.chunks_exact(2).fold(T::zero(), |sum, pair| sum + wave(pair))
        } else {
            parameters.iter().fold(T::zero(), |sum, coefficient| sum * number(x) + *coefficient)
        };
        let error = model - number(y);
        sum + error * error
    })
}

#[kernel]
fn values<const N: usize, const HAS_WAVES: bool>(it: Item, points: &[[f32; N]], samples: &[[f32; 2]], out: &mut [f32]) {
    out[it.global_id(0)] = loss::<f32, N, HAS_WAVES>(points[it.global_id(0)], samples);
}

#[kernel]
fn gradients<const N: usize, const HAS_WAVES: bool>(
    it: Item,
    points: &[[f32; N]],
    samples: &[[f32; 2]],
    out: &mut [Dual<f32, N>],
) {
    out[it.global_id(0)] = loss::<_, N, HAS_WAVES>(Dual::variables(points[it.global_id(0)]), samples);
}

pub fn run(bench: &Bench) -> Result<()> {
    row::<4, true>(bench)?;
    row::<8, true>(bench)?;
    row::<4, false>(bench)?;
    row::<8, false>(bench)
}

fn row<const N: usize, const HAS_WAVES: bool>(bench: &Bench) -> Result<()> {
    let (queue, n) = (&bench.queue, bench.raw.size(1 << 22, 1 << 16));
    let (points, samples) = (random(n * N), random(2 * SAMPLES));
    let (points, samples) = (points.as_chunks::<N>().0, samples.as_chunks::<2>().0);
    let expected = points.iter().take(1000).map(|point| loss::<_, N, HAS_WAVES>(Dual::variables(*point), samples));
    let expected = Vec::from_iter(expected);
    let (points, samples) = (queue.buffer(points)?, queue.buffer(samples)?);
    let (mut plain, mut dual) = (queue.zeroed(n)?, queue.zeroed(n)?);

    queue.parallel_for(n, values::<N, HAS_WAVES>(&points, &samples, &mut plain))?;
    queue.parallel_for(n, gradients::<N, HAS_WAVES>(&points, &samples, &mut dual))?;
    let slopes = |duals: &[Dual<f32, N>]| Vec::from_iter(duals.iter().flat_map(|dual| dual.gradient));
    let expected_values = Vec::from_iter(expected.iter().map(|dual| dual.value));
    agree(&plain.slice(..expected.len())?.to_vec()?, &expected_values, 1e-3).context("the values are wrong")?;
    agree(&slopes(&dual.slice(..expected.len())?.to_vec()?), &slopes(&expected), 1e-3)
        .context("the gradients are wrong")?;

    let finish = || Ok(queue.finish()?);
    let seconds = timing::medians(&mut [
        timing::batch(
            || Ok(queue.parallel_for(n, gradients::<N, HAS_WAVES>(&points, &samples, &mut dual)).map(drop)?),
            finish,
        ),
        timing::batch(
            || Ok(queue.parallel_for(n, values::<N, HAS_WAVES>(&points, &samples, &mut plain)).map(drop)?),
            finish,
        ),
    ])?;
    let name = format!("gradient, {}, {N}", if HAS_WAVES { "waves" } else { "polynomial" });
    let subject = Subject::new(name, format!("2^{}", n.ilog2()), Work::Launch);
    report::print_row(bench, subject, seconds[0], &[("N + 1 values", (N + 1) as f64 * seconds[1])]);
    Ok(())
}
