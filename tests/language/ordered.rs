//! Searching and sorting slices.

use crate::support::pairs;
use cl_runtime::prelude::*;

const LISTS: [[u8; 7]; 4] = [[1, 2, 2, 2, 5, 8, 8], [0; 7], [9, 4, 14, 3, 24, 13, 0], [7, 6, 5, 4, 3, 2, 1]];

#[test]
fn searches_find_what_the_host_finds() {
    let keys_and_lengths = pairs(&[0u8, 2, 3, 8, 9], &[0usize, 1, 4, 7]);
    cases!(|list: [u8; 7], search: (u8, usize)|
        found: Result<usize, usize> [
            list[..search.1].binary_search(&search.0),
            list[..search.1].binary_search_by(|element| (*element as f32).total_cmp(&(search.0 as f32))),
            list[..search.1].binary_search_by_key(&(search.0 / 2), |element| element / 2),
        ]
        sorted: bool [list[..search.1].is_sorted()]
    )
    .agree(pairs(&LISTS, &keys_and_lengths));
}

#[test]
#[allow(clippy::unnecessary_sort_by)]
fn sorts_keep_equal_elements_in_order() {
    cases!(|list: [u8; 7], len: usize| sorted: [u8; 7] [
        { let mut list = list; list.sort(); list },
        { let mut list = list; list[..len].sort_unstable(); list },
        { let mut list = list; list[..len].sort_by(|a, b| (b % 10).cmp(&(a % 10))); list },
        { let mut list = list; list.sort_by_key(|element| element % 10); list },
        { let mut list = list; list.sort_unstable_by(|a, b| b.cmp(a)); list },
        { let mut list = list; list.sort_unstable_by_key(|element| !element); list },
    ])
    .agree(pairs(&LISTS, &[0, 1, 5, 7]));
}

#[device]
fn count_runs(list: &[u8]) -> usize {
    let (mut elements, mut runs) = (list.iter().peekable(), 0);
    while let Some(first) = elements.next() {
        while elements.next_if_eq(&first).is_some() {}
        runs += 1;
    }
    runs
}

#[test]
fn scan_and_peekable() {
    cases!(|list: [u8; 7], len: usize| count: usize [
        count_runs(&list[..len]),
        list[..len].iter().scan(0u8, |sum, x| { *sum += x; (*sum < 20).then_some(*sum as usize) }).sum(),
        { let mut rest = list[..len].iter().peekable(); rest.peek().map_or(0, |x| **x as usize) * 10 + rest.len() },
        {
            let mut rest = (0..len).peekable();
            if let Some(first) = rest.peek_mut() { *first += 100; }
            rest.next_if(|x| *x == 0);
            rest.sum()
        },
    ])
    .agree(pairs(&LISTS, &[0, 1, 5, 7]));
}
