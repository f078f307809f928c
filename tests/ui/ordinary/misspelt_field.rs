use cl_runtime::prelude::*;

#[derive(Clone, Copy, DeviceType)]
struct Point {
    x: f32,
}

#[device]
fn right(p: Point) -> f32 {
    p.z + 1.0
}

fn main() {}
