#![deny(warnings)]
use cl_runtime::prelude::*;

#[kernel]
pub fn double(_: Item, value: &mut u32) { *value *= { 2 } }

fn main() {}
