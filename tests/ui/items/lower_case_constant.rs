use cl_runtime::prelude::*;

#[allow(non_upper_case_globals)]
const limit: u32 = 4;

#[device]
fn is_limit(n: u32) -> bool {
    match n {
        limit => true,
        _ => false,
    }
}

fn main() {}
