use cl_runtime::prelude::*;

#[derive(Clone, Copy, PartialEq, DeviceType)]
struct Id(u32);

#[device]
fn same(a: Id, b: Id) -> bool {
    a == b
}

fn main() {}
