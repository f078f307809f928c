use cl_runtime::prelude::*;

trait Shape {
    fn sides(&self) -> u32;
}

struct Square;

#[device]
impl Shape for Square {
    fn sides(&self) -> u32 {
        4
    }
}

fn main() {}
