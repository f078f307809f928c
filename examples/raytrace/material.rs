//! What a surface does to a ray.

use super::geometry::{Vec3, unit};
use cl_algorithms::random::Philox;
use cl_runtime::prelude::*;

#[derive(Clone, Copy, DeviceType)]
pub enum Material {
    Matte { colour: Vec3 },
    Metal { colour: Vec3, roughness: f32 },
    Glass { index: f32 },
}

#[device]
impl Material {
    /// The direction in which a ray goes on, and the share of each colour that it keeps. `outward` is the normal.
    pub fn scatter(self, incoming: Vec3, outward: Vec3, random: &mut Philox) -> (Vec3, Vec3) {
        let is_entering = incoming.dot(outward) < 0.0;
        let normal = if is_entering { outward } else { -outward };
        let cosine = -incoming.dot(normal);
        let mirrored = incoming + normal * (2.0 * cosine);
        match self {
            Self::Matte { colour } => (unit(normal + any_direction(random) * 0.999), colour),
            Self::Metal { colour, roughness } => {
                (unit(mirrored + any_direction(random) * (roughness * cosine)), colour)
            }
            Self::Glass { index } => {
                let ratio = if is_entering { 1.0 / index } else { index };
                let cosine_beyond_squared = 1.0 - ratio * ratio * (1.0 - cosine * cosine);
                // Schlick's approximation of the share that is reflected.
                let head_on = ((1.0 - index) / (1.0 + index)).powi(2);
                let reflected = head_on + (1.0 - head_on) * (1.0 - cosine).powi(5);
                let direction = match cosine_beyond_squared < 0.0 || random.uniform::<f32>() < reflected {
                    true => mirrored,
                    false => incoming * ratio + normal * (ratio * cosine - cosine_beyond_squared.sqrt()),
                };
                (unit(direction), Vec3::splat(1.0))
            }
        }
    }
}

#[device]
fn any_direction(random: &mut Philox) -> Vec3 {
    let z = 2.0 * random.uniform::<f32>() - 1.0;
    let around = Complex::from_polar((1.0 - z * z).sqrt(), std::f32::consts::TAU * random.uniform::<f32>());
    Vector([around.re, around.im, z])
}
