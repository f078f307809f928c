//! Scratch buffers and the autotuner.

use crate::support::{Scenario, assorted_queues, opencl_queue, queue, refused};
use cl_runtime::prelude::*;

#[kernel]
fn count_up(it: Item, from: u32, values: &mut [u32]) {
    values[it.global_id(0)] = from + it.global_id(0) as u32;
}

#[test]
fn scratch_memory_comes_back_without_its_fault() {
    let queue = opencl_queue();
    let mut first = queue.scratch(2000).unwrap();
    queue.parallel_for(2000, count_up(5, &mut first)).unwrap().wait().unwrap();
    queue.parallel_for(2001, count_up(5, &mut first)).unwrap().wait().unwrap_err();
    drop(first);

    let (again, other) = (queue.scratch::<[u32; 2]>(900).unwrap(), queue.scratch::<u32>(2000).unwrap());
    assert_eq!(again.get(899).unwrap(), [1803, 1804]);
    assert_eq!((again.len(), other.len()), (900, 2000));
}

#[test]
fn a_block_is_not_overwritten_while_its_last_buffer_is_in_use() {
    let queues = assorted_queues();
    let copies = Vec::from_iter((0..24).map(|round| {
        let [home, writer, reader] = [0, round % 4, round / 4 % 4].map(|index| &queues[index]);
        let (mut scratch, mut copy) = (home.scratch(1500).unwrap(), reader.zeroed::<u32>(1500).unwrap());
        writer.parallel_for(1500, count_up(round as u32, &mut scratch)).unwrap();
        reader.parallel_for(1500, lambda!(|it| copy[it.global_id(0)] = scratch[it.global_id(0)])).unwrap();
        drop(scratch);
        home.scratch(1500).unwrap().write(&[0u32; 1500]).unwrap();
        copy
    }));
    for (round, copy) in (0..).zip(copies) {
        assert_eq!(copy.to_vec().unwrap(), Vec::from_iter(round..round + 1500));
    }
}

#[test]
fn scratch_holds_valid_values_of_any_type_and_length() {
    let queue = queue();
    drop(queue.scratch(64).and_then(|mut bytes| bytes.fill(0xEEu8)));
    for value in queue.scratch::<Option<char>>(3).unwrap().to_vec().unwrap() {
        assert_eq!(value.and_then(|value| char::from_u32(value.into())), value);
    }
    assert_eq!(queue.scratch::<f32>(0).unwrap().to_vec().unwrap(), []);
    assert_eq!(queue.scratch::<()>(2).unwrap().to_vec().unwrap(), [(); 2]);
    refused(queue.scratch::<u64>(usize::MAX), &["bytes in one buffer"]);
}

#[kernel]
fn mark(it: NdItem, values: &mut [u32], mut tile: Local<[u32]>) {
    tile[0] = 1;
    values[it.global_id(0)] = tile[0];
}

/// Tunes over lengths of local memory, and tells which were tried.
fn tune(queue: &Queue, key: &str, lengths: &[usize]) -> (cl_runtime::Result<usize>, Vec<usize>) {
    let (mut values, mut tried) = (queue.zeroed(1).unwrap(), Vec::new());
    let choice = queue.tune(key, lengths, |&len| {
        tried.push(len);
        queue.parallel_for(NdRange::new(1, 1), mark(&mut values, len))
    });
    tried.dedup();
    (choice.copied(), tried)
}

#[test]
fn the_tuner_skips_what_does_not_fit_and_remembers_its_choice() {
    const HUGE: usize = 1 << 40;
    let scenario = Scenario::new(|| {
        let queue = opencl_queue();
        for _ in 0..2 {
            let (choice, tried) = tune(&queue, "fits", &[HUGE, 4, HUGE + 1]);
            println!("chose {} after {}", choice.unwrap(), tried.len());
        }
        refused(tune(&queue, "none fits", &[HUGE, HUGE + 1]).0, &["local memory"]);
        refused(tune(&queue, "faults", &[4, 0]).0, &["index out of bounds"]);
        refused(tune(&queue, "empty", &[]).0, &["candidate"]);
        assert!(matches!(tune(&Queue::host(), "host", &[8, 4]), (Ok(8), tried) if tried.is_empty()));
    });
    let cache = tempfile::tempdir().unwrap();
    for expected in ["chose 4 after 3\nchose 4 after 0\n", "chose 4 after 0\nchose 4 after 0\n"] {
        let (printed, _) = scenario.run(|command| command.env("CL_RUNTIME_CACHE", cache.path()));
        assert!(printed.contains(expected), "{printed}");
    }
}
