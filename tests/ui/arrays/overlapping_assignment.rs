use cl_array::prelude::*;

fn shift(a: &mut Array<f32>) -> cl_runtime::Result<()> {
    a.slice_mut(s![1..])?.assign(a.slice(s![..-1])? * 2.0)
}

fn main() {}
