use cl_runtime::prelude::*;

#[derive(Clone, Copy, DeviceType)]
struct Samples<'a> {
    values: &'a [f32],
}

fn main() {}
