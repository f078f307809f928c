//! A vector in space, as a user would write one.

use super::harness::between;
use bytemuck::{Pod, Zeroable};
use cl_runtime::prelude::*;
use fastrand::Rng;
use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, DeviceType, Pod, Zeroable)]
#[repr(C)]
pub struct Vec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

#[device]
impl Vec3 {
    pub fn new(x: f32, y: f32, z: f32) -> Self {
        Self { x, y, z }
    }

    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }
}

#[device]
impl Add for Vec3 {
    type Output = Vec3;

    fn add(self, other: Vec3) -> Vec3 {
        Vec3::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

#[device]
impl Sub for Vec3 {
    type Output = Vec3;

    fn sub(self, other: Vec3) -> Vec3 {
        Vec3::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

#[device]
impl Mul<f32> for Vec3 {
    type Output = Vec3;

    fn mul(self, factor: f32) -> Vec3 {
        Vec3::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

pub fn point_between(random: &mut Rng, low: f32, high: f32) -> Vec3 {
    Vec3::new(between(random, low, high), between(random, low, high), between(random, low, high))
}

/// Point `i` of a cubic lattice with unit spacing, moved by up to `jitter` along each axis.
pub fn jittered_site(random: &mut Rng, i: usize, side: usize, jitter: f32) -> Vec3 {
    Vec3::new((i % side) as f32, (i / side % side) as f32, (i / side / side) as f32)
        + point_between(random, 0.0, jitter)
}
