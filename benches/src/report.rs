//! The results, printed as a Markdown table while they come in.

use crate::bench::Bench;
use crate::chart::Bar;

/// What one run must do at the least, in the unit that limits it.
#[derive(Clone, Copy)]
pub enum Work {
    Bytes(usize),
    Flops(usize),
    Launch,
    /// Bytes between host and device, for which no limit is measured.
    Transfer(usize),
}

/// What a row of the table measures.
pub struct Subject {
    pub name: String,
    pub size: String,
    pub work: Work,
}

impl Subject {
    pub fn new(name: impl ToString, size: impl ToString, work: Work) -> Self {
        Self { name: name.to_string(), size: size.to_string(), work }
    }
}

const COLUMNS: [(&str, usize); 8] = [
    ("Work", 24),
    ("Size", 16),
    ("Ours", 9),
    ("Rate", 15),
    ("Of limit", 8),
    ("Peer", 16),
    ("Its time", 9),
    ("Speed", 6),
];

pub fn print_heading(bench: &Bench) {
    println!("Device: {} ({})", bench.raw.name, bench.raw.driver);
    let (bytes, flops) = (bench.limits.bytes_per_second / 1e9, bench.limits.flops_per_second / 1e9);
    println!("Measured limits: {bytes:.0} GB/s, {flops:.0} GFLOP/s\n");
    print_line(COLUMNS.map(|(title, _)| title.to_owned()));
    print_line(COLUMNS.map(|(_, width)| "-".repeat(width)));
}

/// Prints a line for each peer. All times are in seconds.
pub fn print_row(bench: &Bench, subject: Subject, ours: f64, peers: &[(&str, f64)]) {
    let rate = |amount: usize, unit: &str, limit: f64| {
        let per_second = amount as f64 / ours;
        (format!("{:.1} {unit}", per_second / 1e9), format!("{:.0}%", 100.0 * per_second / limit))
    };
    let (rate, share) = match subject.work {
        Work::Bytes(bytes) => rate(bytes, "GB/s", bench.limits.bytes_per_second),
        Work::Flops(flops) => rate(flops, "GFLOP/s", bench.limits.flops_per_second),
        Work::Transfer(bytes) => (format!("{:.1} GB/s", bytes as f64 / ours / 1e9), String::new()),
        Work::Launch => Default::default(),
    };
    if let Some(&(peer, seconds)) = peers.iter().min_by(|a, b| a.1.total_cmp(&b.1)) {
        let work = format!("{}, {}", subject.name, subject.size);
        bench.bars.borrow_mut().push(Bar { work, peer: peer.to_owned(), speed: seconds / ours });
    }
    let mut ours_cells = [subject.name, subject.size, duration(ours), rate, share];
    if peers.is_empty() {
        print_line(std::mem::take(&mut ours_cells));
    }
    for &(peer, seconds) in peers {
        let peer_cells = [peer.to_owned(), duration(seconds), format!("{:.2}x", seconds / ours)];
        print_line(std::mem::take(&mut ours_cells).into_iter().chain(peer_cells));
    }
}

pub fn print_footnotes(bench: &Bench) {
    println!("\nTimes are medians. Speed is the peer's time over ours, so more than 1 means that ours is faster.");
    let footnotes =
        [bench.pytorch.footnote(), bench.cub.footnote(), bench.clblast.footnote(), bench.openblas.footnote()];
    for footnote in footnotes.into_iter().flatten() {
        println!("{footnote}");
    }
}

fn print_line(cells: impl IntoIterator<Item = String>) {
    let cells = cells.into_iter().chain(std::iter::repeat(String::new()));
    println!("|{}", cells.zip(COLUMNS).map(|(cell, (_, width))| format!(" {cell:width$} |")).collect::<String>());
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..1e-4 => format!("{:.2} us", seconds * 1e6),
        ..1e-2 => format!("{:.3} ms", seconds * 1e3),
        _ => format!("{:.1} ms", seconds * 1e3),
    }
}
