use cl_runtime::prelude::*;

#[device]
struct Worker(NdItem);

#[kernel]
fn hold(it: NdItem) {
    let _worker = Worker(it);
}

fn main() {}
