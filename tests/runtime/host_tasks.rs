//! Functions that run on the host between launches.

use crate::kernels::*;
use crate::support::*;
use std::sync::mpsc::channel;
use std::thread::sleep;
use std::time::Duration;

/// Long enough for another thread to start waiting. The tests pass without it, but would show less.
const A_WHILE: Duration = Duration::from_millis(200);

#[test]
fn a_task_is_ordered_by_its_borrows_on_any_queue() {
    for (first, second) in assorted_queues().into_iter().zip(assorted_queues().into_iter().rev()) {
        let (mut x, mut y) = (first.buffer(&[1u32, 2, 3, 4]).unwrap(), second.zeroed::<u32>(4).unwrap());
        for _ in 0..3 {
            first.parallel_for(4, add(10, &mut x)).unwrap();
            second.parallel_for(2, add(100, &mut x.slice_mut(2..).unwrap())).unwrap();
            let accumulate = |(x, y): (&[u32], &mut [u32])| y.iter_mut().zip(x).for_each(|(y, x)| *y += x);
            first.host_task((&x, &mut y), accumulate).unwrap();
            second.host_task(&mut y, |y| y.reverse()).unwrap();
            second.parallel_for(4, add(1, &mut y)).unwrap();
        }
        assert_eq!(y.to_vec().unwrap(), [472, 471, 270, 269]);
    }
}

#[test]
fn the_caller_and_other_launches_go_on_while_a_task_waits() {
    let queue = queue();
    let (mut read, mut other) = (queue.buffer(&[5u32]).unwrap(), queue.buffer(&[0u32]).unwrap());
    let ((open, gate), (report, reported)) = (channel(), channel());
    let task = queue.host_task(&read, move |read| report.send(gate.recv().map(|()| read[0])).unwrap()).unwrap();
    queue.parallel_for(1, add(1, &mut other)).unwrap();
    assert_eq!((other.get(0).unwrap(), read.get(0).unwrap(), task.is_complete()), (1, 5, false));

    std::thread::scope(|scope| {
        scope.spawn(|| pollster::block_on(task.clone()).unwrap());
        scope.spawn(|| read.fill(9).unwrap());
        open.send(()).unwrap();
    });
    assert_eq!((reported.recv().unwrap(), read.get(0).unwrap(), task.is_complete()), (Ok(5), 9, true));
}

#[test]
fn a_panic_marks_what_the_task_could_write() {
    let queue = queue();
    let (mut x, mut y) = (queue.buffer(&[1u32, 2]).unwrap(), queue.buffer(&[3u32, 4]).unwrap());
    let task = queue.host_task(&mut x, |x| assert!(x[0] > 1, "too small: {}", x[0])).unwrap();
    let later = queue.host_task((&x, &mut y), |(_, y)| y.fill(0)).unwrap();
    for outcome in [task.wait(), later.wait(), y.to_vec().map(drop), queue.finish()] {
        refused(outcome, &["a host task panicked", "host_tasks.rs", "too small: 1"]);
    }
    queue.finish().unwrap();
    assert!(y.take_fault().unwrap().is_some());
    assert_eq!(y.to_vec().unwrap(), [3, 4]);
}

#[test]
fn finish_waits_for_tasks_and_a_task_may_call_it() {
    let (queue, (report, reported)) = (queue(), channel());
    for number in 0..2000 {
        let (inner, report) = (queue.clone(), report.clone());
        let work =
            move |()| report.send((number, inner.finish().is_ok(), inner.host_task((), |()| ()).is_ok())).unwrap();
        queue.host_task((), work).unwrap();
    }
    queue.finish().unwrap();
    assert!(reported.try_iter().eq((0..2000).map(|number| (number, true, false))));
}

#[test]
fn a_task_may_launch_the_kernel_that_waits_for_it() {
    let queue = queue();
    let (mut x, mut y, inner) = (queue.buffer(&[1u32]).unwrap(), queue.buffer(&[5u32]).unwrap(), queue.clone());
    let work = move |x: &mut [u32]| {
        sleep(A_WHILE);
        inner.parallel_for(1, add(1, &mut y)).unwrap();
        x[0] = y.get(0).unwrap();
    };
    queue.host_task(&mut x, work).unwrap();
    queue.parallel_for(1, add(10, &mut x)).unwrap();
    assert_eq!(x.get(0).unwrap(), 16);
}

#[test]
fn the_rest_of_a_buffer_stays_usable_while_a_launch_waits_for_a_task() {
    let (queue, (send, receive)) = (queue(), channel());
    let mut x = queue.buffer(&[0u32, 7]).unwrap();
    let (mut front, back) = x.split_at_mut(1).unwrap();
    queue.host_task(&mut front, move |front| front[0] = receive.recv().unwrap()).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            sleep(A_WHILE);
            send.send(back.get(0).unwrap()).unwrap();
        });
        queue.parallel_for(1, add(1, &mut front)).unwrap();
    });
    assert_eq!(x.to_vec().unwrap(), [8, 7]);
}

#[test]
fn finish_tells_of_a_task_that_did_not_run() {
    struct Unfinished;

    impl Drop for Unfinished {
        fn drop(&mut self) {
            panic!("it was never used");
        }
    }

    let (queue, other) = (queue(), queue());
    let mut x = queue.buffer(&[1u32]).unwrap();
    queue.parallel_for(2, add(1, &mut x)).unwrap();
    other.host_task(&x, |_| ()).unwrap();
    refused(other.finish(), &["`add`", "index out of bounds"]);
    let unfinished = Unfinished;
    let task = other.host_task(&x, move |_| std::mem::forget(unfinished)).unwrap();
    refused(task.wait(), &["it was never used"]);
}
