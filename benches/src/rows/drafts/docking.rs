//! The energy of a ligand against a protein in many poses, in the manner of miniBUDE. It is continuous in the pose.

use super::geometry::{Vec3, point_between};
use super::harness::{Input, between, each, line, uint, within};
use crate::bench::Bench;
use crate::report::{Subject, Work};
use crate::row::Row;
use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use cl_runtime::prelude::*;

const LIGAND_ATOMS: usize = 24;
const PROTEIN_ATOMS: usize = 400;
const KINDS: u32 = 32;
const HARDNESS: f32 = 4.0;
const FLOPS_PER_PAIR: usize = 26;

#[derive(Clone, Copy, DeviceType, Pod, Zeroable)]
#[repr(C)]
struct Atom {
    position: Vec3,
    kind: u32,
}

#[derive(Clone, Copy, DeviceType, Pod, Zeroable)]
#[repr(C)]
struct Parameters {
    radius: f32,
    charge: f32,
    hydrophobicity: f32,
    polar: u32,
}

#[derive(Clone, Copy, DeviceType, Pod, Zeroable)]
#[repr(C)]
struct Pose {
    angles: Vec3,
    shift: Vec3,
}

#[device]
impl Pose {
    fn rotation(&self) -> [Vec3; 3] {
        let (sx, cx) = self.angles.x.sin_cos();
        let (sy, cy) = self.angles.y.sin_cos();
        let (sz, cz) = self.angles.z.sin_cos();
        [
            Vec3::new(cy * cz, sx * sy * cz - cx * sz, cx * sy * cz + sx * sz),
            Vec3::new(cy * sz, sx * sy * sz + cx * cz, cx * sy * sz - sx * cz),
            Vec3::new(-sy, sx * cy, cx * cy),
        ]
    }
}

#[device]
fn pair_energy(a: &Parameters, b: &Parameters, distance: f32) -> f32 {
    let contact = a.radius + b.radius;
    let gap = distance - contact;
    let mut energy = 0.0;
    if gap < 0.0 {
        energy -= HARDNESS * gap / contact;
    }
    let reach = if a.polar != 0 && b.polar != 0 { 4.0 } else { 2.0 };
    energy += a.charge * b.charge * (1.0 - gap / reach).clamp(0.0, 1.0);
    if a.hydrophobicity > 0.0 || b.hydrophobicity > 0.0 {
        energy -= (a.hydrophobicity + b.hydrophobicity) * (1.0 - gap).clamp(0.0, 1.0);
    }
    energy
}

#[device]
fn pose_energy(pose: &Pose, ligand: &[Atom], protein: &[Atom], field: &[Parameters]) -> f32 {
    let rows = pose.rotation();
    let mut energy = 0.0;
    for atom in ligand {
        let [x, y, z] = rows.map(|row| row.dot(atom.position));
        let placed = Vec3::new(x, y, z) + pose.shift;
        for other in protein {
            let distance = (placed - other.position).length();
            energy += pair_energy(&field[atom.kind as usize], &field[other.kind as usize], distance);
        }
    }
    0.5 * energy
}

#[kernel]
fn dock(it: Item, poses: &[Pose], ligand: &[Atom], protein: &[Atom], field: &[Parameters], energies: &mut [f32]) {
    let i = it.global_id(0);
    energies[i] = pose_energy(&poses[i], ligand, protein, field);
}

pub fn run(bench: &Bench) -> Result<()> {
    let n = bench.raw.size(1 << 16, 1 << 9);
    let molecule = |atoms, radius: f32| {
        Input::random(bench, atoms, |random, _| Atom {
            position: point_between(random, -radius, radius),
            kind: random.u32(..KINDS),
        })
    };
    let (ligand, protein) = (molecule(LIGAND_ATOMS, 3.0)?, molecule(PROTEIN_ATOMS, 12.0)?);
    let poses = Input::random(bench, n, |random, _| Pose {
        angles: point_between(random, -3.0, 3.0),
        shift: point_between(random, -8.0, 8.0),
    })?;
    let field = Input::random(bench, KINDS as usize, |random, _| Parameters {
        radius: between(random, 1.0, 2.0),
        charge: between(random, -0.5, 0.5),
        hydrophobicity: between(random, -0.1, 0.1),
        polar: random.u32(..2),
    })?;
    let on_host = each(|i| pose_energy(&poses.host[i], &ligand.host, &protein.host, &field.host));
    let source = concat!(include_str!("geometry.cl"), include_str!("docking.cl"));
    let inputs =
        [uint(LIGAND_ATOMS), uint(PROTEIN_ATOMS), poses.for_c(), ligand.for_c(), protein.for_c(), field.for_c()];
    let work = Work::Flops(FLOPS_PER_PAIR * LIGAND_ATOMS * PROTEIN_ATOMS * n);
    Row::new(bench, Subject::new("Docking", format!("{n} poses"), work), n, on_host, within(1e-3))
        .against_c(line(source, "dock", &inputs, n))?
        .run(|out| bench.queue.parallel_for(n, dock(&poses.ours, &ligand.ours, &protein.ours, &field.ours, out)))
}
