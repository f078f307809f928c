//! CLBlast, which is loaded at run time so that the program builds and starts without it.

use crate::opencl::RawDevice;
use anyhow::{Result, ensure};
use cl_runtime::Complex;
use libloading::Library;
use ocl::core::Mem;
use ocl::ffi::{cl_command_queue, cl_event, cl_mem};
use std::cell::OnceCell;
use std::ffi::c_int;

pub const ROW_MAJOR: c_int = 101;
pub const PLAIN: c_int = 111;
pub const TRANSPOSED: c_int = 112;

/// The layout and two transposes; three sizes; alpha; two matrices with offset and stride; beta; a third matrix.
#[rustfmt::skip]
type Gemm<T> = unsafe extern "C" fn(
    c_int, c_int, c_int, usize, usize, usize,
    T, cl_mem, usize, usize, cl_mem, usize, usize,
    T, cl_mem, usize, usize, *mut cl_command_queue, *mut cl_event,
) -> c_int;

/// A number, with the function that multiplies its matrices.
pub trait Number: cl_algorithms::GemmScalar {
    /// `None` for the complex ones, whose factors C passes as a union with a vector, which Rust cannot spell.
    const GEMM: Option<&str> = None;
}

impl Number for f32 {
    const GEMM: Option<&str> = Some("CLBlastSgemm");
}

impl Number for f64 {
    const GEMM: Option<&str> = Some("CLBlastDgemm");
}

impl Number for Complex<f32> {}
impl Number for Complex<f64> {}

#[derive(Default)]
pub struct ClBlast(OnceCell<Result<&'static Library, libloading::Error>>);

impl ClBlast {
    fn library(&self) -> Option<&'static Library> {
        // SAFETY: the library is made to be loaded. It is leaked, since its cache of programs must outlive their use.
        let open = |name| unsafe { Library::new(name) }.map(|library| &*Box::leak(Box::new(library)));
        let found = || open(libloading::library_filename("clblast")).or_else(|_| open("libclblast.so.1".into()));
        self.0.get_or_init(found).as_ref().ok().copied()
    }

    /// What launches `c = a * b`, or `None` if CLBlast cannot. Each buffer must hold `n` x `n` numbers.
    pub fn gemm<'a, T: Number>(
        &self,
        raw: &'a RawDevice,
        n: usize,
        transposed: [bool; 2],
        [a, b, c]: &'a [Mem; 3],
    ) -> Result<Option<impl Fn() -> Result<()> + use<'a, T>>> {
        let Some((name, library)) = T::GEMM.and_then(|name| Some((name, self.library()?))) else { return Ok(None) };
        // SAFETY: this is the signature in `clblast_c.h`.
        let gemm = *unsafe { library.get::<Gemm<T>>(name.as_bytes()) }?;
        let [a_form, b_form] = transposed.map(|transposed| if transposed { TRANSPOSED } else { PLAIN });
        Ok(Some(move || {
            let ([a, b, c], mut queue) = ([a, b, c].map(Mem::as_ptr), raw.queue_handle());
            let (alpha, beta, no_event) = (T::one(), T::zero(), std::ptr::null_mut());
            // SAFETY: the handles are alive, and CLBlast checks the buffers' sizes.
            let status = unsafe {
                gemm(ROW_MAJOR, a_form, b_form, n, n, n, alpha, a, 0, n, b, 0, n, beta, c, 0, n, &mut queue, no_event)
            };
            ensure!(status == 0, "{name} failed with status {status}");
            Ok(())
        }))
    }

    /// Why it was left out, if any benchmark asked for it.
    pub fn footnote(&self) -> Option<String> {
        Some(format!("CLBlast was not timed: {}.", self.0.get()?.as_ref().err()?))
    }
}
