use cl_runtime::prelude::*;

#[derive(KernelParam)]
struct Output<'a> {
    values: &'a mut [f32],
}

#[kernel]
fn hold(it: NdItem, output: Output) {
    let first = &mut output.values[0];
    it.barrier();
    *first = 1.0;
}

fn main() {}
