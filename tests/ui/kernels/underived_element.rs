use cl_runtime::prelude::*;

#[derive(Clone, Copy)]
struct Point {
    x: f32,
}

#[kernel]
fn clear(it: Item, points: &mut [Point]) {
    points[it.global_id(0)].x = 0.0;
}

fn main() {}
