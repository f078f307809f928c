use crate::kernels::*;
use crate::support::*;
use cl_runtime::Error;
use cl_runtime::prelude::*;
use std::fmt::Debug;

#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
struct Padded {
    small: u8,
    large: f64,
    odd: [u16; 5],
}

#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
struct Converted {
    alive: bool,
    id: u32,
    rest: Option<i16>,
}

#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
#[repr(align(256))]
struct Aligned(u32);

#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
struct Nothing;

/// Makes a buffer, fills and copies parts of it, and reads it, on every kind of queue.
fn survives_every_transfer<T: DeviceType + PartialEq + Debug>(a: T, b: T) {
    let queues = assorted_queues();
    for (here, there) in queues.iter().zip(queues.iter().cycle().skip(1)) {
        let mut expected = vec![a; 37];
        let mut buffer = here.filled(37, a).unwrap();
        assert_eq!(buffer.to_vec().unwrap(), expected);

        buffer.slice_mut(3..14).unwrap().fill(b).unwrap();
        expected[3..14].fill(b);
        buffer.slice_mut(34..).unwrap().write(&[b, a, b]).unwrap();
        expected[34..].copy_from_slice(&[b, a, b]);
        assert_eq!(buffer.to_vec().unwrap(), expected);

        let mut other = there.buffer(&[b; 40]).unwrap();
        other.slice_mut(1..36).unwrap().copy_from(&buffer.slice(2..).unwrap()).unwrap();
        let mut read = [a; 40];
        other.read_into(&mut read).unwrap();
        assert_eq!(read[..], [&[b], &expected[2..], &[b; 4]].concat());
        assert_eq!((buffer.get(2).unwrap(), buffer.get(3).unwrap()), (a, b));
    }
}

#[test]
fn plain_types_survive_every_transfer() {
    survives_every_transfer(1u8, 200);
    survives_every_transfer(-1.5f64, 2.0);
    survives_every_transfer([1u8, 2, 3], [4, 5, 6]);
    survives_every_transfer([7u32; 3], [1, 2, 1]);
    survives_every_transfer(std::array::from_fn::<u64, 40, _>(|i| i as u64), [9; 40]);
    survives_every_transfer(Padded { small: 1, large: 2.0, odd: [3; 5] }, Padded { small: 4, large: 5.0, odd: [6; 5] });
    survives_every_transfer(Aligned(1), Aligned(2));
    survives_every_transfer(Nothing, Nothing);
}

#[test]
fn converted_types_survive_every_transfer() {
    survives_every_transfer(true, false);
    survives_every_transfer(Some(3u32), None);
    let (a, b) = (Converted { alive: true, id: 7, rest: None }, Converted { alive: false, id: 9, rest: Some(-2) });
    survives_every_transfer(a, b);
}

#[kernel]
fn revive(it: Item, template: Converted, cells: &mut [Converted]) {
    let i = it.global_id(0);
    cells[i] = Converted { id: cells[i].id + template.id, ..template };
}

#[test]
fn converted_types_are_converted_as_they_move() {
    let mut cells = queue().filled(3, Converted { alive: false, id: 0, rest: None }).unwrap();
    let template = Converted { alive: true, id: 10, rest: Some(-5) };
    for queue in assorted_queues() {
        queue.parallel_for(3, revive(template, &mut cells)).unwrap();
    }
    assert_eq!(cells.to_vec().unwrap(), [Converted { id: 40, ..template }; 3]);
}

#[kernel]
fn look_up(it: Item, table: [u32; 2000], aligned: Aligned, out: &mut [u32]) {
    let i = it.global_id(0);
    out[i] = table[i * 1999] + aligned.0;
}

#[test]
fn values_may_be_large_or_strictly_aligned() {
    let queue = queue();
    let mut out = queue.zeroed(2).unwrap();
    queue.parallel_for(2, look_up(std::array::from_fn(|i| i as u32), Aligned(1), &mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [1, 2000]);
}

#[test]
fn zeroed_memory_is_zero_even_if_it_was_used() {
    let queue = queue();
    for _ in 0..3 {
        let mut buffer = queue.zeroed::<[u8; 3]>(1001).unwrap();
        assert_eq!(buffer.to_vec().unwrap(), [[0; 3]; 1001]);
        buffer.fill([1, 2, 3]).unwrap();
        queue.finish().unwrap();
    }
}

#[test]
fn empty_buffers_and_ranges_do_everything() {
    for queue in assorted_queues() {
        let (mut empty, mut full) = (queue.buffer::<u32>(&[]).unwrap(), queue.buffer(&[1u32, 2]).unwrap());
        empty.fill(3).unwrap();
        empty.copy_from(&full.slice(2..).unwrap()).unwrap();
        full.slice_mut(1..1).unwrap().copy_from(&empty).unwrap();
        full.slice_mut(..0).unwrap().fill(9).unwrap();
        queue.parallel_for(0, copy(&full, &mut empty)).unwrap().wait().unwrap();
        assert!(empty.is_empty() && empty.map_mut().unwrap().is_empty() && empty.to_vec().unwrap().is_empty());
        assert_eq!(full.to_vec().unwrap(), [1, 2]);
    }
}

#[test]
fn a_kernel_sees_only_its_sub_range() {
    let queue = queue();
    let mut buffer = queue.buffer(&[0, 1, 2, 3, 4, 5, 6]).unwrap();
    let mut inner = buffer.slice_mut(1..).unwrap();
    let (front, mut back) = inner.split_at_mut(3).unwrap();
    queue.parallel_for(2, copy(&front.slice(1..=2).unwrap(), &mut back)).unwrap();
    assert_eq!(buffer.to_vec().unwrap(), [0, 1, 2, 3, 2, 3, 6]);

    let overrun = queue.parallel_for(3, fill(9, &mut buffer.slice_mut(..2).unwrap())).unwrap();
    refused(overrun.wait(), &["the len is 2 but the index is 2"]);
    assert_eq!(buffer.slice(2..).unwrap().to_vec().unwrap(), [2, 3, 2, 3, 6]);
}

#[test]
fn bad_ranges_and_lengths_are_errors() {
    let queue = queue();
    let (mut buffer, other) = (queue.zeroed::<u32>(4).unwrap(), queue.zeroed::<u32>(5).unwrap());
    let (three, two) = (3, 2);
    refused(buffer.slice(2..5), &["2..5", "length 4"]);
    refused(buffer.slice(three..two), &["3..2"]);
    refused(buffer.slice_mut(..=usize::MAX), &["length 4"]);
    refused(buffer.split_at_mut(5), &["length 4"]);
    refused(buffer.get(4), &["length 4"]);
    refused(buffer.slice(1..3).unwrap().slice(..3), &["length 2"]);
    assert!(matches!(buffer.write(&[1; 3]), Err(Error::LengthMismatch { from: 3, to: 4, .. })));
    assert!(matches!(buffer.read_into(&mut [1; 5]), Err(Error::LengthMismatch { from: 4, to: 5, .. })));
    assert!(matches!(buffer.copy_from(&other), Err(Error::LengthMismatch { from: 5, to: 4, .. })));
    assert_eq!(buffer.to_vec().unwrap(), [0; 4]);
}

#[test]
fn mapped_memory_and_kernels_see_each_other() {
    let queue = queue();
    let mut buffer = queue.zeroed::<u32>(4).unwrap();
    for round in 1..4 {
        buffer.map_mut().unwrap()[1] += 10;
        queue.parallel_for(4, add(1, &mut buffer)).unwrap();
        assert_eq!(buffer.map().unwrap(), [round, 11 * round, round, round]);
    }
}

#[test]
fn one_half_can_be_mapped_while_a_kernel_has_the_other() {
    let queue = queue();
    let mut buffer = queue.buffer(&[1u32, 2, 3, 4]).unwrap();
    let (mut front, mut back) = buffer.split_at_mut(2).unwrap();
    let mapped = front.map_mut().unwrap();
    mapped[0] = 7;
    queue.parallel_for(2, add(10, &mut back)).unwrap().wait().unwrap();
    mapped[1] = back.map().unwrap()[1];
    assert_eq!(buffer.to_vec().unwrap(), [7, 14, 13, 14]);
}

#[test]
fn large_transfers_keep_every_byte() {
    let queue = queue();
    let values: Vec<u32> = (0..3_000_017).collect();
    let mut buffer = queue.buffer(&values).unwrap();
    assert!(buffer.to_vec().unwrap() == values);
    buffer.slice_mut(5..).unwrap().write(&values[..values.len() - 5]).unwrap();
    assert!(buffer.slice(7..).unwrap().to_vec().unwrap() == values[2..values.len() - 5]);
}

#[test]
fn a_clone_is_independent_and_one_element_can_be_set() {
    for queue in [queue(), Queue::host()] {
        let mut original = queue.buffer(&[Some(1u8), None, Some(3)]).unwrap();
        let mut copy = original.slice(1..).unwrap().try_clone().unwrap();
        original.set(2, None).unwrap();
        copy.set(0, Some(7)).unwrap();
        assert_eq!(original.to_vec().unwrap(), [Some(1), None, None]);
        assert_eq!(copy.to_vec().unwrap(), [Some(7), Some(3)]);
        assert!(copy.slice(..0).unwrap().try_clone().unwrap().is_empty());
        refused(copy.set(2, None), &["2..3", "length 2"]);
    }
}
