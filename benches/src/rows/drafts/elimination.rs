//! Many small linear systems, each solved by Gaussian elimination with partial pivoting.

use super::harness::{Input, between, each, line, within};
use crate::bench::Bench;
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use cl_runtime::prelude::*;
use fastrand::Rng;

const N: usize = 6;

type Matrix = [[f32; N]; N];

#[device]
fn solution(mut a: Matrix, mut b: [f32; N]) -> [f32; N] {
    for k in 0..N {
        let mut pivot = k;
        for row in k + 1..N {
            if a[row][k].abs() > a[pivot][k].abs() {
                pivot = row;
            }
        }
        a.swap(k, pivot);
        b.swap(k, pivot);
        for row in k + 1..N {
            let factor = a[row][k] / a[k][k];
            for column in k + 1..N {
                a[row][column] -= factor * a[k][column];
            }
            b[row] -= factor * b[k];
        }
    }
    let mut x = [0.0; N];
    for row in (0..N).rev() {
        let known: f32 = (row + 1..N).map(|column| a[row][column] * x[column]).sum();
        x[row] = (b[row] - known) / a[row][row];
    }
    x
}

#[kernel]
fn solve(it: Item, matrices: &[Matrix], sides: &[[f32; N]], solutions: &mut [[f32; N]]) {
    let i = it.global_id(0);
    solutions[i] = solution(matrices[i], sides[i]);
}

/// The shuffled rows of a diagonally dominant matrix, which is never singular and needs pivoting.
fn random_matrix(random: &mut Rng) -> Matrix {
    let mut entry = |is_diagonal| between(random, -0.5, 0.5) + if is_diagonal { 4.0 } else { 0.0 };
    let mut matrix: Matrix = std::array::from_fn(|row| std::array::from_fn(|column| entry(row == column)));
    random.shuffle(&mut matrix);
    matrix
}

pub fn run(bench: &Bench) -> Result<()> {
    let n = bench.raw.size(1 << 22, 1 << 17);
    let matrices = Input::random(bench, n, |random, _| random_matrix(random))?;
    let sides = Input::<[f32; N]>::random(bench, n, |random, _| std::array::from_fn(|_| random.f32()))?;
    let work = Work::Bytes(n * (N + 2) * N * size_of::<f32>());
    let subject = Subject::new("6 x 6 elimination", format!("2^{} systems", n.ilog2()), work);
    Row::new(bench, subject, n, each(|i| solution(matrices.host[i], sides.host[i])), within(0.0))
        .against_c(line(include_str!("elimination.cl"), "solve", &[matrices.for_c(), sides.for_c()], n))?
        .run(|solutions| bench.queue.parallel_for(n, solve(&matrices.ours, &sides.ours, solutions)))
}
