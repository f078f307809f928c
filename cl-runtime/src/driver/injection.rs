//! Makes driver calls fail on purpose, and checks that every such failure gives an error or the right result.

use crate::prelude::*;
use crate::reduce::Sum;
use crate::{Context, Error, RawArguments, Result};
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::ops::Range;

thread_local! {
    static CALLS: Cell<usize> = const { Cell::new(0) };
    /// The numbers of the calls that fail.
    static DOOMED: RefCell<Range<usize>> = const { RefCell::new(0..0) };
    static FAILED: RefCell<BTreeSet<&'static str>> = const { RefCell::new(BTreeSet::new()) };
}

/// A code from no specification, as a vendor might return.
const STATUS: i32 = -9999;

/// The status to return in place of making the call, if it is to fail.
pub(super) fn failure(call: &'static str) -> Option<i32> {
    let number = CALLS.replace(CALLS.get() + 1);
    let doomed = DOOMED.with_borrow(|doomed| doomed.contains(&number));
    doomed.then(|| FAILED.with_borrow_mut(|failed| failed.insert(call))).map(|_| STATUS)
}

/// Runs `work` once for each driver call that it makes, failing `burst` calls from that one on. Returns their names.
fn fail_each_call(burst: usize, work: impl Fn() -> Result<()>) -> BTreeSet<&'static str> {
    for first in 0.. {
        CALLS.set(0);
        DOOMED.set(first..first + burst);
        let result = work();
        DOOMED.set(0..0);
        match result {
            Ok(()) if CALLS.get() <= first => break,
            Ok(()) => {}
            Err(Error::Driver { status, .. }) if status.code() == STATUS => {}
            Err(other) => panic!("failing call {first} led to: {other}"),
        }
    }
    FAILED.take()
}

fn opencl_device() -> Device {
    Device::best().ok().filter(|it| !it.is_host()).unwrap_or_else(|| Device::select(|_: &Device| Some(0)).unwrap())
}

fn fresh_queue() -> Result<Queue> {
    Queue::builder().context(&Context::builder().devices([opencl_device()]).build()?).profiling(true).build()
}

#[kernel]
fn add(it: Item, amounts: [u32; 2000], values: &mut [[u32; 3]]) {
    values[it.global_id(0)][1] += amounts[1999];
}

#[track_caller]
fn assert_covers(failed: &BTreeSet<&str>, calls: &[&str]) {
    assert!(calls.iter().all(|call| failed.contains(call)), "only {failed:?} failed");
}

#[test]
fn while_starting() {
    fresh_queue().unwrap();
    let failed = fail_each_call(1, || {
        let queue = fresh_queue()?;
        // The word keeps the disk cache out of it.
        let kernel = queue.build_raw("kernel void include(global uint* x) { *x += 1; }", "include", "")?;
        let mut values = queue.zeroed::<u32>(2048)?;
        // SAFETY: the kernel takes one buffer, and touches its first element.
        unsafe {
            let mut aligned = values.slice_mut(1024..)?;
            queue.launch_raw(NdRange::new(1, 1), &kernel, RawArguments::new().write(&mut aligned))?.profile()?;
        }
        let mut rows = queue.zeroed(1)?;
        queue.parallel_for(1, add([5; 2000], &mut rows))?;
        assert_eq!((values.get(1024)?, rows.get(0)?), (1, [0, 5, 0]));
        Ok(())
    });
    assert_covers(&failed, &["clCreateContext", "clCreateCommandQueue", "clCreateProgramWithSource"]);
    assert_covers(&failed, &["clBuildProgram", "clCreateKernel", "clCreateSubBuffer", "clGetEventProfilingInfo"]);
}

/// Goes on after each error, as a user might. A step that fails must leave the old values or a mark.
fn carry_on(queues: &[Queue; 4]) -> Result<()> {
    let mut values = queues[0].filled(4, [1, 0, 3])?;
    let mut copy = queues[2].buffer(&[[1, 0, 3]; 4])?;
    let mut expected = 0;
    let check = |buffer: &Slice<[u32; 3]>, expected| {
        assert!(buffer.to_vec().ok().is_none_or(|read| read == [[1, expected, 3]; 4]));
    };
    for queue in queues {
        if queue.parallel_for(4, add([1; 2000], &mut values)).is_ok() {
            expected += 1;
        }
    }
    check(&values, expected);
    let copied = copy.copy_from(&values).is_ok();
    check(&copy, if copied { expected } else { 0 });
    if values.fill([1, 20, 3]).is_ok() {
        expected = 20;
    }
    check(&values, expected);
    if values.write(&[[1, 30, 3]; 4]).is_ok() {
        expected = 30;
    }
    check(&values, expected);

    // A panic must be reported, whatever else goes wrong.
    queues[0].parallel_for(5, add([1; 2000], &mut values))?;
    assert!(values.to_vec().is_err() && queues[0].finish().is_err());
    Ok(())
}

#[test]
fn while_working() {
    let first = fresh_queue().unwrap();
    let beside = Queue::builder().context(first.context()).build().unwrap();
    let queues = [first, beside, fresh_queue().unwrap(), Queue::host()];
    carry_on(&queues).unwrap();
    for burst in [1, 2, 5, 1000] {
        let failed = fail_each_call(burst, || carry_on(&queues));
        assert_covers(&failed, &["clCreateBuffer", "clSetKernelArg", "clEnqueueNDRangeKernel", "clEnqueueCopyBuffer"]);
        assert_covers(&failed, &["clEnqueueReadBuffer", "clEnqueueWriteBuffer", "clWaitForEvents", "clGetEventInfo"]);
        for queue in &queues {
            let _ = queue.finish();
            let mut values = queue.zeroed(1).unwrap();
            queue.parallel_for(1, add([5; 2000], &mut values)).unwrap();
            assert_eq!(values.get(0).unwrap(), [0, 5, 0]);
        }
    }
}

#[kernel]
fn count(_: NdItem, mut total: Reducer<f32, Sum>) {
    total.combine(1.0);
}

/// So many groups take a second kernel, which can fail once the first is under way.
#[test]
fn while_summing_floats() {
    let queue = fresh_queue().unwrap();
    let count_groups = || {
        let mut total = queue.zeroed(1)?;
        let launched = queue.parallel_for(NdRange::new(1000, 1), count(&mut total));
        assert_eq!(total.get(0)?, if launched.is_ok() { 1000.0 } else { 0.0 });
        launched?.profile().map(drop)
    };
    count_groups().unwrap();
    let failed = fail_each_call(1, count_groups);
    assert_covers(&failed, &["clSetKernelArg", "clEnqueueNDRangeKernel", "clGetEventProfilingInfo"]);
}

#[kernel]
fn increment(it: Item, values: &mut [u32]) {
    values[it.global_id(0)] += 1;
}

/// The marker is enqueued after its launches, so it can fail once they are under way.
#[test]
fn while_launches_share_an_event() {
    let device = opencl_device().with_profile(|profile| profile.workarounds.share_events = true);
    let first = Queue::builder().device(&device).build().unwrap();
    let second = Queue::builder().context(first.context()).build().unwrap();
    let count_launches = || {
        let mut counter = first.zeroed(1)?;
        let mut launched = 0;
        for queue in [&first, &second] {
            let events = Vec::from_iter((0..12).filter_map(|_| queue.parallel_for(1, increment(&mut counter)).ok()));
            launched += events.len() as u32;
        }
        assert_eq!(counter.get(0)?, launched);
        Ok(())
    };
    count_launches().unwrap();
    assert_covers(&fail_each_call(1, count_launches), &["clEnqueueNDRangeKernel", "clEnqueueMarkerWithWaitList"]);
}
