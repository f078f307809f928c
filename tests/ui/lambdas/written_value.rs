use cl_runtime::prelude::*;

fn launch(queue: &Queue, x: Buffer<f32>, mut total: f32) {
    queue.parallel_for(4, lambda!(|it| total += x[it.global_id(0)])).unwrap();
}

fn main() {}
