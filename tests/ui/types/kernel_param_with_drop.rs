use cl_runtime::prelude::*;

#[derive(KernelParam)]
struct Samples<'a> {
    values: &'a [f32],
}

impl Drop for Samples<'_> {
    fn drop(&mut self) {}
}

fn main() {}
