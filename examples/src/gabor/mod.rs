//! A bank of 40 complex Gabor filters, defined as in scikit-image's `filters.gabor`.

pub mod app;
mod bank;
mod decode;
mod filter;
mod geometry;
mod kernels;
mod picture;
mod report;
mod strips;
mod summary;

pub use bank::{Bank, DeviceImage};
pub use filter::{FILTERS, ORIENTATIONS, SCALES};
pub use geometry::{Point, Region, Size};
pub use kernels::GaborFeature;
pub use picture::Picture;
