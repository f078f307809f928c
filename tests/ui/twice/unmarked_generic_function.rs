use cl_runtime::prelude::*;

fn zero<T: Default>() -> T {
    T::default()
}

#[device]
fn origin() -> f32 {
    zero::<f32>()
}

fn main() {}
