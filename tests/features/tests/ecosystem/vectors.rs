//! `glam`: each function runs on the device and, as glam's own code, on the host.

use crate::support::*;
use cl_runtime::prelude::*;
use glam::*;

macro_rules! float_vectors {
    ($($name:ident $vector:ident $number:ident $mask:ident;)*) => {$(
        test!($name, |n| [(); 3].map(|()| $vector::ZERO.map(|_| n().into())),
            |[a, b, c]: [$vector; 3]| -> ([$vector; 40], [$number; 10], [$mask; 7], [bool; 8], Option<$vector>) {
            let (s, mut sum) = (c.x, a);
            sum += b;
            sum *= &s;
            sum[(s > 0.0) as usize] -= 1.0;
            sum.y /= 3.0;
            let vectors = [
                a + b, &a - b, a * &b, &a / &b, a % b, 2.0 * a - s, s / a + 1.0, s % a, a % s, -a, sum, a.min(b), a.max(b),
                a.clamp($vector::NEG_ONE, $vector::splat(2.0)), a.abs(), a.signum(), a.recip(), a.sqrt(), a.floor(),
                a.ceil(), a.round(), a.trunc(), a.fract(), a.fract_gl(), a.saturate(), a.copysign(b), a.normalize(),
                a.normalize_or_zero(), a.lerp(b, s), a.midpoint(b), a.reject_from(b), a.reflect(b), a.refract(b, s),
                a.mul_add(b, c), a.clamp_length(2.0, 4.0), $vector::select(a.cmplt(b), c, a), [a, b].iter().sum(),
                $vector::from_array(a.to_array()).with_y(s), a.map(|lane| lane * s), a.project_onto(b),
            ];
            let numbers = [
                a.dot(b), a.length(), a.length_recip(), a.distance(b), a.distance_squared(b), a.min_element(),
                a.max_element(), a.element_sum(), a.element_product(), b[1],
            ];
            let (less, more) = (a.cmple(b), a.cmpgt(c));
            let masks = [a.cmpeq(b), a.cmpne(b), a.cmpge(b), less & more, less | !more, less ^ more, $mask::splat(s > 0.0)];
            let truths = [
                a == b, a.is_finite(), a.is_nan(), a.normalize().is_normalized(), a.abs_diff_eq(b, 3.0), less.all(),
                more.any(), less.test(1),
            ];
            (vectors, numbers, masks, truths, a.try_normalize())
        });
    )*};
}

float_vectors! {
    vectors_of_three Vec3 f32 BVec3;
    simd_vectors_of_three Vec3A f32 BVec3A;
    simd_vectors_of_four Vec4 f32 BVec4A;
    double_vectors_of_four DVec4 f64 BVec4;
}

test!(vectors_change_length_and_type, |n| (vec2(n(), n()), vec3a(n(), n(), n()), vec4(n(), n(), n(), n())), |(
    a,
    b,
    c,
): (
    Vec2,
    Vec3A,
    Vec4
)|
 -> (
    [Vec2; 6],
    [Vec3; 4],
    [Vec3A; 2],
    [Vec4; 2],
    IVec3,
    UVec2,
    DVec4,
    [f32; 3],
    BVec3A
) {
    let (x, y, z): (f32, f32, f32) = b.into();
    (
        [a.perp(), a.rotate(c.zw()), a.yx().normalize(), b.truncate(), b.xz(), Vec2::from([x, a.perp_dot(c.xy())])],
        [a.extend(z), c.truncate().cross(b.into()), vec3(x, y, z).zyx(), c.as_dvec4().xyz().as_vec3()],
        [b.cross(c.xyz().into()), Vec3A::new(z, y, x)],
        [b.extend(1.0), Vec4::from((x, y, z, 0.5))],
        b.as_ivec3(),
        a.as_uvec2(),
        c.as_dvec4(),
        b.into(),
        BVec3A::new(x > y, true, y > z),
    )
});

test!(
    integer_vectors,
    |n| [(); 2].map(|()| IVec3::ZERO.map(|_| (n() * 9.0).clamp(-99.0, 99.0) as i32)),
    |[a, b]: [IVec3; 2]| -> ([IVec3; 10], [i32; 3], UVec4, BVec3) {
        let (odd, mut wide) = (b | 1, a.abs().as_uvec3().extend(3));
        wide <<= 2;
        wide ^= uvec4(1, 2, 3, 4);
        (
            [
                a * b - 2,
                a / odd,
                a % odd,
                -a >> 1,
                !a & b,
                a.cross(b),
                a.signum(),
                a.min(b),
                a.div_euclid(odd),
                a.rem_euclid(odd),
            ],
            [a.dot(b), a.max_element(), a.element_sum()],
            wide,
            a.cmplt(b),
        )
    }
);

macro_rules! matrices {
    ($($name:ident $matrix:ident $column:ident $number:ident;)*) => {$(
        test!($name, |n| [(); 2].map(|()| $matrix::from_cols_array(&std::array::from_fn(|_| n().into()))),
            |[a, b]: [$matrix; 2]| -> ([$matrix; 5], [$column; 2], $number, bool) {
            let (s, mut changed) = (b.x_axis.y, -a / 3.0 + $matrix::IDENTITY);
            changed -= 2.0 * b;
            changed.y_axis.x = s;
            let matrices = [
                a * b, changed * s, a.transpose(), a.inverse(), $matrix::from_cols_array_2d(&b.to_cols_array_2d()),
            ];
            (matrices, [a * b.col(1), &a * b.row((s > 0.0) as usize)], a.determinant(), a == b)
        });
    )*};
}

matrices! {
    matrices_of_two Mat2 Vec2 f32;
    matrices_of_three Mat3 Vec3 f32;
    simd_matrices_of_three Mat3A Vec3A f32;
    simd_matrices_of_four Mat4 Vec4 f32;
    double_matrices_of_four DMat4 DVec4 f64;
}

test!(
    quaternions_and_transforms,
    |n| ([(); 2].map(|()| quat(n(), n(), n(), n())), Mat4::from_cols_array(&[(); 16].map(|()| n()))),
    |([p, q], m): ([Quat; 2], Mat4)| -> ([Quat; 4], DQuat, [Vec3; 5], [Vec3A; 2], [Mat4; 3], Mat3A, Mat2, f32) {
        let (v, wide) = (q.xyz(), DQuat::from_vec4(m.x_axis.as_dvec4()));
        (
            [p * q, p.normalize(), p.conjugate(), (p + q) / 2.0 - q * v.x],
            wide * DQuat::from_vec4(m.y_axis.as_dvec4()),
            [p * v, m.transform_point3(v), m.transform_vector3(v), m.project_point3(v), Mat3A::from_diagonal(v) * v],
            [p * Vec3A::from(v), Mat3::from_quat(p) * Vec3A::from(v)],
            [Mat4::from_quat(p), Mat4::from_translation(v), Mat4::from_scale(v)],
            Mat3A::from_quat(q),
            Mat2::from_diagonal(v.xy()),
            p.dot(q),
        )
    }
);

#[track_caller]
fn close(input: Vec4, device: [Vec4; 14], host: [Vec4; 14]) {
    for (device, host) in device.into_iter().zip(host) {
        assert!(device.abs_diff_eq(host, 1e-4), "{device} is not {host}, for {input}");
    }
}

test!(
    angles_are_close_to_the_hosts,
    |n| Vec4::ZERO.map(|_| n()).clamp(Vec4::splat(-3.0), Vec4::splat(3.0)),
    close,
    |v: Vec4| -> [Vec4; 14] {
        let (axis, angle) = (v.xyz().normalize_or(Vec3::X), v.w);
        let turn = Quat::from_rotation_x(v.x) * Quat::from_rotation_y(v.y) * Quat::from_rotation_z(v.z);
        let (flat, positive) = (Mat2::from_angle(angle) * v.xy(), v.abs() + 0.5);
        [
            Mat4::from_axis_angle(axis, angle) * v,
            Mat4::from_rotation_x(angle) * v,
            Mat4::from_rotation_y(angle) * v,
            Mat4::from_rotation_z(angle) * v,
            Vec4::from_array(Quat::from_axis_angle(axis, angle).to_array()),
            Vec4::from_array(turn.to_array()),
            flat.extend(v.xy().to_angle()).extend(0.0),
            v.sin(),
            v.cos(),
            v.exp(),
            v.exp2(),
            positive.ln(),
            positive.log2(),
            positive.powf(0.3),
        ]
    }
);

#[kernel]
fn bump(it: Item, lane: usize, points: &mut [Vec3A]) {
    points[it.global_id(0)].z += 1.0;
    points[it.global_id(0)][lane] *= 2.0;
}

#[test]
fn lanes_are_written_in_place_and_checked() {
    let queue = Queue::new().unwrap();
    let mut points = queue.buffer(&[Vec3A::ONE, Vec3A::Y]).unwrap();
    queue.parallel_for(2, bump(1, &mut points)).unwrap();
    assert_eq!(points.map().unwrap(), [vec3a(1.0, 2.0, 2.0), vec3a(0.0, 2.0, 1.0)]);
    let error = queue.parallel_for(2, bump(3, &mut points)).unwrap().wait().unwrap_err();
    assert_eq!(error.fault().unwrap().message(), "index out of bounds");
}
