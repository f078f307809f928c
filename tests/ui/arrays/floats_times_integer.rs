use cl_array::prelude::*;

fn double(a: &Array<f32>) -> cl_runtime::Result<()> {
    (a * 2).eval().map(drop)
}

fn main() {}
