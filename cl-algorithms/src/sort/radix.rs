//! The radix sort: a stable counting sort for each digit of the key, from the lowest up.

use super::{Shape, SortKey, first_sides, radix_chunks, radix_tiles, suits_tiles};
use crate::refusal;
use cl_runtime::prelude::*;
use cl_runtime::{KernelClosure, Result};

/// The number of values that a digit can have.
pub(super) const RADIX: usize = 256;

/// Below this length the best tiles gain less than finding them costs.
const TUNED_LEN: usize = 1 << 22;

/// What a pass moves: elements, which have keys, and a value for each. Values of no size may be missing.
#[derive(KernelParam)]
pub(super) struct Moves<'a, T, V> {
    pub elements: &'a [T],
    pub values: &'a [V],
    pub new_elements: &'a mut [T],
    pub new_values: &'a mut [V],
}

/// A pass, with the source and the target of its elements and of its values.
pub(super) struct Pass<'a, T, V, F> {
    pub queue: &'a Queue,
    pub key: F,
    /// The first bit of the digit.
    pub shift: u32,
    elements: [&'a mut Slice<T>; 2],
    values: [&'a mut Slice<V>; 2],
}

impl<T: DeviceType, V: DeviceType, K: SortKey, F: KernelClosure<Native: Fn(T) -> K>> Pass<'_, T, V, F> {
    pub fn elements(&self) -> &Slice<T> {
        self.elements[0]
    }

    pub fn moves(&mut self) -> MovesArgs<'_, T, V> {
        let ([elements, new_elements], [values, new_values]) = (&mut self.elements, &mut self.values);
        MovesArgs { elements, values, new_elements, new_values }
    }

    fn run(&mut self, shape: Shape) -> Result<Event> {
        match shape {
            Shape::Chunks(chunk) => radix_chunks::run(self, chunk),
            Shape::Tiles(share) => match radix_tiles::run(self, share) {
                Err(error) if refusal::is_about_groups(&error) => {
                    self.run(Shape::long_chunks(self.queue.device(), self.elements().len()))
                }
                outcome => outcome,
            },
        }
    }

    /// A trial is the first pass, which leaves its source as it is.
    fn best_shape(&mut self) -> Result<Shape> {
        let (queue, len) = (self.queue, self.elements().len());
        let shares = radix_tiles::shares::<T, V>(queue.device());
        match &shares[..] {
            [short, long @ ..] if suits_tiles(queue) => {
                let key = ("radix sort", size_of::<T>(), size_of::<K>(), size_of::<V>());
                if len < TUNED_LEN || long.is_empty() {
                    return Ok(Shape::Tiles(*short));
                }
                match queue.tune(key, long, |&share| radix_tiles::run(self, share)) {
                    Err(error) if refusal::is_about_groups(&error) => Ok(Shape::Tiles(*short)),
                    fastest => fastest.map(|share| Shape::Tiles(*share)),
                }
            }
            _ => Ok(Shape::long_chunks(queue.device(), len)),
        }
    }
}

/// Sorts by the lowest `digits`. Without a `shape`, it chooses one for the device.
pub(super) fn sort<T: DeviceType, V: DeviceType, K: SortKey, F: KernelClosure<Native: Fn(T) -> K>>(
    queue: &Queue,
    elements: &mut Slice<T>,
    values: &mut Slice<V>,
    key: F,
    digits: u32,
    shape: Option<Shape>,
) -> Result<()> {
    if elements.len() < 2 || size_of::<T>() == 0 {
        return Ok(());
    }
    let (mut spare_elements, mut spare_values) = (queue.scratch(elements.len())?, queue.scratch(values.len())?);
    let elements = first_sides(elements, &mut spare_elements, digits)?;
    let values = first_sides(values, &mut spare_values, digits)?;
    let mut pass = Pass { queue, key, shift: 0, elements, values };
    let shape = shape.map_or_else(|| pass.best_shape(), Ok)?;
    for _ in 0..digits {
        pass.run(shape)?;
        pass.shift += RADIX.ilog2();
        pass.elements.reverse();
        pass.values.reverse();
    }
    Ok(())
}
