//! Work-groups, atomics, reductions and arenas.

use super::support::on_each_queue;
use cl_runtime::AtomicNumber;
use cl_runtime::prelude::*;
use cl_runtime::reduce::{Max, Min, Operation, Product, Sum};
use std::sync::atomic::Ordering::{self, Relaxed};

#[device]
fn mirrored(it: NdItem, tile: &mut Local<[usize]>) -> usize {
    it.barrier();
    tile[tile.len() - 1 - it.local_linear_id()]
}

#[kernel]
fn positions(it: NdItem, mut fixed: Local<[usize; 4]>, out: &mut [[usize; 9]], mut sized: Local<[usize]>) {
    let [x, y] = it.global_ids();
    let place = y * it.global_size(0) + x;
    fixed[it.local_linear_id()] = place;
    sized[it.local_linear_id()] = it.global_id(1);
    let opposite = mirrored(it, &mut fixed);
    let opposite_row = mirrored(it, &mut sized);
    out[place] = [
        opposite,
        opposite_row,
        it.local_id(0),
        it.local_ids::<2>()[1],
        it.local_size(0),
        it.local_linear_size(),
        it.group_id(0),
        it.group_ids::<2>()[1],
        it.group_count(0),
    ];
}

#[test]
fn groups_share_local_memory() {
    on_each_queue(|queue| {
        let mut out = queue.zeroed(12)?;
        queue.parallel_for(NdRange::covering([5, 2], [2, 2]), positions(&mut out, 4))?;
        assert_eq!(out.get(10)?, [5, 0, 0, 1, 2, 4, 2, 0, 3]);
        Ok(())
    });
}

#[kernel]
fn collectives(it: NdItem, out: &mut [[u32; 13]]) {
    let x = it.global_id(0) as u32;
    it.sub_group_barrier();
    let results = [
        it.group_reduce(x, |a, b| a + b),
        it.group_inclusive_scan(x, |a, b| a + b),
        it.group_exclusive_scan(x, 1000, |a, b| a + b),
        it.group_broadcast(x, 5),
        it.group_any(x == 63) as u32,
        it.group_all(x < 63) as u32,
        it.sub_group_reduce(x, |a, b| a.min(b)),
        it.sub_group_inclusive_scan(x, |a, b| a + b),
        it.sub_group_shuffle(x, 7),
        it.sub_group_ballot(x < 36),
        it.sub_group_match(x / 2),
        it.lane() as u32,
        it.sub_group_size() as u32,
    ];
    out[it.global_id(0)] = results;
}

#[test]
fn groups_and_sub_groups_of_32_combine_values() {
    on_each_queue(|queue| {
        let mut out = queue.zeroed(64)?;
        queue.parallel_for(NdRange::new(64, 64), collectives(&mut out))?;
        assert_eq!(out.get(34)?, [2016, 595, 1561, 5, 1, 0, 32, 99, 39, 0b1111, 0b1100, 2, 32]);
        Ok(())
    });
}

#[kernel]
fn atomics<T: AtomicNumber>(
    it: NdItem,
    one: T,
    total: &Atomic<T>,
    cells: &[Atomic<u32>],
    local: Local<[Atomic<u32>; 1]>,
) {
    if it.local_id(0) == 0 {
        local[0].store(0, Ordering::Relaxed);
    }
    it.barrier();
    let bit = 1 << it.local_id(0);
    total.fetch_add(one, Relaxed);
    local[0].fetch_add(bit, Relaxed);
    cells[0].fetch_sub(bit, Relaxed);
    cells[1].fetch_and(!bit, Relaxed);
    cells[2].fetch_or(bit, Relaxed);
    cells[3].fetch_xor(bit, Relaxed);
    cells[4].fetch_min(bit, Relaxed);
    cells[5].fetch_max(16 * bit, Relaxed);
    let _ = cells[6].fetch_update(Relaxed, Relaxed, |old| Some(2 * old));
    let _ = cells[7].compare_exchange(20, 21, Relaxed, Relaxed);
    let _ = cells[8].compare_exchange_weak(0, 1, Relaxed, Relaxed);
    it.barrier();
    cells[9].swap(local[0].load(Relaxed), Relaxed);
}

#[test]
fn atomics_have_the_methods_of_std() {
    on_each_queue(|queue| {
        let mut total = queue.zeroed(1)?;
        let mut cells = queue.filled(10, 20)?;
        queue.parallel_for(NdRange::new(4, 4), atomics(0.5f32, &mut total, &mut cells))?;
        assert_eq!(total.get(0)?, 2.0);
        assert_eq!(cells.to_vec()?, [5, 16, 31, 27, 1, 128, 320, 21, 20, 15]);
        Ok(())
    });
}

#[kernel]
fn reduce_items<T: DeviceFloat, Op: Operation>(
    it: Item,
    values: &[T],
    mut chosen: Reducer<T, Op>,
    mut count: cl_runtime::reduce::Reducer<'_, u32, Sum>,
) {
    chosen.combine(values[it.global_id(0)]);
    count.combine(1);
}

#[kernel]
fn reduce_groups(it: NdItem, mut product: Reducer<i64, Product>, mut least: Reducer<i32, Min>) {
    product.combine(it.global_id(0) as i64 + 1);
    least.combine(-(it.global_id(0) as i32));
}

#[test]
fn reducers_combine_with_the_old_value() {
    on_each_queue(|queue| {
        let values = queue.buffer(&[1.5f32, 4.0, -2.0])?;
        let mut greatest = queue.zeroed(1)?;
        let mut count = queue.buffer(&[10])?;
        queue.parallel_for(3, reduce_items::<_, Max>(&values, &mut greatest, &mut count))?;
        assert_eq!((greatest.get(0)?, count.get(0)?), (4.0, 13));

        let mut product = queue.buffer(&[2])?;
        let mut least = queue.zeroed(1)?;
        queue.parallel_for(NdRange::new(4, 2), reduce_groups(&mut product, &mut least))?;
        assert_eq!((product.get(0)?, least.get(0)?), (48, -3));
        Ok(())
    });
}

#[derive(Clone, Copy, DeviceType)]
struct Node {
    value: i32,
    next: Option<Handle<Node>>,
}

#[kernel]
fn reverse(
    _: Item,
    from: ArenaRef<Node>,
    mut link: Option<Handle<Node>>,
    mut to: ArenaMut<'_, Node>,
    head: &mut Option<Handle<Node>>,
) {
    while let Some(node) = link {
        let Some(copy) = to.alloc(Node { value: 0, next: *head }) else { return };
        to[copy].value = from[node].value * from.len() as i32;
        *head = Some(copy);
        link = from[node].next;
    }
}

#[test]
fn handles_are_valid_on_both_sides() {
    assert_eq!(size_of::<Option<Handle<Node>>>(), 4);
    on_each_queue(|queue| {
        let mut from: Arena<Node> = queue.arena(3)?;
        let mut to = queue.arena(2)?;
        let mut head = queue.buffer(&[None])?;
        let first = from.edit(|mut nodes| (1..=3).fold(None, |next, value| nodes.alloc(Node { value, next })))?;
        queue.parallel_for(1, reverse(&from, first, &mut to, &mut head))?;
        let head = head.get(0)?.unwrap();
        assert_eq!(to.read(|nodes| [nodes[head].value, nodes[nodes[head].next.unwrap()].value])?, [6, 9]);
        to.clear()?;
        assert!(to.read(|nodes| nodes.is_empty())? && to.capacity() == 2);
        Ok(())
    });
}
