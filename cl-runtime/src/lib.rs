//! Write GPU kernels in safe, stable Rust and run them on any OpenCL device.
