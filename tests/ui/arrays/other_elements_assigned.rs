use cl_array::prelude::*;

fn store(a: &mut Array<f32>, b: &Array<i32>) -> cl_runtime::Result<()> {
    a.assign(b * 2)
}

fn main() {}
