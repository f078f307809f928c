//! The profiler sees the whole process, so each test has one of its own.

use crate::kernels::*;
use crate::support::*;
use cl_runtime::prelude::*;
use cl_runtime::{Activity, Profiler, Timings};
use std::time::Duration;

/// The count, the untimed count and the bytes of a row.
fn row(timings: &Timings, activity: Activity, name: &str) -> Option<[u64; 3]> {
    let total = timings.totals().into_iter().find(|total| total.activity == activity && total.name.contains(name))?;
    assert_eq!(total.time > Duration::ZERO, total.count > total.untimed, "{total:?}");
    Some([total.count, total.untimed, total.bytes])
}

fn some_work(queue: &Queue) {
    let mut x = queue.buffer(&[1u32; 1000]).unwrap();
    for _ in 0..3 {
        queue.parallel_for(1000, add(1, &mut x)).unwrap();
    }
    queue.host_task(&mut x, |x| x[0] = 0).unwrap();
    queue.parallel_for(1000, lambda!(|it| x[it.global_id(0)] += 1)).unwrap();
    assert_eq!(x.slice(..2).unwrap().to_vec().unwrap(), [1, 5]);
}

#[derive(miniserde::Deserialize)]
struct TraceEvent {
    name: String,
    cat: Option<String>,
    ts: Option<f64>,
    dur: Option<f64>,
}

fn spans_named(trace: &[u8], name: &str) -> Vec<[f64; 2]> {
    let events: Vec<TraceEvent> = miniserde::json::from_str(str::from_utf8(trace).unwrap()).unwrap();
    let spans = events.iter().filter(|event| event.name == name && event.cat.as_deref() == Some("kernel"));
    spans.map(|span| [span.ts.unwrap(), span.dur.unwrap()]).collect()
}

#[test]
fn kernels_transfers_and_builds_are_counted_and_timed() {
    let scenario = Scenario::new(|| {
        let early = opencl_queue();
        let profiler = Profiler::start();
        let queue = opencl_queue();
        some_work(&queue);
        // A short fill may end within one tick of Oclgrind's clock.
        let mut unread = queue.scratch::<u32>(10_000).unwrap();
        early.parallel_for(10, fill(1, &mut unread)).unwrap();
        unread.fill(0).unwrap();
        let timings = profiler.stop();
        assert_eq!(row(&timings, Activity::Kernel, "add"), Some([3, 0, 0]));
        assert_eq!(row(&timings, Activity::Kernel, "lambda at tests/runtime/profiler.rs:"), Some([1, 0, 0]));
        assert_eq!(row(&timings, Activity::Kernel, "fill"), Some([1, 1, 0]));
        assert_eq!(row(&timings, Activity::Build, "add"), Some([1, 0, 0]));
        assert_eq!(row(&timings, Activity::HostTask, "profiler.rs"), Some([1, 0, 0]));
        assert_eq!(row(&timings, Activity::Transfer, "upload"), Some([2, 0, 8000]));
        assert_eq!(row(&timings, Activity::Transfer, "download"), Some([2, 0, 4008]));
        assert_eq!(row(&timings, Activity::Transfer, "fill"), Some([1, 0, 40_000]));
        assert!(timings.to_string().contains("1 of these have no time"), "{timings}");

        let mut trace = Vec::new();
        timings.write_trace(&mut trace).unwrap();
        let spans = spans_named(&trace, "add");
        assert!(spans.len() == 3 && spans.windows(2).all(|pair| pair[0][0] + pair[0][1] <= pair[1][0] + 1e-3));

        let profiler = Profiler::start();
        some_work(&Queue::host());
        let timings = profiler.stop();
        assert_eq!(row(&timings, Activity::Kernel, "add"), Some([3, 0, 0]));
        assert_eq!(timings.totals().len(), 3, "{timings}");
    });
    scenario.run(|command| command);
}

#[test]
fn a_variable_gives_the_table_and_the_trace_at_the_exit() {
    let scenario = Scenario::new(|| some_work(&opencl_queue()));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a \"trace\".json");
    let (_, table) = scenario.run(|command| command.env("CL_RUNTIME_PROFILE", &path));
    assert!(table.lines().any(|line| line.split_whitespace().take(3).eq(["kernel", "add", "3"])), "{table}");
    assert_eq!(spans_named(&std::fs::read(&path).unwrap(), "add").len(), 3);

    let (_, table) = scenario.run(|command| command.env("CL_RUNTIME_PROFILE", path.join("below a file")));
    assert!(table.contains("kernel") && table.contains("warning: cannot write the trace to"), "{table}");
    let (_, silence) = scenario.run(|command| command.env("CL_RUNTIME_PROFILE", "0"));
    assert!(!silence.contains("kernel"), "{silence}");
}
