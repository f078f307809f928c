use cl_runtime::prelude::*;

#[device]
struct Ticks;

impl Iterator for Ticks {
    type Item = u32;
    fn next(&mut self) -> Option<u32> {
        None
    }
}

#[device]
fn run(ticks: Ticks) {
    for _ in ticks {}
}

fn main() {}
