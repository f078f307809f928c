use cl_runtime::prelude::*;

#[device]
fn length(text: String) -> usize {
    text.len()
}

fn main() {}
