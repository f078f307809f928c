//! Each vector type: its fields, its constructors, and which methods and operators it has.

use super::lanes::prelude::*;
use super::vector_methods::{FloatVector, NumberVector};
use glam::{BVec2, BVec3, BVec3A, BVec4, BVec4A};
use glam::{DVec2, DVec3, DVec4, IVec2, IVec3, IVec4, UVec2, UVec3, UVec4, Vec2, Vec3, Vec3A, Vec4};

/// `$name` has the methods in braces besides those of all vectors, in a trait called `$extension`.
macro_rules! vector {
    ($name:ident $extension:ident $function:ident $lane:ident $len:literal $tuple:ty, $mask:ident $sse2:expr,
        [$first:ident $(, $index:literal $field:ident)*] [$($with:ident $changed:ident),*]
        [$($cast:ident $target:ident $number:ident),*] { $($methods:tt)* }) => {
        lanes!($name of $lane { $first $(, $index $field)* });
        binary!(+ $name, $lane = add);
        binary!(- $name, $lane = sub);
        binary!(* $name, $lane = mul);
        binary!(/ $name, $lane = div);

        impl NumberVector<$lane> for $name {
            type Mask = $mask;
            const SSE2: bool = $sse2;
        }

        #[library]
        pub fn $function($first: $lane $(, $field: $lane)*) -> $name {
            let mut vector = $name::ZERO;
            vector.$first = $first;
            $(vector.$field = $field;)*
            vector
        }

        #[library(extension = $extension)]
        impl $name {
            fn new($first: $lane $(, $field: $lane)*) -> $name { $function($first $(, $field)*) }
            fn from_array(lanes: [$lane; $len]) -> $name { $function(lanes[0] $(, lanes[$index])*) }
            fn to_array(&self) -> [$lane; $len] { [self.$first $(, self.$field)*] }
            $(fn $with(self, lane: $lane) -> $name { let mut vector = self; vector.$changed = lane; vector })*
            $(fn $cast(self) -> $target { $target::from_array(self.to_array().map(|lane| lane as $number)) })*
            $($methods)*
        }

        #[library]
        impl twin::Index<usize> for $name {
            fn index(&self, index: usize) -> &$lane {
                match index { 0 => &self.$first, $($index => &self.$field,)* _ => panic!("index out of bounds") }
            }
        }

        #[library]
        impl twin::IndexMut<usize> for $name {
            fn index_mut(&mut self, index: usize) -> &mut $lane {
                match index { 0 => &mut self.$first, $($index => &mut self.$field,)* _ => panic!("index out of bounds") }
            }
        }

        #[library]
        impl twin::Sum for $name {
            fn sum<I: Iterator<Item = Self>>(items: I) -> Self { items.fold($name::ZERO, |sum, item| sum + item) }
        }

        #[library]
        impl<'a> twin::Sum<&'a Self> for $name {
            fn sum<I: Iterator<Item = &'a Self>>(items: I) -> Self { items.fold($name::ZERO, |sum, item| sum + *item) }
        }

        conversion!(|lanes: [$lane; $len]| -> $name { $name::from_array(lanes) });
        conversion!(|vector: $name| -> [$lane; $len] { vector.to_array() });
        conversion!(|($first $(, $field)*): $tuple| -> $name { $function($first $(, $field)*) });
        conversion!(|vector: $name| -> $tuple { (vector.$first $(, vector.$field)*) });
    };
}

macro_rules! conversion {
    (|$value:tt: $from:ty| -> $to:ty { $($body:tt)* }) => {
        #[library]
        impl twin::From<$from> for $to {
            fn from($value: $from) -> Self { $($body)* }
        }
    };
}

macro_rules! two {
    ($name:ident $extension:ident $function:ident $lane:ident, $three:ident { $($methods:tt)* }) => {
        vector!($name $extension $function $lane 2 ($lane, $lane), BVec2 false, [x, 1 y] [with_x x, with_y y]
            [as_vec2 Vec2 f32, as_dvec2 DVec2 f64, as_ivec2 IVec2 i32, as_uvec2 UVec2 u32] {
            fn extend(self, z: $lane) -> $three { $three::new(self.x, self.y, z) }
            fn yx(self) -> $name { $name::new(self.y, self.x) }
            $($methods)*
        });
    };
}

macro_rules! three {
    ($name:ident $extension:ident $function:ident $lane:ident $mask:ident $sse2:expr, $two:ident $four:ident { $($methods:tt)* }) => {
        vector!($name $extension $function $lane 3 ($lane, $lane, $lane), $mask $sse2,
            [x, 1 y, 2 z] [with_x x, with_y y, with_z z]
            [as_vec3 Vec3 f32, as_dvec3 DVec3 f64, as_ivec3 IVec3 i32, as_uvec3 UVec3 u32] {
            fn extend(self, w: $lane) -> $four { $four::new(self.x, self.y, self.z, w) }
            fn truncate(self) -> $two { self.xy() }
            fn xy(self) -> $two { $two::new(self.x, self.y) }
            fn xz(self) -> $two { $two::new(self.x, self.z) }
            fn yz(self) -> $two { $two::new(self.y, self.z) }
            fn yzx(self) -> $name { $name::new(self.y, self.z, self.x) }
            fn zxy(self) -> $name { $name::new(self.z, self.x, self.y) }
            fn zyx(self) -> $name { $name::new(self.z, self.y, self.x) }
            $($methods)*
        });
    };
    ($name:ident $extension:ident $function:ident $lane:ident, $two:ident $four:ident { $($methods:tt)* }) => {
        three!($name $extension $function $lane BVec3 false, $two $four {
            fn cross(self, other: $name) -> $name { self.yzx() * other.zxy() - other.yzx() * self.zxy() }
            $($methods)*
        });
    };
}

macro_rules! four {
    ($name:ident $extension:ident $function:ident $lane:ident $mask:ident $sse2:expr, $two:ident $three:ident { $($methods:tt)* }) => {
        vector!($name $extension $function $lane 4 ($lane, $lane, $lane, $lane), $mask $sse2,
            [x, 1 y, 2 z, 3 w] [with_x x, with_y y, with_z z, with_w w]
            [as_vec4 Vec4 f32, as_dvec4 DVec4 f64, as_ivec4 IVec4 i32, as_uvec4 UVec4 u32] {
            fn truncate(self) -> $three { self.xyz() }
            fn xyz(self) -> $three { $three::new(self.x, self.y, self.z) }
            fn xy(self) -> $two { $two::new(self.x, self.y) }
            fn zw(self) -> $two { $two::new(self.z, self.w) }
            $($methods)*
        });
    };
}

macro_rules! plane {
    ($name:ident $extension:ident $function:ident $lane:ident, $three:ident) => {
        two!($name $extension $function $lane, $three {
            fn from_angle(angle: $lane) -> $name { $name::new(angle.cos(), angle.sin()) }
            fn to_angle(self) -> $lane { self.y.atan2(self.x) }
            fn perp(self) -> $name { $name::new(-self.y, self.x) }
            fn perp_dot(self, other: $name) -> $lane { self.x * other.y - self.y * other.x }
            fn rotate(self, other: $name) -> $name { self * other.x + self.perp() * other.y }
        });
    };
}

plane!(Vec2 Vec2Methods vec2 f32, Vec3);
plane!(DVec2 DVec2Methods dvec2 f64, DVec3);
three!(Vec3 Vec3Methods vec3 f32, Vec2 Vec4 { fn to_vec3a(self) -> Vec3A { vec3a(self.x, self.y, self.z) } });
three!(DVec3 DVec3Methods dvec3 f64, DVec2 DVec4 {});
three!(Vec3A Vec3AMethods vec3a f32 BVec3A Vec3A::USES_SSE2, Vec2 Vec4 {
    fn to_vec3(self) -> Vec3 { vec3(self.x, self.y, self.z) }

    fn cross(self, other: Vec3A) -> Vec3A {
        let (forward, fused) = (self.yzx() * other.zxy(), Vec3A::USES_SSE2 && cfg!(target_feature = "fma"));
        if fused { (-other.yzx()).mul_add(self.zxy(), forward) } else { forward - other.yzx() * self.zxy() }
    }
});
four!(Vec4 Vec4Methods vec4 f32 BVec4A Vec4::USES_SSE2, Vec2 Vec3 {});
four!(DVec4 DVec4Methods dvec4 f64 BVec4 false, DVec2 DVec3 {});
conversion!(|vector: Vec3| -> Vec3A { vector.to_vec3a() });
conversion!(|vector: Vec3A| -> Vec3 { vector.to_vec3() });

macro_rules! floats {
    ($($name:ident $lane:ident $remainder:ident),*) => {$(
        unary!(-$name);
        binary!(% $name, $lane = $remainder);

        impl FloatVector<$lane> for $name {
            const FLOORS_QUOTIENTS: bool = !$name::USES_SCALAR_MATH && !$name::USES_CORE_SIMD;
        }
    )*};
}

floats!(Vec2 f32 rem, Vec3 f32 rem, Vec3A f32 floored, Vec4 f32 floored, DVec2 f64 rem, DVec3 f64 rem, DVec4 f64 rem);

macro_rules! integers {
    ($lane:ident: $two:ident $two_methods:ident $make_two:ident, $three:ident $three_methods:ident $make_three:ident,
        $four:ident $four_methods:ident $make_four:ident $methods:tt) => {
        two!($two $two_methods $make_two $lane, $three $methods);
        three!($three $three_methods $make_three $lane, $two $four $methods);
        four!($four $four_methods $make_four $lane BVec4 false, $two $three $methods);
        integers!(@operators $lane: $two $three $four);
    };
    (@operators $lane:ident: $($name:ident)*) => {$(
        unary!(!$name);
        binary!(% $name, $lane = rem);
        binary!(& [$name, $name] = ops::and::each);
        binary!(| [$name, $name] = ops::or::each);
        binary!(^ [$name, $name] = ops::xor::each);
        binary!(& [$name, $lane] = ops::and::by_number);
        binary!(| [$name, $lane] = ops::or::by_number);
        binary!(^ [$name, $lane] = ops::xor::by_number);
        binary!(<< [$name, i32] = ops::shl::by_number);
        binary!(>> [$name, i32] = ops::shr::by_number);
        binary!(<< [$name, u32] = ops::shl::by_number);
        binary!(>> [$name, u32] = ops::shr::by_number);
    )*};
}

integers!(u32: UVec2 UVec2Methods uvec2, UVec3 UVec3Methods uvec3, UVec4 UVec4Methods uvec4 {});
integers!(i32: IVec2 IVec2Methods ivec2, IVec3 IVec3Methods ivec3, IVec4 IVec4Methods ivec4 {
    fn abs(self) -> Self { self.map(|lane| lane.abs()) }
    fn signum(self) -> Self { self.map(|lane| lane.signum()) }
    fn div_euclid(self, other: Self) -> Self { self.zip_lanes(other, |_, a, b| a.div_euclid(b)) }
    fn rem_euclid(self, other: Self) -> Self { self.zip_lanes(other, |_, a, b| a.rem_euclid(b)) }
});
unary!(-IVec2);
unary!(-IVec3);
unary!(-IVec4);

pub mod functions {
    pub use super::{dvec2, dvec3, dvec4, ivec2, ivec3, ivec4, uvec2, uvec3, uvec4, vec2, vec3, vec3a, vec4};
}

pub mod in_scope {
    pub use super::{DVec2Methods as _, DVec3Methods as _, DVec4Methods as _};
    pub use super::{IVec2Methods as _, IVec3Methods as _, IVec4Methods as _};
    pub use super::{UVec2Methods as _, UVec3Methods as _, UVec4Methods as _};
    pub use super::{Vec2Methods as _, Vec3AMethods as _, Vec3Methods as _, Vec4Methods as _};
}
