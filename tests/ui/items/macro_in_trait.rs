use cl_runtime::prelude::*;

macro_rules! sides {
    () => {
        const SIDES: u32;
    };
}

#[device]
trait Shape {
    sides!();
}

fn main() {}
