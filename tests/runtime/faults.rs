use crate::groups::group_sums;
use crate::kernels::*;
use crate::support::*;
use cl_runtime::prelude::*;

/// Launches a kernel that can write `out` and that panics on `index`.
fn spoil(queue: &Queue, index: u32, out: &mut Slice<u32>) -> Event {
    let (indices, values) = (queue.buffer(&[0, index]).unwrap(), queue.buffer(&[5, 6]).unwrap());
    queue.parallel_for(2, gather(&indices, &values, out)).unwrap()
}

#[test]
fn a_fault_names_the_kernel_the_line_the_values_and_the_item() {
    let queue = queue();
    let error = spoil(&queue, 77, &mut queue.zeroed(2).unwrap()).wait().unwrap_err();
    let fault = error.fault().unwrap();
    assert_eq!(fault.message(), "index out of bounds: the len is 2 but the index is 77");
    assert_eq!((fault.kernel(), fault.line(), fault.work_item()), ("gather", GATHER_LINE, &[1][..]));
    assert!(fault.file().ends_with("kernels.rs"), "{fault}");
}

#[kernel]
fn object(it: Item) {
    assert!(it.global_id(0) != 2 || it.global_id(1) != 1, "not here");
}

#[test]
fn a_kernel_without_buffers_can_fault() {
    refused(queue().parallel_for([4, 3], object()).unwrap().wait(), &["not here", "[2, 1]"]);
}

#[test]
fn finish_reports_once_and_the_event_and_buffer_every_time() {
    let queue = queue();
    let (mut out, mut other) = (queue.zeroed(2).unwrap(), queue.zeroed(2).unwrap());
    let before = queue.parallel_for(2, add(1, &mut other)).unwrap();
    let event = spoil(&queue, 77, &mut out);
    let after = queue.parallel_for(2, add(1, &mut other)).unwrap();
    refused(queue.finish(), &["77"]);
    for _ in 0..2 {
        queue.finish().unwrap();
        refused(event.wait(), &["77"]);
        refused(out.to_vec(), &["77"]);
        refused(out.read_into(&mut [0; 2]), &["77"]);
        refused(out.map(), &["77"]);
        refused(out.map_mut(), &["77"]);
        before.wait().and(after.wait()).unwrap();
        assert_eq!(other.to_vec().unwrap(), [2, 2]);
    }
}

#[test]
fn a_mark_follows_the_data_across_queues() {
    let queues = assorted_queues();
    for first in 0..queues.len() {
        let mut data = queues[first].zeroed(2).unwrap();
        spoil(&queues[first], 77, &mut data);
        for queue in &queues {
            let (mut computed, mut copied) = (queue.zeroed(2).unwrap(), queue.zeroed(2).unwrap());
            let event = queue.parallel_for(2, copy(&data, &mut computed)).unwrap();
            copied.copy_from(&computed).unwrap();
            data.copy_from(&copied).unwrap();
            refused(data.to_vec(), &["77"]);
            refused(event.wait(), &["77"]);
        }
        for (index, queue) in queues.iter().enumerate() {
            assert_eq!(queue.finish().is_err(), index == first, "only the queue that ran the kernel reports it");
        }
    }
}

#[test]
fn a_mark_outlives_its_queue_and_any_number_of_launches() {
    let mut data = queue().zeroed(2).unwrap();
    spoil(&queue(), 77, &mut data);
    let queues = [queue(), queue()];
    for round in 0..2500 {
        queues[round % 2].parallel_for(2, fill(1, &mut data)).unwrap();
    }
    refused(data.to_vec(), &["77"]);
}

#[test]
fn overwriting_clears_a_mark_where_it_overwrites() {
    let queue = queue();
    let mut out = queue.zeroed(2).unwrap();
    spoil(&queue, 77, &mut out);
    out.slice_mut(..1).unwrap().write(&[1]).unwrap();
    refused(out.to_vec(), &["77"]);
    assert_eq!(out.get(0).unwrap(), 1);
    out.write(&[1, 2]).unwrap();
    assert_eq!(out.to_vec().unwrap(), [1, 2]);

    spoil(&queue, 77, &mut out);
    out.fill(3).unwrap();
    assert_eq!(out.to_vec().unwrap(), [3, 3]);

    spoil(&queue, 77, &mut out);
    out.copy_from(&queue.buffer(&[4, 5]).unwrap()).unwrap();
    assert_eq!(out.to_vec().unwrap(), [4, 5]);
}

#[test]
fn taking_a_fault_shows_what_the_kernel_left() {
    let queue = queue();
    let (mut out, mut derived) = (queue.filled(2, 9).unwrap(), queue.zeroed(2).unwrap());
    assert_eq!(out.take_fault().unwrap(), None);
    spoil(&queue, 77, &mut out);
    queue.parallel_for(2, copy(&out, &mut derived)).unwrap();
    assert_eq!(out.take_fault().unwrap().unwrap().work_item(), [1]);
    assert_eq!(out.take_fault().unwrap(), None);
    queue.parallel_for(2, add(1, &mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [6, 10]);
    refused(derived.to_vec(), &["77"]);
}

#[test]
fn an_empty_buffer_carries_a_mark() {
    let queue = queue();
    let mut empty = queue.zeroed(0).unwrap();
    queue.parallel_for(1, fill(1, &mut empty)).unwrap();
    refused(empty.to_vec(), &["the len is 0"]);
    empty.write(&[]).unwrap();
    assert_eq!(empty.to_vec().unwrap(), []);
}

#[test]
fn each_of_many_launches_keeps_its_own_outcome() {
    let queue = queue();
    let mut out = queue.zeroed(1).unwrap();
    let faults = |launch: usize| launch % 701 == 5 || (1020..1030).contains(&launch);
    let indices = Vec::from_iter((0..3000).map(|launch| if faults(launch) { launch as u32 } else { 0 }));
    let (indices, values) = (queue.buffer(&indices).unwrap(), queue.buffer(&[1]).unwrap());
    let mut launch = |i: usize| {
        out.fill(0).unwrap();
        queue.parallel_for(1, gather(&indices.slice(i..).unwrap(), &values, &mut out)).unwrap()
    };
    let events = Vec::from_iter((0..3000).map(&mut launch));
    for (i, event) in events.iter().enumerate().rev() {
        let expected = faults(i).then(|| format!("index out of bounds: the len is 1 but the index is {i}"));
        assert_eq!(event.wait().err().map(|error| error.fault().unwrap().message().to_owned()), expected);
    }
    let first = refused(queue.finish(), &[]);
    assert!(first.to_string().ends_with("the index is 5"), "{first}");
}

#[kernel]
fn search(it: Item, values: &[u32], out: &mut [usize]) {
    let mut i = 0;
    while values[i] != 7 {
        i += 1;
    }
    out[it.global_id(0)] = i;
}

#[test]
fn a_fault_ends_a_loop_that_nothing_else_would() {
    let queue = queue();
    let (values, mut out) = (queue.zeroed(100).unwrap(), queue.zeroed(3).unwrap());
    queue.parallel_for(3, search(&values, &mut out)).unwrap();
    refused(out.to_vec(), &["the len is 100 but the index is 100"]);
}

#[kernel]
fn divide_between_barriers(it: NdItem, rounds: u32, out: &mut [u32], mut tile: Local<[u32; 8]>) {
    let l = it.local_id(0);
    for round in 0..rounds {
        tile[l] = 100 / ((it.global_id(0) as u32 ^ 13) | (round ^ 2));
        it.barrier();
        out[it.global_id(0)] = tile[7 - l];
        it.barrier();
    }
}

#[test]
fn a_fault_beside_barriers_does_not_hang() {
    let queue = queue();
    let mut out = queue.zeroed(16).unwrap();
    let event = queue.parallel_for(NdRange::new(16, 8), divide_between_barriers(5, &mut out)).unwrap();
    refused(event.wait(), &["divide by zero", "[13]"]);

    let (values, mut sums) = (queue.filled(15, 1).unwrap(), queue.zeroed(2).unwrap());
    let event = queue.parallel_for(NdRange::new(16, 8), group_sums(&values, &mut sums)).unwrap();
    refused(event.wait(), &["the index is 15", "[15]"]);

    sums.fill(0).unwrap();
    queue.parallel_for(NdRange::new(8, 8), group_sums(&values, &mut sums)).unwrap();
    assert_eq!(sums.to_vec().unwrap(), [8, 0]);
}
