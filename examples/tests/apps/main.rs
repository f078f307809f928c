//! The example apps, each against answers that are known independently.

mod cavity;
mod fit;
mod gabor;
mod heat;
mod kmeans;
mod mandelbrot;
mod nas_ep;
mod nas_ft;
mod nas_generator;
mod nbody;
mod raytrace;
