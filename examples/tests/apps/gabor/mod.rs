//! The Gabor app against a direct convolution in `f64`, on images that the tests make.

mod app;
mod bank;
mod files;
mod reference;
