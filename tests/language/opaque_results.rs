//! Functions that return `impl Trait`.

use crate::support::{each, pairs};
use cl_runtime::prelude::*;

#[device]
fn neighbours(at: usize, len: usize) -> impl DoubleEndedIterator<Item = usize> {
    (at.saturating_sub(1)..len.min(at + 2)).filter(move |other| *other != at)
}

#[device]
fn scaled<T: DeviceNum>(values: &[T], factor: T) -> impl Iterator<Item = T> {
    values.iter().map(move |value| *value * factor)
}

#[device]
fn twice(f: impl Fn(i32) -> i32) -> impl Fn(i32) -> i32 {
    move |x| f(f(x))
}

#[device]
fn counter(start: i32) -> Option<impl FnMut() -> i32> {
    if start < 0 {
        return None;
    }
    let mut count = start;
    Some(move || {
        count += 1;
        count
    })
}

#[device]
fn wave(height: f32) -> impl Fn(f32) -> f32 {
    move |x| x.abs() * height
}

#[device]
fn head() -> impl Fn(&[i32]) -> i32 {
    |values| values[0]
}

#[device]
trait Shape {
    fn sides(&self) -> impl Iterator<Item = i32>;
}

#[device]
struct Rectangle([i32; 2]);

#[device]
impl Shape for Rectangle {
    fn sides(&self) -> impl Iterator<Item = i32> {
        self.0.iter().copied().chain(self.doubled())
    }
}

#[device]
impl Rectangle {
    fn doubled(&self) -> impl Iterator<Item = i32> + '_ {
        scaled(&self.0, 2)
    }
}

#[device]
fn square(side: i32) -> impl Shape {
    Rectangle([side; 2])
}

#[test]
fn iterators_are_returned() {
    agree!(
        |at: usize, len: usize| -> (usize, Option<usize>, f32) {
            let mut sum = 0;
            for other in neighbours(at, len) {
                sum += other;
            }
            (sum, neighbours(at, len).next_back(), scaled::<f32>(&[1.0, 2.5], at as f32).sum())
        },
        pairs(&[0, 1, 4, usize::MAX], &[0, 1, 5]),
    );
}

#[test]
fn closures_and_own_traits_are_returned() {
    agree!(
        |x: i32| -> (i32, Option<i32>, i32) {
            let four_times = twice(twice(|y| 3 * y + x));
            (four_times(1), counter(x).map(|mut next| next() * next()), square(x).sides().sum())
        },
        each([-3, 0, 7, i32::MAX]),
    );
}

#[test]
fn a_returned_closure_takes_its_signature_from_the_bound() {
    agree!(|x: i32| -> (f32, i32) { (wave(2.0)(x as f32), head()(&[x, 1])) }, each([-3, 7]));
}
