use cl_runtime::prelude::*;

#[kernel]
fn scale(it: Item, x: &[f32], y: &mut [f32]) {
    y[it.global_id(0)] = 2.0 * x[it.global_id(0)];
}

fn launch(queue: &Queue, x: Buffer<f32>, mut y: Buffer<f32>) {
    let launch = scale(&x, &mut y);
    drop(x);
    queue.parallel_for(4, launch).unwrap();
}

fn main() {}
