//! Putting tables of factors on the device.

use super::Fft;
use super::roots::{chirp, rounded};
use cl_runtime::Result;
use cl_runtime::prelude::*;

/// A table goes over in pieces of this many points, so that the host never holds a long one.
const PIECE: usize = 1 << 20;

/// Overwrites the start of `table`.
pub fn write<T: DeviceFloat>(table: &mut Slice<Complex<T>>, values: impl Iterator<Item = Complex<f64>>) -> Result<()> {
    let mut values = values.map(|value| Complex::new(rounded(value.re), rounded(value.im)));
    let mut start = 0;
    loop {
        let piece: Vec<_> = values.by_ref().take(PIECE).collect();
        if piece.is_empty() {
            return Ok(());
        }
        table.slice_mut(start..start + piece.len())?.write(&piece)?;
        start += piece.len();
    }
}

/// Fills `table` with the chirp for `len` points, and the rest of it with the spectrum to convolve with, normalised.
pub fn write_chirp_and_spectrum<T: DeviceFloat>(
    queue: &Queue,
    table: &mut Slice<Complex<T>>,
    len: usize,
) -> Result<()> {
    let size = table.len() - len;
    let filter = (0..size).map(|at| at.min(size - at)).map(|k| if k < len { chirp(k, len).conj() } else { 0.0.into() });
    write(table, (0..len).map(|k| chirp(k, len)).chain(filter))?;
    // The filter is symmetric, so its inverse transform is the forward one divided by `size`.
    Fft::new(queue, [size])?.inverse(&mut *table.slice_mut(len..)?)
}
