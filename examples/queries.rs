//! Typed queries: each query fixes the type of its answer, so there is no size to get wrong.

use cl_runtime::prelude::*;
use cl_runtime::{Result, info};

#[kernel]
fn square(it: Item, values: &mut [f32]) {
    let i = it.global_id(0);
    values[i] *= values[i];
}

fn main() -> Result<()> {
    for device in Device::all() {
        // Any other type on the left is a compile error.
        let units: u32 = device.info::<info::MaxComputeUnits>()?;
        let megahertz: u32 = device.info::<info::MaxClockFrequency>()?;
        let cache: u64 = device.info::<info::GlobalMemCacheSize>()?;
        let extents: Vec<usize> = device.info::<info::MaxWorkItemSizes>()?;
        let fused = device.info::<info::SingleFpConfig>()?.contains(info::FloatFlags::FMA);
        println!("{device}");
        println!("  {units} compute units at {megahertz} MHz, with {} KiB of cache", cache >> 10);
        println!("  groups of up to {extents:?}; fused multiply-add: {fused}");

        // A query that the driver is too old for is an error like any other.
        match device.info::<info::NumericVersion>() {
            Ok(version) => println!("  OpenCL {version}"),
            Err(_) => println!("  {}", device.info::<info::Version>()?),
        }

        let queue = Queue::builder().device(&device).build()?;
        let kernel = queue.build(&square(&mut queue.zeroed(0)?))?;
        let multiple = kernel.info::<info::kernel::PreferredWorkGroupSizeMultiple>()?;
        println!("  `square` runs best in groups that are a multiple of {multiple}");
    }

    let doubles = Device::all().filter(|device| device.has(Aspect::Fp64)).count();
    let images = Device::all().filter(|device| device.info::<info::ImageSupport>().unwrap_or(false)).count();
    println!("Of {} devices, {doubles} have f64 and {images} have images.", Device::all().count());
    println!("The most memory is on {}.", Device::select(|device: &Device| Some(device.global_memory()))?);
    Ok(())
}
