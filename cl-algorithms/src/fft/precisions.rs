//! The transforms in each precision, compiled once in this crate. Generic code would be compiled again with each edit
//! of the program that calls it.

use super::Fft;
use cl_runtime::Result;
use cl_runtime::prelude::*;
use std::any::Any;

type Run<T> = fn(&Fft<T>, bool, Option<&Slice<Complex<T>>>, &mut Slice<Complex<T>>) -> Result<()>;

pub struct Precision<T> {
    pub plan: fn(&Queue, &[usize]) -> Result<Fft<T>>,
    pub run: Run<T>,
}

static SINGLE: Precision<f32> = Precision { plan: Fft::plan, run: Fft::run };
static DOUBLE: Precision<f64> = Precision { plan: Fft::plan, run: Fft::run };

impl<T: DeviceFloat> Precision<T> {
    pub fn get() -> &'static Self {
        let all: [&dyn Any; 2] = [&SINGLE, &DOUBLE];
        all.into_iter().find_map(<dyn Any>::downcast_ref).expect("a `DeviceFloat` is `f32` or `f64`")
    }
}
