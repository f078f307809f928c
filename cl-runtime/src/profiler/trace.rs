//! The timeline, in the JSON that Perfetto and Chrome's tracer read.

use super::timings::Span;
use super::{Timings, Track};
use miniserde::{Serialize, json};
use std::collections::HashMap;
use std::io::{self, BufWriter, Write};
use std::time::Duration;

/// The fields have the format's names: a phase, a category, a process, a thread, and times in microseconds.
#[derive(Serialize)]
struct Complete<'a> {
    ph: &'a str,
    name: &'a str,
    cat: String,
    pid: u32,
    tid: usize,
    ts: f64,
    dur: f64,
    args: Details<'a>,
}

#[derive(Serialize)]
struct Details<'a> {
    device: &'a str,
    bytes: usize,
}

#[derive(Serialize)]
struct Metadata<'a> {
    ph: &'a str,
    name: &'a str,
    pid: u32,
    tid: usize,
    args: Name<'a>,
}

#[derive(Serialize)]
struct Name<'a> {
    name: &'a str,
}

impl Timings {
    /// Writes a trace that <https://ui.perfetto.dev> opens, with a row for each queue and each thread.
    pub fn write_trace(&self, writer: impl Write) -> io::Result<()> {
        let mut writer = BufWriter::new(writer);
        write!(writer, "[{}", naming("process_name", 0, "cl-runtime"))?;
        // Each track's number, and the end of its last span.
        let mut rows = HashMap::new();
        for &Span { total, track, start, duration, bytes } in &self.spans {
            let (total, next) = (&self.totals[total], rows.len() + 1);
            let (row, busy_until) = rows.entry(track).or_insert((next, Duration::ZERO));
            let is_queue = matches!(track, Track::Queue(_));
            if *row == next {
                let name = if is_queue { format!("queue on {}", total.device) } else { "host thread".into() };
                write!(writer, ",\n{}", naming("thread_name", *row, &name))?;
            }
            // A command's start rests on two clocks and may be a little early, and Perfetto drops spans that overlap.
            let start = if is_queue { start.max(*busy_until) } else { start };
            *busy_until = start + duration;
            let span = Complete {
                ph: "X",
                name: &total.name,
                cat: total.activity.to_string(),
                pid: 1,
                tid: *row,
                ts: microseconds(start),
                dur: microseconds(duration),
                args: Details { device: &total.device, bytes },
            };
            write!(writer, ",\n{}", json::to_string(&span))?;
        }
        writeln!(writer, "]")?;
        writer.flush()
    }
}

fn naming(what: &str, row: usize, name: &str) -> String {
    json::to_string(&Metadata { ph: "M", name: what, pid: 1, tid: row, args: Name { name } })
}

fn microseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e3
}
