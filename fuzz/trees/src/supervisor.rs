//! Hands seeds to workers, and reports what they find.

use crate::check::tunings::Choice;
use crate::child::{self, Failed};
use crate::protocol::Target;
use crate::tally::Tally;
use crate::{definition, shrink};
use anyhow::Result;
use std::fmt;
use std::ops::Range;
use std::sync::Mutex;
use std::time::{Duration, Instant};

const TIME_BETWEEN_NOTICES: Duration = Duration::from_secs(30);

pub struct Campaign {
    pub target: Target,
    pub seeds: Range<u64>,
    pub jobs: usize,
    pub max_failures: usize,
    pub time_to_shrink: Duration,
    pub timeout: Duration,
}

pub struct Summary {
    pub tally: Tally,
    pub failed_seeds: Vec<u64>,
    start: Instant,
    last_notice: Instant,
}

impl Campaign {
    pub fn run(&self) -> Result<Summary> {
        let start = Instant::now();
        let batches = Mutex::new(self.batches());
        let summary =
            Mutex::new(Summary { tally: Tally::default(), failed_seeds: Vec::new(), start, last_notice: start });
        let next_batch = || {
            let goes_on = summary.lock().unwrap().failed_seeds.len() < self.max_failures;
            batches.lock().unwrap().next().filter(|_| goes_on)
        };
        std::thread::scope(|scope| {
            let job = || std::iter::from_fn(next_batch).try_for_each(|batch| self.run_batch(&batch, &summary));
            let jobs: Vec<_> = (0..self.jobs).map(|_| scope.spawn(job)).collect();
            jobs.into_iter().try_for_each(|job| job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })?;
        Ok(summary.into_inner().unwrap())
    }

    /// The seeds of a batch share a tuning, so that a worker needs only one context on a device.
    fn batches(&self) -> impl Iterator<Item = Vec<u64>> + Send {
        let tunings = Choice::for_devices().len();
        let Range { start, end } = self.seeds;
        // A few for each job, so that all end at about the same time.
        let len = ((end - start) as usize).div_ceil(4 * self.jobs).clamp(1, definition::CAPACITY / 2);
        (start..end).step_by(len * tunings).flat_map(move |first| {
            let batch = move |first| (first..end).step_by(tunings).take(len).collect::<Vec<_>>();
            (first..end).take(tunings).map(batch)
        })
    }

    fn run_batch(&self, mut seeds: &[u64], summary: &Mutex<Summary>) -> Result<()> {
        while !seeds.is_empty() && summary.lock().unwrap().failed_seeds.len() < self.max_failures {
            let (tally, failed) = child::run(self.target, seeds, &[], self.timeout)?;
            seeds = &seeds[tally.kernels + usize::from(failed.is_some())..];
            summary.lock().unwrap().add(tally, failed.as_ref().map(|failed| failed.seed));
            if let Some(failed) = failed {
                self.report(&shrink::shrink(self, failed)?);
            }
        }
        Ok(())
    }

    fn report(&self, Failed { seed, listing, problem }: &Failed) {
        let device = if self.target == Target::Device { " --device" } else { "" };
        println!(
            "FAILED seed {seed}: {}\n\n{}\n{}\nTo repeat it: --seed {seed} --count 1{device}\n",
            problem.details, listing.source, problem.ir
        );
    }
}

impl Summary {
    fn add(&mut self, tally: Tally, failed_seed: Option<u64>) {
        self.tally.add(tally);
        self.failed_seeds.extend(failed_seed);
        if self.last_notice.elapsed() > TIME_BETWEEN_NOTICES {
            self.last_notice = Instant::now();
            eprintln!("{} kernels have passed so far, and {} failed.", self.tally.kernels, self.failed_seeds.len());
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}{} kernels failed. It took {:.0?}.", self.tally, self.failed_seeds.len(), self.start.elapsed())
    }
}
