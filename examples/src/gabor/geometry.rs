//! Pixel coordinates, shared by the host and the kernels.

use cl_runtime::prelude::*;
use std::fmt;
use std::str::FromStr;

/// The position of a pixel, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, Default, DeviceType)]
pub struct Point {
    /// The column.
    pub x: usize,
    /// The row.
    pub y: usize,
}

/// The extent of a rectangle of pixels.
#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
pub struct Size {
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
}

/// A rectangle within an image.
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Region {
    /// Its top left pixel.
    pub origin: Point,
    /// Its extent.
    pub size: Size,
}

impl Size {
    /// The number of pixels.
    pub fn area(self) -> usize {
        self.width * self.height
    }

    /// Whether an image of this size has a pixel at `point`.
    pub fn contains(self, point: Point) -> bool {
        point.x < self.width && point.y < self.height
    }

    /// Every pixel, row by row.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Point { x, y }))
    }

    /// How many columns and rows of `block` it takes to cover this size.
    pub(super) fn in_blocks(self, block: Size) -> Size {
        Size { width: self.width.div_ceil(block.width), height: self.height.div_ceil(block.height) }
    }

    /// Cuts this size into `block`s, row by row. Those at the right and bottom edges may be smaller.
    pub(super) fn blocks(self, block: Size) -> impl Iterator<Item = Region> {
        self.in_blocks(block).points().map(move |index| {
            let origin = Point { x: index.x * block.width, y: index.y * block.height };
            let rest = Size { width: self.width - origin.x, height: self.height - origin.y };
            Region { origin, size: block.clipped_to(rest) }
        })
    }

    pub(super) fn clipped_to(self, bounds: Size) -> Size {
        Size { width: self.width.min(bounds.width), height: self.height.min(bounds.height) }
    }

    pub(super) fn square(side: usize) -> Size {
        Size { width: side, height: side }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} x {}", self.width, self.height)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

impl FromStr for Point {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let parse = |(x, y): (&str, &str)| Some(Point { x: x.trim().parse().ok()?, y: y.trim().parse().ok()? });
        let point = text.split_once(',').and_then(parse);
        point.ok_or_else(|| anyhow::anyhow!("expected a column and a row counted from 0, such as 120,45"))
    }
}
