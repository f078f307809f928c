//! OpenBLAS, which is loaded at run time so that the program builds and starts without it.

use crate::clblast::{PLAIN, ROW_MAJOR, TRANSPOSED};
use anyhow::Result;
use libloading::Library;
use std::cell::OnceCell;
use std::ffi::c_int;

/// The layout and two transposes; three sizes; alpha; two matrices with their strides; beta; a third matrix.
#[rustfmt::skip]
type Gemm<T> = unsafe extern "C" fn(
    c_int, c_int, c_int, c_int, c_int, c_int, T, *const T, c_int, *const T, c_int, T, *mut T, c_int,
);

#[derive(Default)]
pub struct OpenBlas(OnceCell<Result<&'static Library, libloading::Error>>);

impl OpenBlas {
    fn library(&self) -> Option<&'static Library> {
        // SAFETY: the library is made to be loaded. It is leaked, since its threads outlive their work.
        let open = |name| unsafe { Library::new(name) }.map(|library| &*Box::leak(Box::new(library)));
        let found = || open(libloading::library_filename("openblas")).or_else(|_| open("libopenblas.so.0".into()));
        self.0.get_or_init(found).as_ref().ok().copied()
    }

    /// What computes `c = a * b` for matrices of `n` x `n`, or `None` without the library.
    #[allow(clippy::type_complexity, reason = "an alias cannot name a closure's type")]
    pub fn gemm<T: From<f32>>(
        &self,
        n: usize,
        transposed: [bool; 2],
    ) -> Result<Option<impl Fn(&[T], &[T], &mut [T]) + use<T>>> {
        let Some(library) = self.library() else { return Ok(None) };
        let name: &[u8] = if size_of::<T>() == size_of::<f32>() { b"cblas_sgemm" } else { b"cblas_dgemm" };
        // SAFETY: this is the signature in `cblas.h`, for the float of this size.
        let gemm = *unsafe { library.get::<Gemm<T>>(name) }?;
        let [a_form, b_form] = transposed.map(|transposed| if transposed { TRANSPOSED } else { PLAIN });
        let side = c_int::try_from(n)?;
        Ok(Some(move |a: &[T], b: &[T], c: &mut [T]| {
            assert!([a.len(), b.len(), c.len()] == [n * n; 3]);
            let (a, b, c) = (a.as_ptr(), b.as_ptr(), c.as_mut_ptr());
            // SAFETY: the matrices are that large.
            unsafe {
                gemm(ROW_MAJOR, a_form, b_form, side, side, side, 1.0.into(), a, side, b, side, 0.0.into(), c, side)
            }
        }))
    }

    /// Why it was left out, if any benchmark asked for it.
    pub fn footnote(&self) -> Option<String> {
        Some(format!("OpenBLAS was not timed: {}.", self.0.get()?.as_ref().err()?))
    }
}
