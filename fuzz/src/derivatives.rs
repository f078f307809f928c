//! Functions that are generic over floats. Their derivatives on the device are compared with finite differences on the host.

use crate::{Failure, Tally};
use cl_runtime::prelude::*;
use cl_runtime::{Dual, Launch};

/// The number of variables.
pub const VARIABLES: usize = 3;

/// Where a function is evaluated, and a number that steers its loops and branches.
pub type Point = ([f64; VARIABLES], u32);

/// A value with its first and second derivatives.
pub type Derivatives = Dual<Dual<f64, VARIABLES>, VARIABLES>;

/// A generated function that is smooth but for its branches, and keeps its values small.
pub struct SmoothFunction {
    /// Its text.
    pub source: &'static str,
    /// The function itself, for plain floats.
    pub on_host: fn(Point) -> f64,
    /// A kernel that gives its derivatives at each point.
    pub launch: for<'k> fn(&'k Slice<Point>, &'k mut Slice<Derivatives>) -> Launch<'k, Item>,
}

const POINTS: u32 = 24;
const STEP: f64 = 1e-3;
const TOLERANCE: f64 = 1e-4;

impl SmoothFunction {
    pub(crate) fn compare(&self, queue: &Queue, tally: &mut Tally) -> Result<(), Failure> {
        let coordinate = |point: u32, axis: usize| 1.5 * (f64::from(point) * 2.4 + axis as f64 * 1.7 + 0.3).sin();
        let points =
            Vec::from_iter((0..POINTS).map(|point| (std::array::from_fn(|axis| coordinate(point, axis)), point)));
        let mut results = queue.zeroed(points.len())?;
        queue.parallel_for(points.len(), (self.launch)(&queue.buffer(&points)?, &mut results))?;
        let before = tally.finished;
        for (point, found) in points.into_iter().zip(results.to_vec()?) {
            let mut cases = vec![(vec![], found.value.value)];
            for first in 0..VARIABLES {
                cases.extend([(vec![first], found.value.gradient[first]), (vec![first], found.gradient[first].value)]);
                cases
                    .extend((0..VARIABLES).map(|second| (vec![first, second], found.gradient[first].gradient[second])));
            }
            for (axes, found) in cases {
                let Some(expected) = self.settled_difference(point, &axes) else { continue };
                if !is_close(found, expected, TOLERANCE) {
                    let how =
                        format!("at {point:?}, the derivative by {axes:?} is {found}, and differences give {expected}");
                    return Err(Failure::Mismatch(how));
                }
                tally.finished += 1;
            }
        }
        match tally.finished - before > POINTS as usize {
            true => Ok(()),
            false => Err(Failure::Mismatch("no finite difference settled, so no derivative was checked".into())),
        }
    }

    /// `None` next to a branch, or where the function is too steep for the step.
    fn settled_difference(&self, point: Point, axes: &[usize]) -> Option<f64> {
        let [coarse, fine] = [STEP, STEP / 3.0].map(|step| self.difference(point, axes, step));
        is_close(coarse, fine, TOLERANCE / 4.0).then_some(fine)
    }

    fn difference(&self, point: Point, axes: &[usize], step: f64) -> f64 {
        let Some((axis, others)) = axes.split_first() else { return (self.on_host)(point) };
        let [below, above] = [-step, step].map(|shift| {
            let mut moved = point;
            moved.0[*axis] += shift;
            self.difference(moved, others, step)
        });
        (above - below) / (2.0 * step)
    }
}

fn is_close(a: f64, b: f64, tolerance: f64) -> bool {
    (a - b).abs() <= tolerance * (1.0 + b.abs())
}
