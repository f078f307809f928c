//! Arenas, views, vectors, half floats and specialised arguments.

use crate::support::{queue, refused};
use cl_runtime::prelude::*;
use half::f16;

#[derive(Clone, Copy, DeviceType)]
struct Tree {
    value: u32,
    children: [Option<Handle<Tree>>; 2],
}

#[device]
fn grow(trees: &mut ArenaMut<Tree>, value: u32) -> Option<Handle<Tree>> {
    let left = trees.alloc(Tree { value, children: [None; 2] })?;
    trees.alloc(Tree { value: 100, children: [Some(left), None] })
}

#[device]
fn weigh(trees: ArenaRef<Tree>, root: Handle<Tree>) -> u32 {
    let (mut stack, mut depth, mut total) = ([root; 4], 1, 0);
    while depth > 0 {
        depth -= 1;
        let tree = trees[stack[depth]];
        total += tree.value;
        for child in tree.children.into_iter().flatten() {
            stack[depth] = child;
            depth += 1;
        }
    }
    total
}

#[kernel]
fn plant(it: Item, mut trees: ArenaMut<Tree>, roots: &mut [Option<Handle<Tree>>]) {
    roots[it.global_id(0)] = grow(&mut trees, it.global_id(0) as u32);
}

#[kernel]
fn weigh_one(_: Item, trees: ArenaRef<Tree>, root: Handle<Tree>, weight: &mut u32) {
    *weight = weigh(trees, root);
}

#[test]
fn trees_built_on_the_device_are_walked_on_the_host() {
    assert_eq!(size_of::<Option<Handle<Tree>>>(), 4);
    let queue = queue();
    for (capacity, complete) in [(200, 100..=100), (51, 0..=25), (0, 0..=0)] {
        let (mut trees, mut roots) = (queue.arena(capacity).unwrap(), queue.filled(100, None).unwrap());
        queue.parallel_for(100, plant(&mut trees, &mut roots)).unwrap();
        let roots = roots.to_vec().unwrap();
        assert!(complete.contains(&roots.iter().flatten().count()));
        trees
            .read(|trees| {
                assert_eq!(trees.len(), capacity);
                (100..)
                    .zip(&roots)
                    .for_each(|(weight, root)| assert!(root.is_none_or(|root| weigh(trees, root) == weight)));
            })
            .unwrap();
    }
}

#[test]
fn a_tree_built_on_the_host_is_walked_on_the_device_until_its_handle_is_stale() {
    let queue = queue();
    let (mut trees, mut weight) = (queue.arena(5).unwrap(), queue.zeroed(1).unwrap());
    let build = |mut trees: ArenaMut<Tree>| {
        let children = [grow(&mut trees, 1), grow(&mut trees, 2)];
        trees.alloc(Tree { value: 7, children })
    };
    let root = trees.edit(build).unwrap().unwrap();
    queue.parallel_for(1, weigh_one(&trees, root, &mut weight)).unwrap();
    assert_eq!(weight.get(0).unwrap(), 210);
    trees.clear().unwrap();
    queue.parallel_for(1, weigh_one(&trees, root, &mut weight)).unwrap();
    refused(weight.get(0), &["handle 4 is not from this arena", "structures.rs"]);
}

#[kernel]
fn stack_up(it: Item, shift: usize, plane: View<u32, 2>, mut volume: ViewMut<u32, 3>) {
    let [x, y, z] = it.global_ids();
    volume[[x, y, z]] = plane[[x + shift, y]] + (z * plane.shape()[0]) as u32;
}

#[test]
fn views_are_checked_along_each_axis() {
    let queue = queue();
    let (plane, mut volume) = (queue.buffer(&[10, 20, 30, 40, 50, 60]).unwrap(), queue.zeroed(8).unwrap());
    queue.parallel_for([2, 2, 2], stack_up(1, plane.shaped([3, 2]), volume.shaped_mut([2, 2, 2]))).unwrap();
    assert_eq!(volume.to_vec().unwrap(), [20, 30, 50, 60, 23, 33, 53, 63]);
    let misshapen = queue.parallel_for([1, 1, 1], stack_up(0, plane.shaped([4, 2]), volume.shaped_mut([2, 2, 2])));
    refused(misshapen, &["[4, 2]", "6 elements"]);
    queue.parallel_for([2, 1, 1], stack_up(2, plane.shaped([3, 2]), volume.shaped_mut([2, 2, 2]))).unwrap();
    refused(volume.to_vec(), &["the len of axis 0 is 3 but the index is 3", "structures.rs"]);
}

#[test]
fn a_lambda_sees_views_and_arenas() {
    let queue = queue();
    let (plane, mut shifted) = (queue.buffer(&[1, 2, 3, 4, 5, 6]).unwrap(), queue.filled(6, 9).unwrap());
    let (mut old, mut new) = (queue.arena(1).unwrap(), queue.arena(6).unwrap());
    let bias = old.edit(|mut old| old.alloc(10u32)).unwrap().unwrap();
    let (from, mut to) = (plane.shaped([3, 2]), shifted.shaped_mut([3, 2]));
    let shift = lambda!(mut new, |it| {
        let [x, y] = it.global_ids();
        if let Some(cell) = to.get_mut([x + 1, y]) {
            *cell = from.get([x, y + 1]).map_or(0, |below| below + old[bias]);
            new.alloc(*cell);
        }
    });
    queue.parallel_for([3, 3], shift).unwrap();
    assert_eq!(shifted.to_vec().unwrap(), [9, 14, 15, 9, 0, 0]);
    assert_eq!(new.read(|new| new.len()).unwrap(), 4);
}

#[kernel]
fn locate(it: NdItem, mut places: ViewMut<[[usize; 2]; 2], 2>) {
    let own = [it.group_ids(), it.local_ids()];
    it.barrier();
    places[it.global_ids()] = own;
}

#[test]
fn grouped_items_know_all_their_axes() {
    let queue = queue();
    let mut places = queue.zeroed(24).unwrap();
    queue.parallel_for(NdRange::new([4, 6], [2, 3]), locate(places.shaped_mut([4, 6]))).unwrap();
    let expected = (0..24).map(|i| (i % 4, i / 4)).map(|(x, y)| [[x / 2, y / 3], [x % 2, y % 3]]);
    assert_eq!(places.to_vec().unwrap(), expected.collect::<Vec<_>>());
}

#[kernel]
fn widen(it: Item, Specialized(times): Specialized<u8>, halves: &mut [[f16; 4]], vectors: &mut [Vector<f32, 4>]) {
    let i = it.global_id(0);
    let step = Vector(halves[i].map(f16::to_f32));
    for _ in 0..times {
        vectors[i] += -step * 2.0;
    }
    halves[i] = [f16::from_f32(vectors[i].dot(step)), f16::from_f32(vectors[i][1]), f16::from_f32(1e-7), f16::MAX];
}

#[test]
fn vectors_and_halves_convert_for_each_specialised_value() {
    let queue = queue();
    for times in [1, 3, 1] {
        let mut halves = queue.buffer(&[[0.5, -2.0, 0.0, 1.0].map(f16::from_f32)]).unwrap();
        let mut vectors = queue.zeroed(1).unwrap();
        queue.parallel_for(1, widen(Specialized(times), &mut halves, &mut vectors)).unwrap();
        let times = f32::from(times);
        assert_eq!(vectors.get(0).unwrap(), Vector([-1.0, 4.0, 0.0, -2.0]) * times);
        assert_eq!(halves.get(0).unwrap(), [-10.5 * times, 4.0 * times, 1e-7, 65504.0].map(f16::from_f32));
    }
}
