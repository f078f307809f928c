//! Items that the release let generic code reach by accident, through supertraits and sealed traits.

use super::support::on_each_queue;
use cl_algorithms::{GemmScalar, SortKey};
use cl_runtime::prelude::*;
use cl_runtime::reduce::{Max, Operation, Sum};
use cl_runtime::{AtomicNumber, Size, info};

#[device]
fn of_integer<T: DeviceInt>() -> (u32, T, T, bool, usize) {
    (T::WIDTH, T::LEAST, T::GREATEST, T::IS_FLOAT, size_of::<(T::AsUnsigned, T::AsSigned)>())
}

#[device]
fn of_float<T: DeviceFloat>() -> (bool, f32, f32) {
    (T::IS_FLOAT, T::FLOOR, T::CEILING)
}

#[device]
fn of_atomic<T: AtomicNumber>(a: T, b: T) -> ([T; 7], bool, usize) {
    let values = [
        T::ATOMIC_LEAST,
        T::ATOMIC_GREATEST,
        a.atomic_sum(b),
        a.atomic_difference(b),
        a.atomic_product(b),
        a.atomic_lesser(b),
        a.atomic_greater(b),
    ];
    (values, a.atomic_equals(b), size_of::<T::AtomicWord>())
}

#[device]
fn of_operation<Op: Operation>(a: u32) -> (bool, u32, u32) {
    (Op::IS_SUM, Op::identity(), Op::apply(a, 3))
}

#[device]
fn of_key<K: SortKey>(key: K) -> (u32, u8) {
    (K::DIGITS, key.digit(8))
}

#[device]
fn of_scalar<T: GemmScalar>(a: T) -> T {
    a.plus_product(a, a).conjugate_if(true)
}

#[test]
fn device_code_can_use_them() {
    on_each_queue(|queue| {
        let mut numbers = queue.filled(1, Default::default())?;
        let mut others = queue.filled(1, Default::default())?;
        let launch = lambda!(|_| {
            numbers[0] = (of_integer::<i16>(), of_float::<f32>(), of_atomic(7, 2));
            others[0] = (
                of_operation::<Sum>(4),
                of_operation::<Max>(4),
                of_key(0x1234u16),
                of_scalar(Complex::new(0.0f32, 2.0)),
            );
        });
        queue.parallel_for(1, launch)?;
        let atomic = ([i32::MIN, i32::MAX, 9, 5, 14, 2, 7], false, 4);
        assert_eq!(numbers.get(0)?, ((16, i16::MIN, i16::MAX, false, 4), (true, 0.0, 0.0), atomic));
        assert_eq!(others.get(0)?, ((true, 0, 7), (false, 0, 4), (2, 0x12), Complex::new(-4.0, -2.0)));
        Ok(())
    });
}

#[test]
fn host_code_can_use_them() {
    fn of_size<S: Size>(size: S) -> (usize, [usize; 3]) {
        (S::RANK, size.padded())
    }

    fn code<Q: info::Query<Device>>() -> u32 {
        Q::CODE
    }

    fn have_one_scalar<I: DeviceInt, F: DeviceFloat>() -> bool {
        I::SCALAR == F::SCALAR
    }

    fn kernels<T: GemmScalar>() -> Vec<String> {
        let _ = (T::FOR_CPU.launch, T::FOR_GPU[0].launch);
        T::FOR_GPU.iter().chain([&T::FOR_CPU]).map(|kernel| format!("{kernel:?}")).collect()
    }

    assert_eq!(of_size([5, 6]), (2, [5, 6, 1]));
    assert_eq!(code::<info::MaxComputeUnits>(), 0x1002);
    assert!(!have_one_scalar::<u32, f32>());
    assert!(kernels::<f32>().len() >= 2);
}
