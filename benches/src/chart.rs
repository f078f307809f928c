//! A chart of a run: a bar for each row, which shows its speed against the fastest peer.

use std::path::Path;
use svg::Document;
use svg::node::element::{Line, Rectangle, Text};

pub struct Bar {
    pub work: String,
    pub peer: String,
    /// The peer's time over ours.
    pub speed: f64,
}

const WIDTH: f64 = 860.0;
const ROW_HEIGHT: f64 = 18.0;
const TOP: f64 = 56.0;
/// Where a bar of 1x would lie, and the length that stands for a factor of two.
const LEVEL: f64 = 470.0;
const DOUBLING: f64 = 80.0;
/// Longer bars are cut off.
const MOST_DOUBLINGS: i32 = 2;

fn position(speed: f64) -> f64 {
    (LEVEL + DOUBLING * speed.log2().clamp(f64::from(-MOST_DOUBLINGS), f64::from(MOST_DOUBLINGS))).round()
}

fn label(text: String, x: f64, y: f64, anchor: &str) -> Text {
    Text::new(text).set("x", x).set("y", y).set("text-anchor", anchor)
}

pub fn save(path: &Path, device: &str, bars: &[Bar]) -> std::io::Result<()> {
    let bottom = TOP + ROW_HEIGHT * bars.len() as f64;
    let mut chart = Document::new()
        .set("viewBox", (0.0, 0.0, WIDTH, bottom + ROW_HEIGHT))
        .set("font-family", "sans-serif")
        .set("font-size", 12)
        .add(Rectangle::new().set("width", "100%").set("height", "100%").set("fill", "white"))
        .add(label(format!("Speed against the fastest peer on {device}"), WIDTH / 2.0, 22.0, "middle"));
    for speed in (-MOST_DOUBLINGS..=MOST_DOUBLINGS).map(|doublings| 2f64.powi(doublings)) {
        let x = position(speed);
        let rule = Line::new().set("x1", x).set("x2", x).set("y1", TOP).set("y2", bottom).set("stroke", "lightgrey");
        chart = chart.add(rule).add(label(format!("{speed}x"), x, TOP - 6.0, "middle"));
    }
    for (row, Bar { work, peer, speed }) in bars.iter().enumerate() {
        let (top, end) = (TOP + ROW_HEIGHT * row as f64, position(*speed));
        let bar = Rectangle::new()
            .set("x", end.min(LEVEL))
            .set("y", top + 3.0)
            .set("width", (end - LEVEL).abs().max(1.0))
            .set("height", ROW_HEIGHT - 6.0)
            .set("fill", if *speed < 1.0 { "darkorange" } else { "steelblue" });
        chart = chart.add(bar).add(label(work.clone(), position(0.0) - 10.0, top + 13.0, "end")).add(label(
            format!("{speed:.2}x {peer}"),
            position(f64::INFINITY) + 10.0,
            top + 13.0,
            "start",
        ));
    }
    svg::save(path, &chart)
}
