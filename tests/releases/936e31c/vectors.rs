//! The feature `glam-0_34`: each listed method on one type that has it, and each type once.

use glam::*;

same_as_host! { all_vectors(
    a: Vec3 = vec3(1.0, -2.0, 3.5),
    b: Vec3 = vec3(0.5, 4.0, 2.0),
    i: IVec2 = ivec2(-7, 9),
) -> f32 {
    ((a + b) * a / b - a % b)[1], (2.0 * a + 1.0).z, [a, b].into_iter().sum::<Vec3>().x, Vec3::from([a.x, b.y, 0.0]).y,
    Vec2::from((a.x, b.y)).y, Vec3A::new(a.x, 1.0, 2.0).x, Vec4::splat(a.y).w, Vec3::from_array(a.to_array()).z,
    a.with_x(9.0).with_y(8.0).with_z(7.0).extend(1.0).with_w(6.0).element_sum(), a.truncate().y,
    i.extend(1).as_vec3().x, a.as_ivec3().z, b.as_uvec3().y, a.as_dvec3().y, a.map(|x| x * x).z,
    Vec3::select(a.cmplt(b), a, b).element_product(),
    a.cmpeq(b).bitmask(), a.cmpne(b).bitmask(), a.cmple(b).bitmask(), a.cmpgt(b).bitmask(), a.cmpge(b).bitmask(),
    a.min(b).x, a.max(b).y, a.clamp(Vec3::ZERO, b).z, a.min_element(), a.max_element(), a.dot(b), a.cross(b).x,
    a.length_squared(), a.distance_squared(b), i.yx().x, (a.xy() + a.xz() + a.yz()).y, (a.yzx() + a.zxy() * a.zyx()).x,
    (a.extend(5.0).xy() + a.extend(5.0).zw()).y, a.extend(5.0).xyz().z, ((a == b) as u8),
    ((!i & i | i ^ -i) << 2u32 >> 1i32).x, i.abs().x, i.signum().x, i.div_euclid(IVec2::splat(2)).x,
    i.rem_euclid(IVec2::splat(4)).x,
    vec2(a.x, 1.0).x, vec3a(a.x, 1.0, 2.0).z, vec4(a.x, 1.0, 2.0, 3.0).w, dvec2(1.0, 2.0).y, dvec3(1.0, 2.0, 3.0).z,
    dvec4(1.0, 2.0, 3.0, 4.0).w, ivec3(i.x, 1, 2).x, ivec4(i.x, 1, 2, 3).w, uvec2(1, 2).y, uvec3(1, 2, 3).z,
    uvec4(1, 2, 3, 4).w,
    (!BVec2::new(i.x > 0, true) & BVec2::splat(true) | BVec2::FALSE ^ BVec2::FALSE).bitmask(), (a.cmplt(b).any() as u8),
    (BVec4::splat(i.x < 0).all() as u8), (BVec3A::splat(i.x < 0).test(1) as u8), BVec4A::splat(i.x < 0).bitmask(),
}}

same_as_host! { float_vectors(a: Vec2 = vec2(0.75, -2.25), b: Vec2 = vec2(0.6, 0.8)) -> f32 {
    (-a).y, a.abs().y, a.signum().y, b.copysign(a).y, a.recip().y, b.sqrt().y, a.exp().y, a.exp2().y, b.ln().y,
    b.log2().y, b.powf(a.x).y, a.sin().y, a.cos().y, a.floor().y, a.ceil().y, a.round().y, a.trunc().y, a.fract().y,
    a.fract_gl().y, a.saturate().y, a.mul_add(b, a).y, (a.is_finite() as u8), (a.is_nan() as u8),
    (a.abs_diff_eq(b, 4.0) as u8), a.length(), a.length_recip(), a.distance(b), a.normalize().y,
    a.try_normalize().unwrap().y, (a - a).normalize_or(b).y, a.normalize_or_zero().y, (b.is_normalized() as u8),
    a.clamp_length(0.5, 1.0).y, a.clamp_length_max(2.0).y, a.lerp(b, 0.25).y, a.midpoint(b).y, a.project_onto(b).y,
    a.reject_from(b).y, a.reflect(b).y, a.normalize().refract(b, 0.5).y, a.perp().x, a.perp_dot(b), b.rotate(a).y,
    Vec2::from_angle(a.x).y, a.to_angle(),
}}

same_as_host! { matrices_and_quaternions(
    m: Mat3 = Mat3::from_cols_array(&[2.0, 1.0, 0.0, -1.0, 3.0, 0.5, 0.0, 1.0, 4.0]),
    q: Quat = Quat::from_rotation_y(0.5),
    v: Vec3 = vec3(0.6, 0.0, 0.8),
) -> f32 {
    ((m + m * m - m * 2.0) / 2.0 * v).y, Mat3::from_cols(v, v * 2.0, Vec3::Z).row(0).y,
    Mat3A::from_diagonal(v).col(2).z,
    Mat3::from_cols_array_2d(&m.transpose().to_cols_array_2d()).x_axis.y, m.determinant(), m.inverse().mul_vec3(v).x,
    m.mul_mat3(&m).z_axis.y, Mat2::from_angle(v.x).x_axis.y, Mat3::from_quat(q).x_axis.z,
    Mat3::from_axis_angle(v, 1.0).y_axis.x,
    (Mat3::from_rotation_x(v.x) * Mat3::from_rotation_y(v.x) * Mat3::from_rotation_z(v.x)).x_axis.y,
    Mat4::from_mat3(m).transform_vector3(v).y, Mat4::from_translation(v).transform_point3(v).z,
    Mat4::from_scale(v).project_point3(v).x, DMat2::IDENTITY.determinant(), DMat3::IDENTITY.x_axis.x,
    DMat4::IDENTITY.w_axis.w, DQuat::IDENTITY.w,
    ((q + q * q - q * 2.0) / 2.0).y, (q * v).x, Quat::from_xyzw(v.x, v.y, v.z, 0.0).z, Quat::from_vec4(v.extend(0.0)).x,
    Quat::from_axis_angle(v, 1.0).to_array()[2],
    (Quat::from_rotation_x(v.x) * Quat::from_rotation_y(v.x) * Quat::from_rotation_z(v.x)).xyz().y, q.conjugate().y,
    q.inverse().y, q.dot(q), q.length(), q.length_squared(), (q * 3.0).normalize().y, q.mul_quat(q).y, q.mul_vec3(v).z,
}}
