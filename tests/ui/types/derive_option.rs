use cl_runtime::prelude::*;

#[derive(Clone, Copy, DeviceType)]
#[device_type(packed)]
struct Id(u32);

fn upload(queue: &Queue) {
    queue.buffer(&[Id(0)]).unwrap();
}

fn main() {}
