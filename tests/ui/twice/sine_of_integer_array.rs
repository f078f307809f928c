use cl_array::prelude::*;

fn sine(a: &Array<i32>) -> cl_runtime::Result<()> {
    a.sin().eval().map(drop)
}

fn main() {}
