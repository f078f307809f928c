use cl_runtime::prelude::*;

fn operation() -> impl DeviceClosure {
    closure!(|x| x + 1.0)
}

fn main() {}
