use cl_runtime::prelude::*;

#[kernel]
fn scale(it: Item, x: &[f32], y: &mut [f32]) {
    y[it.global_id(0)] = 2.0 * x[it.global_id(0)];
}

fn launch(queue: &Queue, x: Buffer<f32>, y: Buffer<f32>) {
    queue.parallel_for(4, scale(&x, &y)).unwrap();
}

fn main() {}
