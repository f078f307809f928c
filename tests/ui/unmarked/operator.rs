use cl_runtime::prelude::*;

#[derive(Clone, Copy, DeviceType)]
struct Metres(f32);

impl std::ops::Add for Metres {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

#[device]
fn double(length: Metres) -> Metres {
    length + length
}

fn main() {}
