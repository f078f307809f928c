use cl_runtime::prelude::*;

#[device]
fn same(it: NdItem) -> NdItem {
    it
}

fn main() {}
