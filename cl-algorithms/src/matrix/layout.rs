//! Where the elements of a matrix lie in its buffer.

use cl_runtime::{Error, Result};
use std::fmt;
use std::ops::{Bound, Range, RangeBounds};

/// The size of a matrix. It displays as `rows x columns`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MatrixSize {
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub columns: usize,
}

impl MatrixSize {
    pub(super) fn transposed(self) -> Self {
        Self { rows: self.columns, columns: self.rows }
    }

    pub(super) fn is_empty(self) -> bool {
        self.rows == 0 || self.columns == 0
    }
}

impl fmt::Display for MatrixSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} x {}", self.rows, self.columns)
    }
}

/// Every element lies inside the buffer and has a place of its own, so no arithmetic on its positions overflows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub size: MatrixSize,
    start: usize,
    /// From one row to the next; from one column to the next if `by_columns`.
    pub stride: usize,
    pub by_columns: bool,
    /// How many matrices there are, and how far it is from one to the next. That is 0 if there is only one.
    pub count: usize,
    pub matrix_stride: usize,
}

impl Layout {
    pub fn new(count: usize, size: MatrixSize, len: usize) -> Result<Self> {
        let area = size.rows.checked_mul(size.columns);
        let Some(area) = area.filter(|area| area.checked_mul(count) == Some(len)) else {
            let what = if count == 1 { format!("a size of {size}") } else { format!("a batch of {count} of {size}") };
            return Err(Error::shape("matrix", format_args!("{what} does not fit a buffer of {len} elements")));
        };
        let matrix_stride = if count > 1 { area } else { 0 };
        Ok(Self { size, start: 0, stride: size.columns, by_columns: false, count, matrix_stride })
    }

    pub fn is_empty(self) -> bool {
        self.size.is_empty() || self.count == 0
    }

    pub fn transposed(self) -> Self {
        Self { size: self.size.transposed(), by_columns: !self.by_columns, ..self }
    }

    pub fn block(self, rows: impl RangeBounds<usize>, columns: impl RangeBounds<usize>) -> Result<Self> {
        let inside = |name, range: Range<u128>, len| {
            if range.start <= range.end && range.end <= len as u128 {
                return Ok(range.start as usize..range.end as usize);
            }
            Err(Error::shape("block", format_args!("the {name} {range:?} are not in a matrix of {}", self.size)))
        };
        let rows = inside("rows", resolved(rows, self.size.rows), self.size.rows)?;
        let columns = inside("columns", resolved(columns, self.size.columns), self.size.columns)?;
        let size = MatrixSize { rows: rows.len(), columns: columns.len() };
        let start = if size.is_empty() { 0 } else { self.position(rows.start, columns.start) };
        Ok(Self { size, start, ..self })
    }

    /// The part of the buffer from the first element to the last.
    pub fn span(self) -> Range<usize> {
        if self.is_empty() {
            return 0..0;
        }
        self.start..self.position(self.size.rows - 1, self.size.columns - 1) + (self.count - 1) * self.matrix_stride + 1
    }

    fn position(self, row: usize, column: usize) -> usize {
        self.start + if self.by_columns { column * self.stride + row } else { row * self.stride + column }
    }
}

/// In 128 bits, where `..=usize::MAX` has an end.
fn resolved(range: impl RangeBounds<usize>, len: usize) -> Range<u128> {
    let start = match range.start_bound() {
        Bound::Included(&start) => start as u128,
        Bound::Excluded(&start) => start as u128 + 1,
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(&end) => end as u128 + 1,
        Bound::Excluded(&end) => end as u128,
        Bound::Unbounded => len as u128,
    };
    start..end
}
