//! Arrays as text. A large one shows only the ends of its long axes, and only those are fetched from the device.

use crate::array::{ArrayBase, ArrayView};
use crate::layout::Layout;
use crate::shape::Shape;
use crate::storage::Storage;
use cl_runtime::{DeviceType, Result};
use std::fmt::{self, Debug, Formatter};

/// An array with fewer elements is shown whole, as is any under `{:#}`.
const LEAST_ABBREVIATED: usize = 500;
/// The last two axes are shown whole up to this length, and the others up to the next.
const LONGEST_IN_MATRIX: usize = 11;
const LONGEST_STACK: usize = 6;

macro_rules! formats {
    ($($format:ident),*) => {$(
        impl<T: DeviceType + fmt::$format, S: Storage<Elem = T>> fmt::$format for ArrayBase<S> {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                write_array(self.view(), f, T::fmt)
            }
        }
    )*};
}

formats!(Display, LowerExp, UpperExp, LowerHex, Binary);

impl<T: DeviceType + Debug, S: Storage<Elem = T>> Debug for ArrayBase<S> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_array(self.view(), f, T::fmt)?;
        write!(f, ", shape={:?}", self.shape())
    }
}

type WriteElement<T> = fn(&T, &mut Formatter<'_>) -> fmt::Result;

/// For each axis, the indices that are shown. `None` stands for those that are left out.
type Shown = Vec<Vec<Option<usize>>>;

fn write_array<T: DeviceType>(array: ArrayView<T>, f: &mut Formatter<'_>, write: WriteElement<T>) -> fmt::Result {
    let rank = array.ndim();
    if array.is_empty() {
        return write!(f, "{}{}", "[".repeat(rank), "]".repeat(rank));
    }
    let is_whole = f.alternate() || array.len() < LEAST_ABBREVIATED;
    let shown_of = |(axis, &len): (usize, &usize)| {
        let longest = if axis + 2 >= rank { LONGEST_IN_MATRIX } else { LONGEST_STACK };
        match longest / 2 {
            _ if is_whole || len <= longest => (0..len).map(Some).collect(),
            edge => (0..edge).map(Some).chain([None]).chain((len - edge..len).map(Some)).collect(),
        }
    };
    let shown: Shown = array.shape().iter().enumerate().map(shown_of).collect();
    let elements = if is_whole { array.to_vec() } else { fetch(array, &shown) };
    match elements {
        Ok(elements) => write_axis(f, &shown, 0, &mut elements.iter(), write),
        // `to_string` would panic on a `fmt::Error`.
        Err(error) => write!(f, "<{error}>"),
    }
}

fn fetch<T: DeviceType>(array: ArrayView<T>, shown: &Shown) -> Result<Vec<T>> {
    let mut indices = vec![Shape::new()];
    for along in shown {
        let extend = |index: Shape| along.iter().flatten().map(move |at| index.into_iter().chain([*at]).collect());
        indices = indices.into_iter().flat_map(extend).collect();
    }
    let place = |index: &Shape| Layout::place(&array.layout, index);
    indices.iter().map(|index| array.storage.elements.get(place(index))).collect()
}

fn write_axis<T>(
    f: &mut Formatter<'_>,
    shown: &Shown,
    axis: usize,
    elements: &mut std::slice::Iter<T>,
    write: WriteElement<T>,
) -> fmt::Result {
    let Some(indices) = shown.get(axis) else { return elements.next().map_or(Ok(()), |element| write(element, f)) };
    let separator = match shown.len() - 1 - axis {
        0 => ", ".to_owned(),
        lines => format!(",{}{}", "\n".repeat(lines), " ".repeat(axis + 1)),
    };
    for (number, index) in indices.iter().enumerate() {
        f.write_str(if number == 0 { "[" } else { &separator })?;
        match index {
            Some(_) => write_axis(f, shown, axis + 1, elements, write)?,
            None => f.write_str("...")?,
        }
    }
    f.write_str("]")
}
