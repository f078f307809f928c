//! Contexts from devices, or from a platform and a kind of device, with no list of properties to cast or terminate.

use cl_runtime::prelude::*;
use cl_runtime::{Context, Result};

#[kernel]
fn double(it: Item, values: &mut [u32]) {
    values[it.global_id(0)] *= 2;
}

fn main() -> Result<()> {
    let device = Device::best()?;
    let from_devices = Context::builder().devices([device.clone()]).build()?;
    let from_kind = Context::builder().platform(&device.platform()).kind(device.kind()).build()?;

    // A buffer is not tied to a context: it moves to whichever one uses it.
    let mut values = Queue::new()?.buffer(&[1, 2, 3])?;
    for context in [from_devices, from_kind] {
        println!("a context on {}", context.platform());
        for device in context.devices() {
            let queue = Queue::builder().context(&context).device(device).build()?;
            queue.parallel_for(values.len(), double(&mut values))?;
            println!("  {device} gave {:?}", values.to_vec()?);
        }
    }
    Ok(())
}
