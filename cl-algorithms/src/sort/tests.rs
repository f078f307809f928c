//! Runs the shapes that a device would not choose, so that any machine tests them all.

use super::key::Digits;
use super::{Shape, merge_sort, radix};
use cl_runtime::prelude::*;

fn queues() -> [Queue; 2] {
    [Queue::new().unwrap(), Queue::host()]
}

/// Keys with many repeats and with the highest digit, each beside its index.
fn numbered(len: usize) -> Vec<(u16, u32)> {
    (0..len as u32).map(|index| (fastrand::u16(..) | [0, 0xFF, 0xFFF0][fastrand::usize(..3)], index)).collect()
}

fn check_pairs<V: DeviceType + PartialEq>(queue: &Queue, shape: Shape, len: usize, value: fn(u32) -> V) {
    let mut pairs: Vec<_> = numbered(len).into_iter().map(|(key, index)| (key, value(index))).collect();
    let (keys, values): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
    let (mut keys, mut values) = (queue.buffer(&keys).unwrap(), queue.buffer(&values).unwrap());
    radix::sort(queue, &mut keys, &mut values, closure!(|key: u16| key), 2, Some(shape)).unwrap();
    pairs.sort_by_key(|pair| pair.0);
    let found = keys.to_vec().unwrap().into_iter().zip(values.to_vec().unwrap());
    assert!(found.eq(pairs), "{len} pairs in {shape:?} on {queue:?}");
}

#[test]
fn radix_tiles_are_stable() {
    let queue = Queue::new().unwrap();
    for len in [1543, 1024, 513, 2] {
        check_pairs(&queue, Shape::Tiles(2), len, |index| index);
    }
}

/// There are more tiles than any device has bands.
#[test]
fn radix_tiles_share_bands() {
    check_pairs(&Queue::new().unwrap(), Shape::Tiles(2), 512 * 1026 + 7, |index| index);
}

#[test]
fn radix_tiles_move_large_values_directly() {
    check_pairs(&Queue::new().unwrap(), Shape::Tiles(2), 1543, |index| [index; 9]);
}

/// It compares the keys' high bytes, or if it is not `lawful`, tosses a coin.
fn merge_sorted(
    queue: &Queue,
    shape: Shape,
    pairs: &[(u16, u32)],
    lawful: bool,
) -> cl_runtime::Result<Vec<(u16, u32)>> {
    let mut values = queue.buffer(pairs)?;
    let compare = closure!(|a: (u16, u32), b: (u16, u32)| match lawful {
        true => (a.0 >> 8).cmp(&(b.0 >> 8)),
        false => ((a.1 ^ b.1).count_ones() % 3).cmp(&1),
    });
    merge_sort::sort(queue, &mut values, compare, Some(shape))?;
    values.to_vec()
}

fn check_merge(queue: &Queue, shape: Shape, len: usize) {
    let mut pairs = numbered(len);
    let found = merge_sorted(queue, shape, &pairs, true).unwrap();
    pairs.sort_by_key(|pair| pair.0 >> 8);
    assert!(found == pairs, "{len} pairs in {shape:?} on {queue:?}");
}

#[test]
fn merges_are_stable_and_lose_nothing_silently() {
    for (queue, shape) in queues().iter().flat_map(|queue| [(queue, Shape::Tiles(3)), (queue, Shape::Chunks(8))]) {
        for len in [3079, 1536, 769, 2] {
            check_merge(queue, shape, len);
            let pairs = numbered(len);
            match merge_sorted(queue, shape, &pairs, false) {
                Ok(mut found) => {
                    found.sort_by_key(|pair| pair.1);
                    assert!(found == pairs, "{len} pairs in {shape:?} on {queue:?}");
                }
                Err(error) => assert!(error.to_string().contains("not a total order"), "{error}"),
            }
        }
    }
}

#[device]
fn digits(bits: u64, shift: u32) -> [u8; 12] {
    [
        (bits & 1 == 1).digit(shift),
        char::from_u32(bits as u32 >> 12).unwrap_or('?').digit(shift),
        (bits as u8).digit(shift),
        (bits as i8).digit(shift),
        (bits as u16).digit(shift),
        (bits as i16).digit(shift),
        (bits as u32).digit(shift),
        (bits as i32).digit(shift),
        bits.digit(shift),
        (bits as i64).digit(shift),
        f32::from_bits(bits as u32).digit(shift),
        f64::from_bits(bits).digit(shift),
    ]
}

/// The host executor sorts every type of key in the other tests; this saves building those sorts for the device.
#[test]
fn the_device_finds_the_hosts_digits() {
    let queue = Queue::new().unwrap();
    let cases: Vec<(u64, u32)> = (0..4096).map(|index| (fastrand::u64(..), index % 8 * 8)).collect();
    let (on_device, mut found) = (queue.buffer(&cases).unwrap(), queue.zeroed::<[u8; 12]>(cases.len()).unwrap());
    let find = lambda!(|it| {
        let (bits, shift) = on_device[it.global_id(0)];
        found[it.global_id(0)] = digits(bits, shift);
    });
    queue.parallel_for(cases.len(), find).unwrap();
    assert!(found.to_vec().unwrap().into_iter().eq(cases.into_iter().map(|(bits, shift)| digits(bits, shift))));
}
