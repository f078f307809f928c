//! The algebra of square matrices.

use super::lanes::prelude::*;
use glam::{DMat2, DMat3, DMat4, DVec2, DVec3, DVec4, Mat2, Mat3, Mat3A, Mat4, Vec2, Vec3, Vec3A, Vec4};

macro_rules! matrix {
    ($name:ident $extension:ident $products:ident $column:ident $number:ident $len:literal $mul_matrix:ident
        [$($index:literal $axis:ident $lane:ident),*] { $($methods:tt)* }) => {
        lanes!($name of $column { x_axis $(, $index $axis)* });
        unary!(-$name);
        binary!(+ [$name, $name] = ops::add::each);
        binary!(- [$name, $name] = ops::sub::each);
        binary!(* [$name, $name] = $products::by_matrix);
        binary!(* [$name, $column] -> $column = $products::by_column);
        binary!(* [$name, $number] = ops::mul::by_number);
        binary!(* [$number, $name] -> $name = ops::mul::of_number);
        binary!(/ [$name, $number] = ops::div::by_number);

        mod $products {
            use super::*;

            #[library]
            pub fn by_column(matrix: $name, column: $column) -> $column {
                matrix.x_axis * column.x $(+ matrix.$axis * column.$lane)*
            }

            #[library]
            pub fn by_matrix(left: $name, right: $name) -> $name {
                right.zip_lanes(right, |_, column, _| by_column(left, column))
            }
        }

        #[library(extension = $extension)]
        impl $name {
            fn from_cols(x_axis: $column $(, $axis: $column)*) -> $name {
                let mut matrix = $name::ZERO;
                matrix.x_axis = x_axis;
                $(matrix.$axis = $axis;)*
                matrix
            }

            fn from_cols_array_2d(columns: &[[$number; $len]; $len]) -> $name {
                $name::ZERO.zip_lanes($name::ZERO, |index, _, _| $column::from_array(columns[index as usize]))
            }

            fn col(&self, index: usize) -> $column {
                match index { 0 => self.x_axis, $($index => self.$axis,)* _ => panic!("index out of bounds") }
            }

            fn to_cols_array_2d(&self) -> [[$number; $len]; $len] { [self.x_axis.to_array() $(, self.$axis.to_array())*] }
            fn row(&self, index: usize) -> $column { $column::new(self.x_axis[index] $(, self.$axis[index])*) }
            fn transpose(&self) -> $name { $name::from_cols(self.row(0) $(, self.row($index))*) }
            fn $mul_matrix(&self, other: &$name) -> $name { *self * *other }
            $($methods)*
        }
    };
}

macro_rules! two {
    ($name:ident $extension:ident $products:ident $column:ident $number:ident) => {
        matrix!($name $extension $products $column $number 2 mul_mat2 [1 y_axis y] {
            fn mul_vec2(&self, column: $column) -> $column { *self * column }
            fn determinant(&self) -> $number { self.x_axis.perp_dot(self.y_axis) }

            fn from_diagonal(diagonal: $column) -> $name {
                $name::from_cols(diagonal.with_y(0.0), diagonal.with_x(0.0))
            }

            fn from_angle(angle: $number) -> $name {
                let turned = $column::from_angle(angle);
                $name::from_cols(turned, turned.perp())
            }

            fn inverse(&self) -> $name {
                $name::from_cols(-self.row(1).perp(), self.row(0).perp()) * self.determinant().recip()
            }
        });
    };
}

macro_rules! three {
    ($name:ident $extension:ident $products:ident $column:ident $number:ident $vector:ident { $($methods:tt)* }) => {
        matrix!($name $extension $products $column $number 3 mul_mat3 [1 y_axis y, 2 z_axis z] {
            fn mul_vec3(&self, column: $vector) -> $vector { $vector::from(*self * $column::from(column)) }
            fn determinant(&self) -> $number { self.x_axis.dot(self.y_axis.cross(self.z_axis)) }

            fn from_diagonal(diagonal: $vector) -> $name {
                let zero = $column::ZERO;
                $name::from_cols(zero.with_x(diagonal.x), zero.with_y(diagonal.y), zero.with_z(diagonal.z))
            }

            fn inverse(&self) -> $name {
                let (x, y, z) = (self.x_axis, self.y_axis, self.z_axis);
                $name::from_cols(y.cross(z), z.cross(x), x.cross(y)).transpose() * self.determinant().recip()
            }

            $($methods)*
        });
    };
}

macro_rules! four {
    ($name:ident $extension:ident $products:ident $column:ident $number:ident) => {
        matrix!($name $extension $products $column $number 4 mul_mat4 [1 y_axis y, 2 z_axis z, 3 w_axis w] {
            fn mul_vec4(&self, column: $column) -> $column { *self * column }
            fn determinant(&self) -> $number { self.x_axis.dot(self.adjugate_of().row(0)) }
            fn inverse(&self) -> $name { self.adjugate_of() * self.determinant().recip() }

            fn from_diagonal(diagonal: $column) -> $name {
                let (zero, [x, y, z, w]) = ($column::ZERO, diagonal.to_array());
                $name::from_cols(zero.with_x(x), zero.with_y(y), zero.with_z(z), zero.with_w(w))
            }

            fn adjugate_of(&self) -> $name {
                // Of the three columns that each lane's minor keeps, the first, second and third.
                let first = |row: $column| $column::new(row.y, row.x, row.x, row.x);
                let second = |row: $column| $column::new(row.z, row.z, row.y, row.y);
                let third = |row: $column| $column::new(row.w, row.w, row.w, row.z);
                let small = |p: $column, q: $column| second(p) * third(q) - third(p) * second(q);
                let minors = |p: $column, q: $column, r: $column| {
                    first(p) * small(q, r) - first(q) * small(p, r) + first(r) * small(p, q)
                };
                let (a, b, c, d) = (self.row(0), self.row(1), self.row(2), self.row(3));
                let signs = $column::new(1.0, -1.0, 1.0, -1.0);
                $name::from_cols(minors(b, c, d) * signs, minors(a, c, d) * -signs, minors(a, b, d) * signs, minors(a, b, c) * -signs)
            }
        });
    };
}

two!(Mat2 Mat2Methods mat2 Vec2 f32);
two!(DMat2 DMat2Methods dmat2 DVec2 f64);
three!(DMat3 DMat3Methods dmat3 DVec3 f64 DVec3 {});
three!(Mat3 Mat3Methods mat3 Vec3 f32 Vec3 {
    fn mul_vec3a(&self, column: Vec3A) -> Vec3A { (*self * column.to_vec3()).to_vec3a() }
});
three!(Mat3A Mat3AMethods mat3a Vec3A f32 Vec3 {
    fn mul_vec3a(&self, column: Vec3A) -> Vec3A { *self * column }
});
four!(Mat4 Mat4Methods mat4 Vec4 f32);
four!(DMat4 DMat4Methods dmat4 DVec4 f64);

#[library]
fn mat3_by_vec3a(matrix: Mat3, column: Vec3A) -> Vec3A {
    matrix.mul_vec3a(column)
}

#[library]
fn mat3a_by_vec3(matrix: Mat3A, column: Vec3) -> Vec3 {
    matrix.mul_vec3(column)
}

binary!(* [Mat3, Vec3A] -> Vec3A = mat3_by_vec3a);
binary!(* [Mat3A, Vec3] -> Vec3 = mat3a_by_vec3);

pub mod in_scope {
    pub use super::{DMat2Methods as _, DMat3Methods as _, DMat4Methods as _};
    pub use super::{Mat2Methods as _, Mat3AMethods as _, Mat3Methods as _, Mat4Methods as _};
}
