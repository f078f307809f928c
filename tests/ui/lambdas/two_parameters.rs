use cl_runtime::prelude::*;

fn launch(queue: &Queue) {
    queue.parallel_for([2, 2], lambda!(|i, j| assert!(i < j))).unwrap();
}

fn main() {}
