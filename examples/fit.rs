//! Levenberg-Marquardt on a million points: the Jacobian from `Dual`, and the normal equations from one `Reducer`.

use anyhow::{Context, Result, bail};
use cl_algorithms::random::Philox;
use cl_runtime::Dual;
use cl_runtime::prelude::*;
use cl_runtime::reduce::Sum;
use clap::Parser;
use num_traits::Float;
use std::array::from_fn;

const NAMES: [&str; UNKNOWNS] = ["height", "centre", "width", "background", "slope"];
const UNKNOWNS: usize = 5;
const FIRST_GUESS: [f32; UNKNOWNS] = [1.0, 0.0, 1.0, 0.0, 0.0];

/// The parameters that the points are made from.
pub const TRUTH: [f32; UNKNOWNS] = [2.5, 0.7, 0.4, 1.0, -0.2];

const MAX_ROUNDS: usize = 100;

/// Fewer items leave the reducer less to do.
const POINTS_PER_ITEM: usize = 16;

/// Fits a peak on a sloping background to noisy points, and prints the parameters that it finds beside the true ones.
#[derive(Parser)]
#[command(name = "fit")]
pub struct Options {
    /// The number of points
    #[arg(long, default_value_t = 1_000_000, value_parser = clap::value_parser!(u32).range(100..))]
    points: u32,
}

/// The model knows nothing of derivatives.
#[device]
fn peak<T: Float>(x: T, [height, centre, width, background, slope]: [T; UNKNOWNS]) -> T {
    let distance = (x - centre) / width;
    height * (T::from(-0.5).unwrap() * distance * distance).exp() + background + slope * x
}

#[kernel]
fn measure(it: Item, points: &mut [[f32; 2]]) {
    let mut random = Philox::new(1, it.global_id(0) as u64);
    let x = 6.0 * random.uniform::<f32>() - 3.0;
    points[it.global_id(0)] = [x, peak(x, TRUTH) + 0.1 * random.normal::<f32>()];
}

/// `[J r]ᵀ [J r]`, for the Jacobian `J` and the residuals `r`. It holds `JᵀJ`, `Jᵀr`, and last the sum of squares.
type Products = [[f32; UNKNOWNS + 1]; UNKNOWNS + 1];

#[kernel]
fn add_products(it: Item, parameters: [f32; UNKNOWNS], points: &[[f32; 2]], mut products: Reducer<Products, Sum>) {
    for index in (it.global_id(0)..points.len()).step_by(it.global_size(0)) {
        let [x, y] = points[index];
        let model = peak(Dual::constant(x), Dual::variables(parameters));
        let row: [f32; UNKNOWNS + 1] = from_fn(|at| if at < UNKNOWNS { model.gradient[at] } else { y - model.value });
        products.combine(row.map(|a| row.map(|b| a * b)));
    }
}

/// Solves `(JᵀJ + damping diag(JᵀJ)) step = Jᵀr`. The matrix is positive definite, so it needs no pivoting.
fn damped_step(products: &Products, damping: f64) -> [f32; UNKNOWNS] {
    let mut rows = products.map(|row| row.map(f64::from));
    for (at, row) in rows.iter_mut().enumerate() {
        row[at] *= 1.0 + damping;
    }
    for pivot in 0..UNKNOWNS {
        let unit_row = rows[pivot].map(|element| element / rows[pivot][pivot]);
        rows = rows.map(|row| from_fn(|at| row[at] - row[pivot] * unit_row[at]));
        rows[pivot] = unit_row;
    }
    from_fn(|at| rows[at][UNKNOWNS] as f32)
}

/// The parameters that fit best.
pub fn run(options: &Options) -> Result<[f32; UNKNOWNS]> {
    let queue = Queue::new()?;
    let count = options.points as usize;
    let mut points = queue.zeroed(count).with_context(|| format!("cannot hold {count} points"))?;
    queue.parallel_for(count, measure(&mut points))?;
    let products_at = |parameters| {
        let mut products = queue.zeroed::<Products>(1)?;
        queue.parallel_for(count.div_ceil(POINTS_PER_ITEM), add_products(parameters, &points, &mut products))?;
        products.get(0)
    };

    let (mut parameters, mut products, mut damping) = (FIRST_GUESS, products_at(FIRST_GUESS)?, 1e-3);
    for _ in 0..MAX_ROUNDS {
        let step = damped_step(&products, damping);
        if step.iter().all(|change| change.abs() < 1e-6) {
            return Ok(parameters);
        }
        let trial = from_fn(|at| parameters[at] + step[at]);
        let trial_products = products_at(trial)?;
        if trial_products[UNKNOWNS][UNKNOWNS] < products[UNKNOWNS][UNKNOWNS] {
            (parameters, products, damping) = (trial, trial_products, damping / 10.0);
        } else {
            damping *= 10.0;
        }
    }
    bail!("the fit did not settle in {MAX_ROUNDS} rounds")
}

fn main() -> Result<()> {
    let found = run(&Options::parse())?;
    println!("{:<12}{:>10}{:>10}", "", "found", "true");
    for ((name, found), truth) in NAMES.iter().zip(found).zip(TRUTH) {
        println!("{name:<12}{found:>10.4}{truth:>10.4}");
    }
    Ok(())
}
