//! Dense matrices: their products, and the transpose.

mod finish;
mod gemm;
mod gemv;
mod layout;
mod operands;
mod panels;
mod plain;
mod product;
mod scalar;
mod schedule;
#[cfg(test)]
mod tests;
mod tiles;
mod transpose;
mod units;
mod variants;

pub use finish::MatrixPosition;
pub use gemm::{gemm, gemm_map, gemm_mixed};
pub use gemv::gemv;
pub use layout::MatrixSize;
pub use operands::{GemmFactor, Matrix, MatrixMut};
pub use scalar::{GemmElement, GemmScalar};
pub use transpose::transpose;
