//! Vectors whose allocation fails with an error and not an abort.

use crate::{Error, Result};

pub(crate) fn try_with_capacity<T>(len: usize) -> Result<Vec<T>> {
    let mut vec = Vec::new();
    vec.try_reserve_exact(len).map_err(|_| Error::HostMemory { bytes: len.saturating_mul(size_of::<T>()) })?;
    Ok(vec)
}

pub(crate) fn try_filled<T: Clone>(len: usize, value: T) -> Result<Vec<T>> {
    let mut vec = try_with_capacity(len)?;
    vec.resize(len, value);
    Ok(vec)
}
