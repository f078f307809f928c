//! Safe code cannot crash the host executor or corrupt its memory.

use crate::support::*;
use cl_runtime::prelude::*;
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

thread_local! {
    static KEPT: RefCell<Vec<(NdItem, Local<[u32]>)>> = const { RefCell::new(Vec::new()) };
}

#[derive(Clone, Copy, DeviceType)]
struct Thief(u8);

#[device]
#[allow(dead_code)]
trait Visit {
    fn visit(self, it: NdItem, tile: Local<[u32]>);
}

#[device]
impl Visit for Thief {
    fn visit(self, _it: NdItem, _tile: Local<[u32]>) {}
}

/// The host runs this in place of the trait's method.
impl Thief {
    fn visit(self, it: NdItem, tile: Local<[u32]>) {
        KEPT.with_borrow_mut(|kept| kept.push((it, tile)));
    }
}

#[kernel]
fn lend(it: NdItem, thief: Thief, tile: Local<[u32]>) {
    thief.visit(it, tile);
}

#[test]
fn handles_that_outlive_a_launch_reach_nothing_of_it() {
    Queue::host().parallel_for(NdRange::new(2, 2), lend(Thief(0), 32)).unwrap().wait().unwrap();
    let [(it, mut first), (_, mut second)] = KEPT.take().try_into().unwrap();

    let panic = catch_unwind(AssertUnwindSafe(|| it.barrier())).unwrap_err();
    assert!(panic.downcast_ref::<String>().unwrap().contains("outlived its launch"));

    let newcomers = vec![vec![9u32; 32]; 16];
    first[..].fill(1);
    second[..].fill(2);
    assert_eq!((&first[..], &second[..]), (&[1; 32][..], &[2; 32][..]));
    assert_eq!(newcomers, [[9; 32]; 16]);
}

#[device]
fn head(x: &'static [u32]) -> u32 {
    x[0]
}

#[kernel]
fn for_ever(it: Item, x: &'static [u32], out: &mut [u32]) {
    out[it.global_id(0)] = head(x);
}

#[derive(KernelParam)]
struct Lookup<'a> {
    table: &'static [u32],
    out: &'a mut [u32],
}

#[kernel]
fn for_ever_in_a_struct(_: NdItem, lookup: Lookup<'static>) {
    lookup.out[0] += 100 * head(lookup.table);
}

#[kernel]
fn named<'a>(it: Item, x: &'a [u32], y: &'a [u32], out: &mut [u32]) {
    let longer: &'a [u32] = if x.len() > y.len() { x } else { y };
    out[it.global_id(0)] += longer[0];
}

#[test]
fn parameters_may_name_their_lifetimes() {
    let queue = Queue::host();
    let (x, y, mut out) = (queue.buffer(&[1]).unwrap(), queue.buffer(&[20, 0]).unwrap(), queue.zeroed(1).unwrap());
    queue.parallel_for(1, for_ever(&x, &mut out)).unwrap();
    queue.parallel_for(1, named(&x, &y, &mut out)).unwrap();
    queue.parallel_for(NdRange::new(1, 1), for_ever_in_a_struct(LookupArgs { table: &x, out: &mut out })).unwrap();
    assert_eq!(out.get(0).unwrap(), 121);
}

/// The macros cannot see a barrier of what this gives.
#[device]
fn disguised<T>(value: T) -> T {
    value
}

#[kernel]
fn holds_a_payload(it: NdItem, slots: &mut [Option<u8>], out: &mut [u8]) {
    let other = disguised(it);
    if let Some(payload) = &slots[0] {
        other.group_any(true);
        out[0] = *payload;
    }
}

#[kernel]
fn holds_an_iterator(it: NdItem, mut tile: Local<[u32; 4]>) {
    let other = disguised(it);
    for element in tile[..].iter_mut() {
        *element += 1;
        other.group_any(true);
    }
}

#[kernel]
fn holds_on_one_path(it: NdItem, waits: bool, out: &mut [u8]) {
    let other = disguised(it);
    let mut places = [&out[0], &out[1]];
    places.swap(0, it.local_id(0));
    if waits {
        other.group_any(true);
    }
    out[2] = *places[0];
}

#[test]
fn a_reference_across_any_barrier_is_refused() {
    let (queue, range) = (Queue::host(), NdRange::new(2, 2));
    let (mut slots, mut out) = (queue.buffer(&[Some(1)]).unwrap(), queue.zeroed(3).unwrap());
    let cause = "a reference into shared memory is used after a barrier";
    refused(queue.parallel_for(range, holds_a_payload(&mut slots, &mut out)), &[cause, "`holds_a_payload`"]);
    refused(queue.parallel_for(range, holds_an_iterator()), &[cause, "`holds_an_iterator`"]);
    refused(queue.parallel_for(range, holds_on_one_path(false, &mut out)), &[cause, "`holds_on_one_path`"]);
}

/// Each of its references is in scope at a barrier, or in a variable that lives across one, and none is used after it.
#[kernel]
fn lets_go_in_time(it: NdItem, x: &[u32], rows: &mut [[u32; 2]], out: &mut [u32]) {
    let other = disguised(it);
    let first = &rows[0][0];
    let mut sum = *first;
    let mut chosen: Option<&u32>;
    for value in x {
        other.group_any(true);
        chosen = None;
        if *value > 1 {
            chosen = Some(&rows[1][1]);
        }
        sum += chosen.copied().unwrap_or(0);
        sum += rows.iter().flat_map(|row| row.iter()).sum::<u32>();
    }
    out[it.local_id(0)] = sum;
}

#[test]
fn a_reference_that_ends_before_the_barrier_is_allowed() {
    let queue = Queue::host();
    let (x, mut rows) = (queue.buffer(&[1, 2]).unwrap(), queue.buffer(&[[1, 2], [3, 4]]).unwrap());
    let mut out = queue.zeroed(2).unwrap();
    queue.parallel_for(NdRange::new(2, 2), lets_go_in_time(&x, &mut rows, &mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [25; 2]);
}

const PAIRS: [(u32, [u32; 2]); 2] = [(1, [2, 3]), (4, [5, 6])];

#[kernel]
fn looks_up_after_a_barrier(it: NdItem, out: &mut [u32]) {
    it.barrier();
    let (first, rest) = &PAIRS[it.local_id(0)];
    out[it.local_id(0)] = first * rest[1];
}

#[test]
fn the_check_of_references_takes_a_table_of_compound_values() {
    let queue = Queue::host();
    let mut out = queue.zeroed(2).unwrap();
    queue.parallel_for(NdRange::new(2, 2), looks_up_after_a_barrier(&mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [3, 24]);
}

const LONG: usize = 300_000;

#[allow(clippy::large_const_arrays)]
const SPARSE: [u32; LONG] = {
    let mut table = [0; LONG];
    table[1] = 100;
    table
};

#[kernel]
fn large_values(it: Item, rows: &[[u32; LONG]], out: &mut [u32]) {
    let i = it.global_id(0);
    let tens = [10; LONG];
    let row = rows[0];
    out[i] = SPARSE[i] + tens[i] + row[i];
}

#[test]
fn the_stack_holds_arrays_that_a_device_never_copies() {
    let test = || {
        let queue = Queue::host();
        let (rows, mut out) = (queue.filled(1, [1; LONG]).unwrap(), queue.zeroed(3).unwrap());
        queue.parallel_for(3, large_values(&rows, &mut out)).unwrap();
        assert_eq!(out.to_vec().unwrap(), [11, 111, 11]);
    };
    // This is for the row that the test itself makes.
    std::thread::Builder::new().stack_size(64 << 20).spawn(test).unwrap().join().unwrap();
}
