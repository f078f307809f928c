use cl_runtime::prelude::*;

#[derive(Clone, Copy, DeviceType)]
struct Metres(f32);

#[allow(non_snake_case)]
fn Feet(length: f32) -> Metres {
    Metres(0.3048 * length)
}

#[device]
fn yard() -> Metres {
    Feet(3.0)
}

fn main() {}
