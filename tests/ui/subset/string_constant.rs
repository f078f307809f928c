use cl_runtime::prelude::*;

const NAME: String = String::new();

#[device]
fn name() {
    let _name = NAME;
}

fn main() {}
