use cl_runtime::prelude::*;

#[derive(KernelParam)]
struct Samples<'a> {
    values: &'a [f32],
    weights: Vec<f32>,
}

fn main() {}
