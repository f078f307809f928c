use cl_runtime::prelude::*;

struct Metres(f32);

#[device]
impl std::ops::Deref for Metres {
    type Target = f32;
    fn deref(&self) -> &f32 {
        &self.0
    }
}

fn main() {}
