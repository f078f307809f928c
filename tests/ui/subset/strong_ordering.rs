use cl_runtime::prelude::*;

#[kernel]
fn count(_: Item, total: &Atomic<u32>) {
    total.fetch_add(1, std::sync::atomic::Ordering::SeqCst);
}

fn main() {}
