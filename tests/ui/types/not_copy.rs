use cl_runtime::prelude::*;

#[derive(DeviceType)]
struct Point {
    x: f32,
}

fn main() {}
