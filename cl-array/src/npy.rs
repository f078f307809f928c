//! NumPy's `.npy` files.

use crate::array::{Array, ArrayBase};
use crate::shape::MAX_AXES;
use crate::storage::Storage;
use cl_runtime::{Complex, DeviceType, Queue};
use npyz::half::f16;
use npyz::{AutoSerialize, Deserialize, NpyFile, Order, WriteOptions, WriterBuilder};
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};

/// Why a file could not be read or written. `Debug` prints the same text as `Display`.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum NpyError {
    /// The file is missing or damaged, or has elements of another type.
    #[error("{}: {error}", path.display())]
    #[non_exhaustive]
    File {
        /// The path as it was given.
        path: PathBuf,
        /// What is wrong.
        error: io::Error,
    },

    /// The array could not be made or read.
    #[error(transparent)]
    Array(#[from] cl_runtime::Error),
}

impl std::fmt::Debug for NpyError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}

/// An element of a `.npy` file: `bool`, an integer of a fixed size, a float or a complex number.
pub trait NpyElement: sealed::Coded {}

mod sealed {
    use super::*;

    pub trait Coded: DeviceType {
        #[doc(hidden)]
        fn decode_npy(file: NpyFile<&[u8]>) -> io::Result<Vec<Self>>;

        #[doc(hidden)]
        fn encode_npy(values: &[Self], shape: &[u64], out: &mut dyn Write) -> io::Result<()>;
    }
}

/// Each type comes with the others that it can be read from.
macro_rules! elements {
    ($($ty:ty $(: $($other:ty => $convert:expr),*)?;)*) => {$(
        impl NpyElement for $ty {}

        impl sealed::Coded for $ty {
            fn decode_npy(file: NpyFile<&[u8]>) -> io::Result<Vec<Self>> {
                $($(
                    let file = match file.try_data::<$other>() {
                        Ok(values) => return values.map(|value| value.map($convert)).collect(),
                        Err(file) => file,
                    };
                )*)?
                decode(file)
            }

            fn encode_npy(values: &[Self], shape: &[u64], out: &mut dyn Write) -> io::Result<()> {
                encode(values, shape, out)
            }
        }
    )*};
}

elements! {
    bool; i8; i16; i32; i64; u8; u16; u32; u64;
    f32: f16 => f32::from, f64 => |x| x as f32;
    f64: f16 => f64::from, f32 => f64::from;
    Complex<f32>: Complex<f64> => |z| Complex::new(z.re as f32, z.im as f32);
    Complex<f64>: Complex<f32> => |z| Complex::new(z.re.into(), z.im.into());
}

fn decode<T: Deserialize>(file: NpyFile<&[u8]>) -> io::Result<Vec<T>> {
    let (stored, wanted) = (file.dtype().descr(), std::any::type_name::<T>());
    let refuse = |_| io::Error::new(ErrorKind::InvalidData, format!("its elements are {stored}, and not {wanted}"));
    file.try_data().map_err(refuse)?.collect()
}

fn encode<T: AutoSerialize + Copy>(values: &[T], shape: &[u64], out: &mut dyn Write) -> io::Result<()> {
    let mut writer = WriteOptions::new().default_dtype().shape(shape).writer(out).begin_nd()?;
    writer.extend(values.iter().copied())?;
    writer.finish()
}

/// The shape, the order and the elements.
fn read<T: NpyElement>(path: &Path) -> io::Result<(Vec<usize>, Order, Vec<T>)> {
    let bytes = fs::read(path)?;
    let cut_short = || io::Error::new(ErrorKind::UnexpectedEof, format!("it is cut short after {} bytes", bytes.len()));
    let explain = |error: io::Error| match error.kind() {
        ErrorKind::UnexpectedEof => cut_short(),
        kind => io::Error::new(kind, format!("it is not a .npy file: {}", error.to_string().replace('\n', " "))),
    };
    // npyz multiplies the lengths without a check, which panics in a debug build.
    let too_large = |_| io::Error::new(ErrorKind::InvalidData, "its shape has too many elements");
    let file = catch_unwind(|| NpyFile::new(&bytes[..])).map_err(too_large)?.map_err(explain)?;
    if file.shape().len() > MAX_AXES {
        let problem = format!("it has {} axes, and an array has at most {MAX_AXES}", file.shape().len());
        return Err(io::Error::new(ErrorKind::InvalidData, problem));
    }
    let shape = file.shape().iter().map(|len| usize::try_from(*len).unwrap_or(usize::MAX)).collect();
    let order = file.order();
    match T::decode_npy(file) {
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => Err(cut_short()),
        values => Ok((shape, order, values?)),
    }
}

impl<T: NpyElement> Array<T> {
    /// Reads a file of either byte order, in C's or Fortran's order of axes.
    ///
    /// Floats and complex numbers of another precision are converted. Any other type must be the file's.
    pub fn read_npy(queue: &Queue, path: impl AsRef<Path>) -> Result<Self, NpyError> {
        let path = path.as_ref();
        let (mut shape, order, values) = read(path).map_err(|error| NpyError::File { path: path.into(), error })?;
        if order == Order::C {
            return Ok(Self::from_shape_vec(queue, shape, values)?);
        }
        shape.reverse();
        Ok(Self::from_shape_vec(queue, shape, values)?.reversed_axes().in_standard_order()?)
    }
}

impl<T: NpyElement, S: Storage<Elem = T>> ArrayBase<S> {
    /// Waits for the elements, and writes them in C's order.
    pub fn write_npy(&self, path: impl AsRef<Path>) -> Result<(), NpyError> {
        let (path, values) = (path.as_ref(), self.to_vec()?);
        let shape = Vec::from_iter(self.shape().iter().map(|len| *len as u64));
        let write = || {
            let mut out = BufWriter::new(File::create(path)?);
            T::encode_npy(&values, &shape, &mut out)?;
            out.flush()
        };
        write().map_err(|error| NpyError::File { path: path.into(), error })
    }
}
