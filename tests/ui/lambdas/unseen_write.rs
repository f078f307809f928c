use cl_runtime::prelude::*;

#[derive(Clone, Copy, DeviceType)]
struct Counter(u32);

#[device]
impl Counter {
    fn bump(&mut self) {
        self.0 += 1;
    }
}

fn launch(queue: &Queue, counters: Buffer<Counter>) {
    queue.parallel_for(4, lambda!(|it| counters[it.global_id(0)].bump())).unwrap();
}

fn main() {}
