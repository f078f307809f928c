use cl_runtime::prelude::*;

#[kernel]
fn update(it: Item, f: impl Fn(f32) -> f32, y: &mut [f32]) {
    y[it.global_id(0)] = f(1.0);
}

fn launch(queue: &Queue, mut y: Buffer<f32>) {
    queue.parallel_for(4, update(|x: f32| x + 1.0, &mut y)).unwrap();
}

fn main() {}
