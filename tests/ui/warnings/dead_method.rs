use cl_runtime::prelude::*;

struct Circle(f32);

#[device]
#[deny(dead_code)]
impl Circle {
    fn radius(&self) -> f32 {
        self.0
    }
}

fn main() {}
