//! Functions that read one state and change another.

use crate::{Failure, Tally, fault_of, panics};
use cl_runtime::Launch;
use cl_runtime::prelude::*;
use std::fmt::Debug;

/// A generated function.
pub struct Function<S> {
    /// Its text, with its helpers.
    pub source: &'static str,
    /// The function itself.
    pub on_host: fn(&S, &mut S),
}

/// Functions that share a kernel, since building one costs far more than running it.
pub struct Program<'a, S> {
    /// Each work-item calls the function that its element of the first slice numbers, if there is one.
    pub launch: Dispatch<S>,
    /// The functions, in the kernel's order.
    pub functions: &'a [Function<S>],
}

type Dispatch<S> = for<'k> fn(&'k Slice<usize>, &'k Slice<S>, &'k mut Slice<S>) -> Launch<'k, NdItem>;

const IDLE: usize = usize::MAX;

impl<S: DeviceType + Debug> Program<'_, S> {
    /// Runs a function on each input, with the next input as the state that it changes.
    pub(crate) fn compare(&self, index: usize, inputs: &[S], queue: &Queue, tally: &mut Tally) -> Result<(), Failure> {
        let before: Vec<S> = inputs.iter().cycle().skip(1).take(inputs.len()).copied().collect();
        let on_host = |(input, mut state): (&S, S)| {
            panics::catch(|| (self.functions[index].on_host)(input, &mut state)).map(|()| state)
        };
        let expected: Vec<_> = inputs.iter().zip(before.iter().copied()).map(on_host).collect();

        let (given, before) = (queue.buffer(inputs)?, queue.buffer(&before)?);
        let mut states = queue.buffer(inputs)?;
        let launch = |states: &mut Slice<S>, runs: &dyn Fn(usize) -> bool| {
            let chosen: Vec<usize> = (0..inputs.len()).map(|at| if runs(at) { index } else { IDLE }).collect();
            states.copy_from(&before)?;
            // Groups of one spare a CPU driver from vectorising the kernel, which is most of its build time.
            let range = NdRange::new(inputs.len(), 1);
            let fault = fault_of(&queue.parallel_for(range, (self.launch)(&queue.buffer(&chosen)?, &given, states))?)?;
            states.take_fault().map(|_| fault)
        };

        if let Some(fault) = launch(&mut states, &|at| expected[at].is_ok())? {
            return Err(Failure::Mismatch(format!("the host finishes, but {fault}")));
        }
        for (at, (found, expected)) in states.to_vec()?.iter().zip(&expected).enumerate() {
            match expected {
                Ok(expected) => same(found, expected).map_err(|how| Failure::Mismatch(format!("input {at}: {how}")))?,
                Err(panic) => match launch(&mut states, &|other| other == at)? {
                    Some(fault) if panic.is(&fault) && fault.work_item() == [at] => {}
                    other => return Err(Failure::Mismatch(format!("input {at}: host {panic:?}, device {other:?}"))),
                },
            }
            *if expected.is_ok() { &mut tally.finished } else { &mut tally.faulted } += 1;
        }
        Ok(())
    }
}

/// `Debug` text tells every two floats apart, except NaNs.
fn same<S: Debug>(found: &S, expected: &S) -> Result<(), String> {
    if format!("{found:?}") == format!("{expected:?}") {
        return Ok(());
    }
    let (found, expected) = (format!("{found:#?}"), format!("{expected:#?}"));
    let mut field = "";
    for (found, expected) in found.lines().zip(expected.lines()) {
        if expected.strip_prefix("    ").is_some_and(|rest| rest.starts_with(char::is_alphabetic)) {
            field = expected.trim_start().split(':').next().unwrap_or_default();
        }
        if found != expected {
            return Err(format!("in `y.{field}` the host has {} and the device {}", expected.trim(), found.trim()));
        }
    }
    Err(format!("the host has {expected} and the device {found}"))
}
