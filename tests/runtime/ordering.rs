//! Dependencies between queues, devices and threads.

use crate::kernels::*;
use crate::support::*;
use cl_runtime::prelude::*;
use std::thread;

fn for_each_pair(test: impl Fn(&Queue, &Queue)) {
    let queues = assorted_queues();
    queues.iter().for_each(|first| queues.iter().for_each(|second| test(first, second)));
}

#[test]
fn a_read_waits_for_a_write() {
    for_each_pair(|first, second| {
        let (source, mut middle) = (first.buffer(&[7]).unwrap(), second.zeroed(1).unwrap());
        let (mut computed, mut copied) = (first.zeroed(1).unwrap(), second.zeroed(1).unwrap());
        first.parallel_for(1, slow_copy(rounds(first), &source, &mut middle)).unwrap();
        copied.copy_from(&middle).unwrap();
        second.parallel_for(1, copy(&middle, &mut computed)).unwrap();
        assert_eq!((computed.get(0).unwrap(), copied.get(0).unwrap()), (7, 7), "{first:?} then {second:?}");
    });
}

#[test]
fn a_write_waits_for_reads_and_writes() {
    let writes: [fn(&Queue, &mut Slice<u32>); 5] = [
        |queue, buffer| _ = queue.parallel_for(1, fill(9, buffer)).unwrap(),
        |queue, buffer| buffer.copy_from(&queue.buffer(&[9]).unwrap()).unwrap(),
        |_, buffer| buffer.write(&[9]).unwrap(),
        |_, buffer| buffer.fill(9).unwrap(),
        |_, buffer| buffer.map_mut().unwrap()[0] = 9,
    ];
    for_each_pair(|first, second| {
        for write in writes {
            let (mut source, mut target) = (second.buffer(&[7]).unwrap(), second.zeroed(1).unwrap());
            first.parallel_for(1, slow_copy(rounds(first), &source, &mut target)).unwrap();
            write(second, &mut source);
            // Brings the new value back to where the slow read is.
            first.parallel_for(1, add(1, &mut source)).unwrap();
            assert_eq!(target.get(0).unwrap(), 7, "{first:?} then {second:?}");

            first.parallel_for(1, slow_copy(rounds(first), &source, &mut target)).unwrap();
            write(second, &mut target);
            first.finish().unwrap();
            assert_eq!(target.get(0).unwrap(), 9, "{first:?} then {second:?}");
        }
    });
}

#[test]
fn a_write_waits_for_the_readers_on_every_queue() {
    let queues = [opencl_queue(), opencl_queue(), opencl_queue()];
    let mut source = queues[0].buffer(&[7]).unwrap();
    let mut copies = queues.each_ref().map(|queue| queue.zeroed(1).unwrap());
    for (index, (queue, out)) in queues.iter().zip(&mut copies).enumerate() {
        let rounds = if index == 0 { 30 * rounds(queue) } else { 0 };
        queue.parallel_for(1, slow_copy(rounds, &source, out)).unwrap();
    }
    queues[2].parallel_for(1, fill(9, &mut source)).unwrap();
    assert_eq!(copies.map(|copy| copy.get(0).unwrap()), [7; 3]);
}

#[test]
fn buffers_and_queues_may_be_dropped_in_flight() {
    let mut out = queue().zeroed(1).unwrap();
    for value in 1..4 {
        let queue = queue();
        let source = queue.buffer(&[value]).unwrap();
        queue.parallel_for(1, slow_copy(rounds(&queue), &source, &mut out)).unwrap();
        drop(source);
        let reuses_the_memory = queue.buffer(&[99]).unwrap();
        drop((queue, reuses_the_memory));
        assert_eq!(out.get(0).unwrap(), value);
    }
}

#[test]
fn parts_of_a_buffer_work_on_different_devices_and_threads() {
    let queues = assorted_queues();
    let mut buffer = queue().zeroed(400).unwrap();
    let (mut front, mut back) = buffer.split_at_mut(200).unwrap();
    let (front, back) = (front.split_at_mut(100).unwrap(), back.split_at_mut(100).unwrap());
    thread::scope(|scope| {
        for (index, mut part) in [front.0, front.1, back.0, back.1].into_iter().enumerate() {
            let queues = &queues;
            scope.spawn(move || {
                for round in 0..40 {
                    queues[(index + round / 2) % 4].parallel_for(100, add(index as u32, &mut part)).unwrap();
                }
            });
        }
    });
    assert_eq!(buffer.to_vec().unwrap(), Vec::from_iter((0..400).map(|i| i / 100 * 40)));
}

#[test]
fn threads_share_a_queue_and_an_input() {
    let queue = queue();
    let input = Queue::host().buffer(&[1u32, 2, 3]).unwrap();
    thread::scope(|scope| {
        for thread in 0..6 {
            let (queue, input) = (&queue, &input);
            scope.spawn(move || {
                let mut out = queue.zeroed(3).unwrap();
                for round in 0..300 {
                    queue.parallel_for(3, copy(input, &mut out)).unwrap();
                    queue.parallel_for(3, add(thread + round, &mut out)).unwrap();
                    if round % 50 == thread {
                        assert_eq!(out.to_vec().unwrap(), [1, 2, 3].map(|value| value + thread + round));
                    }
                }
            });
        }
    });
    queue.finish().unwrap();
}

/// Values and marks after random work on random ranges, against a `Vec` that does the same.
#[test]
fn random_work_matches_a_model() {
    const LEN: usize = 60;
    let queues = assorted_queues();
    for (seed, home) in queues.iter().enumerate() {
        let mut random = fastrand::Rng::with_seed(seed as u64);
        let mut buffer = home.zeroed(LEN).unwrap();
        // `None` is a marked element.
        let mut model = vec![Some(0u32); LEN];
        for step in 0..1500 {
            let queue = &queues[random.usize(..queues.len())];
            let n = random.usize(1..6);
            let (low, high) = (random.usize(..=LEN / 2 - n), random.usize(LEN / 2..=LEN - n));
            let (mut front, mut back) = buffer.split_at_mut(LEN / 2).unwrap();
            let (front_model, back_model) = model.split_at_mut(LEN / 2);
            let mut sides = [
                (front.slice_mut(low..low + n).unwrap(), &mut front_model[low..low + n]),
                (back.slice_mut(high - LEN / 2..high - LEN / 2 + n).unwrap(), &mut back_model[high - LEN / 2..][..n]),
            ];
            random.shuffle(&mut sides);
            let [(from, from_model), (to, to_model)] = &mut sides;
            let all = |values: &[Option<u32>]| values.iter().copied().collect::<Option<Vec<_>>>();
            let result = match random.usize(..40) {
                0 => queue.parallel_for(n + 1, fill(1, to)).map(|_| None),
                1..10 => queue.parallel_for(n, add(1, to)).map(|_| all(to_model).map(increment)),
                10..16 => queue.parallel_for(n, copy(from, to)).map(|_| all(to_model).and(all(from_model))),
                16..20 => to.copy_from(from).map(|()| all(from_model)),
                20..27 => to.fill(step).map(|()| Some(vec![step; n])),
                27..32 => to.write(&vec![step; n]).map(|()| Some(vec![step; n])),
                choice => {
                    let read = if choice < 36 { to.to_vec() } else { to.map().map(<[u32]>::to_vec) };
                    let read = read.map_err(|error| assert!(error.fault().is_some(), "step {step}: {error}"));
                    assert_eq!(read.ok(), all(to_model), "seed {seed}, step {step}");
                    continue;
                }
            };
            let values = result.unwrap();
            (0..n).for_each(|i| to_model[i] = values.as_ref().map(|values| values[i]));
        }
        assert_eq!(Vec::from_iter((0..LEN).map(|i| buffer.get(i).ok())), model);
    }
}

fn increment(values: Vec<u32>) -> Vec<u32> {
    values.into_iter().map(|value| value + 1).collect()
}
