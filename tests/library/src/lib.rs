//! Device code in a crate of its own, for the language tests to call.

#![forbid(unsafe_code)]
#![allow(missing_docs, clippy::multiple_bound_locations)]

use cl_runtime::prelude::*;

pub use hidden::triple as thrice;

const SECRET: i32 = 40;

mod hidden {
    #[cl_runtime::device]
    pub fn triple(value: i32) -> i32 {
        offset(value) * 3
    }

    #[cl_runtime::device]
    fn offset(value: i32) -> i32 {
        value + super::SECRET
    }
}

/// The tests have another type of this name.
#[device]
#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
pub struct Counter {
    step: u8,
    count: i32,
}

#[device]
impl Counter {
    pub fn new(count: i32) -> Self {
        Self { step: 2, count }
    }

    pub fn tick(&mut self) -> i32 {
        self.count += i32::from(self.step);
        self.count
    }
}

#[device]
pub trait Weighted {
    fn weight(&self) -> i32;

    fn doubled(&self) -> i32 {
        2 * self.weight()
    }
}

#[kernel]
pub fn weigh<T: Weighted + DeviceType>(it: Item, things: &[T], weights: &mut [i32]) {
    weights[it.global_id(0)] = things[it.global_id(0)].doubled();
}
