//! The transforms in each precision, compiled once in this crate. Generic code would be compiled again with each edit
//! of the program that calls it.

use super::{Fft, RealFft};
use cl_runtime::Result;
use cl_runtime::prelude::*;
use std::any::Any;

type Run<T> = fn(&Fft<T>, bool, Option<&Slice<Complex<T>>>, &mut Slice<Complex<T>>) -> Result<()>;
type Convert<T, From, To> = fn(&RealFft<T>, &Slice<From>, &mut Slice<To>) -> Result<()>;

pub struct Precision<T> {
    pub plan: fn(&Queue, &[usize]) -> Result<Fft<T>>,
    pub run: Run<T>,
    pub plan_real: fn(&Queue, &[usize]) -> Result<RealFft<T>>,
    pub forward_real: Convert<T, T, Complex<T>>,
    pub inverse_real: Convert<T, Complex<T>, T>,
}

static SINGLE: Precision<f32> = Precision::NEW;
static DOUBLE: Precision<f64> = Precision::NEW;

impl<T: DeviceFloat> Precision<T> {
    const NEW: Self = Self {
        plan: Fft::plan,
        run: Fft::run,
        plan_real: RealFft::plan,
        forward_real: RealFft::forward,
        inverse_real: RealFft::inverse,
    };

    pub fn get() -> &'static Self {
        let all: [&dyn Any; 2] = [&SINGLE, &DOUBLE];
        all.into_iter().find_map(<dyn Any>::downcast_ref).expect("a `DeviceFloat` is `f32` or `f64`")
    }
}
