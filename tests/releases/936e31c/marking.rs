//! `#[device]` and `derive(DeviceType)` on each kind of item.

use super::support::on_each_queue;
use cl_runtime::prelude::*;
use std::marker::PhantomData;
use std::ops::{Add, AddAssign, Index, IndexMut, Mul, Neg, Not};

#[device]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, DeviceType)]
struct Pair<T>(T, T);

#[device]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, DeviceType)]
#[repr(u8)]
enum Level {
    Low = 3,
    High = 200,
}

/// It stays inside a kernel.
#[device]
#[derive(Clone)]
struct Cursor<'a> {
    rest: &'a [i32],
}

#[device]
impl Pair<i32> {
    fn new(x: i32) -> Self {
        Self(x, x + 1)
    }

    fn sum(&self) -> i32 {
        self.0 + self.1
    }

    fn flip(&mut self) {
        *self = Self(self.1, self.0);
    }
}

#[device]
impl<T: Add<Output = T>> Add for Pair<T> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

#[device]
impl<T> Mul<T> for Pair<T>
where
    T: Copy + std::ops::Mul<Output = T>,
{
    type Output = Self;

    fn mul(self, factor: T) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }
}

#[device]
impl AddAssign<i32> for Pair<i32> {
    fn add_assign(&mut self, step: i32) {
        self.0 += step;
    }
}

#[device]
impl Neg for Pair<i32> {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0, -self.1)
    }
}

#[device]
impl Not for Level {
    type Output = Self;

    fn not(self) -> Self {
        if self == Self::Low { Self::High } else { Self::Low }
    }
}

#[device]
impl Index<Level> for Pair<i32> {
    type Output = i32;

    fn index(&self, level: Level) -> &i32 {
        if level == Level::Low { &self.0 } else { &self.1 }
    }
}

#[device]
impl IndexMut<Level> for Pair<i32> {
    fn index_mut(&mut self, level: Level) -> &mut i32 {
        if level == Level::Low { &mut self.0 } else { &mut self.1 }
    }
}

#[device]
impl From<Level> for Pair<i32> {
    fn from(level: Level) -> Self {
        Self::new(level as i32)
    }
}

#[device]
impl Iterator for Cursor<'_> {
    type Item = i32;

    fn next(&mut self) -> Option<i32> {
        let (first, rest) = self.rest.split_first()?;
        self.rest = rest;
        Some(*first)
    }
}

#[device]
impl IntoIterator for Pair<i32> {
    type Item = i32;
    type IntoIter = std::ops::RangeInclusive<i32>;

    fn into_iter(self) -> Self::IntoIter {
        self.0..=self.1
    }
}

#[device]
trait Measure {
    type Unit: Into<i32>;
    const SCALE: i32;

    fn size(&self) -> Self::Unit;

    fn scaled(&self) -> i32 {
        self.size().into() * Self::SCALE
    }
}

#[device]
impl Measure for Level {
    type Unit = u8;
    const SCALE: i32 = 2;

    fn size(&self) -> u8 {
        *self as u8
    }
}

#[device(slices)]
trait Ends {
    fn ends(&self) -> i32;
}

#[device]
impl Ends for [i32] {
    fn ends(&self) -> i32 {
        self[0] + self[self.len() - 1]
    }
}

#[device]
trait Weight {
    fn weight(&self) -> i32;
}

#[device]
impl Weight for Level {
    fn weight(&self) -> i32 {
        *self as i32
    }
}

#[device]
fn total(values: impl IntoIterator<Item = i32>) -> i32 {
    let mut total = 0;
    for value in values {
        total += value;
    }
    total
}

#[device]
fn converted_error(level: Result<i32, Level>) -> Result<i32, Pair<i32>> {
    Ok(level? + 1)
}

mod elsewhere {
    #[cl_runtime::device]
    pub(super) fn tripled(x: i32) -> i32 {
        3 * x
    }
}

use elsewhere::tripled as thrice;

same_as_host! { marked_items(p: Pair<i32> = Pair(2, 5), level: Level = Level::High, v: [i32; 3] = [7, 8, 9]) -> i64 {
    Pair::new(p.1).sum(), { let mut q = p; q.flip(); q += 4; q[level] += 1; q[!level] * q[level] }, (-(p + p) * 3).1,
    Pair::from(level).1, { let q: Pair<i32> = level.into(); q.0 }, (p == Pair::default()), (p < Pair(2, 6)),
    p.max(Pair(3, 0)).0, level.cmp(&Level::Low),
    { let cursor = Cursor { rest: &v }; total(cursor.clone()) + cursor.count() as i32 },
    total(p), level.scaled(), <Level as Measure>::size(&level), Weight::weight(&level), v[..].ends(),
    converted_error(Err(level)).unwrap_err().1, elsewhere::tripled(p.0), thrice(p.1),
}}

#[test]
fn a_device_trait_can_be_dyn_on_the_host() {
    let weighed: &dyn Weight = &Level::Low;
    assert_eq!(weighed.weight(), 3);
}

#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
struct Unit;

#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
#[repr(C, packed)]
struct Packed {
    tag: u8,
    array: [u32; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
#[repr(align(16))]
struct Aligned<const N: usize>([u16; N]);

#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
enum Event<T> {
    Idle,
    Key(char, bool),
    Move { by: T },
}

type Everything = (Unit, Packed, Aligned<3>, Event<Complex<f32>>, Option<Level>, Result<u64, i8>, PhantomData<u8>);

#[kernel]
fn store(it: Item, value: Everything, values: &mut [Everything]) {
    let stored = &mut values[it.global_id(0)];
    let before = { stored.1.array }[1];
    *stored = value;
    stored.2.0[2] = before as u16;
}

#[test]
fn any_layout_crosses_to_the_device_and_back() {
    let packed = Packed { tag: 1, array: [2, 3] };
    let old = (Unit, packed, Aligned([0; 3]), Event::Idle, None, Err(-1), PhantomData);
    on_each_queue(|queue| {
        for event in [Event::Key('é', true), Event::Move { by: Complex::i() }] {
            let mut new = (Unit, packed, Aligned([4, 5, 6]), event, Some(Level::High), Ok(1 << 40), PhantomData);
            let mut values = queue.filled(2, old)?;
            queue.parallel_for(1, store(new, &mut values))?;
            new.2.0[2] = 3;
            assert_eq!(values.to_vec()?, [new, old]);
        }
        // The derive makes a struct of numbers `Plain`.
        assert_eq!(queue.zeroed::<Pair<f32>>(1)?.map()?, [Pair(0.0, 0.0)]);
        Ok(())
    });
    assert_eq!(<Pair<f32>>::size_on_device(), 8);
}
