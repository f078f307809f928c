//! Where the elements of an array lie in its buffer. Cutting an array changes only this.

use crate::shape::{self, Axis, MAX_AXES, PerAxis, Shape};
use crate::slicing::{Choice, SliceElem};
use cl_runtime::{Error, Result};
use std::ops::Range;

/// Strides by *depth*, which counts axes from the last, as broadcasting lines them up. An axis that is missing or has
/// one element has a stride of 0.
pub type Strides = [isize; MAX_AXES];

/// Every index inside the shape leads to a place inside the buffer.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    pub first: usize,
    pub shape: Shape,
    pub strides: PerAxis<isize>,
}

impl Layout {
    /// Without gaps, and with the last axis varying fastest.
    pub fn standard(shape: Shape) -> Self {
        Self::dense(shape, (0..shape.len()).rev())
    }

    /// Without gaps, and with the axes in this order from the fastest on.
    pub fn dense(shape: Shape, order: impl Iterator<Item = usize>) -> Self {
        let (mut strides, mut next) = (PerAxis::from_array_len([0; MAX_AXES], shape.len()), 1);
        for axis in order {
            strides[axis] = next;
            next *= shape[axis].max(1) as isize;
        }
        Self { first: 0, shape, strides }
    }

    pub fn len(&self) -> usize {
        shape::count(&self.shape)
    }

    fn axes(&self) -> impl DoubleEndedIterator<Item = (usize, isize)> {
        self.shape.iter().copied().zip(self.strides.iter().copied())
    }

    pub fn by_depth(&self) -> Strides {
        let mut strides = [0; MAX_AXES];
        for (slot, (len, stride)) in strides.iter_mut().zip(self.axes().rev()) {
            *slot = if len == 1 { 0 } else { stride };
        }
        strides
    }

    /// The places of the elements, if they lie side by side in their order.
    pub fn run(&self) -> Option<Range<usize>> {
        match self.len() {
            0 => Some(0..0),
            len => (self.by_depth() == Self::standard(self.shape).by_depth()).then_some(self.first..self.first + len),
        }
    }

    /// The index must be inside the shape.
    pub fn place(&self, index: &[usize]) -> usize {
        let offset: isize = index.iter().zip(&self.strides).map(|(at, stride)| *at as isize * stride).sum();
        self.first.wrapping_add_signed(offset)
    }

    pub fn checked_place(&self, index: &[usize]) -> Result<usize> {
        if index.len() == self.shape.len() && index.iter().zip(&self.shape).all(|(at, len)| at < len) {
            return Ok(self.place(index));
        }
        Err(Error::shape("index", format_args!("the shape {:?} has no element {index:?}", self.shape)))
    }

    fn push(&mut self, operation: &'static str, len: usize, stride: isize) -> Result<()> {
        if self.shape.try_push(len).is_some() {
            return Err(Error::shape(operation, format_args!("the result would have more than {MAX_AXES} axes")));
        }
        self.strides.push(stride);
        Ok(())
    }

    pub fn sliced(&self, operation: &'static str, entries: &[SliceElem]) -> Result<Self> {
        let refuse =
            |problem: String| Error::shape(operation, format_args!("the shape is {:?}, {problem}", self.shape));
        let cuts = entries.iter().filter(|entry| !matches!(entry.choice, Choice::NewAxis)).count();
        if cuts != self.shape.len() {
            return Err(refuse(format!("which needs {} ranges or indices and not {cuts}", self.shape.len())));
        }
        let (mut result, mut axis) = (Self { first: self.first, ..Self::default() }, 0);
        for &SliceElem { choice, step } in entries {
            if step == 0 || (step != 1 && !matches!(choice, Choice::Range { .. })) {
                return Err(refuse(format!("and axis {axis} cannot take a step of {step}")));
            }
            if let Choice::NewAxis = choice {
                result.push(operation, 1, 0)?;
                continue;
            }
            let (len, stride) = (self.shape[axis] as i128, self.strides[axis]);
            let from_start = |at: i128| if at < 0 { at + len } else { at };
            let first = match choice {
                Choice::Index(index) if (0..len).contains(&from_start(index)) => from_start(index),
                Choice::Index(index) => return Err(refuse(format!("so axis {axis} has no index {index}"))),
                Choice::Range { start, end } => {
                    let (from, to) = (from_start(start), end.map_or(len, from_start));
                    if !(0..=len).contains(&from) || !(0..=len).contains(&to) {
                        let end = end.map_or(String::new(), |end| end.to_string());
                        return Err(refuse(format!("so axis {axis} has no range {start}..{end}")));
                    }
                    let taken = ((to - from).max(0) as usize).div_ceil(step.unsigned_abs());
                    result.push(operation, taken, if taken > 1 { stride * step } else { 0 })?;
                    match taken {
                        0 => 0,
                        _ if step < 0 => to - 1,
                        _ => from,
                    }
                }
                Choice::NewAxis => 0,
            };
            result.first = result.first.wrapping_add_signed(first as isize * stride);
            axis += 1;
        }
        Ok(result)
    }

    /// Cuts one axis, and leaves the others whole.
    pub fn sliced_along(&self, operation: &'static str, axis: Axis, entry: SliceElem) -> Result<Self> {
        let mut entries = vec![SliceElem::from(..); self.shape.len()];
        entries[axis.within(operation, &self.shape)?] = entry;
        self.sliced(operation, &entries)
    }

    pub fn with_new_axis(&self, operation: &'static str, Axis(axis): Axis) -> Result<Self> {
        if axis > self.shape.len() || self.shape.len() == MAX_AXES {
            let problem = format_args!("the shape {:?} has no room for an axis {axis}", self.shape);
            return Err(Error::shape(operation, problem));
        }
        let mut result = *self;
        result.shape.insert(axis, 1);
        result.strides.insert(axis, 0);
        Ok(result)
    }

    /// The axis must have one element.
    pub fn without_axis(mut self, axis: usize) -> Self {
        self.shape.remove(axis);
        self.strides.remove(axis);
        self
    }

    pub fn reversed(mut self) -> Self {
        self.shape.reverse();
        self.strides.reverse();
        self
    }

    pub fn permuted(&self, order: &[usize]) -> Result<Self> {
        let rank = self.shape.len();
        if order.len() != rank || !(0..rank).all(|axis| order.contains(&axis)) {
            let problem = format_args!("{order:?} does not name each axis of the shape {:?} once", self.shape);
            return Err(Error::shape("permuted_axes", problem));
        }
        let shape = order.iter().map(|axis| self.shape[*axis]).collect();
        Ok(Self { first: self.first, shape, strides: order.iter().map(|axis| self.strides[*axis]).collect() })
    }

    pub fn broadcast(&self, shape: Shape) -> Result<Self> {
        shape::check_stretches("broadcast", &self.shape, &shape)?;
        let strides = self.by_depth()[..shape.len()].iter().rev().copied().collect();
        Ok(Self { first: self.first, shape, strides })
    }

    /// The same elements in the same order. Each new axis must lie within one run of evenly spaced ones.
    pub fn reshaped(&self, shape: Shape) -> Result<Self> {
        let refuse = |reason: &str| {
            Error::shape("reshape", format_args!("the shape {:?} cannot become {shape:?}: {reason}", self.shape))
        };
        let mut result = Self { first: self.first, ..Self::standard(shape) };
        if result.len() != self.len() {
            return Err(refuse("they differ in their number of elements"));
        } else if self.len() == 0 {
            return Ok(result);
        }
        let mut old = self.axes().rev().filter(|(len, _)| *len > 1);
        let (mut left, mut stride) = (1, 0);
        for axis in (0..shape.len()).rev() {
            while !usize::is_multiple_of(left, shape[axis]) {
                match old.next() {
                    Some(next) if left == 1 => (left, stride) = next,
                    Some((len, next)) if stride.checked_mul(left as isize) == Some(next) => left *= len,
                    _ => return Err(refuse("the elements are not evenly spaced; copy them first with `to_owned`")),
                }
            }
            result.strides[axis] = stride;
            (left, stride) = (left / shape[axis], stride.wrapping_mul(shape[axis] as isize));
        }
        Ok(result)
    }
}
