use cl_runtime::prelude::*;

#[derive(Clone, Copy, DeviceType)]
enum Edge {
    Clamp,
    Wrap,
}

#[device]
fn index(edge: Edge, i: usize) -> usize {
    match edge {
        Edge::Clamp => i.min(7),
    }
}

fn main() {}
