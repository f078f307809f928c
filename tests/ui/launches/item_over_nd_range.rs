use cl_runtime::prelude::*;

#[kernel]
fn scale(it: Item, x: &[f32], y: &mut [f32]) {
    y[it.global_id(0)] = 2.0 * x[it.global_id(0)];
}

fn launch(queue: &Queue, x: Buffer<f32>, mut y: Buffer<f32>) {
    queue.parallel_for(NdRange::new(64, 8), scale(&x, &mut y)).unwrap();
}

fn main() {}
