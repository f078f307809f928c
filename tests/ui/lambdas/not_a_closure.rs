use cl_runtime::prelude::*;

fn launch(queue: &Queue, mut y: Buffer<f32>) {
    queue.parallel_for(4, lambda!(y[0] = 1.0)).unwrap();
}

fn main() {}
