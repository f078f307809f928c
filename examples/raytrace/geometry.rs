//! Shapes, and a tree of bounding boxes whose nodes link to each other by `Handle`.

use cl_runtime::prelude::*;

pub type Vec3 = Vector<f32, 3>;

/// A ray starts this far off its surface, so that it does not hit it again.
const CLEARANCE: f32 = 1e-3;

#[device]
pub fn unit(vector: Vec3) -> Vec3 {
    vector / vector.dot(vector).sqrt()
}

#[derive(Clone, Copy, DeviceType)]
pub struct Ray {
    pub origin: Vec3,
    /// Of length 1.
    pub direction: Vec3,
}

#[device]
pub trait Shape {
    /// How far along the ray it first meets the shape.
    fn distance(&self, ray: Ray) -> Option<f32>;

    fn distance_within(&self, ray: Ray, limit: f32) -> Option<f32> {
        self.distance(ray).filter(|distance| *distance < limit)
    }
}

#[derive(Clone, Copy, DeviceType)]
pub struct Sphere {
    pub centre: Vec3,
    pub radius: f32,
}

#[device]
impl Shape for Sphere {
    fn distance(&self, ray: Ray) -> Option<f32> {
        let closest = (self.centre - ray.origin).dot(ray.direction);
        let miss = ray.origin + ray.direction * closest - self.centre;
        // NaN if the ray passes by, and then neither distance is taken.
        let half_chord = (self.radius * self.radius - miss.dot(miss)).sqrt();
        [closest - half_chord, closest + half_chord].into_iter().find(|distance| *distance > CLEARANCE)
    }
}

#[derive(Clone, Copy, DeviceType)]
pub struct Bounds {
    low: Vec3,
    high: Vec3,
}

#[device]
impl Shape for Bounds {
    fn distance(&self, ray: Ray) -> Option<f32> {
        let (low, high) = ((self.low - ray.origin) / ray.direction, (self.high - ray.origin) / ray.direction);
        let enter = (0..3).map(|axis| low[axis].min(high[axis])).fold(0.0, f32::max);
        let leave = (0..3).map(|axis| low[axis].max(high[axis])).fold(f32::INFINITY, f32::min);
        (enter <= leave).then_some(enter)
    }
}

/// A tree of spheres, each with a `T`.
#[derive(Clone, Copy, DeviceType)]
pub enum Node<T> {
    Leaf(Sphere, T),
    Branch(Bounds, [Handle<Node<T>>; 2]),
}

/// Halves the spheres along their longest extent, again and again. It needs room for twice as many nodes as spheres.
pub fn build<T: DeviceType>(nodes: &mut ArenaMut<Node<T>>, spheres: &mut [(Sphere, T)]) -> Option<Handle<Node<T>>> {
    if spheres.len() < 2 {
        return spheres.first().and_then(|&(sphere, value)| nodes.alloc(Node::Leaf(sphere, value)));
    }
    let edge = |side: f32| {
        let along = |axis| spheres.iter().map(move |(sphere, _)| side * sphere.centre[axis] + sphere.radius);
        Vector([0, 1, 2].map(|axis| side * along(axis).fold(f32::MIN, f32::max)))
    };
    let (low, high) = (edge(-1.0), edge(1.0));
    let axis = (0..3).max_by(|&a, &b| (high - low)[a].total_cmp(&(high - low)[b]))?;
    spheres.sort_by(|a, b| a.0.centre[axis].total_cmp(&b.0.centre[axis]));
    let (left, right) = spheres.split_at_mut(spheres.len() / 2);
    let children = [build(nodes, left)?, build(nodes, right)?];
    nodes.alloc(Node::Branch(Bounds { low, high }, children))
}

/// The first sphere on a ray, and its distance. A device has no recursion, so an array is the stack.
#[device]
pub fn first_hit<T: DeviceType>(nodes: ArenaRef<Node<T>>, root: Handle<Node<T>>, ray: Ray) -> Option<(f32, Sphere, T)> {
    let (mut stack, mut depth, mut limit, mut hit) = ([root; 32], 1, f32::INFINITY, None);
    while depth > 0 {
        depth -= 1;
        match nodes[stack[depth]] {
            Node::Leaf(sphere, value) => {
                if let Some(distance) = sphere.distance_within(ray, limit) {
                    (limit, hit) = (distance, Some((distance, sphere, value)));
                }
            }
            Node::Branch(bounds, children) if bounds.distance_within(ray, limit).is_some() => {
                [stack[depth], stack[depth + 1]] = children;
                depth += 2;
            }
            Node::Branch(..) => {}
        }
    }
    hit
}
