use crate::kernels::*;
use crate::support::*;
use cl_runtime::prelude::*;
use pollster::block_on;
use std::time::Duration;

#[test]
fn a_launch_completes_without_being_waited_for() {
    let queue = queue();
    let mut out = queue.zeroed(4).unwrap();
    let event = queue.parallel_for(4, fill(3, &mut out)).unwrap();
    while !event.is_complete() {
        std::thread::yield_now();
    }
    assert_eq!(out.to_vec().unwrap(), [3; 4]);
}

#[test]
fn events_can_be_awaited_in_any_order() {
    let queue = queue();
    let source = queue.buffer(&[7]).unwrap();
    let (mut out, mut empty) = (queue.zeroed(1).unwrap(), queue.zeroed(0).unwrap());
    block_on(async {
        for _ in 0..3 {
            let slow = queue.parallel_for(1, slow_copy(rounds(&queue), &source, &mut out)).unwrap();
            let faulty = queue.parallel_for(1, fill(1, &mut empty)).unwrap();
            refused(faulty.await, &["out of bounds"]);
            slow.clone().await.unwrap();
            assert!(slow.is_complete());
        }
    });
    assert_eq!(out.get(0).unwrap(), 7);
}

#[test]
fn several_threads_can_await_one_event() {
    let queue = queue();
    let (source, mut out) = (queue.buffer(&[7]).unwrap(), queue.zeroed(1).unwrap());
    let event = queue.parallel_for(1, slow_copy(rounds(&queue), &source, &mut out)).unwrap();
    let threads = [(); 4].map(|()| event.clone().into_future()).map(|it| std::thread::spawn(|| block_on(it)));
    assert!(threads.into_iter().all(|thread| thread.join().unwrap().is_ok()));
}

#[test]
fn a_profiling_queue_times_its_launches() {
    let queue = Queue::builder().profiling(true).build().unwrap();
    let (source, mut out) = (queue.buffer(&[7]).unwrap(), queue.zeroed(1).unwrap());
    let mut launch = |queue: &Queue, n| queue.parallel_for(n, slow_copy(rounds(queue), &source, &mut out)).unwrap();
    let [first, second] = [launch(&queue, 1), launch(&queue, 1)].map(|event| event.profile().unwrap());
    assert!([first.queued, first.started, first.ended, second.ended].is_sorted(), "{first:?} {second:?}");
    assert!(first.duration() > Duration::ZERO);
    assert_eq!(launch(&queue, 0).profile().unwrap().duration(), Duration::ZERO);
    refused(launch(&Queue::new().unwrap(), 1).profile(), &["profiling(true)"]);
}
