use cl_runtime::prelude::*;

#[derive(Clone, Copy, DeviceType)]
struct Node<'a> {
    value: f32,
    next: Option<&'a Node<'a>>,
}

fn main() {}
