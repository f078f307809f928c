use cl_runtime::prelude::*;

#[device]
struct Guard(u32);

impl Drop for Guard {
    fn drop(&mut self) {}
}

fn main() {}
