use cl_runtime::prelude::*;

struct Grid;

#[device]
impl Grid {
    fn sides() -> impl Iterator<Item = u32> {
        0..4
    }
}

fn main() {}
