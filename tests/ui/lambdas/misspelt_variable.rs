use cl_runtime::prelude::*;

fn launch(queue: &Queue, gain: f32, mut y: Buffer<f32>) {
    queue.parallel_for(4, lambda!(|it| y[it.global_id(0)] = gain * gian)).unwrap();
}

fn main() {}
