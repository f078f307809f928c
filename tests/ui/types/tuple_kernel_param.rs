use cl_runtime::prelude::*;

#[derive(KernelParam)]
struct Samples<'a>(&'a [f32]);

#[kernel]
fn copy(it: Item, samples: Samples<'_>, y: &mut [f32]) {
    y[it.global_id(0)] = samples.0[0];
}

fn main() {}
