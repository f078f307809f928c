use cl_runtime::prelude::*;

#[derive(Copy, DeviceType)]
struct Generation(u32);

#[device]
impl Clone for Generation {
    fn clone(&self) -> Self {
        Self(self.0 + 1)
    }
}

fn main() {}
