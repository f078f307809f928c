//! Programs with a kernel of a given size.

/// What a kernel has many of.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Shape {
    /// Lines of loops, indexing, arithmetic, `match`, calls and iterators
    Lines,
    /// Arms of one `match`
    Arms,
    /// Terms of one sum
    Terms,
    /// Levels of functions, each of which has a branch and calls the next twice
    Levels,
}

const PRELUDE: &str = "\
#![allow(unused)]

use cl_runtime::prelude::*;

#[derive(Clone, Copy, DeviceType)]
struct Particle {
    position: [f32; 3],
    mass: f32,
    kind: u32,
}

#[device]
fn soften(distance: f32, radius: f32) -> f32 {
    1.0 / (distance * distance + radius * radius).sqrt()
}

#[kernel]
fn step(it: Item, dt: f32, particles: &[Particle], table: &[f32], out: &mut [f32]) {
    let i = it.global_id(0);
    let (mut energy, mut hash) = (0.0f32, i as u32);
";

/// `NTH` stands for the stage's number, so that no two stages compute the same.
const STAGE: &str = "\
    let p = particles[(i + NTH) % particles.len()];
    let mut force = [0.0f32; 3];
    for j in 0..table.len().min(NTH + 8) {
        let q = &particles[j];
        let dx = q.position[0] - p.position[0];
        let dy = q.position[1] - p.position[1];
        let pull = q.mass * soften(dx.hypot(dy), NTH.5);
        force[j % 3] += pull * table[j];
    }
    hash = (hash ^ p.kind).wrapping_mul(2_654_435_761) >> 3;
    let drag = match hash % 4 {
        0 => 0.25,
        1 | 2 => dt * NTH.0,
        _ => p.mass.max(1.0),
    };
    let speed: f32 = force.iter().map(|f| f * f).sum();
    if speed > drag && p.kind != NTH {
        energy += 0.5 * p.mass * speed - drag;
    }
    out[i] = energy.mul_add(dt, out[i]);
";

const MAIN: &str = r#"
fn main() -> cl_runtime::Result<()> {
    if std::env::args().any(|argument| argument == "source") {
        return step::source().map(drop);
    }
    let queue = Queue::new()?;
    let particle = |i: u32| Particle { position: [i as f32, 1.0, 2.0], mass: 1.5, kind: i };
    let particles = queue.buffer(&Vec::from_iter((0..ITEMS).map(particle)))?;
    let table = queue.filled(ITEMS as usize, 0.5)?;
    let mut out = queue.zeroed(ITEMS as usize)?;
    queue.parallel_for(out.len(), step(0.01, &particles, &table, &mut out))?;
    assert!(out.to_vec()?.iter().all(|value| value.is_finite()));
    Ok(())
}
"#;

/// Few, so that running the kernel takes little of the time.
const ITEMS: u32 = 32;

impl Shape {
    pub fn sizes(self) -> [usize; 2] {
        match self {
            Self::Lines => [200, 2000],
            Self::Arms => [30, 300],
            Self::Terms => [100, 1000],
            Self::Levels => [10, 20],
        }
    }

    /// With the argument `source` it turns its kernel into OpenCL C, and otherwise it launches it.
    pub fn program(self, size: usize) -> String {
        let (body, functions) = match self {
            Self::Lines => (each(size / STAGE.lines().count(), STAGE), String::new()),
            Self::Arms => {
                let arms = each(size, "NTH => dt * NTH.5 + table[(i + NTH) % table.len()] * (dt - NTH.25).abs(),\n");
                (format!("energy = match particles[i].kind {{\n{arms}_ => 0.0,\n}};\n"), String::new())
            }
            Self::Terms => {
                let terms = each(size, "\n + NTH.5 * x * (y - NTH.25)");
                (format!("let (x, y) = (table[i], particles[i].mass);\nenergy = x{terms};\n"), String::new())
            }
            Self::Levels => (format!("energy = level{size}(table[i], i, table);\n"), levels(size)),
        };
        format!("{PRELUDE}{body}out[i] += energy;\n}}\n{functions}\nconst ITEMS: u32 = {ITEMS};\n{MAIN}")
    }
}

/// The text once for each number from 1 to `count`.
fn each(count: usize, text: &str) -> String {
    (1..=count).map(|nth| text.replace("NTH", &nth.to_string())).collect()
}

fn levels(count: usize) -> String {
    let head = |level| format!("#[device]\nfn level{level}(x: f32, i: usize, table: &[f32]) -> f32");
    let mut functions = format!("{} {{ 0.5 * x + table[i] }}\n", head(0));
    for level in 1..=count {
        let next = format!("level{}", level - 1);
        functions += &format!(
            "{} {{
                let first = {next}(x, i, table);
                let moved = if first > 0.{level} {{ first * 0.5 }} else {{ first + 0.25 }};
                {next}(moved, i, table)
            }}\n",
            head(level)
        );
    }
    functions
}
