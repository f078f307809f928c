//! Generic code, traits, conversions and the user's own operators.

#![allow(clippy::all)]

use crate::support::{each, pairs, queue};
use cl_runtime::prelude::*;
use num_traits::{Float, Num};
use std::cmp::Ordering;
use std::ops::{Add, AddAssign, Index, IndexMut, Mul, Neg, Not, Shl};

#[device]
fn horner<T: Num + Copy, const N: usize>(coefficients: [T; N], x: T) -> T {
    coefficients.iter().fold(T::zero(), |sum, c| sum * x + *c)
}

#[device]
fn smooth<T: Float>(x: T) -> T {
    (x.abs() * T::from(0.1).unwrap() + T::one()).sqrt().max(T::epsilon())
}

#[kernel]
fn smooth_all<T: DeviceFloat, const TIMES: usize>(it: Item, values: &mut [T]) {
    for _ in 0..TIMES {
        values[it.global_id(0)] = smooth(values[it.global_id(0)]);
    }
}

#[test]
fn each_instance_of_a_kernel_is_its_own() {
    fn run<T: DeviceFloat, const TIMES: usize>(value: T) -> T {
        let queue = queue();
        let mut values = queue.buffer(&[value]).unwrap();
        queue.parallel_for(1, smooth_all::<T, TIMES>(&mut values)).unwrap();
        values.get(0).unwrap()
    }
    assert_eq!(run::<f32, 1>(-7.0), smooth(-7.0));
    assert_eq!(run::<f32, 2>(-7.0), smooth(smooth(-7.0)));
    assert_eq!(run::<f64, 1>(-7.0), smooth(-7.0));
    assert!(!smooth_all::source::<f32, 1>().unwrap().contains("double"));
}

#[device]
trait Shape {
    const SIDES: u32;
    type Measure: Into<f64>;

    fn unit() -> Self;
    fn side(&self) -> Self::Measure;

    fn perimeter(&self) -> f64 {
        self.side().into() * f64::from(Self::SIDES)
    }
}

#[derive(Clone, Copy, DeviceType)]
struct Square(u8);

#[derive(Clone, Copy, DeviceType)]
struct Triangle(f32);

#[device]
impl Shape for Square {
    const SIDES: u32 = 4;
    type Measure = u8;

    fn unit() -> Self {
        Self(1)
    }

    fn side(&self) -> u8 {
        self.0
    }
}

#[device]
impl Shape for Triangle {
    const SIDES: u32 = 3;
    type Measure = f32;

    fn unit() -> Self {
        Triangle(1.0)
    }

    fn side(&self) -> f32 {
        self.0
    }

    fn perimeter(&self) -> f64 {
        -1.0
    }
}

#[device]
impl<S: Shape> Shape for [S; 2] {
    const SIDES: u32 = 2 * S::SIDES;
    type Measure = S::Measure;

    fn unit() -> Self {
        [S::unit(), S::unit()]
    }

    fn side(&self) -> S::Measure {
        self[1].side()
    }
}

#[device]
impl From<Square> for Triangle {
    fn from(Square(side): Square) -> Self {
        Self(f32::from(side) / 2.0)
    }
}

#[device]
fn fence<S: Shape>(shape: &impl Shape) -> f64 {
    shape.perimeter() + S::unit().perimeter()
}

#[test]
fn traits_and_bounds() {
    cases!(|a: u8|
        length: f64 [
            Square(a).perimeter(), Triangle(2.0).perimeter(), Shape::perimeter(&[[Square(1), Square(a)]; 2]),
            fence::<Triangle>(&Square(a)), <[Square; 2] as Shape>::unit().perimeter(),
            Triangle::from(Square(a)).side().into(), { let t: Triangle = Square(a).into(); t.0 as f64 },
            horner([1.0, 0.1, 3.0], a as f64), horner([1, 2], a) as f64, smooth(a as f32) as f64,
            horner([Complex::new(1.0, 2.0); 3], Complex::new(0.0, a as f64)).im,
        ]
        narrowed: Option<i8> [
            <i8 as num_traits::NumCast>::from(a), num_traits::ToPrimitive::to_i8(&(a as f32 - 128.5)),
            i8::try_from(a).ok(), (a as i64 - 200).try_into().ok(), Some(i8::try_from(a as u32).unwrap()),
        ]
    )
    .agree(each([0, 3, 127, 128, 255]));
}

#[device]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, DeviceType)]
struct Vector<T>(T, T);

#[device]
impl<T: Add<Output = T>> Add for Vector<T> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

#[device]
impl AddAssign<i32> for Vector<i32> {
    fn add_assign(&mut self, other: i32) {
        self.1 -= other;
    }
}

#[device]
impl Mul<&Vector<i32>> for i32 {
    type Output = i64;

    fn mul(self, other: &Vector<i32>) -> i64 {
        i64::from(self) * 100 + i64::from(other.0)
    }
}

#[device]
impl Neg for Vector<i32> {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.1, -self.0)
    }
}

#[device]
impl Not for Vector<i32> {
    type Output = bool;

    fn not(self) -> bool {
        self.0 == 0
    }
}

#[device]
impl Shl<bool> for Vector<i32> {
    type Output = i32;

    fn shl(self, first: bool) -> i32 {
        if first { self.0 } else { self.1 }
    }
}

#[device]
impl<T> Index<bool> for Vector<T> {
    type Output = T;

    fn index(&self, first: bool) -> &T {
        if first { &self.0 } else { &self.1 }
    }
}

/// The opposite of `Index`, to show which of the two ran.
#[device]
impl<T> IndexMut<bool> for Vector<T> {
    fn index_mut(&mut self, first: bool) -> &mut T {
        if first { &mut self.1 } else { &mut self.0 }
    }
}

#[test]
fn the_users_operators() {
    let vectors = [Vector(0, 1), Vector(0, 2), Vector(3, i32::MAX)];
    cases!(|v: Vector<i32>, w: Vector<i32>|
        vector: Vector<i32> [
            v + w, -v, (Vector(v, w) + Vector(w, w)).1, { let mut v = v; v += w.0; v }, v.max(w), v.clamp(w, Vector(1, 0)),
            Vector::default(), v.add(w), Add::add(v, w),
            { let mut v = v; v[w.0 == 0] = 9; v }, { let mut v = v; v[true] -= 9; v },
            { let mut v = v; std::mem::swap(&mut v[true], &mut 5); v },
            { let mut m = Vector(v, w); m[true].0 = 7; m[false][false] = 8; m.0 + m.1 },
            { let mut m = Vector([1, 2], [3, 4]); m[true].reverse(); Vector(m.0[0], m.1[0]) },
            { let mut m = Vector(v, w); let Vector(ref mut x, _) = m[true]; *x = 7; m.1 },
        ]
        number: i64 [w.0 * &v, (v << (w.0 == 0)) as i64, (&&v)[w.0 == 0] as i64, if !v { 1 } else { 2 }, v[true].abs() as i64]
    )
    .agree(pairs(&vectors, &vectors));
}

#[device]
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, DeviceType)]
#[repr(u8)]
enum Reading {
    Missing = 9,
    Exact(f32) = 2,
    Between { low: f32, high: Option<u8> } = 5,
}

/// Equal where the last digits are.
#[derive(Clone, Copy, DeviceType)]
struct Digit(u32);

#[device]
impl PartialEq for Digit {
    fn eq(&self, other: &Self) -> bool {
        self.0 % 10 == other.0 % 10
    }
}

#[test]
fn comparisons() {
    use Reading::{Between, Exact, Missing};
    let between = |low, high| Between { low, high };
    let readings = [Missing, Exact(0.0), Exact(-0.0), Exact(f32::NAN), between(1.0, None), between(1.0, Some(0))];
    cases!(|a: Reading, b: Reading|
        truth: bool [
            a == b, a != b, a < b, a <= b, a > b, a >= b, (a, 1) < (b, 2), [a, b] <= [b, a], Some(a) == Some(b),
            [Digit(13)] == [Digit((a < b) as u32 + 2)], Digit(13) != Digit(3),
        ]
        order: Option<Ordering> [a.partial_cmp(&b)]
    )
    .agree(pairs(&readings, &readings));
}
