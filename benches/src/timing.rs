//! How everything is timed, `pytorch.py` included: wall-clock time over a batch of launches and one wait.

use anyhow::Result;
use std::time::Instant;

/// A batch lasts about this long, so that the cost of the one wait hardly counts.
const BATCH_SECONDS: f64 = 0.01;
const MAX_ROUNDS: usize = 21;
/// Slow work stops after this many rounds, once each contender has had `PATIENCE_SECONDS`.
const MIN_ROUNDS: usize = 5;
const PATIENCE_SECONDS: f64 = 1.5;

/// Runs some work the given number of times, and waits for all of it.
pub type Batch<'a> = Box<dyn FnMut(usize) -> Result<()> + 'a>;

/// A batch of asynchronous launches.
pub fn batch<'a>(mut launch: impl FnMut() -> Result<()> + 'a, wait: impl Fn() -> Result<()> + 'a) -> Batch<'a> {
    Box::new(move |count| (0..count).try_for_each(|_| launch()).and_then(|()| wait()))
}

/// The median seconds for one run of each contender. They take turns, so that a drift in speed touches all alike.
pub fn medians(contenders: &mut [Batch]) -> Result<Vec<f64>> {
    medians_over(MAX_ROUNDS, contenders)
}

/// The fastest of `candidates`, by a shorter trial.
pub fn fastest(mut candidates: Vec<Batch>) -> Result<Option<Batch>> {
    let seconds = medians_over(MIN_ROUNDS, &mut candidates)?;
    Ok(candidates.into_iter().zip(seconds).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(candidate, _)| candidate))
}

fn medians_over(rounds: usize, contenders: &mut [Batch]) -> Result<Vec<f64>> {
    let counts = contenders.iter_mut().map(warm_up).collect::<Result<Vec<_>>>()?;
    let mut samples = vec![Vec::new(); contenders.len()];
    let start = Instant::now();
    for round in 0..rounds {
        if round >= MIN_ROUNDS && start.elapsed().as_secs_f64() > PATIENCE_SECONDS * contenders.len() as f64 {
            break;
        }
        for ((contender, &count), samples) in contenders.iter_mut().zip(&counts).zip(&mut samples) {
            samples.push(seconds(contender, count)? / count as f64);
        }
    }
    Ok(samples.into_iter().map(median).collect())
}

/// Builds and warms the work, and finds how many runs fill a batch.
fn warm_up(contender: &mut Batch) -> Result<usize> {
    contender(1)?;
    let mut count = 1;
    while seconds(contender, count)? < BATCH_SECONDS {
        count *= 2;
    }
    Ok(count)
}

fn seconds(contender: &mut Batch, count: usize) -> Result<f64> {
    let start = Instant::now();
    contender(count)?;
    Ok(start.elapsed().as_secs_f64())
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}
