//! `Dual`, on the device and on the host, against finite differences of the plain function.

use crate::support::{on_host, queue};
use cl_runtime::Dual;
use cl_runtime::math::{self, Special, approximate};
use cl_runtime::prelude::*;
use num_traits::{Float, FloatConst, FromPrimitive, NumAssign};

type First = Dual<f64, 2>;
type Second = Dual<First, 2>;

/// None is near a pole, a kink or a step of any function below.
const POINTS: [[f64; 2]; 3] = [[0.37, 1.61], [0.83, 0.29], [0.12, 2.43]];

#[device]
fn number<T: Float>(value: f64) -> T {
    T::from(value).unwrap()
}

/// The derivative by one variable, from five points.
fn difference(f: impl Fn([f64; 2]) -> f64, point: [f64; 2], variable: usize) -> f64 {
    const STEP: f64 = 1e-4;
    let at = |steps: f64| {
        let mut moved = point;
        moved[variable] += steps * STEP;
        f(moved)
    };
    (8.0 * (at(1.0) - at(-1.0)) - (at(2.0) - at(-2.0))) / (12.0 * STEP)
}

#[track_caller]
fn assert_near(found: f64, expected: f64, what: std::fmt::Arguments) {
    assert!((found - expected).abs() <= 1e-7 * expected.abs().max(1.0), "{what} is {found}, not {expected}");
}

/// Checks the first derivatives of each expression on both sides, and the second derivatives on the host.
macro_rules! differentiate {
    ($test:ident: |$x:ident, $y:ident| $($case:expr),* $(,)?) => {
        #[test]
        fn $test() {
            const TEXTS: &[&str] = &[$(stringify!($case)),*];
            const COUNT: usize = TEXTS.len();

            #[device]
            fn all<T: Special + NumAssign + FloatConst + FromPrimitive>([$x, $y]: [T; 2]) -> [T; COUNT] {
                [$($case),*]
            }

            #[kernel]
            fn gradients(it: Item, points: &[[f64; 2]], out: &mut [[First; COUNT]]) {
                out[it.global_id(0)] = all(Dual::variables(points[it.global_id(0)]));
            }

            let queue = queue();
            let (points, mut out) = (queue.buffer(&POINTS).unwrap(), queue.zeroed(POINTS.len()).unwrap());
            queue.parallel_for(POINTS.len(), gradients(&points, &mut out)).unwrap();
            for (point, on_device) in POINTS.into_iter().zip(out.to_vec().unwrap()) {
                let (on_host, second) = (all(Dual::variables(point)), all(Dual::second_order(point)));
                for (case, text) in TEXTS.iter().enumerate() {
                    assert_near(on_host[case].value, all(point)[case], format_args!("`{text}`"));
                    assert_near(on_device[case].value, all(point)[case], format_args!("`{text}` on the device"));
                    for (i, j) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                        let slope = difference(|point| all(point)[case], point, i);
                        assert_near(on_host[case].gradient[i], slope, format_args!("slope {i} of `{text}`"));
                        assert_near(on_device[case].gradient[i], slope, format_args!("the device's slope {i} of `{text}`"));
                        let curvature = difference(|point| all(Dual::variables(point))[case].gradient[i], point, j);
                        assert_near(second[case].gradient[i].gradient[j], curvature, format_args!("{i}, {j} of `{text}`"));
                    }
                }
            }
        }
    };
}

differentiate!(arithmetic: |x, y|
    x + y, x - y, x * y, x / y, y % x, -x, x.recip(), x.mul_add(y, x), (x - y).abs(), x.min(y), x.max(y),
    y.clamp(x * x, T::one()), y.fract(), y.floor() * x, x.copysign(-y), x.abs_sub(y), x.to_degrees(), y.to_radians(),
    x.powi(0), x.powi(1), (-x).powi(3), y.powi(-2), x * T::PI(), y * T::from_f64(0.3).unwrap(),
);

differentiate!(elementary_functions: |x, y|
    (x * y).sqrt(), (-x).cbrt(), x.exp(), x.exp2(), x.exp_m1(), y.ln(), y.ln_1p(), y.log2(), y.log10(), y.log(x),
    x.powf(y), (-x).powf(number(2.0)), number::<T>(2.0).powf(y), x.hypot(y), y.atan2(-x), x.sin(), y.cos(), x.tan(),
    x.sin_cos().0 * y.sin_cos().1, x.asin(), x.acos(), y.atan(), y.sinh(), y.cosh(), y.tanh(), y.asinh(),
    (y + T::one()).acosh(), x.atanh(),
    // The slopes of these constants are infinite.
    x * (-T::one()).acos(), x + T::zero().sqrt(), T::zero().powf(y),
);

differentiate!(special_functions: |x, y|
    math::erf(x), math::erfc(y), math::erf_inv(x), math::erfc_inv(x), math::gamma(y), math::gamma(-y),
    math::ln_gamma(y * number(30.0)), math::j0(y * number(3.0)), math::j1(y), math::j1(x * number(0.02)), math::y0(y),
    math::y1(y * number(3.0)), math::rsqrt(y), math::exp10(x), math::sin_pi(x), math::cos_pi(y),
    approximate::sin(x) * approximate::cos(y), approximate::exp(x) + approximate::exp2(y),
    approximate::ln(x) + approximate::log2(y), approximate::sqrt(x) + approximate::rsqrt(y), approximate::recip(y),
);

/// It is zero at the points, and yet it depends on `y`.
#[device]
fn on_axis<T: Float>(y: T) -> T {
    y - (y * number(100.0)).round() / number(100.0)
}

differentiate!(complex_numbers: |x, y|
    (Complex::new(x, y) * Complex::new(y, x)).im, (Complex::new(x, y) / Complex::new(y, x)).re,
    Complex::new(x, y).norm(), Complex::new(x, y).exp().im, Complex::new(x, y).ln().im, Complex::new(x, y).sin().re,
    Complex::new(x, y).powf(x).re, Complex::new(x, y).powi(3).im, Complex::new(x, on_axis(y)).sqrt().im,
    Complex::new(on_axis(y), x).cbrt().re, Complex::new(x, y).powf(on_axis(y)).im,
);

#[device]
fn loop_with_jumps<T: Float + NumAssign>(x: T, y: T) -> T {
    let mut product = y;
    for round in 0..(y * number(3.0)).to_usize().unwrap() + 2 {
        if round == 2 {
            continue;
        }
        product *= x + product;
        if product > number(5.0) {
            break;
        }
    }
    product
}

#[device]
fn overwritten_array<T: Float + NumAssign>(x: T, y: T) -> T {
    let mut cells = [x, y, x * y];
    for round in 0..7 {
        cells[round % 3] = (cells[(round + 1) % 3] * cells[round % 3]).sin();
        cells.swap(0, round % 3);
    }
    cells.iter().fold(T::zero(), |sum, cell| sum + *cell)
}

#[device]
fn root_by_newton<T: Float + NumAssign>(square: T) -> T {
    let mut root = T::one();
    while (root * root - square).abs() > number(1e-15) {
        root -= (root * root - square) / (root + root);
    }
    root
}

differentiate!(control_flow: |x, y| loop_with_jumps(x, y), overwritten_array(x, y), root_by_newton(x * y));

#[test]
fn second_derivatives_on_the_device() {
    #[kernel]
    fn curvature(_: Item, point: [f64; 2], out: &mut Second) {
        let [x, y] = Dual::second_order(point);
        *out = x * x * y + math::erf(y - y.floor());
    }

    let queue = queue();
    let mut out = queue.zeroed(1).unwrap();
    queue.parallel_for(1, curvature([3.0, 5.0], &mut out)).unwrap();
    let out = out.get(0).unwrap();
    assert_eq!(out.gradient.map(|row| row.gradient), [[10.0, 6.0], [6.0, 0.0]]);
    assert_eq!((out.value.value, out.value.gradient[0]), (45.0, 30.0));
}

#[test]
fn concrete_code_mixes_duals_with_plain_numbers_and_needs_no_double() {
    #[kernel]
    fn mixed(_: Item, x: f32, out: &mut Dual<f32, 1>) {
        let x = Dual::variable(x, 0);
        let mut total: Dual<f32, 1> = [x, 2.0 * x, x / 4.0, 8.0 / x].iter().sum();
        total += 1.0;
        *out = total - x.log2().floor() + math::ln_gamma(x).min(x).floor();
    }

    let queue = queue();
    let mut out = queue.zeroed(1).unwrap();
    queue.parallel_for(1, mixed(2.5, &mut out)).unwrap();
    let out = out.get(0).unwrap();
    assert!((out.value - 11.325).abs() < 1e-5 && (out.gradient[0] - 1.97).abs() < 1e-5, "{out:?}");
    assert!(!mixed::source().unwrap().contains("double"));
}

#[test]
fn a_variable_must_exist() {
    assert_eq!(on_host(|| First::variable(1.0, 2)).unwrap_err(), "a `Dual` of 2 variables has no variable 2");
    agree!(|index: usize| -> First { Dual::variable(1.5, index) }, [(0,), (1,), (2,)]);
}
