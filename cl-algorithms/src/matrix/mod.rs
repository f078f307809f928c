//! Dense matrices: their product, and the transpose.

mod blocks;
mod gemm;
mod layout;
mod operands;
mod plain;
mod product;
mod scalar;
#[cfg(test)]
mod tests;
mod tiles;
mod transpose;
mod variants;

pub use gemm::gemm;
pub use layout::MatrixSize;
pub use operands::{GemmFactor, Matrix, MatrixMut};
pub use scalar::GemmScalar;
pub use transpose::transpose;
