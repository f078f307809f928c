//! `raytrace` against a search without a tree, the conservation of light, and the host executor.

#[path = "../../raytrace/main.rs"]
#[allow(dead_code, reason = "its `main`")]
mod app;

use app::geometry::{Ray, Shape, Vec3, build, first_hit, unit};
use app::material::Material;
use cl_runtime::prelude::*;

const SHAPE: [usize; 2] = [48, 24];

#[test]
fn the_tree_finds_the_nearest_sphere() {
    let (mut scene, mut arena) = (app::scene(100), Queue::host().arena(300).unwrap());
    let root = arena.edit(|mut nodes| build(&mut nodes, &mut scene)).unwrap().unwrap();
    let any = || Vector([(); 3].map(|()| fastrand::f32() - 0.5));
    for _ in 0..2000 {
        let ray = Ray { origin: any() * Vector([10.0, 1.0, 10.0]) + Vector([0.0, 0.6, 0.0]), direction: unit(any()) };
        let nearest = scene.iter().filter_map(|(sphere, _)| sphere.distance(ray)).reduce(f32::min);
        assert_eq!(arena.read(|nodes| first_hit(nodes, root, ray)).unwrap().map(|hit| hit.0), nearest);
    }
}

/// The sky is equally blue everywhere, so balls that absorb nothing cannot be seen in the blue channel.
#[test]
fn no_material_makes_or_loses_light() {
    let mut scene = app::scene(0).split_off(1);
    scene[0].1 = Material::Matte { colour: Vec3::splat(1.0) };
    scene[2].1 = Material::Metal { colour: Vec3::splat(1.0), roughness: 0.5 };
    let light = app::render(&Queue::new().unwrap(), &mut scene, SHAPE, 8).unwrap();
    assert!(light.iter().all(|pixel| pixel[2] <= 1.0));
    assert!(light.iter().map(|pixel| pixel[2]).sum::<f32>() > 0.995 * light.len() as f32);
    assert!(light[light.len() / 2..].iter().any(|pixel| pixel[0] < 0.8), "the red channel shows the balls");
}

#[test]
fn the_device_sees_what_the_host_sees() {
    let [device, host] =
        [Queue::new().unwrap(), Queue::host()].map(|queue| app::render(&queue, &mut app::scene(50), SHAPE, 2).unwrap());
    // The last bits of a sine can send a ray another way.
    let alike = device.iter().zip(&host).filter(|(a, b)| (**a - **b).0.iter().all(|gap| gap.abs() < 1e-2)).count();
    assert!(alike > host.len() * 95 / 100, "{alike}");
}
