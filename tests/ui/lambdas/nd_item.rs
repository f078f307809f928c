use cl_runtime::prelude::*;

fn launch(queue: &Queue) {
    queue.parallel_for(NdRange::new(4, 2), lambda!(|it: NdItem| it.barrier())).unwrap();
}

fn main() {}
