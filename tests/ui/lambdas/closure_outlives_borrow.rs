use cl_runtime::prelude::*;

#[kernel]
fn tabulate(it: Item, f: impl Fn(usize) -> f32, out: &mut [f32]) {
    out[it.global_id(0)] = f(it.global_id(0));
}

fn run(queue: &Queue, mut table: Buffer<f32>, mut out: Buffer<f32>) {
    let launch = tabulate(closure!(|i: usize| table[i]), &mut out);
    table.fill(0.0).unwrap();
    queue.parallel_for(1, launch).unwrap();
}

fn main() {}
