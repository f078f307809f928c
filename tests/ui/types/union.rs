use cl_runtime::prelude::*;

#[derive(Clone, Copy, DeviceType)]
union Bits {
    float: f32,
    integer: u32,
}

fn upload(queue: &Queue, bits: &[Bits]) {
    queue.buffer(bits).unwrap();
}

fn main() {}
