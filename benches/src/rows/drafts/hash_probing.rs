//! Look-ups in a half-full hash table with linear probing. About half of them find their key.

use super::harness::{Input, each, identical, line, uint};
use crate::bench::Bench;
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use cl_runtime::prelude::*;

/// No key is zero.
const EMPTY: u32 = 0;
/// No value is zero.
const MISSING: u32 = 0;

#[derive(Clone, Copy, DeviceType, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    key: u32,
    value: u32,
}

#[device]
fn scramble(key: u32) -> u32 {
    let mixed = (key ^ (key >> 16)).wrapping_mul(0x85EB_CA6B);
    (mixed ^ (mixed >> 13)).wrapping_mul(0xC2B2_AE35)
}

#[device]
fn find(table: &[Entry], key: u32) -> Option<u32> {
    let mut slot = scramble(key) as usize % table.len();
    for _ in 0..table.len() {
        match table[slot] {
            entry if entry.key == key => return Some(entry.value),
            Entry { key: EMPTY, .. } => return None,
            _ => slot = (slot + 1) % table.len(),
        }
    }
    None
}

#[kernel]
fn look_up(it: Item, table: &[Entry], keys: &[u32], values: &mut [u32]) {
    let i = it.global_id(0);
    values[i] = find(table, keys[i]).unwrap_or(MISSING);
}

fn random_table(capacity: usize) -> Vec<Entry> {
    let mut table = vec![Entry { key: EMPTY, value: MISSING }; capacity];
    for key in (1..capacity as u32).filter(|_| fastrand::bool()) {
        let mut slot = scramble(key) as usize % capacity;
        while table[slot].key != EMPTY {
            slot = (slot + 1) % capacity;
        }
        table[slot] = Entry { key, value: fastrand::u32(1..u32::MAX) };
    }
    table
}

pub fn run(bench: &Bench) -> Result<()> {
    let (n, capacity) = (bench.raw.size(30_000_000, 600_000), bench.raw.size(3_000_017, 300_007));
    let table = Input::new(bench, random_table(capacity))?;
    let keys = Input::random(bench, n, |random, _| random.u32(1..capacity as u32))?;
    let inputs = [uint(n), uint(capacity), table.for_c(), keys.for_c()];
    let work = Work::Bytes(2 * n * size_of::<u32>() + size_of_val(&*table.host));
    let subject = Subject::new("Hash-table probing", format!("{n} keys"), work);
    Row::new(bench, subject, n, each(|i| find(&table.host, keys.host[i]).unwrap_or(MISSING)), identical)
        .against_guarded_c(line(include_str!("hash_probing.cl"), "look_up", &inputs, n))?
        .run(|values| bench.queue.parallel_for(n, look_up(&table.ours, &keys.ours, values)))
}
