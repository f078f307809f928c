use cl_runtime::prelude::*;

#[device]
struct Guard<T>(T);

impl<T> Drop for Guard<T> {
    fn drop(&mut self) {}
}

fn main() {}
