//! Every macro under strict lints, through a renamed dependency and through a re-export.

#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, missing_debug_implementations, rust_2018_idioms, unused_qualifications)]
#![deny(clippy::all, clippy::pedantic, clippy::nursery)]

use gpu::prelude::*;
use gpu::reduce::Sum;
use std::ops::Mul;
use std::sync::atomic::Ordering::Relaxed;

/// As a library that wraps this one would.
pub mod facade {
    pub use gpu as compute;
}

/// Two numbers.
#[device(crate = gpu)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, DeviceType)]
#[device_type(crate = gpu)]
pub struct Pair<T>(pub T, pub T);

/// What to do with a value.
#[facade::compute::device(crate = self::facade::compute)]
#[derive(Clone, Copy, Debug, PartialEq, facade::compute::DeviceType)]
#[device_type(crate = self::facade::compute)]
pub enum Action {
    /// Nothing.
    Keep,
    /// Multiply it.
    Scale {
        /// By how much.
        factor: f32,
    },
}

/// What a step works on.
#[derive(Debug, KernelParam)]
#[device_type(crate = gpu)]
pub struct State<'a, T> {
    /// The values.
    pub values: &'a mut [T],
    /// What to add to them.
    pub offset: T,
}

/// Something that borrows, inside a kernel.
#[device(crate = gpu)]
#[derive(Clone, Debug)]
pub struct Window<'a, T>(pub &'a [T]);

/// Something with a total.
#[device(crate = gpu)]
pub trait Total<T: DeviceNum> {
    /// The total.
    fn total(&self) -> T;

    /// The total, converted.
    fn total_as<U: From<T>>(&self) -> U {
        self.total().into()
    }
}

#[device(crate = gpu)]
impl<T: DeviceNum> Total<T> for Window<'_, T> {
    fn total(&self) -> T {
        self.0.iter().copied().sum()
    }
}

#[device(crate = gpu)]
impl<T> Mul<T> for Pair<T>
where
    T: Copy + Mul<Output = T>,
{
    type Output = Self;

    fn mul(self, factor: T) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }
}

#[device(crate = gpu)]
impl Action {
    /// The value afterwards.
    #[must_use]
    pub const fn on(self, value: f32) -> f32 {
        match self {
            Self::Keep => value,
            Self::Scale { factor } => factor * value,
        }
    }
}

#[device(crate = gpu)]
fn larger<'a, T: PartialOrd>(a: &'a T, b: &'a T) -> &'a T {
    if a < b {
        return b;
    }
    a
}

/// A generic kernel, with bounds in both places.
#[kernel(crate = gpu)]
pub fn step<T: DeviceNum + PartialOrd, F, const N: usize>(it: Item, pairs: [Pair<T>; N], f: F, state: State<'_, T>)
where
    F: Fn(T) -> T,
{
    let (value, pair) = (&mut state.values[it.global_id(0)], pairs[it.global_id(0) % N] * state.offset);
    *value = f(*value) + *larger(&pair.0, &pair.1);
}

/// A kernel with many parameters.
#[facade::compute::kernel(crate = facade::compute, fused)]
pub fn gather(
    it: NdItem,
    action: Action,
    enabled: bool,
    width: Specialized<usize>,
    input: &[f32],
    grid: View<'_, f32, 2>,
    bias: &f32,
    count: &Atomic<u32>,
    mut total: Reducer<'_, f32, Sum>,
    mut tile: Local<[f32; 2]>,
    _unused: u8,
) {
    tile[it.local_id(0)] = Window(&input[..width.0]).total_as::<f32>() + grid[[it.local_id(0), 0]];
    it.barrier();
    if enabled && action != Action::Keep {
        count.fetch_add(1, Relaxed);
        total.combine(action.on(tile[1 - it.local_id(0)]) + *bias);
    }
}

/// Launches it all.
///
/// # Errors
///
/// Those of the runtime.
pub fn launch(queue: &Queue) -> gpu::Result<(u32, f32)> {
    let (mut values, gain) = (queue.buffer(&[1.0f32, 2.0])?, 2.0f32);
    let state = StateArgs { values: &mut values, offset: 0.5 };
    queue.parallel_for(2, step([Pair(2.0, 4.0)], closure!(|x: f32| x * gain), state))?;
    queue.parallel_for(2, facade::compute::lambda!(|it| values[it.global_id(0)] -= gain))?;
    let (bias, mut count, mut total) = (queue.buffer(&[1.0])?, queue.zeroed(1)?, queue.zeroed(1)?);
    let (action, grid) = (Action::Scale { factor: 10.0 }, values.shaped([2, 1]));
    let launch = gather(action, true, Specialized(2), &values, grid, &bias, &mut count, &mut total, 0);
    queue.parallel_for(NdRange::new(2, 2), launch)?;
    Ok((count.get(0)?, total.get(0)?))
}

#[test]
fn expansions_run() {
    assert_eq!(launch(&Queue::new().unwrap()).unwrap(), (2, 182.0));
}
