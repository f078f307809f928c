use cl_runtime::prelude::*;
use std::sync::atomic::Ordering;

#[kernel]
fn count(_: Item, total: &Atomic<u32>) {
    total.fetch_add(1, Ordering::SeqCst);
}

fn main() {}
