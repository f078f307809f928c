use cl_runtime::prelude::*;

#[kernel]
fn wait(it: NdItem) {
    it.barrier();
}

fn launch(queue: &Queue) {
    queue.parallel_for(64usize, wait()).unwrap();
}

fn main() {}
