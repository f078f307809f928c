//! Measures how long programs take to build: in rustc, in our compiler and in the driver.

mod kernels;
mod project;

use anyhow::Result;
use kernels::Shape;
use project::Project;
use std::num::NonZero;
use std::time::Duration;

const SURVEY: &str = include_str!("../../../benches/examples/signal_survey.rs");
const CHECK: &[&str] = &["check"];
const RELEASE: &[&str] = &["build", "--release"];
/// Our compiler's time is short, and so noisier than the others.
const MORE_RUNS_OF_COMPILER: usize = 5;

#[derive(clap::Args)]
pub struct Options {
    /// The kinds of large kernel to measure [default: all, and the edit loop]
    #[arg(value_enum)]
    shapes: Vec<Shape>,
    /// Measure the edit loop
    #[arg(long)]
    edit_loop: bool,
    /// Measure a clean build too
    #[arg(long)]
    clean: bool,
    /// How many times to take each time
    #[arg(long, default_value = "3")]
    runs: NonZero<usize>,
}

pub fn measure(options: &Options, device: &str) -> Result<()> {
    let project = Project::create(device)?;
    let runs = options.runs.get();
    if options.clean {
        project.clean()?;
        println!("A clean release build takes {:.1?}.", project.build("survey", SURVEY, RELEASE)?);
    }
    let wants_all = options.shapes.is_empty() && !options.edit_loop;
    if wants_all || options.edit_loop {
        edit_loop(&project, runs)?;
    }
    let shapes = if wants_all { <Shape as clap::ValueEnum>::value_variants() } else { &options.shapes };
    shapes.iter().try_for_each(|shape| scaling(&project, *shape, runs))
}

fn edit_loop(project: &Project, runs: usize) -> Result<()> {
    project.build("survey", SURVEY, RELEASE)?;
    let edited = |run: usize| SURVEY.replace("SEED: u64 = 1;", &format!("SEED: u64 = {};", run + 2));
    let rebuilds = (0..runs).map(|run| project.build("survey", &edited(run), RELEASE));
    println!("A release build after an edit takes {:.2?}.", median(rebuilds.collect::<Result<_>>()?));
    for (what, argument) in [("convolution", "convolve"), ("run of the whole program", "all")] {
        let times = (0..runs).map(|_| project.run("survey", argument));
        println!("The first {what} takes {:.2?}.", median(times.collect::<Result<_>>()?));
    }
    Ok(())
}

fn scaling(project: &Project, shape: Shape, runs: usize) -> Result<()> {
    let [small, large] = shape.sizes();
    let name = |size: usize| format!("{shape:?}_{size}").to_lowercase();
    let build = |command| move |size| project.build(&name(size), &shape.program(size), command);
    let run = |argument| move |size| project.run(&name(size), argument);
    // These two build the libraries.
    build(CHECK)(0)?;
    build(RELEASE)(0)?;

    println!("{:<16}{:>10}{small:>10}{large:>10}{:>8}{:>8}", format!("{shape:?}"), 0, "in all", "added");
    report("cargo check", times(shape, runs, build(CHECK))?);
    report("release build", times(shape, runs, build(RELEASE))?);
    report("to OpenCL C", times(shape, runs * MORE_RUNS_OF_COMPILER, run("source"))?);
    report("first result", times(shape, runs, run("launch"))?);
    Ok(())
}

/// The first ratio is of the whole times, and the second of what they add to that of size 0.
fn report(what: &str, [empty, short, long]: [Duration; 3]) {
    let in_all = long.div_duration_f64(short);
    let added = long.saturating_sub(empty).div_duration_f64(short.saturating_sub(empty));
    let added = if short > empty { format!("{added:.1}x") } else { String::new() };
    println!("  {what:<14}{empty:>10.2?}{short:>10.2?}{long:>10.2?}{in_all:>7.1}x{added:>8}");
}

/// The medians for size 0 and the shape's two sizes. They take turns, so that a change in load affects them all.
fn times(shape: Shape, runs: usize, time: impl Fn(usize) -> Result<Duration>) -> Result<[Duration; 3]> {
    let [small, large] = shape.sizes();
    let mut samples = [const { Vec::new() }; 3];
    for _ in 0..runs {
        for (samples, size) in samples.iter_mut().zip([0, small, large]) {
            samples.push(time(size)?);
        }
    }
    Ok(samples.map(median))
}

fn median(mut samples: Vec<Duration>) -> Duration {
    samples.sort();
    samples[samples.len() / 2]
}
