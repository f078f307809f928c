//! Runs of brief launches that share events, as they do on NVIDIA's driver.

use crate::kernels::*;
use crate::support::*;
use cl_runtime::prelude::*;
use cl_runtime::{Event, QueueBuilder};
use std::sync::LazyLock;

/// Longer than the launches that keep their own events and two batches together.
const RUN: u32 = 100;

fn sharing_queue() -> QueueBuilder {
    static DEVICE: LazyLock<Device> =
        LazyLock::new(|| opencl_device().with_profile(|profile| profile.workarounds.share_events = true));
    Queue::builder().device(&DEVICE)
}

fn run_of_additions(queue: &Queue, values: &mut Slice<u32>) -> Vec<Event> {
    (0..RUN).map(|_| queue.parallel_for(values.len(), add(1, values)).unwrap()).collect()
}

#[test]
fn the_last_launch_of_a_run_can_be_waited_for_in_every_way() {
    let queue = sharing_queue().build().unwrap();
    let mut values = queue.zeroed(4).unwrap();
    let mut last_of_a_run = || run_of_additions(&queue, &mut values).pop().unwrap();
    last_of_a_run().wait().unwrap();
    pollster::block_on(last_of_a_run()).unwrap();
    let polled = last_of_a_run();
    while !polled.is_complete() {
        std::thread::yield_now();
    }
    last_of_a_run();
    queue.finish().unwrap();
    last_of_a_run();
    assert_eq!(values.to_vec().unwrap(), [5 * RUN; 4]);
}

#[test]
fn another_queue_waits_for_a_batch_that_is_still_open() {
    let first = sharing_queue().build().unwrap();
    let second = sharing_queue().context(first.context()).build().unwrap();
    let (source, mut values) = (first.buffer(&[7]).unwrap(), first.zeroed(1).unwrap());
    first.parallel_for(1, slow_copy(rounds(&first), &source, &mut values)).unwrap();
    for queue in [&first, &second, &first, &second] {
        run_of_additions(queue, &mut values);
    }
    assert_eq!(values.get(0).unwrap(), 7 + 4 * RUN);
}

#[test]
fn a_fault_belongs_to_its_own_launch_and_not_to_the_batch() {
    let queue = sharing_queue().build().unwrap();
    let values = queue.buffer(&[10, 20]).unwrap();
    let (inside, outside) = (queue.buffer(&[1]).unwrap(), queue.buffer(&[2]).unwrap());
    let mut outputs = Vec::from_iter((0..RUN).map(|_| queue.zeroed(1).unwrap()));
    let is_faulty = |launch: usize| launch % 13 == 12;
    let mut events = Vec::new();
    for (launch, out) in outputs.iter_mut().enumerate() {
        let indices = if is_faulty(launch) { &outside } else { &inside };
        events.push(queue.parallel_for(1, gather(indices, &values, out)).unwrap());
    }
    for (launch, (event, out)) in events.iter().zip(&outputs).enumerate() {
        assert_eq!(event.wait().is_err(), is_faulty(launch));
        assert_eq!(out.get(0).ok(), (!is_faulty(launch)).then_some(20));
    }
}

#[test]
fn a_profiling_queue_still_times_each_launch() {
    let queue = sharing_queue().profiling(true).build().unwrap();
    let events = run_of_additions(&queue, &mut queue.zeroed(4).unwrap());
    let profiles = events.iter().map(|event| event.profile().unwrap());
    assert!(profiles.flat_map(|profile| [profile.started, profile.ended]).is_sorted());
}

/// Runs in a process of its own, because calls that `ocl` makes do not take turns as Oclgrind needs.
#[test]
fn only_brief_launches_on_a_queue_of_our_own_share_events() {
    Scenario::new(|| {
        let count_events = |launches: &[Event]| {
            let mut events = Vec::from_iter(launches.iter().map(|launch| launch.to_ocl().unwrap()));
            events.dedup();
            events.len()
        };
        let queue = sharing_queue().build().unwrap();
        let (source, mut values) = (queue.buffer(&[7]).unwrap(), queue.zeroed(1).unwrap());
        let mut launches = run_of_additions(&queue, &mut values);
        // Eight events of their own, and three batches.
        assert_eq!(count_events(&launches), 11);

        launches = run_of_additions(&queue, &mut values);
        launches.extend((0..RUN).map(|_| queue.parallel_for(1, slow_copy(1, &source, &mut values)).unwrap()));
        assert_eq!(count_events(&launches), 11 + RUN as usize);

        launches = run_of_additions(&queue, &mut values);
        queue.to_ocl().unwrap();
        launches.extend(run_of_additions(&queue, &mut values));
        assert_eq!(count_events(&launches), 11 + RUN as usize);
        assert_eq!(values.get(0).unwrap(), 7 + 2 * RUN);
    })
    .run(|command| command);
}
