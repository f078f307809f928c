use cl_runtime::prelude::*;

#[kernel]
struct Filter;

fn main() {}
