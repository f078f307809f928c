use cl_runtime::prelude::*;

struct Circle;

macro_rules! sides {
    () => {
        const SIDES: u32 = 0;
    };
}

#[device]
impl Circle {
    sides!();
}

fn main() {}
