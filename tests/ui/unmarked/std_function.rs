use cl_runtime::prelude::*;

#[device]
fn stop() {
    std::thread::yield_now();
}

fn main() {}
