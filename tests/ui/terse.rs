//! Bodies on one line, which rustfmt would spread out, expand without a warning. rustc lints braces and parentheses
//! only where they stay on one line.

#![deny(warnings, let_underscore, rust_2018_idioms, single_use_lifetimes, unused, unused_lifetimes)]
#![deny(clippy::all, clippy::pedantic, clippy::nursery)]
// These are about the style of this file, and would come without the macros too.
#![allow(clippy::missing_const_for_fn, clippy::semicolon_if_nothing_returned)]

use cl_runtime::prelude::*;
use cl_runtime::reduce::Sum;
use std::sync::atomic::Ordering::Relaxed;

#[device] #[derive(Clone, Copy, PartialEq, Eq, DeviceType)] struct Step(u32);
#[derive(KernelParam)] struct Both<'a> { values: &'a mut [u32] }

#[device] fn nothing() {}
#[device] fn same(x: u32) -> u32 { x }
#[device] fn next(x: u32) -> u32 { x + 1 }
#[device] fn put(to: &mut u32, x: u32) { *to = x }
#[device] fn wait(it: NdItem) { it.barrier() }
#[device] fn first(it: NdItem, tile: &mut Local<[u32]>) -> u32 { it.group_broadcast(tile[0], 0) }
#[device] fn wait_for(it: NdItem, _: &mut Local<[u32]>) { it.barrier() }
#[device] fn pass_on(it: NdItem, tile: &mut Local<[u32]>) -> u32 { first(it, tile) }
#[device] impl Step { fn size(self) -> u32 { self.0 } fn grow(&mut self) { self.0 += 1 } }
#[device] trait Double { fn single(&self) -> u32; fn double(&self) -> u32 { 2 * self.single() } }
#[device] impl Double for Step { fn single(&self) -> u32 { self.0 } }
#[device] impl std::ops::Add for Step { type Output = Self; fn add(self, other: Self) -> Self { Self(self.0 + other.0) } }

#[kernel] fn empty(_it: Item) {}
#[kernel] fn call(_: Item) { nothing() }
#[kernel] fn assign(_: Item, value: &mut u32) { *value = 1 }
#[kernel] fn statement(_: Item, value: &mut u32) { *value += 1; }
#[kernel] fn each(_: Item, values: &mut [u32]) { for value in values { *value += 1; } }
#[kernel] fn branch(it: Item, value: &mut u32) { if it.global_id(0) == 0 { put(value, next(*value)) } }
#[kernel] fn choose(_: Item, step: Step, value: &mut u32) { match step.size() { 0 => {} 1 => *value += 1, _ => *value = 0 } }
#[kernel] fn repeat(_: Item, value: &mut u32) { while *value < 6 { *value += 1 } }
#[kernel] fn check(_: Item, value: &u32) { assert_eq!(*value, 6) }
#[kernel] fn apply(_: Item, f: impl Fn(u32) -> u32, both: Both<'_>) { both.values[0] = f(both.values[0]) }
#[kernel] fn count(_: Item, total: &Atomic<u32>) { total.fetch_add(1, Relaxed); }
#[kernel] fn add_up(_: Item, mut total: Reducer<'_, u32, Sum>) { total.combine(1) }
#[kernel] fn meet(it: NdItem, _: &mut u32) { wait(it) }
#[kernel] fn barrier(it: NdItem, value: &mut u32) { it.barrier(); *value += 1 }
#[kernel] fn barrier_last(it: NdItem, value: &mut u32) { *value += 1; it.barrier() }
#[kernel] fn vote(it: NdItem, value: &mut u32) { if it.group_any(true) { *value += 1 } }
#[kernel] fn total(it: NdItem, value: &mut u32) { *value += it.group_reduce(0, |a, b| a + b) }
#[kernel] fn share(it: NdItem, value: &mut u32, mut tile: Local<[u32; 1]>) { tile[0] = 1; wait_for(it, &mut tile); let one = pass_on(it, &mut tile); *value += one }
#[kernel] fn hide(it: NdItem, value: &mut u32) { *value += 1; let value = *value > 0; assert!(it.group_all(value)) }

macro_rules! written {
    ($body:block, |$x:ident| $sum:expr, $block:expr) => {
        #[device] fn plus_two($x: u32) -> u32 { let first = $sum; let second = $block; first + second }
        #[kernel] fn idle(_: Item) $body
        fn idle_lambda() -> cl_runtime::Launch<'static, Item> { lambda!(|_| $body) }
    };
}

written!({ nothing() }, |x| x + 1, { next(0) });

#[test]
fn bodies_on_one_line_run() -> cl_runtime::Result<()> {
    let queue = Queue::host();
    let mut value = queue.zeroed::<u32>(1)?;
    let group = NdRange::new(1, 1);
    for launch in [empty(), call(), idle(), idle_lambda()] { queue.parallel_for(1, launch)?; }
    queue.parallel_for(1, assign(&mut value))?;
    queue.parallel_for(1, statement(&mut value))?;
    queue.parallel_for(1, each(&mut value))?;
    queue.parallel_for(1, branch(&mut value))?;
    queue.parallel_for(1, choose(Step(1), &mut value))?;
    queue.parallel_for(1, repeat(&mut value))?;
    queue.parallel_for(1, check(&value))?.wait()?;
    queue.parallel_for(1, count(&mut value))?;
    queue.parallel_for(1, add_up(&mut value))?;
    queue.parallel_for(group, meet(&mut value))?;
    queue.parallel_for(group, barrier(&mut value))?;
    queue.parallel_for(group, barrier_last(&mut value))?;
    queue.parallel_for(group, vote(&mut value))?;
    queue.parallel_for(group, total(&mut value))?;
    queue.parallel_for(group, share(&mut value))?;
    queue.parallel_for(group, hide(&mut value))?;
    assert_eq!(value.get(0)?, 13);

    let mut step = Step(1);
    step.grow();
    queue.parallel_for(1, lambda!(|_it| {}))?;
    queue.parallel_for(1, lambda!(|_| nothing()))?;
    queue.parallel_for(1, lambda!(|_| { nothing() }))?;
    queue.parallel_for(1, lambda!(|_| value[0] += 1))?;
    queue.parallel_for(1, lambda!(|it| { value[it.global_id(0)] += 1 }))?;
    queue.parallel_for(1, lambda!(|it| { value[it.global_id(0)] += 1; }))?;
    queue.parallel_for(1, lambda!(|_| { for x in &mut value[..] { *x += (step + step).double(); } }))?;
    queue.parallel_for(1, lambda!(|_| -> () { value[0] = plus_two(value[0]) }))?;
    queue.parallel_for(1, lambda!(|it| if it.global_id(0) == 0 { value[0] += 1 }))?;
    assert_eq!(value.get(0)?, 27);

    queue.parallel_for(1, apply(closure!(|x: u32| x + 1), BothArgs { values: &mut value }))?;
    queue.parallel_for(1, apply(closure!(|x: u32| { x + step.0 }), BothArgs { values: &mut value }))?;
    queue.parallel_for(1, apply(closure!(|x: u32| -> u32 { same(x) + 1 }), BothArgs { values: &mut value }))?;
    queue.parallel_for(1, apply(closure!(|x: u32| next(x)), BothArgs { values: &mut value }))?;
    assert_eq!(value.get(0)?, 32);
    Ok(())
}
