//! Kinds of parameter that the macros have never heard of. Each needs only `Param<Whole>`.

use super::{Inputs, Many, Param, Whole};
use crate::Result;
use crate::launch::Arguments;
use crate::prelude::*;
use cl_codegen::definition::Parameter;
use cl_lang::__private::Nominal;
use std::ops::Range;

/// A kind that borrows: one row of a grid, which the kernel can write.
#[device]
struct Fragment<'a, T> {
    grid: ViewMut<'a, T, 2>,
    row: usize,
}

struct FragmentOf<'k, T> {
    elements: &'k mut Slice<T>,
    shape: [usize; 2],
    row: usize,
}

#[device]
impl<T: Copy> Fragment<'_, T> {
    fn load(&self, column: usize) -> T {
        self.grid[[column, self.row]]
    }

    fn store(&mut self, column: usize, value: T) {
        self.grid[[column, self.row]] = value;
    }
}

// SAFETY: the inputs of a `ViewMut`, then the row.
unsafe impl<T: DeviceType> Param<Whole> for Fragment<'_, T> {
    type Argument<'k> = FragmentOf<'k, T>;
    type Borrowed<'a> = Fragment<'a, T>;

    fn parameter() -> Parameter {
        Parameter::Struct(Self::ADT, vec![<ViewMut<T, 2> as Param<Many>>::parameter(), usize::parameter()])
    }

    fn bind<'k: 'launch, 'launch>(argument: FragmentOf<'k, T>, arguments: &mut Arguments<'launch>) {
        <ViewMut<T, 2> as Param<Many>>::bind(argument.elements.shaped_mut(argument.shape), arguments);
        arguments.value(argument.row);
    }

    fn on_host<'a>(inputs: &mut Inputs<'a>) -> Self::Borrowed<'a> {
        Fragment { grid: <ViewMut<T, 2> as Param<Many>>::on_host(inputs), row: usize::on_host(inputs) }
    }

    fn refresh(&mut self) {
        Param::<Many>::refresh(&mut self.grid);
    }
}

/// A kind that is passed by value, but is no `DeviceType`: the launch gives a range.
#[device]
struct Extent {
    len: usize,
}

// SAFETY: one value.
unsafe impl Param<Whole> for Extent {
    type Argument<'k> = Range<usize>;
    type Borrowed<'a> = Self;

    fn parameter() -> Parameter {
        Parameter::Struct(Self::ADT, vec![usize::parameter()])
    }

    fn bind<'k: 'launch, 'launch>(range: Range<usize>, arguments: &mut Arguments<'launch>) {
        arguments.value(range.len());
    }

    fn on_host<'a>(inputs: &mut Inputs<'a>) -> Self::Borrowed<'a> {
        Self { len: usize::on_host(inputs) }
    }
}

#[kernel]
fn rotate<T: DeviceType>(it: NdItem, extent: Extent, mut fragment: Fragment<'_, T>) {
    let next = fragment.load((it.local_id(0) + 1) % extent.len);
    it.barrier();
    fragment.store(it.local_id(0), next);
}

#[derive(KernelParam)]
struct Both<'a> {
    extent: Extent,
    fragment: Fragment<'a, u8>,
}

#[kernel]
fn fill(it: Item, mut both: Both<'_>) {
    both.fragment.store(it.global_id(0), both.extent.len as u8);
}

#[test]
fn a_new_kind_is_a_parameter_and_a_field_of_one() -> Result<()> {
    for queue in [Queue::new()?, Queue::host()] {
        let mut grid = queue.buffer(&[1, 2, 3, 4, 5, 6])?;
        let fragment = FragmentOf { elements: &mut grid, shape: [3, 2], row: 1 };
        queue.parallel_for(NdRange::new(3, 3), rotate(7..10, fragment))?;
        let fragment = FragmentOf { elements: &mut grid, shape: [3, 2], row: 0 };
        queue.parallel_for(2, fill(BothArgs { extent: 0..9, fragment }))?;
        assert_eq!(grid.to_vec()?, [9, 9, 3, 5, 6, 4]);
    }
    Ok(())
}
