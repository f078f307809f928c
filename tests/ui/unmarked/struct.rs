use cl_runtime::prelude::*;

struct Pair {
    a: f32,
    b: f32,
}

#[device]
fn sum() -> f32 {
    let pair = Pair { a: 1.0, b: 2.0 };
    pair.a + pair.b
}

fn main() {}
