//! A mailbox gives back any value that was posted, and nothing before that.

use crate::support::{fault_of, queue};
use cl_runtime::Mailboxes;
use cl_runtime::prelude::*;
use std::fmt::Debug;

#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
enum Shape {
    Empty,
    Dot(i8, char),
    Line { ends: [f64; 2], is_bold: bool },
}

#[kernel]
fn post<T: DeviceType>(it: Item, values: &[T], words: &[Atomic<u64>]) {
    Mailboxes::new(words).post(2 * it.global_id(0), values[it.global_id(0)]);
}

#[kernel]
fn peek<T: DeviceType>(it: Item, words: &[Atomic<u64>], found: &mut [Option<T>]) {
    found[it.global_id(0)] = Mailboxes::new(words).peek(it.global_id(0));
}

/// One side posts and the other peeks, so both must agree on the words.
fn check<T: DeviceType + Debug + PartialEq>(values: &[T]) {
    for [poster, peeker] in [[queue(), Queue::host()], [Queue::host(), queue()]] {
        let (given, boxes) = (poster.buffer(values).unwrap(), 2 * values.len());
        let mut words = poster.zeroed(boxes * Mailboxes::<T>::words_in_each()).unwrap();
        poster.parallel_for(values.len(), post(&given, &mut words)).unwrap();
        let (mut words, mut found) =
            (peeker.buffer(&words.to_vec().unwrap()).unwrap(), peeker.scratch::<Option<T>>(boxes).unwrap());
        peeker.parallel_for(boxes, peek(&mut words, &mut found)).unwrap();
        assert_eq!(found.to_vec().unwrap(), Vec::from_iter(values.iter().flat_map(|value| [Some(*value), None])));
    }
}

#[test]
fn values_of_any_layout_arrive() {
    check(&[0.0f32, -1.5]);
    check(&[(-2i8, -3i16, u64::MAX - 7, [true, false, true])]);
    check(&[
        Some(Shape::Empty),
        None,
        Some(Shape::Dot(-1, 'é')),
        Some(Shape::Line { ends: [0.1, -2.0], is_bold: true }),
    ]);
    check(&[()]);
}

#[test]
fn a_missing_mailbox_and_a_huge_value_are_faults() {
    for queue in [queue(), Queue::host()] {
        let mut words = queue.zeroed(3).unwrap();
        queue.parallel_for(2, post(&queue.buffer(&[1u64, 2]).unwrap(), &mut words)).unwrap();
        assert_eq!(fault_of(words.to_vec().unwrap_err()).message(), "there is no mailbox 2 among 1");
        let mut words = queue.zeroed(65).unwrap();
        queue.parallel_for(1, post(&queue.buffer(&[[0u32; 65]]).unwrap(), &mut words)).unwrap();
        assert_eq!(fault_of(words.to_vec().unwrap_err()).message(), "a mailbox holds at most 256 bytes");
    }
}

#[kernel]
fn peek_at_code(it: Item, words: &[Atomic<u64>], found: &mut [u32]) {
    found[it.global_id(0)] = Mailboxes::<char>::new(words).peek(it.global_id(0)).unwrap() as u32;
}

#[test]
fn words_that_are_no_character_give_the_replacement() {
    let codes = [0xd7ff, 0xd800, 0xdfff, 0xe000, 0x10_ffff, 0x11_0000u32];
    for queue in [queue(), Queue::host()] {
        let mut words = queue.buffer(&codes.map(|code| 1 << 32 | u64::from(code))).unwrap();
        let mut found = queue.zeroed(codes.len()).unwrap();
        queue.parallel_for(codes.len(), peek_at_code(&mut words, &mut found)).unwrap();
        assert_eq!(found.to_vec().unwrap(), codes.map(|code| char::from_u32(code).map_or(0xfffd, u32::from)));
    }
}
