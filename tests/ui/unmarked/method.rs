use cl_runtime::prelude::*;

#[derive(Clone, Copy, DeviceType)]
struct Circle(f32);

impl Circle {
    fn radius(self) -> f32 {
        self.0
    }
}

#[device]
fn diameter(circle: Circle) -> f32 {
    2.0 * circle.radius()
}

fn main() {}
