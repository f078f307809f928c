//! The types and standard library of the kernel language. Use them through `cl-runtime`.

mod device_type;
pub mod host;
mod item;
mod local;

pub use device_type::{DeviceType, Plain};
pub use item::{Item, NdItem};
pub use local::Local;
pub use num_complex::Complex;
