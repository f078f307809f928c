use cl_runtime::prelude::*;

#[device]
fn count(x: &[f32]) -> usize {
    let all: Vec<_> = x.iter().collect();
    all.len()
}

fn main() {}
