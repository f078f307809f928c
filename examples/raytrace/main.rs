//! A path tracer: enums, traits, random numbers, and a tree that the host builds and the device walks.

pub(crate) mod geometry;
pub(crate) mod material;

use anyhow::{Context, Result};
use cl_algorithms::random::Philox;
use cl_runtime::prelude::*;
use clap::Parser;
use geometry::{Node, Ray, Sphere, Vec3, build, first_hit, unit};
use indicatif::ProgressIterator;
use material::Material;
use std::path::PathBuf;

const BOUNCES: usize = 16;

/// Renders a spiral of matte, metal and glass balls under an open sky.
#[derive(Parser)]
#[command(name = "raytrace")]
pub struct Options {
    /// The width of the picture, which is twice its height
    #[arg(long, default_value_t = 800, value_parser = clap::value_parser!(u16).range(2..))]
    width: u16,

    /// The number of rays for each pixel
    #[arg(long, default_value_t = 32, value_parser = clap::value_parser!(u32).range(1..))]
    samples: u32,

    /// The number of small balls
    #[arg(long, default_value_t = 400)]
    balls: u16,

    /// The PNG file to write
    #[arg(long, value_name = "FILE", default_value = "raytrace.png")]
    picture: PathBuf,
}

type Link = Handle<Node<Material>>;

/// The light that comes back along a ray. All of it is from the sky, whose red, green and blue fade towards the zenith.
#[device]
fn trace(nodes: ArenaRef<Node<Material>>, root: Link, mut ray: Ray, random: &mut Philox) -> Vec3 {
    let mut share = Vec3::splat(1.0);
    for _ in 0..BOUNCES {
        let Some((distance, sphere, material)) = first_hit(nodes, root, ray) else {
            return share * (Vec3::splat(1.0) - Vector([0.6, 0.35, 0.0]) * ray.direction[1].max(0.0).sqrt());
        };
        let origin = ray.origin + ray.direction * distance;
        let (direction, kept) = material.scatter(ray.direction, unit(origin - sphere.centre), random);
        (ray, share) = (Ray { origin, direction }, share * kept);
    }
    Vec3::splat(0.0)
}

/// Adds one ray, through a random point of it, to each pixel.
#[kernel]
fn sample(it: Item, seed: u64, nodes: ArenaRef<Node<Material>>, root: Link, mut light: ViewMut<Vec3, 2>) {
    let (x, y, [width, height]) = (it.global_id(0), it.global_id(1), light.shape());
    let mut random = Philox::new(seed, (y * width + x) as u64);
    let across = (x as f32 + random.uniform::<f32>() - 0.5 * width as f32) / width as f32;
    let down = (y as f32 + random.uniform::<f32>() - 0.5 * height as f32) / width as f32;
    let ray = Ray { origin: Vector([0.0, 2.5, 11.0]), direction: unit(Vector([across, -down - 0.17, -1.0])) };
    light[[x, y]] += trace(nodes, root, ray, &mut random);
}

/// The ground, three large balls, and small ones that spiral out as a sunflower's seeds do.
pub fn scene(balls: u16) -> Vec<(Sphere, Material)> {
    let ball = |x, z, radius| Sphere { centre: Vector([x, radius, z]), radius };
    let mut scene = vec![
        (Sphere { centre: Vector([0.0, -1000.0, 0.0]), radius: 1000.0 }, Material::Matte { colour: Vec3::splat(0.5) }),
        (ball(-2.1, 0.0, 1.0), Material::Matte { colour: Vector([0.7, 0.2, 0.1]) }),
        (ball(0.0, 0.5, 1.0), Material::Glass { index: 1.5 }),
        (ball(2.1, 0.0, 1.0), Material::Metal { colour: Vector([0.8, 0.7, 0.5]), roughness: 0.0 }),
    ];
    let mut random = Philox::new(0, 0);
    scene.extend((0..balls).map(|index| {
        let place = Complex::from_polar(0.5 * (f32::from(index) + 46.0).sqrt(), 2.399_963 * f32::from(index));
        let colour = Vector([(); 3].map(|()| 0.1 + 0.85 * random.uniform::<f32>().powi(2)));
        let material = match index % 7 {
            0 => Material::Glass { index: 1.5 },
            1 | 2 => Material::Metal { colour, roughness: 0.3 },
            _ => Material::Matte { colour },
        };
        (ball(place.re, place.im, 0.2), material)
    }));
    scene
}

/// The mean light of each pixel, row by row.
pub fn render(queue: &Queue, scene: &mut [(Sphere, Material)], shape: [usize; 2], samples: u32) -> Result<Vec<Vec3>> {
    let mut nodes = queue.arena(2 * scene.len())?;
    let root = nodes.edit(|mut nodes| build(&mut nodes, scene))?.context("the scene is empty")?;
    let mut light = queue.zeroed(shape[0] * shape[1])?;
    for seed in (0..samples).progress() {
        queue.parallel_for(shape, sample(seed.into(), &nodes, root, light.shaped_mut(shape)))?.wait()?;
    }
    Ok(light.to_vec()?.into_iter().map(|sum| sum / samples as f32).collect())
}

/// Renders the scene and writes the picture.
pub fn run(options: &Options) -> Result<()> {
    let (width, height) = (options.width, options.width / 2);
    let light = render(&Queue::new()?, &mut scene(options.balls), [width.into(), height.into()], options.samples)?;
    let picture = image::RgbImage::from_fn(width.into(), height.into(), |x, y| {
        image::Rgb(light[y as usize * usize::from(width) + x as usize].0.map(|level| (256.0 * level.powf(0.45)) as u8))
    });
    let path = &options.picture;
    picture.save_with_format(path, image::ImageFormat::Png).with_context(|| format!("cannot write {path:?}"))
}

fn main() -> Result<()> {
    let options = Options::parse();
    run(&options)?;
    println!("wrote {}", options.picture.display());
    Ok(())
}
