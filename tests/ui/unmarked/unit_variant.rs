use cl_runtime::prelude::*;

enum Mode {
    Fast,
}

#[device]
fn mode() -> Mode {
    Mode::Fast
}

fn main() {}
