//! Closures and functions as values, in device code and from the host.

#![allow(clippy::all, unused_assignments)]

use crate::support::{each, fault_of, queue};
use cl_runtime::prelude::*;
use cl_runtime::{Error, KernelClosure, Launch};

#[device]
fn twice<T>(mut f: impl FnMut(T) -> T, value: T) -> T {
    let once = f(value);
    f(once)
}

#[device]
fn once<R, F: FnOnce() -> R>(f: F) -> R {
    f()
}

#[device]
fn square<T: Copy + std::ops::Mul<Output = T>>(value: T) -> T {
    value * value
}

#[derive(Clone, Copy, DeviceType)]
struct Meters(i32);

#[device]
impl Meters {
    fn doubled(self) -> i32 {
        self.0 * 2
    }
}

#[device]
struct Scaled<F> {
    f: F,
    factor: i32,
}

#[test]
fn captures() {
    cases!(|a: i32| number: i32 [
        { let mut total = 0; let mut add = |x| total += x; add(a); add(2); total },
        { let mut calls = 0; twice(|x| { calls += 1; x * calls }, a) * 10 + calls },
        { let mut n = a; let mut next = move || { n += 1; n }; next() * 100 + next() * 10 + n },
        { let mut n = a; let seen = move || n; n += 5; seen() * 100 + n },
        { let mut n = a; let mut first = move || { n += 1; n }; first(); let mut second = first; first() * 10 + second() },
        { let mut n = a; let step = move |x: i32| { n += 1; x + n }; twice(step, 0) * 100 + twice(step, 0) },
        { let mut n = a; let mut step = move |x: i32| { n += 1; x + n }; twice(&mut step, 0) * 100 + step(0) },
        { let mut n = a; once(move || { n += 1; n }) * 10 + n },
        { let mut p = (a, 1); let mut bump = || p.0 += 1; p.1 += 5; bump(); p.0 * 10 + p.1 },
        { let mut v = [a, 2]; let get = move |i: usize| v[i]; v[0] = 9; get(0) * 10 + v[0] },
        { let (b, c) = (a + 1, a + 2); let mut r = &b; let get = || *r; let before = get(); r = &c; before * 10 + *r },
        { let (b, c) = (a + 1, a + 2); let mut r = &b; let mut turn = || r = &c; turn(); *r },
        { let (b, c) = (a + 1, a + 2); let (mut r, mut s) = (&b, &c); once(|| std::mem::swap(&mut r, &mut s)); r * 10 + s },
        { let v = [a, 2, 3]; let mut rest = &v[..]; once(|| (rest, _) = (&rest[1..], 0)); rest[0] },
        { let (b, c) = (a + 1, a + 2); let mut r = &b; once(|| { let ref mut s = r; *s = &c }); *r },
        { let mut total = 0; let r = &mut total; let mut add = move |x| *r += x; add(a); add(1); total },
        { let outer = |x: i32| { let inner = |y: i32| x * y + a; inner(2) + inner(3) }; outer(4) },
        { let adder = |x: i32| move |y: i32| x + y + a; let (one, two) = (adder(1), adder(2)); one(10) * two(20) },
        { let sign = |x: i32| { if x < 0 { return -1 } 1 }; sign(a) + sign(-a) * 10 },
        { let x = a; let get = || x; let x = 100; get() + x },
        { let mut total = 0; for k in 0..3 { let mut n = a; let mut f = move || { n += k; n }; total += f() + f() } total },
        // A closure that consumes a variable takes it when it is made.
        { let mut r = 0..a; let sum = || r.sum::<i32>(); r = 5..9; sum() * 100 + r.start },
        { let mut p = (0..a, 0); let sum = || { p.1 += 1; p.0.sum::<i32>() }; p.0 = 5..9; sum() * 100 + p.1 },
        { let mut rs = [0..a, 1..3]; let sum = || { let [r, s] = rs; r.sum::<i32>() + s.end }; rs = [5..9, 0..0]; sum() * 100 + rs[0].start },
        { let mut rs = [0..a, 1..3]; let sum = || rs[1].end + rs.into_iter().map(|r| r.end).sum::<i32>(); rs = [5..9, 0..0]; sum() * 100 + rs[0].start },
        { let mut p = ([0..a, 1..3], 7); let sum = || p.0.map(|r| r.end)[0]; p.0 = [5..9, 0..0]; p.1 += 1; sum() * 100 + p.1 + p.0[0].end },
        { let mut rs = [0..a, 1..3]; let end = || once(move || rs[0].end); rs = [5..9, 0..0]; end() * 100 + rs[0].start },
        // One that borrows or changes an array, and copies it too, still shares it.
        { let v = [a, 3]; (0..a).flat_map(|_| if v == [0, 0] { v[..1].iter() } else { v.iter() }).sum::<i32>() },
        { let mut v = [a, 2]; v[0] += 1; let mut last = &0; let mut total = 0; for k in 0..3 { total += last; last = (|| { let [x, _] = v; &v[(x + k) as usize & 1] })() } total },
        { let mut v = [a, 2]; let mut f = || { v[0] += 1; v.into_iter().sum::<i32>() }; f() * 100 + f() * 10 + v[0] },
        { let mut v = [a, 2]; let mut f = || { v.swap(0, 1); let [x, _] = v; x }; f() * 10 + v[0] },
        { let mut v = [a, 2]; let mut f = || { let [ref mut x, y] = v; *x += y }; f(); f(); v[0] },
        // One that goes through a reference in a field takes what it points to.
        { let v = [a, 2]; let mut p = (&v[..], 0); let mut add = || p.1 += p.0[0]; p.0 = &v[1..]; add(); add(); p.1 },
        { let (b, c) = ([a, 7], [50, 60]); let mut p = (&b, [1, 2]); let get = || { let (&[ref x, _], _) = p; *x }; p.0 = &c; get() + p.0[0] },
        { let (mut b, mut c) = (a, 50); let mut r = &mut b; let mut bump = || { let &mut ref mut x = r; *x += 1 }; r = &mut c; bump(); *r += 2; b * 100 + c },
        { let mut n = a; let mut last = &0; let mut total = 0; n += 1; for _ in 0..3 { total += last; last = (|| &n)() } total },
        { let mut r = 0..a; let mut next = || r.next().unwrap_or(9); next() * 100 + next() * 10 + r.start },
        { let mut n = a; once(|| once(|| (n, _) = (n + 1, 0))); n },
    ])
    .agree(each([-3, 0, 4]));
}

#[test]
fn functions_as_values() {
    cases!(|a: i32| number: i32 [
        twice(square, a),
        twice(square::<f32>, a as f32) as i32,
        twice(i32::abs, a),
        { let f = square::<i32>; f(a) + f(2) },
        [a, 2].map(Meters).map(Meters::doubled).into_iter().fold(0, i32::max),
        Some(a).map(Some).flatten().unwrap(),
        [a, 3].into_iter().reduce(std::cmp::min).unwrap(),
        { let scaled = Scaled { f: |x: i32| x + a, factor: 3 }; (scaled.f)(1) * scaled.factor },
        (|(x, y): (i32, i32), &z: &i32| x * y + z)((a, 2), &3),
    ])
    .agree(each([-3, 0, 4, 1000]));
}

#[kernel]
fn combine<T: DeviceType>(it: Item, f: impl Fn(T, T) -> T, from: &[T], into: &mut [T]) {
    let i = it.global_id(0);
    into[i] = f(into[i], from[i]);
}

fn combined<T: DeviceType>(f: impl DeviceClosure<Host: Fn(T, T) -> T>, from: &[T], into: &[T]) -> Vec<T> {
    let queue = queue();
    let (from, mut into) = (queue.buffer(from).unwrap(), queue.buffer(into).unwrap());
    queue.parallel_for(from.len(), combine(f, &from, &mut into)).unwrap();
    into.to_vec().unwrap()
}

#[test]
fn a_host_closure_brings_its_captures_to_each_launch() {
    for (weights, offset) in [([1, 10], Some(Meters(5))), ([2, 3], None)] {
        let f = closure!(|a: i32, b: i32| weights[0] * square(a) + weights[1] * b + offset.map_or(0, Meters::doubled));
        assert_eq!(combined(f, &[1, 2], &[3, 4]), [f.to_host()(3, 1), f.to_host()(4, 2)]);
    }
}

#[test]
fn host_closures_of_one_signature_get_kernels_of_their_own() {
    assert_eq!(combined(closure!(|a: u8, b: u8| a + b), &[2], &[7]), [9]);
    assert_eq!(combined(closure!(|a: u8, b: u8| a - b), &[2], &[7]), [5]);
}

struct Simulation<T: DeviceType> {
    name: String,
    position: Buffer<T>,
    velocity: Buffer<T>,
    dt: T,
}

impl<T: DeviceFloat> Simulation<T> {
    fn step(&mut self, queue: &Queue, frozen: usize) {
        let step = lambda!(|it| {
            let i = it.global_id(0);
            if i == frozen {
                return;
            }
            self.position[i] += self.dt * square(self.velocity[i]);
        });
        queue.parallel_for(2, step).expect(&self.name);
    }
}

#[test]
fn a_lambda_captures_fields_in_generic_code() {
    let queue = queue();
    let (position, velocity) = (queue.buffer(&[1.0f32, 2.0]).unwrap(), queue.buffer(&[3.0, 4.0]).unwrap());
    let mut simulation = Simulation { name: "drift".into(), position, velocity, dt: 0.5 };
    simulation.step(&queue, 0);
    simulation.dt = 2.0;
    simulation.step(&queue, 1);
    assert_eq!(simulation.position.to_vec().unwrap(), [19.0, 10.0]);
}

#[kernel]
fn tabulate<T: DeviceType>(it: Item, f: impl Fn(usize) -> T, out: &mut [T]) {
    out[it.global_id(0)] = f(it.global_id(0));
}

fn tabulated<T: Plain>(
    queue: &Queue,
    len: usize,
    f: impl KernelClosure<Native: Fn(usize) -> T>,
) -> Result<Vec<T>, Error> {
    let mut out = queue.zeroed(len)?;
    queue.parallel_for(len, tabulate(f, &mut out))?;
    out.to_vec()
}

#[device]
fn sum_of(values: &[i32]) -> i32 {
    values.iter().sum()
}

fn reversing(values: &Slice<i32>) -> impl KernelClosure<Native: Fn(usize) -> i32> {
    closure!(|i: usize| values[values.len() - 1 - i])
}

#[test]
fn a_host_closure_reads_buffers_and_views() {
    for queue in [queue(), Queue::host()] {
        let mut table = queue.buffer(&[1, 2, 3, 4, 5, 6]).unwrap();
        table.set(0, 7).unwrap();
        let (part, grid, scale) = (table.slice(4..).unwrap(), table.shaped([3, 2]), 10);
        let mixed = closure!(|i: usize| scale * grid[[i, 0]] + part[i] + sum_of(table));
        assert_eq!(tabulated(&queue, 2, mixed).unwrap(), [102, 53]);
        assert_eq!(tabulated(&queue, 3, reversing(&table)).unwrap(), [6, 5, 4]);
        let fault = fault_of(tabulated(&queue, 3, mixed).unwrap_err());
        assert_eq!(fault.message(), "index out of bounds: the len is 2 but the index is 2");

        let shared = (std::sync::Arc::new(table),);
        assert_eq!(tabulated(&queue, 2, closure!(|i: usize| shared.0[i])).unwrap(), [7, 2]);
    }
}

#[test]
fn a_lookup_fuses_into_an_algorithm() {
    let queue = queue();
    let (weights, mut order) = (queue.buffer(&[2.5f32, -1.0, 0.5]).unwrap(), queue.buffer(&[0u32, 1, 2, 0]).unwrap());
    let (weight, add) = (closure!(|i: u32| weights[i as usize]), closure!(|a: f32, b: f32| a + b));
    assert_eq!(cl_algorithms::transform_reduce(&queue, &order, weight, 0.0, add).unwrap().get(0).unwrap(), 4.5);
    cl_algorithms::sort_by_key(&queue, &mut order, weight).unwrap();
    assert_eq!(order.to_vec().unwrap(), [1, 2, 0, 0]);
}

/// A closure of values borrows nothing, so the launch needs no bound on how long it lives.
fn launch_of<'k, F: DeviceClosure<Host: Fn(usize) -> i32>>(f: F, out: &'k mut Slice<i32>) -> Launch<'k, Item> {
    let for_any_lifetime: for<'a> fn(F, &'a mut Slice<i32>) -> Launch<'a, Item> = tabulate;
    for_any_lifetime(f, out)
}

/// `L` may borrow, and is a generic parameter of the closure's type too.
fn constant<L: AsRef<str>>(label: L) -> impl DeviceClosure<Host: Fn(usize) -> i32> {
    let len = label.as_ref().len() as i32;
    closure!(|_: usize| len)
}

#[test]
fn a_closure_of_values_takes_packed_fields_and_variables_of_unknown_type() {
    #[repr(C, packed)]
    struct Packed(u8, i32);

    let queue = queue();
    let (packed, mut out) = (Packed(1, 40), queue.zeroed(1).unwrap());
    let unknown = "3".parse().unwrap();
    let sum = closure!(|_: usize| i32::from(packed.0) + packed.1 + Meters(unknown).doubled());
    queue.parallel_for(1, launch_of(sum, &mut out)).unwrap();
    assert_eq!(out.get(0).unwrap(), 47);
    assert_eq!(constant(String::from("four").as_str()).to_host()(0), 4);
}

#[test]
fn a_closure_captures_another() {
    for queue in [queue(), Queue::host()] {
        let (steps, mut out) = (queue.buffer(&[10, 20]).unwrap(), queue.zeroed(2).unwrap());
        let (steps, factor) = (&*steps, 3);
        let inner = closure!(|value: i32| value * factor + steps[1]);
        queue.parallel_for(2, tabulate(closure!(|index: usize| twice(inner, index as i32)), &mut out)).unwrap();
        assert_eq!(out.to_vec().unwrap(), [80, 89]);
    }
}
