use cl_runtime::prelude::*;

#[derive(Clone, Copy, DeviceType)]
struct Metres(f32);

#[device]
impl std::ops::Mul<f32> for Metres {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        Self(self.0 * factor)
    }
}

impl std::ops::Mul<f64> for Metres {
    type Output = Self;
    fn mul(self, _: f64) -> Self {
        Self(0.0)
    }
}

#[device]
fn double(length: Metres) -> Metres {
    length * 2.0
}

fn main() {}
