use cl_runtime::prelude::*;

#[kernel]
fn clear(y: &mut [f32]) {
    y[0] = 0.0;
}

fn launch(queue: &Queue, mut y: Buffer<f32>) {
    queue.parallel_for(1, clear(&mut y)).unwrap();
}

fn main() {}
