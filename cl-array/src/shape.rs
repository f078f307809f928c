//! Shapes, axes and broadcasting.

use crate::sealed::Sealed;
use cl_runtime::{Error, Result};
use tinyvec::ArrayVec;

pub const MAX_AXES: usize = 6;

/// One value for each axis.
pub type PerAxis<T> = ArrayVec<[T; MAX_AXES]>;
pub type Shape = PerAxis<usize>;

/// The number of an axis. In a matrix, `Axis(0)` runs down a column and `Axis(1)` along a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Axis(pub usize);

impl Axis {
    pub(crate) fn within(self, operation: &'static str, shape: &[usize]) -> Result<usize> {
        if self.0 < shape.len() {
            return Ok(self.0);
        }
        Err(Error::shape(operation, format_args!("the shape {shape:?} has no axis {}", self.0)))
    }
}

/// The axes to reduce along: an [`Axis`], or an array or a slice of them.
pub trait Axes: Sealed {
    #[doc(hidden)]
    fn axes(&self) -> &[Axis];
}

impl Sealed for Axis {}
impl<const N: usize> Sealed for [Axis; N] {}
impl Sealed for &[Axis] {}

impl Axes for Axis {
    fn axes(&self) -> &[Axis] {
        std::slice::from_ref(self)
    }
}

impl<const N: usize> Axes for [Axis; N] {
    fn axes(&self) -> &[Axis] {
        self
    }
}

impl Axes for &[Axis] {
    fn axes(&self) -> &[Axis] {
        self
    }
}

/// A length for each axis: a number, or a tuple, an array, a slice or a `Vec` of them.
pub trait IntoShape: Sealed {
    #[doc(hidden)]
    fn into_lengths(self) -> impl AsRef<[usize]>;
}

macro_rules! shapes {
    ($([$($generics:tt)*] $ty:ty: |$value:pat_param| $lengths:expr;)*) => {$(
        impl<$($generics)*> Sealed for $ty {}

        impl<$($generics)*> IntoShape for $ty {
            fn into_lengths(self) -> impl AsRef<[usize]> {
                let $value = self;
                $lengths
            }
        }
    )*};
}

shapes! {
    [] usize: |len| [len];
    [] &[usize]: |lengths| lengths;
    [] Vec<usize>: |lengths| lengths;
    [] &Vec<usize>: |lengths| lengths;
    [const N: usize] [usize; N]: |lengths| lengths;
    [const N: usize] &[usize; N]: |lengths| lengths;
    [] (): |()| [0; 0];
    [] (usize,): |(a,)| [a];
    [] (usize, usize): |(a, b)| [a, b];
    [] (usize, usize, usize): |(a, b, c)| [a, b, c];
    [] (usize, usize, usize, usize): |(a, b, c, d)| [a, b, c, d];
    [] (usize, usize, usize, usize, usize): |(a, b, c, d, e)| [a, b, c, d, e];
    [] (usize, usize, usize, usize, usize, usize): |(a, b, c, d, e, f)| [a, b, c, d, e, f];
}

/// Every shape passes through here, so no product of its lengths overflows an `isize`.
pub fn checked(operation: &'static str, lengths: impl IntoShape) -> Result<Shape> {
    let lengths = lengths.into_lengths();
    let lengths = lengths.as_ref();
    let Ok(shape) = Shape::try_from(lengths) else {
        return Err(Error::shape(operation, format_args!("the shape {lengths:?} has more than {MAX_AXES} axes")));
    };
    let times = |count: isize, len: &usize| count.checked_mul(isize::try_from(*len).ok()?.max(1));
    match lengths.iter().try_fold(1, times) {
        Some(_) => Ok(shape),
        None => Err(Error::shape(operation, format_args!("the shape {lengths:?} has too many elements"))),
    }
}

pub fn count(shape: &[usize]) -> usize {
    shape.iter().product()
}

/// The shape that both stretch to. They are lined up at their last axes.
pub fn broadcast(a: Shape, b: Shape) -> Result<Shape> {
    if a == b || b.is_empty() {
        return Ok(a);
    }
    let (mut longer, shorter) = if a.len() >= b.len() { (a, b) } else { (b, a) };
    for (len, &other) in longer.iter_mut().rev().zip(shorter.iter().rev()) {
        if *len == 1 {
            *len = other;
        } else if other != 1 && other != *len {
            let problem = format_args!("the shapes {a:?} and {b:?} do not broadcast together");
            return Err(Error::shape("array expression", problem));
        }
    }
    checked("array expression", &longer[..])
}

pub fn check_stretches(operation: &'static str, from: &[usize], to: &[usize]) -> Result<()> {
    if from.len() <= to.len() && from.iter().rev().zip(to.iter().rev()).all(|(from, to)| *from == 1 || from == to) {
        return Ok(());
    }
    Err(Error::shape(operation, format_args!("the shape {from:?} does not broadcast to {to:?}")))
}
