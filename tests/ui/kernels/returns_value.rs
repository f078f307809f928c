use cl_runtime::prelude::*;

#[kernel]
fn first(_it: Item, x: &[f32]) -> f32 {
    x[0]
}

fn launch(queue: &Queue, x: Buffer<f32>) {
    queue.parallel_for(1, first(&x)).unwrap();
}

fn main() {}
