//! `nalgebra`: each function runs on the device and, as nalgebra's own code, on the host.

use crate::support::*;
use cl_runtime::prelude::*;
use nalgebra::{Matrix2, Matrix2x3, Matrix3, Matrix4, RowVector3, SMatrix, SVector, Vector2, Vector3, Vector4};

macro_rules! any_shape {
    ($($name:ident $number:ident $rows:literal $columns:literal;)*) => {$(
        mod $name {
            use super::*;

            type M = SMatrix<$number, $rows, $columns>;

            test!(agrees, |n| [(); 2].map(|()| M::from_fn(|_, _| n().into())),
                |[a, b]: [M; 2]| -> ([M; 19], [$number; 8], SMatrix<$number, $rows, $rows>, Option<M>, [bool; 2], usize) {
                let (s, mut sum) = (b[0], a);
                sum += b;
                sum -= &a;
                sum *= s;
                sum /= 3.0;
                sum[(s > 0.0) as usize] -= 1.0;
                sum[($rows - 1, $columns - 1)] = s;
                let matrices = [
                    a + b, &a - b, a + &b, &a - &b, 2.0 * a, &a * s, a / s, -a, sum, a.abs(), a.normalize(),
                    a.component_mul(&b), a.component_div(&b).add_scalar(s), a.scale(s).unscale(3.0), a.map(|x| x * x),
                    a.zip_map(&b, |x, y| x - y), [a, b].iter().sum(), M::identity() + M::zeros() + M::repeat(s),
                    M::from_fn(|row, column| a[(row, column)] + row as $number) + M::from_element(1.0),
                ];
                let numbers = [a.dot(&b), a.norm(), a.norm_squared(), a.magnitude(), a.magnitude_squared(), a.sum(), a[1], sum[0]];
                (matrices, numbers, a * b.transpose(), a.try_normalize(2.0), [a == b, a == a], a.nrows() * 100 + a.ncols() + a.len())
            });
        }
    )*};
}

any_shape! {
    vector2 f32 2 1;
    vector3 f32 3 1;
    vector4 f64 4 1;
    vector11 f32 11 1;
    row3 f32 1 3;
    matrix2x3 f64 2 3;
}

macro_rules! squares {
    ($($name:ident $matrix:ident $vector:ident $number:ident;)*) => {$(
        test!($name, |n| ($matrix::<$number>::from_fn(|_, _| n().into()), $vector::<$number>::from_fn(|_, _| n().into())),
            |(m, v): ($matrix<$number>, $vector<$number>)|
                -> (Option<$matrix<$number>>, [$number; 2], [$vector<$number>; 3], $matrix<$number>) {
            let mut product = m;
            product *= $matrix::from_diagonal(&v);
            (m.try_inverse(), [m.determinant(), m.trace()], [m * v, m.diagonal(), v.lerp(&m.diagonal(), m.m21)], product)
        });
    )*};
}

squares! {
    order_two Matrix2 Vector2 f32;
    order_three Matrix3 Vector3 f64;
    order_four Matrix4 Vector4 f32;
}

test!(
    elements_have_their_names,
    |n| [(); 6].map(|()| n()),
    |x: [f32; 6]| -> (Matrix2x3<f32>, [f32; 8], Matrix3<f32>) {
        let (mut column, mut long) = (Vector3::new(x[0], x[1], x[2]), SVector::<f32, 6>::from(x));
        let mut row: RowVector3<f32> = column.transpose();
        let mut wide = Matrix2x3::from_columns(&[Vector2::new(x[0], x[1]), Vector2::x(), Vector2::from([x[4], x[5]])]);
        column.y += 1.0;
        row.z = long.b;
        long.w *= 2.0;
        wide.m12 = wide.m23;
        let [cx, cy, cz]: [f32; 3] = column.cross(&Vector3::z()).into();
        let four = Vector4::new(row.x, row.y, row.z, long.w);
        let perp = Vector2::new(cx, cy).perp(&(Matrix2::new(1.0, 2.0, x[3], 4.0) * Vector2::y()));
        let square = Matrix3::new(x[0], x[1], x[2], x[3], x[4], x[5], 7.0, 8.0, 9.0);
        (wide, [cx, cy, cz, four.z, four.w, long.a, perp, long.iter().sum()], square)
    }
);

#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
struct Body {
    is_fixed: bool,
    position: Vector3<f32>,
    cell: Vector2<i32>,
}

#[test]
fn matrices_lie_in_buffers_and_structs() {
    let queue = Queue::new().unwrap();
    let body = Body { is_fixed: false, position: Vector3::new(1.0, 2.0, 3.0), cell: Vector2::new(4, 5) };
    let (mut bodies, turn) =
        (queue.filled(3, body).unwrap(), Matrix3::new(0.0, 1.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 2.0));
    let step = lambda!(mut bodies, |it| {
        let body = &mut bodies[it.global_id(0)];
        body.position = turn * body.position;
        body.position.x += 0.5;
        body.cell -= 2 * Vector2::y();
    });
    queue.parallel_for(3, step).unwrap();
    let moved = Body { position: Vector3::new(2.5, 1.0, 6.0), cell: Vector2::new(4, 3), ..body };
    assert_eq!(bodies.to_vec().unwrap(), [moved; 3]);

    let mut out = queue.zeroed::<f32>(1).unwrap();
    queue.parallel_for(4, lambda!(|it| out[0] = turn[(it.global_id(0), 0)])).unwrap();
    assert_eq!(out.to_vec().unwrap_err().fault().unwrap().message(), "Matrix index out of bounds.");
}
