use cl_array::prelude::*;

fn add(a: &Array<f32>, b: &Array<f64>) -> cl_runtime::Result<()> {
    (a + b).eval().map(drop)
}

fn main() {}
