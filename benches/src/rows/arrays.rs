//! Expressions of `cl-array`, against `torch.compile` and eager PyTorch on a GPU, and ndarray's parallel `Zip` on a CPU.
//!
//! Each side makes a new array for its result.

use crate::bench::Bench;
use crate::data::{agree, random};
use crate::report::{self, Subject, Work};
use crate::timing;
use anyhow::{Context, Result};
use cl_array::prelude::*;
use cl_runtime::prelude::*;
use ndarray::parallel::prelude::*;
use ndarray::{Array1, Array2, Dimension, Zip};

const SIDE: usize = 8192;
/// The rows that one of rayon's tasks adds up.
const ROWS_IN_TASK: usize = 256;

/// `name` is a key of `EXPRESSIONS` in `pytorch.py`. The work must move `arrays` whole ones.
fn compare<D: Dimension>(
    bench: &Bench,
    (name, arrays): (&str, usize),
    ours: impl Fn() -> cl_runtime::Result<Array<f32>>,
    on_host: impl Fn() -> ndarray::Array<f32, D>,
) -> Result<()> {
    let expected = Vec::from_iter(on_host());
    agree(&ours()?.to_vec()?, &expected, 1e-4).with_context(|| format!("our result for {name} is wrong"))?;
    let mut contenders = vec![timing::batch(|| Ok(ours().map(drop)?), || Ok(bench.queue.finish()?))];
    if !bench.raw.is_gpu {
        let run = || {
            std::hint::black_box(on_host());
            Ok(())
        };
        contenders.push(timing::batch(run, || Ok(())));
    }
    let seconds = timing::medians(&mut contenders)?;
    let torch = |mode: &str| bench.pytorch.seconds(&format!("expression:{}:{mode}", name.replace(' ', "-")), SIDE);
    let peers =
        [("ndarray", seconds.get(1).copied()), ("torch.compile", torch("compiled")?), ("PyTorch", torch("eager")?)];
    let peers: Vec<_> = peers.into_iter().filter_map(|(peer, seconds)| Some((peer, seconds?))).collect();
    let subject = Subject::new(name, format!("{SIDE}^2"), Work::Bytes(arrays * SIDE * SIDE * size_of::<f32>()));
    report::print_row(bench, subject, seconds[0], &peers);
    Ok(())
}

pub fn run_expressions(bench: &Bench) -> Result<()> {
    let on_both_sides = || -> Result<_> {
        let values = random(SIDE * SIDE);
        let ours = Array::from_buffer(&bench.queue, [SIDE, SIDE], bench.queue.buffer(&values)?)?;
        Ok((ours, Array2::from_shape_vec([SIDE, SIDE], values)?))
    };
    let ((a, x), (b, y), (c, z)) = (on_both_sides()?, on_both_sides()?, on_both_sides()?);

    let on_host = || Zip::from(&x).and(&y).and(&z).par_map_collect(|x, y, z| x * y + z.sin());
    compare(bench, ("product plus sine", 4), || (&a * &b + c.sin()).eval(), on_host)?;

    let distance = |x: &[f32], y: &[f32]| {
        let add = |sums: [f32; 16], (x, y): (&[f32; 16], &[f32; 16])| {
            std::array::from_fn(|at| sums[at] + (x[at] - y[at]).powi(2))
        };
        x.as_chunks().0.iter().zip(y.as_chunks().0).fold([0.0; 16], add).iter().sum()
    };
    let on_host = || {
        let rows = Zip::from(x.rows()).and(y.rows());
        rows.par_map_collect(|x, y| distance(x.as_slice().unwrap_or_default(), y.as_slice().unwrap_or_default()))
    };
    compare(bench, ("row distances", 2), || (&a - &b).pow2().sum_axis(Axis(1)), on_host)?;

    let on_host = || {
        let [x, y] = [&x, &y].map(|all| all.axis_chunks_iter(ndarray::Axis(0), ROWS_IN_TASK).into_par_iter());
        let sums = x.zip(y).map(|(x, y)| {
            let mut sums = Array1::<f32>::zeros(SIDE);
            Zip::from(x.rows())
                .and(y.rows())
                .for_each(|x, y| Zip::from(&mut sums).and(x).and(y).for_each(|sum, x, y| *sum += x * y));
            sums
        });
        sums.reduce(|| Array1::zeros(SIDE), |a, b| a + b)
    };
    compare(bench, ("column products", 2), || (&a * &b).sum_axis(Axis(0)), on_host)?;

    let on_host = || Zip::from(&x).and(y.t()).par_map_collect(|x, y| x + y);
    compare(bench, ("plus transpose", 3), || (&a + b.t()).eval(), on_host)?;

    let shifts =
        [(0, 1), (2, 1), (1, 0), (1, 2), (1, 1)].map(|(row, column)| (row..row + SIDE - 2, column..column + SIDE - 2));
    let ours = || {
        let [up, down, left, right, centre] = shifts.clone().map(|(rows, columns)| a.slice(s![rows, columns]));
        (up? + down? + left? + right? - 4.0 * centre?).eval()
    };
    let on_host = || {
        let [up, down, left, right, centre] = shifts.clone().map(|(rows, columns)| x.slice(ndarray::s![rows, columns]));
        let all = Zip::from(up).and(down).and(left).and(right).and(centre);
        all.par_map_collect(|up, down, left, right, centre| up + down + left + right - 4.0 * centre)
    };
    compare(bench, ("Laplacian", 2), ours, on_host)?;

    let ours = || {
        let weights = a.lines(Axis(1)).zip_max(closure!(|score: f32, greatest: f32| (score - greatest).exp()));
        weights.zip_sum(closure!(|weight: f32, sum: f32| weight / sum)).eval()
    };
    let on_host = || {
        let mut result = Array2::zeros([SIDE, SIDE]);
        Zip::from(result.rows_mut()).and(x.rows()).par_for_each(|mut weights, row| {
            let greatest = row.fold(f32::NEG_INFINITY, |greatest, x| greatest.max(*x));
            weights.zip_mut_with(&row, |weight: &mut f32, x| *weight = (x - greatest).exp());
            weights /= weights.sum();
        });
        result
    };
    compare(bench, ("softmax", 2), ours, on_host)
}

/// What a small expression costs beside the same kernel as a `lambda!`.
pub fn run_launch(bench: &Bench) -> Result<()> {
    const LEN: usize = 64;
    let (queue, values) = (&bench.queue, random(LEN));
    let (x, y, mut z) = (queue.buffer(&values)?, queue.buffer(&values)?, queue.zeroed::<f32>(LEN)?);
    let (a, b) = (Array::from_vec(queue, values.clone())?, Array::from_vec(queue, values)?);
    let mut c = Array::zeros(queue, LEN)?;
    let mut by_hand = || {
        let launch = lambda!(|it| z[it.global_id(0)] = x[it.global_id(0)] * 2.0 + y[it.global_id(0)]);
        Ok(queue.parallel_for(LEN, launch).map(drop)?)
    };
    let mut ours = || Ok(c.assign(&a * 2.0 + &b)?);
    let wait = || Ok(queue.finish()?);
    let seconds = timing::medians(&mut [timing::batch(&mut ours, wait), timing::batch(&mut by_hand, wait)])?;
    agree(&c.to_vec()?, &z.to_vec()?, 0.0)?;
    report::print_row(
        bench,
        Subject::new("small expression", LEN, Work::Launch),
        seconds[0],
        &[("lambda!", seconds[1])],
    );
    Ok(())
}
