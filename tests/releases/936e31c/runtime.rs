//! Devices, buffers, launches, events and errors.

use super::support::{on_each_queue, opencl_device};
use cl_runtime::prelude::*;
use cl_runtime::{Context, Error, Platform, Resource, Result, Selector, info};

#[kernel]
fn gather(it: Item, from: &[u32], values: &[i32], out: &mut [i32]) {
    let i = it.global_id(0);
    out[i] = values[from[i] as usize];
}

const GATHER_LINE: u32 = line!() - 3;

#[kernel]
fn increment(it: NdItem, values: &mut [i32]) {
    values[it.global_id(0)] += 1;
}

struct Exactly(Device);

impl Selector for Exactly {
    fn score(&self, device: &Device) -> Option<u64> {
        (*device == self.0).then_some(1)
    }
}

#[test]
fn devices_are_chosen_and_queried() -> Result<()> {
    let device = opencl_device();
    assert!(Device::all().any(|other| other == device));
    assert!(Platform::all().any(|platform| platform == device.platform()));
    assert_eq!(Device::select(device.kind())?.kind(), device.kind());
    assert_eq!(Device::select(device.name())?.name(), device.name());
    assert!(Device::select(Aspect::Fp64)?.has(Aspect::Fp64));
    assert!(Device::select(|d: &Device| Some(d.global_memory()))?.global_memory() >= device.global_memory());
    assert_eq!(Device::select(Exactly(device.clone()))?, device);
    assert!(matches!(Device::select("no such device"), Err(Error::NoDevice { .. })));

    let units: u32 = device.info::<info::MaxComputeUnits>()?;
    assert_eq!(units as usize, device.compute_units());
    assert_eq!(device.platform().info::<info::platform::Name>()?, device.platform().name());

    let by_kind = Context::builder().platform(&device.platform()).kind(device.kind()).build()?;
    assert!(by_kind.devices().contains(&device));
    let context = Context::builder().devices([device.clone()]).build()?;
    assert_eq!(Queue::builder().context(&context).build()?.device(), &device);
    assert!(Queue::host().device().is_host());
    Ok(())
}

#[test]
fn buffers_are_read_written_and_split() {
    on_each_queue(|queue| {
        let mut values = queue.scratch(4)?;
        values.write(&[1, 2, 3, 4])?;
        values.set(0, 9)?;
        values.slice_mut(3..)?.fill(7)?;
        values.slice_mut(1..=1)?.copy_from(&queue.filled(1, 5)?)?;
        values.map_mut()?[2] += 10;
        let mut read = [0; 4];
        values.try_clone()?.read_into(&mut read)?;
        assert_eq!(read, [9, 5, 13, 7]);
        assert_eq!((values.map()?, values.get(2)?, values.len()), (&read[..], 13, 4));

        assert!(matches!(values.slice(2..9), Err(Error::OutOfRange { len: 4, .. })));
        assert!(matches!(values.write(&[1]), Err(Error::LengthMismatch { from: 1, to: 4, .. })));
        Ok(())
    });
}

#[test]
fn borrows_order_launches_across_queues_and_threads() -> Result<()> {
    let queue = Queue::builder().device(&opencl_device()).profiling(true).build()?;
    let mut values = queue.zeroed(4)?;
    let range = NdRange::new(4, 2);
    let first = queue.parallel_for(range, increment(&mut values))?;
    std::thread::scope(|scope| {
        scope.spawn(|| Queue::host().parallel_for(range, increment(&mut values)).unwrap());
    });
    let last = queue.parallel_for(range, increment(&mut values))?;
    pollster::block_on(async { last.await })?;
    queue.finish()?;
    assert_eq!(values.to_vec()?, [3; 4]);
    assert!(first.is_complete() && first.profile()?.duration().as_secs() < 60);

    let kernel = queue.build(&increment(&mut values))?;
    assert!(kernel.info::<info::kernel::WorkGroupSize>()? >= 2);
    let mut run = |&group: &usize| queue.parallel_for(NdRange::new(4, group), increment(&mut values));
    assert_eq!(queue.tune("a frozen program", &[2], &mut run)?, &2);
    Ok(())
}

#[test]
fn a_fault_marks_what_the_kernel_could_write() {
    on_each_queue(|queue| {
        let from = queue.buffer(&[0, 5])?;
        let values = queue.buffer(&[8])?;
        let mut out = queue.zeroed(2)?;
        let explanation = gather(&from, &values, &mut out).explain(2)?;
        assert!(explanation.remaining().any(|place| place == (file!(), GATHER_LINE)));

        let event = queue.parallel_for(2, gather(&from, &values, &mut out))?;
        assert!(matches!(event.wait(), Err(Error::Fault(fault)) if fault.work_item() == [1]));
        assert!(queue.finish().is_err() && queue.finish().is_ok());
        let mut copy = out.try_clone()?;
        assert!(out.to_vec().is_err() && copy.get(0).is_err() && values.get(0)? == 8);

        assert_eq!(out.take_fault()?.unwrap().line(), GATHER_LINE);
        assert_eq!(out.get(1)?, 0);
        copy.fill(1)?;
        assert_eq!(copy.to_vec()?, [1, 1]);
        Ok(())
    });
}

#[test]
fn a_launch_that_cannot_run_is_an_error() {
    on_each_queue(|queue| {
        let indices = queue.zeroed(4)?;
        let mut values = queue.zeroed(4)?;
        let uneven = queue.parallel_for(NdRange::new(4, 3), increment(&mut values));
        assert!(matches!(uneven, Err(Error::Indivisible { global: 4, local: 3, .. })));
        let huge = queue.parallel_for(NdRange::new(1 << 24, 1 << 24), increment(&mut values));
        assert!(matches!(huge, Err(Error::TooLarge { resource: Resource::GroupSize | Resource::GroupExtent, .. })));
        let flat = queue.parallel_for([2, 2], gather(&indices, &values.try_clone()?, &mut values));
        assert!(matches!(flat, Err(Error::Dimensions { given: 2, .. })));
        Ok(())
    });
}

#[test]
fn errors_work_with_those_of_std() {
    fn boxed(error: impl std::error::Error + Send + Sync + 'static) -> Result<(), Box<dyn std::error::Error>> {
        Err(error.into())
    }

    let error = boxed(Error::shape("blur", "the sides differ")).unwrap_err();
    assert!(error.to_string().contains("the sides differ") && error.is::<Error>());
}
