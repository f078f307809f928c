use cl_runtime::prelude::*;
use num_traits::Float;

#[kernel]
fn roots<T: Float>(it: Item, y: &mut [T]) {
    y[it.global_id(0)] = y[it.global_id(0)].sqrt();
}

fn launch<T: Float + DeviceType>(queue: &Queue, y: &mut Buffer<T>) {
    queue.parallel_for(4, roots(y)).unwrap();
}

fn main() {}
