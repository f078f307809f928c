use cl_runtime::prelude::*;

fn launch(queue: &Queue, y: Buffer<f32>) {
    queue.parallel_for(4, lambda!(|it| y[it.global_id(0)] = 0.0)).unwrap();
}

fn main() {}
