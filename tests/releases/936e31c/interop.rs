//! Hand-written OpenCL C, the handles of `ocl`, and `half::f16`.

use super::support::{on_each_queue, opencl_device};
use cl_runtime::prelude::*;
use cl_runtime::{Context, RawArguments, Result};
use half::f16;

const SOURCE: &str = "
kernel void scale(int factor, global const int* from, global int* to, local int* tile) {
    tile[get_local_id(0)] = factor * from[get_global_id(0)];
    to[get_global_id(0)] = tile[get_local_id(0)] + OFFSET;
}";

#[test]
fn opencl_c_runs_on_the_same_buffers() -> Result<()> {
    let queue = Queue::builder().device(&opencl_device()).build()?;
    let kernel = queue.build_raw(SOURCE, "scale", "-DOFFSET=1")?;
    let from = queue.buffer(&[1, 2])?;
    let mut to = queue.zeroed::<i32>(2)?;
    let arguments = RawArguments::new().value(10).read(&from).write(&mut to).local::<i32>(2);
    // SAFETY: the arguments are those of the kernel, which stays inside them.
    unsafe { queue.launch_raw(NdRange::new(2, 2), &kernel, arguments) }?;
    assert_eq!(to.to_vec()?, [11, 21]);
    Ok(())
}

#[test]
fn handles_go_to_ocl_and_back() -> Result<()> {
    let device = opencl_device();
    let their_device: ocl::Device = device.to_ocl()?;
    assert_eq!(Device::from_ocl(their_device)?, device);
    assert_eq!(device.platform().to_ocl()?.name().unwrap(), device.platform().name());

    let first = Queue::builder().device(&device).build()?;
    let context = Context::from_ocl(first.context().to_ocl()?.as_core())?;
    let queue = Queue::from_ocl(&context, &first.to_ocl()?)?;
    let mut values = queue.buffer(&[3u32, 4])?;
    // SAFETY: nothing else uses the memory while the second buffer reads it.
    let again = unsafe { Buffer::<u32>::from_ocl(&queue, &values.to_ocl(&queue)?) }?;
    assert_eq!(again.to_vec()?, [3, 4]);
    Ok(())
}

#[test]
fn halves_are_stored_and_converted() {
    on_each_queue(|queue| {
        let mut values = queue.buffer(&[f16::from_f32(1.5)])?;
        let launch =
            lambda!(|_| values[0] = f16::from_bits(f16::from_f32(2.0 * values[0].to_f32()).to_bits() | 0x8000));
        queue.parallel_for(1, launch)?;
        assert_eq!(values.map()?, [f16::from_f32(-3.0)]);
        Ok(())
    });
}
