//! Types of every layout, in buffers and as arguments; and the kinds of kernel parameter.

#![allow(clippy::multiple_bound_locations)]

use crate::support::queue;
use cl_runtime::prelude::*;
use std::fmt::Debug;
use std::marker::PhantomData;

#[kernel]
fn exchange<T: DeviceType>(it: Item, before: u8, value: T, after: u8, f: impl Fn(T) -> T, values: &mut [T]) {
    let i = it.global_id(0);
    assert_eq!((before, after), (1, 2));
    values[i] = f(if i == 1 { value } else { values[i] });
}

/// Passes the second value by value and the first in a buffer. `change` must reach into them, or a copy with the wrong
/// offsets would pass.
#[track_caller]
fn survives<T: DeviceType + Debug>([a, b]: [T; 2], change: impl DeviceClosure<Host: Fn(T) -> T>) {
    let queue = queue();
    let mut values = queue.buffer(&[a, a, a, b]).unwrap();
    queue.parallel_for(3, exchange(1, b, 2, change, &mut values)).unwrap();
    let change = change.to_host();
    assert_eq!(format!("{:?}", values.to_vec().unwrap()), format!("{:?}", [change(a), change(b), change(a), b]));
}

macro_rules! structs {
    ($($test:ident: $($repr:meta),*;)*) => {$(
        #[test]
        fn $test() {
            #[derive(Clone, Copy, Debug, DeviceType)]
            #[repr($($repr),*)]
            struct Mixed {
                a: u8,
                b: f64,
                c: [u16; 3],
                z: Complex<f32>,
                d: i8,
            }

            let mixed = |n: u8| Mixed { a: n, b: 0.1, c: [1, n.into(), 300], z: Complex::new(2.0, n.into()), d: -4 };
            survives([mixed(1), mixed(7)], closure!(|m: Mixed| {
                let (b, c, z) = (m.b, m.c, m.z);
                Mixed { a: m.a + 1, b: b * 3.0, c: [c[2], c[0], c[m.a as usize % 3]], z: z.conj(), d: m.d - 1 }
            }));
        }
    )*};
}

structs! {
    reordered_fields: Rust;
    c_order: C;
    packed: C, packed;
    packed_to_two: Rust, packed(2);
    over_aligned: align(256);
}

#[derive(Clone, Copy, Debug, DeviceType)]
struct Nothing;

#[derive(Clone, Copy, Debug, DeviceType)]
#[repr(transparent)]
struct Tagged<T>(u16, PhantomData<T>);

#[derive(Clone, Copy, Debug, DeviceType)]
#[repr(align(32))]
enum Message {
    Quit,
    Key(char, bool),
    Move { to: [f64; 2], nothing: () },
    Nested(Option<Result<u8, Tagged<f32>>>),
}

#[device]
fn reply(message: Message) -> Message {
    match message {
        Message::Quit => Message::Key('λ', true),
        Message::Key(key, pressed) => Message::Move { to: [key as u32 as f64, pressed as u8 as f64], nothing: () },
        Message::Move { to, .. } => Message::Nested(Some(Err(Tagged(to[1] as u16, PhantomData)))),
        Message::Nested(Some(Err(Tagged(code, _)))) => Message::Nested(Some(Ok(code as u8))),
        Message::Nested(_) => Message::Quit,
    }
}

#[test]
#[allow(clippy::redundant_closure)]
fn enums_with_data() {
    let (key, moved) = (Message::Key(char::MAX, true), Message::Move { to: [1.0, 2.0], nothing: () });
    let change = closure!(|m: [Message; 3]| m.map(|message| reply(message)));
    survives([[Message::Quit, key, moved], [reply(moved), key, Message::Nested(None)]], change);
}

#[test]
fn types_with_invalid_bit_patterns() {
    type Small = (bool, char, Option<Option<bool>>, std::cmp::Ordering);
    let values = [(true, 'a', Some(None), 1.cmp(&2)), (false, '\u{10ffff}', Some(Some(false)), 2.cmp(&1))];
    survives(
        values,
        closure!(|s: Small| (!s.0, s.1.to_ascii_uppercase(), s.2.map(|b| b.xor(Some(s.0))), s.3.reverse())),
    );
}

#[test]
fn scalars_that_opencl_refuses_as_arguments() {
    survives([true, false], closure!(|b: bool| !b));
    survives([1, usize::MAX], closure!(|n: usize| n / 3));
}

#[test]
fn zero_sized_types() {
    survives([(); 2], closure!(|unit: ()| unit));
    type Sparse = (Nothing, u8, [u64; 0], [(); 3], u8);
    survives([(Nothing, 1, [], [(); 3], 2); 2], closure!(|s: Sparse| (Nothing, s.4, s.2, s.3, s.1 + s.3.len() as u8)));
}

/// Beyond the 1 to 4 kB of arguments that most drivers take.
#[test]
fn large_arguments() {
    type Large = [(u8, u32); 1200];
    let large = |scale: u32| -> Large { std::array::from_fn(|at| (at as u8, at as u32 * scale)) };
    let change = closure!(|values: Large| {
        let mut values = values;
        values[values[7].1 as usize].0 ^= 0xff;
        values
    });
    survives([large(1), large(100)], change);
}

#[derive(KernelParam)]
struct Weights<'a, T: DeviceFloat> {
    table: &'a [T],
    gain: &'a T,
}

#[derive(KernelParam)]
struct Layer<'a, T: DeviceFloat> {
    weights: Weights<'a, T>,
    bias: Option<T>,
    out: &'a mut [T],
    last: &'a mut (usize, bool),
}

#[device]
impl<T: DeviceFloat> Layer<'_, T> {
    fn apply(&mut self, i: usize) {
        self.out[i] = self.weights.table[i] * *self.weights.gain + self.bias.unwrap_or(T::zero());
        if i + 1 == self.out.len() {
            *self.last = (i, !self.last.1);
        }
    }
}

#[kernel]
fn apply_layer<T: DeviceFloat>(it: Item, mut layer: Layer<'_, T>) {
    layer.apply(it.global_id(0));
}

#[test]
fn structs_of_slices_and_device_scalars() {
    let queue = queue();
    let (table, gains) = (queue.buffer(&[9.0f32, 1.0, 2.0]).unwrap(), queue.buffer(&[0.0, 10.0]).unwrap());
    let (mut out, mut last) = (queue.zeroed(2).unwrap(), queue.buffer(&[(0, false)]).unwrap());
    let (table, gain) = (table.slice(1..).unwrap(), gains.slice(1..).unwrap());
    let weights = WeightsArgs { table: &table, gain: &gain };
    queue.parallel_for(2, apply_layer(LayerArgs { weights, bias: Some(0.5), out: &mut out, last: &mut last })).unwrap();
    assert_eq!(out.to_vec().unwrap(), [10.5, 20.5]);
    assert_eq!(last.to_vec().unwrap(), [(1, true)]);
}
