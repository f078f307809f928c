use cl_runtime::prelude::*;

#[derive(Clone, DeviceType)]
struct Node {
    value: f32,
    next: Option<Box<Node>>,
}

#[kernel]
fn values(it: Item, nodes: &[Node], y: &mut [f32]) {
    y[it.global_id(0)] = nodes[it.global_id(0)].value;
}

fn main() {}
