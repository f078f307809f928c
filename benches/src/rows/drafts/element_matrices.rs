//! The stiffness matrix of Laplace's equation for each linear tetrahedron, with corners gathered through connectivity.

use super::geometry::{Vec3, jittered_site};
use super::harness::{Input, each, line, within};
use crate::bench::Bench;
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use cl_runtime::prelude::*;

type Matrix = [[f32; 4]; 4];

#[device]
fn stiffness(element: [u32; 4], nodes: &[Vec3]) -> Matrix {
    let corners = element.map(|node| nodes[node as usize]);
    let (a, b, c) = (corners[1] - corners[0], corners[2] - corners[0], corners[3] - corners[0]);
    let determinant = a.dot(b.cross(c));
    let [g1, g2, g3] = [b.cross(c), c.cross(a), a.cross(b)].map(|normal| normal * (1.0 / determinant));
    let gradients = [(g1 + g2 + g3) * -1.0, g1, g2, g3];
    let volume = determinant.abs() / 6.0;
    let mut matrix = [[0.0; 4]; 4];
    for i in 0..4 {
        for j in 0..4 {
            matrix[i][j] = volume * gradients[i].dot(gradients[j]);
        }
    }
    matrix
}

#[kernel]
fn assemble(it: Item, elements: &[[u32; 4]], nodes: &[Vec3], matrices: &mut [Matrix]) {
    let e = it.global_id(0);
    matrices[e] = stiffness(elements[e], nodes);
}

/// Each cube of a grid is cut into six, one for each order of the axes on a walk along its edges.
fn tetrahedron(index: usize, cubes: usize) -> [u32; 4] {
    let (cube, side) = (index / 6, cubes + 1);
    let first = (cube / cubes / cubes * side + cube / cubes % cubes) * side + cube % cubes;
    let (x, y, z) = (1, side, side * side);
    let (one, two) = [(x, y), (x, z), (y, x), (y, z), (z, x), (z, y)][index % 6];
    [0, one, one + two, x + y + z].map(|offset| (first + offset) as u32)
}

pub fn run(bench: &Bench) -> Result<()> {
    let cubes = bench.raw.size(96, 48);
    let n = 6 * cubes.pow(3);
    let nodes = Input::random(bench, (cubes + 1).pow(3), |random, i| jittered_site(random, i, cubes + 1, 0.2))?;
    let elements = Input::random(bench, n, |_, index| tetrahedron(index, cubes))?;
    let source = concat!(include_str!("geometry.cl"), include_str!("element_matrices.cl"));
    let work = Work::Bytes(n * size_of::<Matrix>() + size_of_val(&*elements.host) + size_of_val(&*nodes.host));
    let subject = Subject::new("Finite-element matrices", n, work);
    Row::new(bench, subject, n, each(|e| stiffness(elements.host[e], &nodes.host)), within(0.0))
        .against_c(line(source, "assemble", &[elements.for_c(), nodes.for_c()], n))?
        .run(|out| bench.queue.parallel_for(n, assemble(&elements.ours, &nodes.ours, out)))
}
