use cl_runtime::prelude::*;

#[derive(Clone, Copy, DeviceType)]
enum Nothing {}

fn main() {}
