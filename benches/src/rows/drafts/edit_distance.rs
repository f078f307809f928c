//! The edit distances of pairs of short DNA reads, by dynamic programming with one private row.

use super::harness::{Input, each, identical, line};
use crate::bench::Bench;
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use cl_runtime::prelude::*;

const LENGTH: usize = 32;

type Read = [u8; LENGTH];

#[device]
fn levenshtein(a: &Read, b: &Read) -> u32 {
    let mut row: [u32; LENGTH + 1] = std::array::from_fn(|j| j as u32);
    for i in 1..=LENGTH {
        let mut diagonal = row[0];
        row[0] = i as u32;
        for j in 1..=LENGTH {
            let substitution = diagonal + if a[i - 1] == b[j - 1] { 0 } else { 1 };
            diagonal = row[j];
            row[j] = substitution.min(row[j] + 1).min(row[j - 1] + 1);
        }
    }
    row[LENGTH]
}

#[kernel]
fn compare(it: Item, firsts: &[Read], seconds: &[Read], distances: &mut [u32]) {
    let pair = it.global_id(0);
    distances[pair] = levenshtein(&firsts[pair], &seconds[pair]);
}

pub fn run(bench: &Bench) -> Result<()> {
    let n = bench.raw.size(1 << 21, 1 << 14);
    let reads = || Input::<Read>::random(bench, n, |random, _| std::array::from_fn(|_| b"ACGT"[random.usize(..4)]));
    let (firsts, seconds) = (reads()?, reads()?);
    let subject = Subject::new("Edit distance", format!("2^{} pairs", n.ilog2()), Work::Bytes((2 * LENGTH + 4) * n));
    Row::new(bench, subject, n, each(|pair| levenshtein(&firsts.host[pair], &seconds.host[pair])), identical)
        .against_c(line(include_str!("edit_distance.cl"), "compare", &[firsts.for_c(), seconds.for_c()], n))?
        .run(|distances| bench.queue.parallel_for(n, compare(&firsts.ours, &seconds.ours, distances)))
}
