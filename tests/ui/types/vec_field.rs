use cl_runtime::prelude::*;

#[derive(Clone, DeviceType)]
struct Path {
    points: Vec<f32>,
    length: f32,
}

#[kernel]
fn lengths(it: Item, paths: &[Path], y: &mut [f32]) {
    y[it.global_id(0)] = paths[it.global_id(0)].length;
}

fn upload(queue: &Queue, paths: &[Path]) {
    queue.buffer(paths).unwrap();
}

fn main() {}
