//! Each function of `cl-algorithms`. They run on the host executor, since a driver would take seconds to build each.

use cl_algorithms::random::{Philox, philox4x32};
use cl_algorithms::*;
use cl_runtime::prelude::*;
use cl_runtime::{Error, Result};

#[test]
fn elements_are_mapped_and_moved() -> Result<()> {
    let queue = Queue::host();
    let values = queue.buffer(&[3, -1, 4])?;
    let indices = queue.buffer(&[2u8, 0, 1])?;
    let mut out = queue.zeroed(3)?;
    map(&queue, &values, &mut out, closure!(|x: i32| 2 * x))?;
    assert_eq!(out.to_vec()?, [6, -2, 8]);
    zip(&queue, &values, &indices, &mut out, closure!(|x: i32, i: u8| x * i as i32))?;
    assert_eq!(out.to_vec()?, [6, 0, 4]);
    gather(&queue, &values, &indices, &mut out)?;
    assert_eq!(out.to_vec()?, [4, 3, -1]);
    scatter(&queue, &values, &indices, &mut out)?;
    assert_eq!(out.to_vec()?, [-1, 4, 3]);
    assert!(matches!(gather(&queue, &values, &indices.slice(1..)?, &mut out), Err(Error::Shape { .. })));
    Ok(())
}

#[test]
fn elements_are_combined_and_selected() -> Result<()> {
    let queue = Queue::host();
    let values = queue.buffer(&[3, -1, 4, -1])?;
    let add = closure!(|a: i32, b: i32| a + b);
    let by_size = closure!(|a: i32, b: i32| a.abs().cmp(&b.abs()));
    assert_eq!(sum(&queue, &values)?.get(0)?, 5);
    assert_eq!(dot(&queue, &values, &values)?.get(0)?, 27);
    assert_eq!(reduce(&queue, &values, 10, add)?.get(0)?, 15);
    assert_eq!(transform_reduce(&queue, &values, closure!(|x: i32| x.abs()), 0, add)?.get(0)?, 9);
    assert_eq!(zip_reduce(&queue, &values, &values, add, 0, add)?.get(0)?, 10);
    assert_eq!(min_with_index(&queue, &values)?.get(0)?, Some((1, -1)));
    assert_eq!(max_with_index(&queue, &values)?.get(0)?, Some((2, 4)));
    assert_eq!(min_with_index_by(&queue, &values, by_size)?.get(0)?, Some((1, -1)));
    assert_eq!(max_with_index_by(&queue, &values, by_size)?.get(0)?, Some((2, 4)));

    let mut out = queue.zeroed(4)?;
    inclusive_scan(&queue, &values, &mut out, add)?;
    assert_eq!(out.to_vec()?, [3, 2, 6, 5]);
    exclusive_scan(&queue, &values, &mut out, 10, add)?;
    assert_eq!(out.to_vec()?, [10, 13, 12, 16]);
    let count = filter(&queue, &values, &mut out, closure!(|x: i32| x > 0))?.get(0)?;
    assert_eq!(out.slice(..count)?.to_vec()?, [3, 4]);
    let mut bins = queue.zeroed(2)?;
    histogram(&queue, &values, &mut bins, closure!(|x: i32| usize::from(x > 3)))?;
    assert_eq!(bins.to_vec()?, [3, 1]);
    Ok(())
}

#[test]
fn sorts_are_stable() -> Result<()> {
    let queue = Queue::host();
    let mut keys = queue.buffer(&[7u8, 3, 7, 1])?;
    let mut letters = queue.buffer(&['a', 'b', 'c', 'd'])?;
    sort_pairs(&queue, &mut keys, &mut letters)?;
    assert_eq!(letters.to_vec()?, ['d', 'b', 'a', 'c']);
    sort_by_key(&queue, &mut letters, closure!(|letter: char| letter > 'b'))?;
    assert_eq!(letters.to_vec()?, ['b', 'a', 'd', 'c']);
    sort_by(&queue, &mut letters, closure!(|a: char, b: char| b.cmp(&a)))?;
    assert_eq!(letters.to_vec()?, ['d', 'c', 'b', 'a']);

    let mut floats = queue.buffer(&[2.5f32, 0.0, -0.0])?;
    sort(&queue, &mut floats)?;
    assert_eq!(format!("{:?}", floats.to_vec()?), "[-0.0, 0.0, 2.5]");
    Ok(())
}

#[test]
fn matrices_are_multiplied_and_turned() -> Result<()> {
    let queue = Queue::host();
    let values = queue.buffer(&[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0])?;
    let a = Matrix::new(&values, MatrixSize { rows: 2, columns: 3 })?;
    let mut out = queue.zeroed(6)?;
    transpose(&queue, a, MatrixMut::new(&mut out, MatrixSize { rows: 3, columns: 2 })?)?;
    assert_eq!(out.to_vec()?, [1.0, 4.0, 2.0, 5.0, 3.0, 6.0]);
    let c = MatrixMut::new(&mut out, a.size())?.block(.., 1..)?;
    gemm(&queue, 2.0, a.transposed().transposed(), a.adjoint(), 1.0, c)?;
    assert_eq!(out.to_vec()?, [1.0, 32.0, 66.0, 5.0, 67.0, 160.0]);
    Ok(())
}

#[test]
fn the_inverse_transform_is_normalised() -> Result<()> {
    let queue = Queue::host();
    let plan = Fft::<f32>::new(&queue, [4])?;
    let wave: [num_complex::Complex32; 4] = [Complex::ONE, Complex::I, -Complex::ONE, -Complex::I];
    let mut data = queue.buffer(&wave)?;
    let mut other = queue.zeroed(4)?;
    plan.forward(&mut data)?;
    assert!((data.get(1)? - 4.0).norm() < 1e-5 && data.get(3)?.norm() < 1e-5);
    plan.inverse_into(&data, &mut other)?;
    plan.forward_into(&other, &mut data)?;
    plan.inverse(&mut data)?;
    assert!(data.to_vec()?.iter().zip(wave).all(|(got, wanted)| (got - wanted).norm() < 1e-5));
    Ok(())
}

#[device]
fn draws(seed: u64) -> ([u64; 5], f32, [f32; 3]) {
    let mut random = Philox::new(seed, 7);
    random.skip(3);
    let integers = [
        random.next_u32() as u64,
        random.next_u64(),
        random.below_u32(1000) as u64,
        random.below_u64(1 << 40),
        philox4x32([0; 4], [0; 2])[0] as u64,
    ];
    let uniform = random.uniform();
    let [first, second] = random.normal_pair();
    (integers, uniform, [first, second, random.normal()])
}

/// A program's results depend on these numbers, so they are the ones that the release gave.
#[test]
fn a_seed_gives_the_same_numbers() -> Result<()> {
    let queue = Queue::new()?;
    let mut out = queue.zeroed::<([u64; 5], f32, [f32; 3])>(1)?;
    queue.parallel_for(1, lambda!(|it| out[0] = draws(2024 + it.global_id(0) as u64)))?;
    for (integers, uniform, normals) in [out.get(0)?, draws(2024)] {
        assert_eq!(integers, [2871837647, 5818153086892202756, 727, 31415103275, 0x6627e8d5]);
        assert_eq!(uniform, 0.55008453);
        assert!(normals.iter().zip([1.3849725, 1.9387326, 0.4794611]).all(|(got, wanted)| (got - wanted).abs() < 1e-4));
    }
    Ok(())
}
