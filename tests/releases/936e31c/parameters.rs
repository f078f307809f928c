//! Each kind of kernel parameter in each of its spellings, and what `lambda!` and `closure!` capture.

use super::support::on_each_queue;
use cl_runtime::prelude::*;
use cl_runtime::{Launch, Result};
use std::sync::atomic::Ordering::Relaxed;

type Gain = f32;

#[kernel]
fn borrow<'a>(
    it: Item,
    gain: Gain,
    (a, b): (f32, f32),
    _: u8,
    from: &'a [f32],
    bias: &f32,
    to: &mut [f32],
    last: &mut f32,
) {
    let i = it.global_id(0);
    let source: &'a f32 = &from[i];
    to[i] = gain * *source + *bias + a * b;
    if i + 1 == it.global_size(0) {
        *last = to[i];
    }
}

#[test]
fn values_slices_and_single_elements() {
    on_each_queue(|queue| {
        let from = queue.buffer(&[9.0, 1.0, 2.0])?;
        let mut outputs = queue.zeroed(3)?;
        let (mut to, mut last) = outputs.split_at_mut(2)?;
        queue
            .parallel_for(2, borrow(10.0, (2.0, 0.25), 0, &from.slice(1..)?, &from.slice(..1)?, &mut to, &mut last))?;
        assert_eq!(outputs.to_vec()?, [19.5, 29.5, 29.5]);
        Ok(())
    });
    assert!(borrow::source().unwrap().contains("kernel"));
}

#[kernel]
fn grids<T: DeviceNum>(it: Item, plane: View<T, 2>, cube: cl_runtime::View<'_, T, 3>, mut out: ViewMut<T, 3>) {
    let [x, y, z] = it.global_ids();
    let [width, _] = plane.shape();
    assert!(out.shape() == cube.shape() && plane.get([width, 0]).is_none());
    out[[x, y, z]] = plane[[x, y]] + cube[[x, y, z]];
    *out.get_mut([x, y, z]).unwrap() *= *cube.get([0, 0, z]).unwrap();
}

#[test]
fn views() {
    on_each_queue(|queue| {
        let plane = queue.buffer(&[10, 20])?;
        let cube = queue.buffer(&[1, 2, 3, 4])?;
        let mut out = queue.zeroed(4)?;
        queue
            .parallel_for([2, 1, 2], grids(plane.shaped([2, 1]), cube.shaped([2, 1, 2]), out.shaped_mut([2, 1, 2])))?;
        assert_eq!(out.to_vec()?, [11, 22, 39, 72]);
        Ok(())
    });
    assert!(grids::source::<f32>().unwrap().contains("kernel"));
}

#[derive(KernelParam)]
struct Inputs<'a, T> {
    values: &'a [T],
    scale: &'a T,
    grid: View<'a, T, 2>,
    offset: T,
}

#[derive(KernelParam)]
struct State<'a> {
    inputs: Inputs<'a, u32>,
    out: &'a mut [u32],
    visits: &'a Atomic<u32>,
    fixed: Local<[u32; 2]>,
    sized: Local<[u32]>,
}

#[device]
impl Inputs<'_, u32> {
    fn at(&self, i: usize) -> u32 {
        self.values[i] * *self.scale + self.grid[[i, 0]] + self.offset
    }
}

#[kernel]
fn by_name(it: NdItem, mut state: State<'_>) {
    let i = it.local_id(0);
    state.fixed[i] = state.inputs.at(i);
    state.sized[i] = 1000;
    it.barrier();
    state.out[i] = state.fixed[1 - i] + state.sized[1 - i];
    state.visits.fetch_add(1, Relaxed);
}

#[test]
fn structs_of_parameters() {
    on_each_queue(|queue| {
        let values = queue.buffer(&[1, 2])?;
        let scale = queue.buffer(&[10])?;
        let mut out = queue.zeroed(2)?;
        let mut visits = queue.zeroed(1)?;
        let inputs = InputsArgs { values: &values, scale: &scale, grid: values.shaped([2, 1]), offset: 100 };
        let state = StateArgs { inputs, out: &mut out, visits: &mut visits, sized: 2 };
        queue.parallel_for(NdRange::new(2, 2), by_name(state))?;
        assert_eq!((out.to_vec()?, visits.get(0)?), (vec![1122, 1111], 2));
        Ok(())
    });
}

#[kernel]
fn higher_order<T: DeviceNum, F, const N: usize>(
    it: Item,
    Specialized(times): Specialized<usize>,
    first: Specialized<T>,
    table: [T; N],
    step: impl Fn(T) -> T,
    combine: F,
    values: &mut [T],
) where
    F: Fn(T, T) -> T,
{
    let value = &mut values[it.global_id(0)];
    for _ in 0..times {
        *value = step(*value);
    }
    *value = combine(*value, table[N - 1]) + first.0;
}

/// Generic host code passes a closure on.
fn prepare<T: DeviceNum>(
    combine: impl DeviceClosure<Host: Fn(T, T) -> T>,
    two: T,
    values: &mut Slice<T>,
) -> Launch<'_, Item> {
    higher_order(Specialized(3), Specialized(T::one()), [two; 2], closure!(|x: T| x * two), combine, values)
}

#[test]
fn generics_closures_and_specialized_values() {
    let offset = 100;
    let combine = closure!(move |a: i32, b: i32| -> i32 { a - b + offset });
    assert_eq!(combine.to_host()(5, 1), 104);
    on_each_queue(|queue| {
        let mut values = queue.buffer(&[1, 2])?;
        queue.parallel_for([2], prepare(combine, 2, &mut values))?;
        assert_eq!(values.to_vec()?, [107, 115]);
        Ok(())
    });
}

#[derive(Clone, Copy, DeviceType)]
struct Wrapper<T>(T);

/// The macro supplies the bounds that say that the parameters can cross to the device.
#[kernel]
fn without_bounds<T>(it: Item, value: Wrapper<T>, mut first: ViewMut<Wrapper<T>, 2>, second: &mut [Wrapper<T>])
where
    Wrapper<T>: Copy,
{
    first[[it.global_id(0), 0]] = value;
    second[it.global_id(0)] = value;
}

#[test]
fn a_kernel_need_not_bound_its_generics_by_device_type() {
    on_each_queue(|queue| {
        let mut first = queue.filled(1, Wrapper(0u8))?;
        let mut second = first.try_clone()?;
        queue.parallel_for(1, without_bounds(Wrapper(7), first.shaped_mut([1, 1]), &mut second))?;
        assert_eq!((first.get(0)?.0, second.get(0)?.0), (7, 7));
        Ok(())
    });
}

/// What each exported bound implies, on the host and on the device.
#[kernel]
fn bounded<F: DeviceFloat, I: DeviceInt, P: DevicePartialOrd>(
    _: Item,
    x: F,
    n: I,
    pair: [P; 2],
    out: &mut (F, I, bool),
) {
    let float = [x.sqrt(), F::PI().floor(), F::from(0.5).unwrap(), F::from_u8(2).unwrap()].iter().sum();
    let integer = [n << 1, n.pow(2), I::from(n.count_ones()).unwrap()].iter().product();
    *out = (float, integer, pair[0] < pair[1]);
}

fn describe<F: DeviceFloat, I: DeviceInt, P: DevicePartialOrd>(
    queue: &Queue,
    x: F,
    n: I,
    pair: [P; 2],
) -> Result<String> {
    let mut out = queue.filled(1, (F::default(), I::zero(), false))?;
    queue.parallel_for(1, bounded(x, n, pair, &mut out))?;
    let (float, integer, is_less) = out.get(0)?;
    Ok(format!("{float} {float:e} {float:?} {integer} {is_less}"))
}

#[test]
fn generic_host_code_names_the_exported_bounds() {
    on_each_queue(|queue| {
        assert_eq!(describe(queue, 4.0f32, 3u16, ['a', 'b'])?, "7.5 7.5e0 7.5 108 true");
        Ok(())
    });
}

#[derive(Clone, Copy, DeviceType)]
struct Counter(u32);

#[device]
impl Counter {
    fn bump(&mut self) {
        self.0 += 1;
    }
}

#[device]
fn double(x: u32) -> u32 {
    2 * x
}

struct Simulation {
    step: u32,
    cells: Buffer<u32>,
}

impl Simulation {
    fn advance(&mut self, queue: &Queue) -> Result<Event> {
        queue.parallel_for(2, lambda!(|it: Item| self.cells[it.global_id(0)] += self.step))
    }
}

#[test]
fn a_lambda_captures_each_kind_of_variable() {
    on_each_queue(|queue| {
        let mut simulation = Simulation { step: 3, cells: queue.buffer(&[1, 2])? };
        simulation.advance(queue)?;

        let part = simulation.cells.slice(1..)?;
        let grid = simulation.cells.shaped([2, 1]);
        let mut counters = queue.filled(1, Counter(0))?;
        let mut hits = queue.zeroed::<u32>(1)?;
        let mut swapped = queue.buffer(&[1u32, 2])?;
        let mut results = queue.zeroed::<u32>(2)?;
        let mut out = results.shaped_mut([1, 2]);
        let mut old = queue.arena::<u32>(1)?;
        let mut new = queue.arena::<u32>(1)?;
        let handle = old.edit(|mut values| values.alloc(40))?.unwrap();
        let launch = lambda!(mut counters, mut new, move |it| {
            counters[it.global_id(0)].bump();
            hits[0].fetch_add(7, Relaxed);
            swapped.swap(0, 1);
            out[[0, 0]] = part.iter().copied().map(self::double).sum();
            out[[0, 1]] = grid[[0, 0]] + old[handle];
            new.alloc(1);
        },);
        queue.parallel_for(1, launch)?;
        assert_eq!((counters.get(0)?.0, hits.get(0)?, swapped.to_vec()?), (1, 7, vec![2, 1]));
        assert_eq!((results.to_vec()?, new.read(|values| values.len())?), (vec![10, 44], 1));
        Ok(())
    });
}
