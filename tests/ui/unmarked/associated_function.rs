use cl_runtime::prelude::*;

#[derive(Clone, Copy, DeviceType)]
struct Circle(f32);

impl Circle {
    fn unit() -> Self {
        Self(1.0)
    }
}

#[device]
fn radius() -> f32 {
    Circle::unit().0
}

fn main() {}
