use cl_runtime::prelude::*;

#[deny(unused_variables)]
fn launch(queue: &Queue, mut y: Buffer<f32>) {
    queue.parallel_for(1, lambda!(|it| y[0] = 0.0)).unwrap();
}

fn main() {}
