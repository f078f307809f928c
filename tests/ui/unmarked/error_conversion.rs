use cl_runtime::prelude::*;

#[derive(Clone, Copy, DeviceType)]
struct Failure;

impl From<u32> for Failure {
    fn from(_: u32) -> Self {
        Self
    }
}

#[device]
fn check(outcome: Result<f32, u32>) -> Result<f32, Failure> {
    Ok(outcome? + 1.0)
}

fn main() {}
