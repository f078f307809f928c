//! Matrices as transforms of space.

use cl_macros::library;
use glam::{DMat3, DMat4, DQuat, DVec3, DVec4, Mat3, Mat3A, Mat4, Quat, Vec3, Vec3A, Vec4};

macro_rules! rotations {
    ($($name:ident $extension:ident $column:ident $vector:ident $quaternion:ident $number:ident $columns:ident;)*) => {$(
        #[library(extension = $extension)]
        impl $name {
            fn from_quat(rotation: $quaternion) -> $name {
                let (axis, doubled) = (rotation.xyz(), rotation.xyz() + rotation.xyz());
                let (squares, skew) = (axis * doubled, doubled * rotation.w);
                let (xy, xz, yz) = (axis.x * doubled.y, axis.x * doubled.z, axis.y * doubled.z);
                let diagonal = 1.0 - (squares.yzx() + squares.zxy());
                $name::from_cols_array_2d(&$columns(diagonal, $vector::new(yz, xz, xy), skew))
            }

            fn from_axis_angle(axis: $vector, angle: $number) -> $name {
                let (sin, cos) = angle.sin_cos();
                $name::from_cols_array_2d(&$columns(axis * axis * (1.0 - cos) + cos, axis.yzx() * axis.zxy() * (1.0 - cos), axis * sin))
            }

            fn from_rotation_x(angle: $number) -> $name {
                let (sin, cos) = angle.sin_cos();
                $name::from_cols($column::X, $column::new(0.0, cos, sin), $column::new(0.0, -sin, cos))
            }

            fn from_rotation_y(angle: $number) -> $name {
                let (sin, cos) = angle.sin_cos();
                $name::from_cols($column::new(cos, 0.0, -sin), $column::Y, $column::new(sin, 0.0, cos))
            }

            fn from_rotation_z(angle: $number) -> $name {
                let (sin, cos) = angle.sin_cos();
                $name::from_cols($column::new(cos, sin, 0.0), $column::new(-sin, cos, 0.0), $column::Z)
            }
        }
    )*};
}

/// The columns of a diagonal matrix plus a symmetric and a skew one, whose lanes are for the planes yz, zx and xy.
macro_rules! columns {
    ($($function:ident $vector:ident $number:ident),*) => {$(
        #[library]
        fn $function(diagonal: $vector, symmetric: $vector, skew: $vector) -> [[$number; 3]; 3] {
            let (sum, difference) = (symmetric + skew, symmetric - skew);
            [[diagonal.x, sum.z, difference.y], [difference.z, diagonal.y, sum.x], [sum.y, difference.x, diagonal.z]]
        }
    )*};
}

columns!(single_columns Vec3 f32, double_columns DVec3 f64);

rotations! {
    Mat3 Mat3Transforms Vec3 Vec3 Quat f32 single_columns;
    Mat3A Mat3ATransforms Vec3A Vec3 Quat f32 single_columns;
    DMat3 DMat3Transforms DVec3 DVec3 DQuat f64 double_columns;
}

macro_rules! affine {
    ($($name:ident $extension:ident $column:ident $vector:ident $linear:ident $quaternion:ident $number:ident;)*) => {$(
        #[library(extension = $extension)]
        impl $name {
            fn from_mat3(linear: $linear) -> $name {
                $name::from_cols(linear.x_axis.extend(0.0), linear.y_axis.extend(0.0), linear.z_axis.extend(0.0), $column::W)
            }

            fn from_translation(by: $vector) -> $name { $name::from_cols($column::X, $column::Y, $column::Z, by.extend(1.0)) }
            fn from_scale(scale: $vector) -> $name { $name::from_diagonal(scale.extend(1.0)) }
            fn from_quat(rotation: $quaternion) -> $name { $name::from_mat3($linear::from_quat(rotation)) }
            fn from_axis_angle(axis: $vector, angle: $number) -> $name { $name::from_mat3($linear::from_axis_angle(axis, angle)) }
            fn from_rotation_x(angle: $number) -> $name { $name::from_mat3($linear::from_rotation_x(angle)) }
            fn from_rotation_y(angle: $number) -> $name { $name::from_mat3($linear::from_rotation_y(angle)) }
            fn from_rotation_z(angle: $number) -> $name { $name::from_mat3($linear::from_rotation_z(angle)) }
            fn transform_point3(&self, point: $vector) -> $vector { (*self * point.extend(1.0)).xyz() }

            fn transform_vector3(&self, vector: $vector) -> $vector {
                (self.x_axis * vector.x + self.y_axis * vector.y + self.z_axis * vector.z).xyz()
            }

            fn project_point3(&self, point: $vector) -> $vector {
                let projected = *self * point.extend(1.0);
                projected.xyz() / projected.w
            }
        }
    )*};
}

affine! {
    Mat4 Mat4Transforms Vec4 Vec3 Mat3 Quat f32;
    DMat4 DMat4Transforms DVec4 DVec3 DMat3 DQuat f64;
}

pub mod in_scope {
    pub use super::{DMat3Transforms as _, DMat4Transforms as _};
    pub use super::{Mat3ATransforms as _, Mat3Transforms as _, Mat4Transforms as _};
}
