use cl_runtime::prelude::*;

#[device]
fn later() {
    let _future = async { 1.0 };
}

fn main() {}
