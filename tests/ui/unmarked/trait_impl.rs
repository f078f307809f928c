use cl_runtime::prelude::*;

#[device]
trait Shape {
    fn sides(&self) -> u32 {
        0
    }
}

struct Square;

impl Shape for Square {
    fn sides(&self) -> u32 {
        4
    }
}

fn main() {}
