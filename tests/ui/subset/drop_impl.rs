use cl_runtime::prelude::*;

struct Guard;

#[device]
impl Drop for Guard {
    fn drop(&mut self) {}
}

fn main() {}
