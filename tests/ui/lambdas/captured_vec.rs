use cl_runtime::prelude::*;

fn launch(queue: &Queue, x: Vec<f32>, mut y: Buffer<f32>) {
    queue.parallel_for(4, lambda!(|it| y[it.global_id(0)] = x[0])).unwrap();
}

fn main() {}
