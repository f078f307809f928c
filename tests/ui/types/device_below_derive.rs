use cl_runtime::prelude::*;

#[derive(Clone, Copy, PartialEq, DeviceType)]
#[device]
struct Id(u32);

#[kernel]
fn clear(it: Item, ids: &mut [Id]) {
    ids[it.global_id(0)] = Id(0);
}

fn main() {}
