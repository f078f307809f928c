use cl_runtime::prelude::*;

struct Circle(f32);

impl Circle {
    #[device]
    fn radius(&self) -> f32 {
        self.0
    }
}

fn main() {}
