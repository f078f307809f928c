//! `CL_RUNTIME_PROFILE`: a profiler that starts with the first queue, and reports when the process exits.

use super::Profiler;
use crate::warning;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::OnceLock;

struct Run {
    profiler: Profiler,
    trace: Option<PathBuf>,
    /// A forked child inherits the handler, and must not write the parent's report.
    process: u32,
}

static RUN: OnceLock<Option<Run>> = OnceLock::new();

pub(crate) fn start_if_asked() {
    RUN.get_or_init(|| {
        let setting = std::env::var_os("CL_RUNTIME_PROFILE").filter(|setting| !setting.is_empty() && setting != "0")?;
        // The program may have another working directory when it exits.
        let trace = (setting != "1").then(|| std::path::absolute(&setting).unwrap_or_else(|_| setting.into()));
        // SAFETY: the handler is a function that takes nothing and does not unwind.
        unsafe { libc::atexit(report) };
        Some(Run { profiler: Profiler::start(), trace, process: std::process::id() })
    });
}

/// It waits for no command, since the driver may have shut down.
extern "C" fn report() {
    let Some(run) = RUN.get().and_then(Option::as_ref).filter(|run| run.process == std::process::id()) else { return };
    let timings = run.profiler.take();
    let _ = write!(io::stderr(), "{timings}");
    if let Some(path) = &run.trace
        && let Err(error) = File::create(path).and_then(|file| timings.write_trace(file))
    {
        warning::print(format_args!("cannot write the trace to {}: {error}", path.display()));
    }
}
