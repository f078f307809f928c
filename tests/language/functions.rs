//! Kernels whose calls multiply, and which therefore get real functions.

use crate::support::{fault_of, queue};
use cl_runtime::prelude::*;
use cl_runtime::{Launch, Result};
use std::sync::atomic::Ordering::Relaxed;

/// A function for each name but the first, in whose body `next` is the one before it.
macro_rules! levels {
    ($signature:tt -> $result:ty, |$next:ident| $body:block, $last:ident) => {};
    ($signature:tt -> $result:ty, |$next:ident| $body:block, $lower:ident $name:ident $($higher:ident)*) => {
        #[device]
        pub fn $name $signature -> $result {
            let $next = $lower;
            $body
        }

        levels!($signature -> $result, |$next| $body, $name $($higher)*);
    };
}

/// The module's `leaf` would be inlined 2²⁰ times in `top`.
macro_rules! twenty_levels {
    ($signature:tt -> $result:ty, |$next:ident| $body:block) => {
        levels!($signature -> $result, |$next| $body,
            leaf l1 l2 l3 l4 l5 l6 l7 l8 l9 l10 l11 l12 l13 l14 l15 l16 l17 l18 l19 top);
    };
}

fn on_both<T: PartialEq + std::fmt::Debug>(run: impl Fn(&Queue) -> Result<T>) -> T {
    let on_device = run(&queue()).unwrap();
    assert_eq!(on_device, run(&Queue::host()).unwrap());
    on_device
}

fn functions_in(source: &str) -> usize {
    source.matches("noinline").count()
}

mod numbers {
    use super::*;

    #[device]
    pub fn leaf(x: u32, i: usize, table: &[u32]) -> u32 {
        x.wrapping_mul(2_654_435_761).rotate_left(7) ^ table[i]
    }

    // One call in eight makes a second, so that it ends soon.
    twenty_levels!((x: u32, i: usize, table: &[u32]) -> u32, |next| {
        let first = next(x, i, table);
        if first.is_multiple_of(8) { next(first / 8, i, table) } else { first }
    });

    #[kernel]
    pub fn deep(it: Item, shift: usize, table: &[u32], out: &mut [u32]) {
        let i = it.global_id(0);
        out[i] = top(i as u32, i + shift, table);
    }

    #[kernel]
    pub fn shallow(it: Item, table: &[u32], out: &mut [u32]) {
        out[it.global_id(0)] = l4(7, it.global_id(0), table);
    }

    #[kernel]
    pub fn moderate(it: Item, table: &[u32], out: &mut [u32]) {
        out[it.global_id(0)] = l9(7, it.global_id(0), table);
    }

    #[kernel]
    pub fn moderate_from(it: Item, Specialized(start): Specialized<u32>, table: &[u32], out: &mut [u32]) {
        out[it.global_id(0)] = l9(start, it.global_id(0), table);
    }

    #[kernel]
    pub fn deep_from(it: Item, Specialized(start): Specialized<u32>, table: &[u32], out: &mut [u32]) {
        out[it.global_id(0)] = top(start, it.global_id(0), table);
    }
}

#[test]
fn twenty_levels_of_calls_give_what_the_host_gives() {
    let table = Vec::from_iter(100..164);
    let results = on_both(|queue| {
        let mut out = queue.zeroed(64)?;
        queue.parallel_for(64, numbers::deep(0, &queue.buffer(&table)?, &mut out))?;
        out.to_vec()
    });
    assert_eq!(results[9], numbers::top(9, 9, &table));
    assert!(numbers::deep::source().unwrap().lines().count() < 2000);
}

#[test]
fn only_a_kernel_with_many_branches_gets_functions() {
    assert_eq!(functions_in(&numbers::shallow::source().unwrap()), 0);
    assert!(functions_in(&numbers::moderate::source().unwrap()) > 0);
}

#[test]
fn a_specialized_kernel_gets_functions_only_in_place_of_a_refusal() {
    assert_eq!(functions_in(&numbers::moderate_from::source().unwrap()), 0);
    assert!(functions_in(&numbers::deep_from::source().unwrap()) > 0);
}

#[test]
fn a_panic_deep_in_the_calls_names_its_item_and_ends_it() {
    let queue = queue();
    let (table, mut out) = (queue.filled(64, 1).unwrap(), queue.filled(64, 5).unwrap());
    let fault = fault_of(queue.parallel_for(64, numbers::deep(1, &table, &mut out)).unwrap().wait().unwrap_err());
    assert_eq!(fault.message(), "index out of bounds: the len is 64 but the index is 64");
    assert_eq!(fault.work_item(), [63]);
    out.take_fault().unwrap();
    assert_eq!(out.get(63).unwrap(), 5);
}

#[test]
fn a_launch_proves_the_checks_in_functions_only_if_no_call_can_fail_them() {
    let queue = queue();
    let (table, mut out) = (queue.filled(64, 1).unwrap(), queue.zeroed(64).unwrap());
    let mut has_check = |shift| {
        let launch: Launch<Item> = numbers::deep(shift, &table, &mut out);
        launch.source_for(64, &cl_codegen::DeviceProfile::default()).unwrap().contains("fault")
    };
    assert!(!has_check(0));
    assert!(has_check(1));
}

mod borrows {
    use super::*;

    const PRIMES: [u32; 20] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71];

    #[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
    pub struct Walk {
        pub seed: u32,
        pub visits: [u16; 5],
        pub best: Option<(u32, f32)>,
    }

    #[derive(Clone, Copy, DeviceType)]
    pub struct Weights(pub [f32; 5]);

    #[device]
    pub fn leaf<'a>(walk: &mut Walk, weights: &Weights, keys: &'a [u32], least: &mut Option<&'a u32>) -> [u32; 3] {
        walk.seed = walk.seed.wrapping_mul(1_664_525).wrapping_add(PRIMES[walk.seed as usize % 20]);
        let place = (walk.seed >> 8) as usize % 5;
        walk.visits[place] += 1;
        if walk.best.is_none_or(|(seed, _)| seed < walk.seed) {
            walk.best = Some((walk.seed, weights.0[place]));
        }
        let key = &keys[walk.seed as usize % keys.len()];
        if least.is_none_or(|least| key < least) {
            *least = Some(key);
        }
        [walk.seed, place as u32, *key]
    }

    macro_rules! borrowing_levels {
        ($last:ident) => {};
        ($lower:ident $name:ident $($higher:ident)*) => {
            #[device]
            fn $name<'a>(walk: &mut Walk, weights: &Weights, keys: &'a [u32], least: &mut Option<&'a u32>) -> [u32; 3] {
                let mut detour = *walk;
                let first = $lower(&mut detour, weights, keys, least);
                if first[(first[0] >> 20) as usize % 3] % 4 != 0 {
                    *walk = detour;
                    return first;
                }
                walk.seed ^= first[2];
                $lower(walk, weights, keys, least)
            }

            borrowing_levels!($name $($higher)*);
        };
    }

    borrowing_levels!(leaf l1 l2 l3 l4 l5 l6 l7 l8 l9 l10 l11 l12 l13 top);

    #[kernel]
    pub fn wander(it: Item, weights: Weights, keys: &[u32], out: &mut [(Walk, [u32; 3], u32)]) {
        let mut walk = Walk { seed: it.global_id(0) as u32, visits: [0; 5], best: None };
        let mut least = None;
        let mut last = [0; 3];
        for _ in 0..it.global_id(0) % 4 {
            last = top(&mut walk, &weights, keys, &mut least);
        }
        out[it.global_id(0)] = (walk, last, least.copied().unwrap_or(0));
    }
}

#[test]
fn functions_change_what_they_borrow_and_return_arrays() {
    let results = on_both(|queue| {
        let keys = queue.buffer(&Vec::from_iter((1..=50).map(|key| key * 37 % 101)))?;
        let mut out = queue.filled(40, (borrows::Walk { seed: 0, visits: [0; 5], best: None }, [0; 3], 0))?;
        queue.parallel_for(40, borrows::wander(borrows::Weights([0.5, 1.5, 2.5, 3.5, 4.5]), &keys, &mut out))?;
        out.to_vec()
    });
    assert!(results[0].0.best.is_none() && results[3].0.best.is_some() && results[3].2 > 0);
    assert!(functions_in(&borrows::wander::source().unwrap()) > 0);
}

mod holes {
    use super::*;

    #[device]
    pub fn leaf(x: u32, extra: Option<u32>) -> u32 {
        x.wrapping_mul(747_796_405).rotate_left(9) ^ extra.unwrap_or(5)
    }

    twenty_levels!((x: u32, extra: Option<u32>) -> u32, |next| {
        let first = next(x, extra);
        if first.is_multiple_of(8) { next(first / 8, extra) } else { first }
    });

    #[kernel]
    pub fn pass_on(it: Item, out: &mut [u32]) {
        let i = it.global_id(0);
        let mut extras = [None; 2];
        if i.is_multiple_of(3) {
            extras[i % 2] = Some(i as u32);
        }
        out[i] = top(top(1, None), extras[i / 2 % 2]);
    }
}

#[test]
fn a_function_may_be_passed_an_option_whose_payload_was_never_stored() {
    on_both(|queue| {
        let mut out = queue.zeroed(24)?;
        queue.parallel_for(24, holes::pass_on(&mut out))?;
        out.to_vec()
    });
    assert!(holes::pass_on::source().unwrap().contains("extras[2] = {0};"));
}

mod sharing {
    use super::*;

    #[device]
    pub fn leaf(it: NdItem, x: u32, tile: &mut Local<[u32]>, kept: &mut [u32; 4], calls: &Atomic<u32>) -> u32 {
        calls.fetch_add(1, Relaxed);
        kept[x as usize % 4] ^= x;
        x.wrapping_mul(747_796_405).rotate_left(9) ^ tile[(it.local_id(0) + 1) % it.local_size(0)]
    }

    twenty_levels!((it: NdItem, x: u32, tile: &mut Local<[u32]>, kept: &mut [u32; 4], calls: &Atomic<u32>) -> u32, |next| {
        let first = next(it, x, tile, kept, calls);
        if first.is_multiple_of(8) { next(it, first / 8, tile, kept, calls) } else { first }
    });

    #[kernel]
    pub fn pass_round(it: NdItem, mut tile: Local<[u32]>, calls: &Atomic<u32>, out: &mut [[u32; 4]]) {
        let mut value = it.global_id(0) as u32;
        let mut kept = [0; 4];
        for _ in 0..3 {
            tile[it.local_id(0)] = value;
            it.barrier();
            value = top(it, value, &mut tile, &mut kept, calls);
            it.barrier();
        }
        out[it.global_id(0)] = kept;
    }
}

#[test]
fn functions_between_barriers_use_local_memory_atomics_and_their_item() {
    let (_, calls) = on_both(|queue| {
        let (mut calls, mut out) = (queue.zeroed(1)?, queue.zeroed(32)?);
        queue.parallel_for(NdRange::new(32, 16), sharing::pass_round(16, &mut calls, &mut out))?;
        Ok((out.to_vec()?, calls.get(0)?))
    });
    assert!(calls > 3 * 32);
}

mod slices_of_tiles {
    use super::*;

    #[device]
    pub fn leaf(x: u32, tile: &[u32], calls: &Atomic<u32>) -> u32 {
        calls.fetch_add(1, Relaxed);
        x.wrapping_mul(747_796_405).rotate_left(9) ^ tile[x as usize % tile.len()]
    }

    twenty_levels!((x: u32, tile: &[u32], calls: &Atomic<u32>) -> u32, |next| {
        let first = next(x, tile, calls);
        if first.is_multiple_of(8) { next(first / 8, tile, calls) } else { first }
    });

    #[kernel]
    pub fn mix(it: NdItem, absent: usize, mut tile: Local<[u32]>, calls: &Atomic<u32>, out: &mut [u32]) {
        tile[it.local_id(0)] = top(it.global_id(0) as u32, &[1, 2, 3], calls);
        if it.local_id(0) != absent {
            it.barrier();
        }
        out[it.global_id(0)] = top(7, &tile[..], calls);
    }
}

#[test]
fn a_function_may_read_a_slice_of_local_memory_and_a_missed_barrier_is_still_a_fault() {
    let mix = |queue: &Queue, absent| {
        let mut out = queue.zeroed(32)?;
        queue.parallel_for(NdRange::new(32, 16), slices_of_tiles::mix(absent, 16, &mut queue.zeroed(1)?, &mut out))?;
        out.to_vec()
    };
    on_both(|queue| mix(queue, 16));
    let fault = fault_of(mix(&queue(), 3).unwrap_err());
    assert_eq!(fault.message(), "only some work-items of the group reached this barrier");
}

mod barriers {
    use super::*;

    #[device]
    pub fn leaf(it: NdItem, x: u32) -> u32 {
        it.barrier();
        x.wrapping_add(1)
    }

    twenty_levels!((it: NdItem, x: u32) -> u32, |next| { next(it, next(it, x)) });

    #[kernel]
    pub fn wait_for_ever(it: NdItem, out: &mut [u32]) {
        out[it.global_id(0)] = top(it, out[it.global_id(0)]);
    }
}

#[test]
fn a_kernel_that_stays_too_large_is_refused_with_the_function_at_fault() {
    let error = barriers::wait_for_ever::source().unwrap_err().to_string();
    assert!(error.contains("is too large: it has over 500000 operations. `leaf` is inlined at least"), "{error}");
    assert!(error.contains("and must be, since it has a barrier"), "{error}");
}
