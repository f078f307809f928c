use cl_runtime::prelude::*;

#[kernel]
fn greet(_it: Item, name: &str) {
    println!("{name}");
}

fn main() {}
