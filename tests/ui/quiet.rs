//! Valid code expands without a warning, and the user's own warnings still come.

#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, unused_qualifications, unreachable_pub, clippy::pedantic)]

use cl_runtime::prelude::*;
use num_traits::Float;

/// A point.
#[device]
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, DeviceType)]
pub struct Point<T>(T, T);

/// How to treat an edge.
#[cl_runtime::device(crate = renamed)]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, DeviceType)]
#[device_type(crate = renamed)]
pub enum Edge {
    /// Leave it out.
    Skip,
    /// Use a value.
    Fill(u8),
}

/// What a step reads and writes.
#[derive(KernelParam)]
pub struct Field<'a> {
    /// The values.
    pub values: &'a mut [f32],
    /// The time step.
    pub dt: f32,
}

use cl_runtime as renamed;

/// Something with an area.
#[device]
pub trait Shape {
    /// The area.
    fn area(&self) -> f32;

    /// Twice the area.
    fn double(&self) -> f32 {
        2.0 * self.area()
    }
}

#[device]
impl Shape for Point<f32> {
    fn area(&self) -> f32 {
        self.0 * self.1
    }
}

#[device]
impl<T: Float> std::ops::Add for Point<T> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

#[device]
fn neighbour(it: NdItem, tile: &mut Local<[f32]>) -> f32 {
    it.barrier();
    tile[(it.local_id(0) + 1) % tile.len()]
}

/// Moves each value to the work-item before it.
#[kernel(crate = renamed)]
pub fn rotate(it: NdItem, values: &mut [f32], mut tile: Local<[f32; 2]>) {
    tile[it.local_id(0)] = values[it.global_id(0)];
    assert!(it.local_size(0) == 2 && matches!(it.local_id(0), 0 | 1));
    values[it.global_id(0)] = neighbour(it, &mut tile);
}

macro_rules! stepper {
    ($name:ident, $shape:ty) => {
        /// Advances the field.
        #[kernel]
        pub fn $name(it: Item, shape: $shape, edge: Edge, field: Field<'_>, rate: impl Fn(f32) -> f32) {
            if edge != Edge::Skip {
                field.values[it.global_id(0)] += field.dt * rate((shape + shape).double());
            }
        }
    };
}

stepper!(step, Point<f32>);

#[test]
fn expansions_run() -> renamed::Result<()> {
    let queue = Queue::new()?;
    let (mut values, gain) = (queue.buffer(&[1.0f32, 2.0])?, 3.0f32);
    queue.parallel_for(NdRange::new(2, 2), rotate(&mut values))?;
    let field = FieldArgs { values: &mut values, dt: 0.5 };
    queue.parallel_for(2, step(Point(1.0, 1.0), Edge::Fill(0), field, closure!(|x: f32| x + gain)))?;
    queue.parallel_for(2, lambda!(|it| values[it.global_id(0)] *= gain))?;
    assert_eq!(values.to_vec()?, vec![22.5, 19.5]);
    Ok(())
}

#[test]
fn a_device_trait_is_dyn_compatible() {
    let shape: &dyn Shape = &Point(2.0, 3.0);
    assert_eq!(shape.double().to_bits(), 12f32.to_bits());
}
