//! A pass of the radix sort for CPUs: each work-item counts the digits of a long chunk, and then moves it.

use super::SortKey;
use super::radix::{Moves, Pass, RADIX};
use cl_runtime::prelude::*;
use cl_runtime::{KernelClosure, Result};

pub(super) fn run<T: DeviceType, V: DeviceType, K: SortKey, F: KernelClosure<Native: Fn(T) -> K>>(
    pass: &mut Pass<T, V, F>,
    chunk: usize,
) -> Result<Event> {
    let (queue, key, shift, chunks) = (pass.queue, pass.key, pass.shift, pass.elements().len().div_ceil(chunk));
    let mut counts = queue.scratch(chunks)?;
    queue.parallel_for(chunks, count_chunks(key, shift, chunk, pass.elements(), &mut counts))?;
    queue.parallel_for(chunks, move_chunks(key, shift, chunk, &counts, pass.moves()))
}

#[kernel]
fn count_chunks<T: DeviceType, K: SortKey>(
    it: Item,
    key: impl Fn(T) -> K,
    shift: u32,
    chunk: usize,
    elements: &[T],
    counts: &mut [[usize; RADIX]],
) {
    let mut own = [0; RADIX];
    for element in elements[it.global_id(0) * chunk..].iter().take(chunk) {
        own[usize::from(key(*element).digit(shift))] += 1;
    }
    counts[it.global_id(0)] = own;
}

#[kernel]
fn move_chunks<T: DeviceType, V: DeviceType, K: SortKey>(
    it: Item,
    key: impl Fn(T) -> K,
    shift: u32,
    chunk: usize,
    counts: &[[usize; RADIX]],
    moves: Moves<'_, T, V>,
) {
    let (mut places, mut total) = ([0; RADIX], 0);
    for (digit, place) in places.iter_mut().enumerate() {
        for (index, counts) in counts.iter().enumerate() {
            if index == it.global_id(0) {
                *place = total;
            }
            total += counts[digit];
        }
    }
    let start = it.global_id(0) * chunk;
    for at in start..moves.elements.len().min(start + chunk) {
        let place = &mut places[usize::from(key(moves.elements[at]).digit(shift))];
        moves.new_elements[*place] = moves.elements[at];
        if size_of::<V>() > 0 {
            moves.new_values[*place] = moves.values[at];
        }
        *place += 1;
    }
}
