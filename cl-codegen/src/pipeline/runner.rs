//! Runs the stages, and lets the verifier and an observer see the kernel after each pass.

use super::{Context, PIPELINE, Stage};
use crate::ir::{Kernel, Phase};
use crate::plan::Plan;
use crate::verify::verify;
use crate::{CompileError, DeviceProfile};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Gets the name of each step, such as `specialise/narrow`, and the kernel after it.
pub type Observer<'a> = &'a mut (dyn FnMut(&str, &Kernel) + Send);

pub fn unobserved(_step: &str, _kernel: &Kernel) {}

/// Runs the portable stages on a kernel that has just been lowered.
pub fn run_portable(kernel: &mut Kernel, observer: Observer) -> Result<(), CompileError> {
    // They look at none of this.
    let context = Context { profile: &DeviceProfile::default(), plan: &Plan::default(), dimensions: 3 };
    inspect("lower", kernel, &context, observer)?;
    run(&PIPELINE[..portable_stages()], kernel, &context, observer)
}

/// Runs the other stages on the result of those.
pub fn run_for_program(kernel: &mut Kernel, context: &Context, observer: Observer) -> Result<(), CompileError> {
    run(&PIPELINE[portable_stages()..], kernel, context, observer)
}

fn portable_stages() -> usize {
    PIPELINE.partition_point(|stage| stage.phase == Phase::Portable)
}

fn run(stages: &[Stage], kernel: &mut Kernel, context: &Context, observer: Observer) -> Result<(), CompileError> {
    let plan_of_functions = if kernel.functions.is_empty() { Plan::default() } else { context.plan.for_functions() };
    let in_functions = Context { plan: &plan_of_functions, ..*context };
    for stage in stages {
        let is_for = |body: &Kernel, context| stage.takes.includes(body) && (stage.applies)(body, context);
        let runs_on_kernel = is_for(kernel, context);
        let functions: Vec<usize> =
            (0..kernel.functions.len()).filter(|number| is_for(&kernel.functions[*number], &in_functions)).collect();
        let passes = if runs_on_kernel || !functions.is_empty() { stage.passes } else { &[] };
        for (at, pass) in passes.iter().enumerate() {
            let step = stage.step(pass);
            let run_pass = || {
                functions.iter().for_each(|number| (pass.run)(&mut kernel.functions[*number], &in_functions));
                if runs_on_kernel {
                    (pass.run)(kernel, context);
                }
            };
            catch_unwind(AssertUnwindSafe(run_pass)).map_err(|_| bug(&step, kernel, "it panicked"))?;
            if at + 1 == passes.len() {
                kernel.phase = stage.phase;
            }
            inspect(&step, kernel, context, observer)?;
        }
        kernel.phase = stage.phase;
    }
    Ok(())
}

fn inspect(step: &str, kernel: &Kernel, context: &Context, observer: Observer) -> Result<(), CompileError> {
    observer(step, kernel);
    if cfg!(any(test, feature = "oracle")) {
        verify(kernel, &context.profile.capabilities).map_err(|violation| bug(step, kernel, &violation.to_string()))?;
    }
    Ok(())
}

fn bug(step: &str, kernel: &Kernel, problem: &str) -> CompileError {
    let Kernel { name, file, line, .. } = kernel;
    CompileError(format!(
        "the pass `{step}` failed on `{name}` at {file}:{line}, which is a bug in cl-codegen: {problem}"
    ))
}
