use cl_runtime::prelude::*;

fn operation(mut calls: u32) -> impl DeviceClosure {
    closure!(|x: f32| {
        calls += 1;
        x
    })
}

fn main() {}
