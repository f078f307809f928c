//! Checks a kernel on every sample profile, without a driver.

use super::tunings::{Choice, Form, thresholds};
use super::{Series, describe};
use crate::case::Case;
use crate::protocol::Problem;
use crate::tally::Tally;
use std::collections::HashSet;

/// The percentage of kernels that try a launch at a real threshold, and the most steps that it may take.
const AT_THRESHOLDS: usize = 4;
const MAX_STEPS_AT_THRESHOLD: u64 = 12_000_000;

pub fn choose_series(case: &mut Case) -> Result<Vec<Series>, Problem> {
    let form = case.random.weighted(&[(3, Form::Real), (1, Form::Miniature), (1, Form::Unplanned), (1, Form::Plain)]);
    let with_vectors = |form, lanes| [Choice::samples(form), vec![Choice::vectors(lanes)]].concat();
    let mut all = vec![
        Series { trials: case.small_series()?, tunings: with_vectors(form, 16) },
        Series { trials: case.miniature.clone(), tunings: with_vectors(Form::Miniature, 8) },
    ];
    if case.random.percent(AT_THRESHOLDS) {
        let tuning = case.random.pick(&Choice::samples(Form::Real));
        let items = case.random.pick(&thresholds(&tuning.profile().tuning));
        all.push(Series { trials: case.series_around(items, MAX_STEPS_AT_THRESHOLD)?, tunings: vec![tuning] });
    }
    Ok(all)
}

/// The first launch is checked after every pass. The others are checked after the last, which is all that a device
/// would run.
pub fn check(case: &mut Case, all: &[Series]) -> Result<Tally, Problem> {
    let mut tally = Tally::default();
    let mut programs = HashSet::new();
    let mut is_first = true;
    for Series { trials, tunings } in all {
        let profiles: Vec<_> = tunings.iter().map(|tuning| tuning.profile()).collect();
        for trial in trials {
            let oracle = &mut case.oracle;
            let outcome = match std::mem::take(&mut is_first) {
                true => oracle.check_each_pass(&trial.launch, &profiles, &trial.expected),
                false => oracle.check_last_pass(&trial.launch, &profiles, &trial.expected),
            };
            if let Err(failure) = outcome {
                let mut fails =
                    |at: &usize| oracle.check_each_pass(&trial.launch, &profiles[*at..=*at], &trial.expected).is_err();
                let tuning = tunings[(0..tunings.len()).find(&mut fails).unwrap_or(0)];
                return Err(
                    Problem::from(failure).during(&format!("under {tuning}, {}", describe(&case.kernel, trial)))
                );
            }
            for (tuning, profile) in tunings.iter().zip(&profiles) {
                programs.insert((*tuning, oracle.module().plan(profile, &trial.launch)?.number));
            }
            tally.count(trial);
        }
    }
    tally.programs = programs.len();
    tally.changes = case.oracle.steps_with_effect().into_iter().map(|step| (step.to_owned(), 1)).collect();
    Ok(tally)
}
