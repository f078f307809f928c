//! Quaternions.

use super::lanes::prelude::*;
use glam::{DQuat, DVec3, DVec4, Quat, Vec3, Vec3A, Vec4};

/// glam rotates a `$vector` as a `$wide`.
macro_rules! quaternion {
    ($name:ident $extension:ident $products:ident $number:ident $vector:ident $wide:ident $four:ident) => {
        lanes!($name of $number { x, 1 y, 2 z, 3 w });
        unary!(-$name);
        binary!(+ [$name, $name] = ops::add::each);
        binary!(- [$name, $name] = ops::sub::each);
        binary!(* [$name, $name] = $products::by_quaternion);
        binary!(* [$name, $vector] -> $vector = $products::by_vector);
        binary!(* [$name, $number] = ops::mul::by_number);
        binary!(/ [$name, $number] = ops::div::by_number);

        mod $products {
            use super::*;

            #[library]
            pub fn lanes_of(quaternion: $name) -> $four {
                quaternion.xyz().extend(quaternion.w)
            }

            #[library]
            pub fn by_quaternion(left: $name, right: $name) -> $name {
                let [x, y, z, w] = right.to_array();
                let front = lanes_of(right) * left.w + $four::new(w, -z, y, -x) * left.x;
                let (third, fourth) = ($four::new(z, w, -x, -y) * left.y, $four::new(-y, x, w, -z) * left.z);
                $name::from_vec4(if $four::USES_SSE2 { front + (third + fourth) } else { front + third + fourth })
            }

            #[library]
            pub fn by_vector(rotation: $name, vector: $vector) -> $vector {
                let (axis, w, vector) = ($wide::from(rotation.xyz()), rotation.w, $wide::from(vector));
                let along = vector * (w * w - axis.length_squared()) + axis * (2.0 * vector.dot(axis));
                $vector::from(along + axis.cross(vector) * (2.0 * w))
            }
        }

        #[library(extension = $extension)]
        impl $name {
            fn from_xyzw(x: $number, y: $number, z: $number, w: $number) -> $name { $name::from_vec4($four::new(x, y, z, w)) }
            fn from_vec4(lanes: $four) -> $name { $name::IDENTITY.zip_lanes($name::IDENTITY, |index, _, _| lanes[index as usize]) }
            fn from_rotation_x(angle: $number) -> $name { $name::from_xyzw((0.5 * angle).sin(), 0.0, 0.0, (0.5 * angle).cos()) }
            fn from_rotation_y(angle: $number) -> $name { $name::from_xyzw(0.0, (0.5 * angle).sin(), 0.0, (0.5 * angle).cos()) }
            fn from_rotation_z(angle: $number) -> $name { $name::from_xyzw(0.0, 0.0, (0.5 * angle).sin(), (0.5 * angle).cos()) }
            fn to_array(&self) -> [$number; 4] { [self.x, self.y, self.z, self.w] }
            fn xyz(self) -> $vector { $vector::new(self.x, self.y, self.z) }
            fn conjugate(self) -> $name { $name::from_vec4((-self.xyz()).extend(self.w)) }
            fn inverse(self) -> $name { self.conjugate() }
            fn dot(self, other: $name) -> $number { $products::lanes_of(self).dot($products::lanes_of(other)) }
            fn length_squared(self) -> $number { self.dot(self) }
            fn length(self) -> $number { self.length_squared().sqrt() }
            fn normalize(self) -> $name { $name::from_vec4($products::lanes_of(self).normalize()) }
            fn mul_quat(self, other: $name) -> $name { self * other }
            fn mul_vec3(self, vector: $vector) -> $vector { self * vector }

            fn from_axis_angle(axis: $vector, angle: $number) -> $name {
                $name::from_vec4((axis * (0.5 * angle).sin()).extend((0.5 * angle).cos()))
            }
        }
    };
}

quaternion!(Quat QuatMethods quat f32 Vec3 Vec3A Vec4);
quaternion!(DQuat DQuatMethods dquat f64 DVec3 DVec3 DVec4);

#[library]
fn by_vec3a(rotation: Quat, vector: Vec3A) -> Vec3A {
    (rotation * vector.to_vec3()).to_vec3a()
}

binary!(* [Quat, Vec3A] -> Vec3A = by_vec3a);
