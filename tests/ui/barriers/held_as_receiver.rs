use cl_runtime::prelude::*;

#[derive(Clone, Copy, DeviceType)]
struct Counter(u32);

#[device]
impl Counter {
    fn bump(&mut self, it: NdItem) {
        it.barrier();
        self.0 += 1;
    }
}

#[kernel]
fn hold(it: NdItem, counters: &mut [Counter]) {
    counters[0].bump(it);
}

fn main() {}
