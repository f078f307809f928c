//! Launches a kernel through the real runtime, and compares the device with the interpreter.

use super::buffers::{self, Resident};
use super::tunings::{Choice, Form, thresholds};
use super::{Series, describe};
use crate::case::Case;
use crate::definition::{Define, fresh_define};
use crate::launches::Trial;
use crate::program::Kernel;
use crate::program::translate::PRINT_PREFIX;
use crate::protocol::{Problem, Symptom};
use crate::tally::Tally;
use anyhow::ensure;
use cl_codegen::oracle::{self, Execution};
use cl_codegen::{DeviceProfile, FenceDialect, Module};
use cl_runtime::__private::Arguments;
use cl_runtime::{Error, Event, Fault, Item, Launch, NdItem, NdRange, Queue};
use std::fs::File;
use std::io::Read;

/// Building is what takes the time, so a series ends at the first launch that would need one more.
const MAX_PROGRAMS: usize = 2;
/// The percentage of kernels under a real tuning that try a launch at one of its thresholds, and its most steps.
const AT_THRESHOLDS: usize = 50;
const MAX_STEPS_AT_THRESHOLD: u64 = 80_000_000;

const MISSED_BARRIER: &str = "only some work-items of the group reached this barrier";

/// The seed chooses it.
pub fn tuning_of(seed: u64) -> Choice {
    let all = Choice::for_devices();
    all[(seed % all.len() as u64) as usize]
}

/// The device under one tuning.
pub struct Bench {
    pub tuning: Choice,
    profile: DeviceProfile,
    queue: Queue,
}

impl Bench {
    pub fn new(tuning: Choice) -> anyhow::Result<Self> {
        let own = cl_runtime::Device::best()?;
        ensure!(!own.is_host(), "the fuzzer needs an OpenCL device, and not the host executor");
        let mut profile = DeviceProfile::default();
        let device = own.with_profile(|changed| {
            tuning.retune(changed);
            // A failed probe would quietly take the rewrites out of the test.
            changed.workarounds.probe_rewrites = false;
            profile = changed.clone();
        });
        Ok(Self { tuning, profile, queue: Queue::builder().device(&device).build()? })
    }

    pub fn choose_series(&self, case: &mut Case) -> Result<Series, Problem> {
        let mut trials = Vec::new();
        if self.tuning.form == Form::Real && case.random.percent(AT_THRESHOLDS) {
            let items = case.random.pick(&thresholds(&self.profile.tuning));
            trials = case.series_around(items, MAX_STEPS_AT_THRESHOLD)?;
        } else if case.random.percent(15) {
            trials = case.small_series()?;
        }
        if trials.is_empty() {
            trials = case.miniature.clone();
        }
        Ok(Series { trials, tunings: vec![self.tuning] })
    }

    /// `log` is where the kernel prints.
    pub fn check(&self, case: &Case, series: &Series, log: &mut File) -> Result<Tally, Problem> {
        if self.lacks_feature_of(case.oracle.module()) {
            return Ok(Tally::of_unsuited_kernel());
        }
        let define = fresh_define();
        let mut tally = Tally::default();
        let mut programs = Vec::new();
        for trial in &series.trials {
            // PoCL builds a program again for each shape of group, which follows from the range.
            let program = (case.oracle.module().plan(&self.profile, &trial.launch)?.number, trial.launch.group);
            if !programs.contains(&program) {
                if programs.len() == MAX_PROGRAMS {
                    break;
                }
                programs.push(program);
            }
            self.run(case, define, trial, log).map_err(|problem| {
                problem.during(&format!(
                    "on {} under {}, {}",
                    self.queue.device(),
                    self.tuning,
                    describe(&case.kernel, trial)
                ))
            })?;
            tally.count(trial);
        }
        tally.programs = programs.len();
        Ok(tally)
    }

    fn lacks_feature_of(&self, module: &Module) -> bool {
        let mut complete = self.profile.clone();
        complete.capabilities.fp64 = true;
        complete.capabilities.atomic64 = true;
        complete.capabilities.extended_atomic64 = true;
        complete.capabilities.fences.get_or_insert(FenceDialect::OpenCl2);
        complete != self.profile && module.program(&self.profile).is_err() && module.program(&complete).is_ok()
    }

    fn run(&self, case: &Case, define: Define, trial: &Trial, log: &mut File) -> Result<(), Problem> {
        let Trial { launch, expected } = trial;
        let inputs = &case.oracle.module().inputs;
        let elements = case.kernel.input_elements();
        let mut residents = Vec::new();
        for (at, input) in inputs.iter().enumerate() {
            residents.push(buffers::upload(&self.queue, input, elements[at], &launch.arguments[at])?);
        }
        let fault = match self.submit(&case.kernel, define, launch, &mut residents)?.wait() {
            Ok(()) => None,
            Err(Error::Fault(fault)) => Some(fault),
            Err(error) => return Err(error.into()),
        };
        let printed = printed_lines(log)?;
        let mismatch = |details| Err(Problem::new(Symptom::Mismatch, details));
        if let Some(details) = wrong_fault(&case.kernel, fault.as_ref(), expected) {
            return mismatch(details);
        }

        let is_definite = is_definite(&case.kernel, fault.as_ref(), expected);
        for (at, resident) in residents.iter_mut().enumerate() {
            let contents = is_definite.then_some(&expected.memory[at][..]);
            if let Some(difference) =
                buffers::difference(elements[at], &launch.arguments[at], contents, &resident.download()?)
            {
                return mismatch(format!("`{}` {difference}", inputs[at].name));
            }
        }
        match is_definite {
            true => wrong_prints(printed, expected).map_or(Ok(()), mismatch),
            false => Ok(()),
        }
    }

    fn submit(
        &self,
        kernel: &Kernel,
        define: Define,
        launch: &oracle::Launch,
        residents: &mut [Box<dyn Resident>],
    ) -> cl_runtime::Result<Event> {
        let mut loans = residents.iter_mut().map(|resident| resident.lend()).collect::<Result<Vec<_>, _>>()?;
        let mut arguments = Arguments::default();
        for loan in &mut loans {
            loan.bind(&mut arguments);
        }
        let [x, y, z] = launch.range;
        let [width, height, depth] = launch.group;
        if kernel.is_grouped {
            let range = match kernel.rank {
                1 => NdRange::new(x, width),
                2 => NdRange::new([x, y], [width, height]),
                _ => NdRange::new([x, y, z], [width, height, depth]),
            };
            return self.queue.parallel_for(range, device_launch::<NdItem>(define, arguments));
        }
        let launch = device_launch::<Item>(define, arguments);
        match kernel.rank {
            1 => self.queue.parallel_for(x, launch),
            2 => self.queue.parallel_for([x, y], launch),
            _ => self.queue.parallel_for([x, y, z], launch),
        }
    }
}

fn device_launch<I>(define: Define, arguments: Arguments<'_>) -> Launch<'_, I> {
    // SAFETY: the arguments have the layouts of the kernel's inputs, in order. The queue is not the host's.
    unsafe { Launch::new(define, |_, _| unreachable!("a generated kernel has no host code"), arguments) }
}

fn wrong_fault(kernel: &Kernel, found: Option<&Fault>, expected: &Execution) -> Option<String> {
    let Some(found) = found else {
        return expected.has_fault().then(|| "the device reports no fault".into());
    };
    let is_found = |fault: &oracle::Message| {
        let is_same_item = found.work_item().iter().zip(fault.item).all(|(found, wanted)| *found as u64 == wanted);
        is_same_item && fault.line == found.line() && fault.text == found.message()
    };
    // An item that has faulted is missed at a later barrier, but its own fault comes first.
    let may_be_missed = kernel.is_grouped && (expected.missed_barrier || expected.may_miss_barrier);
    let is_expected = expected.faults.iter().any(is_found) || (may_be_missed && found.message() == MISSED_BARRIER);
    (!is_expected).then(|| format!("the device reports a fault that no item has: {found}"))
}

/// Whether the memory and the prints are certain. They are not once a group has ended at a barrier that some missed.
fn is_definite(kernel: &Kernel, found: Option<&Fault>, expected: &Execution) -> bool {
    let reduces = kernel.parameters.iter().any(|parameter| matches!(parameter.kind, crate::program::Kind::Reducer(..)));
    found.is_none() || !(expected.missed_barrier || expected.may_miss_barrier || reduces)
}

/// What kernels have printed since the last call.
fn printed_lines(log: &mut File) -> Result<Vec<String>, Problem> {
    let mut bytes = Vec::new();
    log.read_to_end(&mut bytes).map_err(|error| Problem::new(Symptom::RuntimeError, error.to_string()))?;
    Ok(String::from_utf8_lossy(&bytes).lines().filter(|line| line.starts_with(PRINT_PREFIX)).map(Into::into).collect())
}

/// Items print in any order. If the log fills up, it holds any of their lines.
fn wrong_prints(mut found: Vec<String>, expected: &Execution) -> Option<String> {
    let mut wanted: Vec<_> = expected.printed.iter().map(|message| message.text.trim_end()).collect();
    wanted.sort_unstable();
    found.sort_unstable();
    let room = cl_codegen::LOG_WORDS / cl_codegen::FAULT_WORDS - 1;
    if found.len() != wanted.len().min(room) {
        return Some(format!("the device prints {} lines in place of {}", found.len(), wanted.len().min(room)));
    }
    let mut remaining = wanted.into_iter();
    let stray = found.into_iter().find(|line| !remaining.any(|wanted| wanted == line))?;
    Some(format!("the device prints {stray:?} too often"))
}
