//! Expressions whose most literal OpenCL C means something else. Each runs with its inputs in a buffer, and again with
//! them as constants, which the compiler and the driver then fold.

#![allow(arithmetic_overflow, unconditional_panic, double_negations, unused_assignments, clippy::all)]

use cl_runtime::prelude::*;
use std::mem::offset_of;

/// `name(a: A = value, ..) -> R { .. }`
macro_rules! rows {
    ($($row:ident($($name:ident: $ty:ty = $value:expr),*) -> $result:ty $body:block)*) => {{
        #[derive(Clone, Copy, DeviceType)]
        struct Inputs {
            $($row: ($($ty,)*),)*
        }

        impl std::fmt::Debug for Inputs {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("the row's inputs")
            }
        }

        $(
            #[device]
            fn $row(($($name,)*): ($($ty,)*)) -> $result $body
        )*

        cases!(|inputs: Inputs| $($row: $result [$row(inputs.$row), $row(($($value,)*))])*)
            .agree([(Inputs { $($row: ($($value,)*),)* },)]);
    }};
}

#[test]
fn integers() {
    rows! {
        narrow_sum(a: u8 = 200, b: u8 = 100) -> u8 { a.wrapping_add(b) / 2 }
        narrow_difference(a: u8 = 3, b: u8 = 5) -> bool { a.wrapping_sub(b) > 100 }
        narrow_complement_shifted(a: u8 = 15) -> u8 { !a >> 4 }
        narrow_complement_compared(a: u8 = 255) -> bool { !a == 0 }
        bits_shifted_out(a: u8 = 171) -> u8 { (a << 4) >> 4 }
        narrow_product(a: u16 = 65535, b: u16 = 65535) -> u64 { a.wrapping_mul(b) as u64 }
        narrow_negation(a: i8 = -128) -> i32 { a.wrapping_neg() as i32 }
        successor_is_greater(a: i32 = i32::MAX) -> bool { a.wrapping_add(1) > a }
        doubled_and_halved(a: i32 = i32::MAX) -> i32 { a.wrapping_mul(2) / 2 }
        overflow_then_widened(a: i32 = i32::MAX) -> i64 { (a + 1) as i64 }
        negated_minimum(a: i32 = i32::MIN) -> bool { a.wrapping_neg() < 0 }
        below_zero(a: u32 = 0) -> u32 { a - 1 }
        narrow_left_count(a: u8 = 1, n: u32 = 9) -> u8 { a.wrapping_shl(n) }
        narrow_right_count(a: i16 = -256, n: u32 = 20) -> i16 { a.wrapping_shr(n) }
        count_too_large(a: u32 = 1, n: u32 = 33) -> u32 { a << n }
        wide_literal_shifted(n: u32 = 40) -> u64 { let m: u64 = 1 << n; m }
        divided_by_zero(a: i32 = 7, b: i32 = 0) -> i32 { a / b }
        remainder_by_zero(a: u32 = 7, b: u32 = 0) -> u32 { a % b }
        quotient_overflows(a: i32 = i32::MIN, b: i32 = -1) -> i32 { a / b }
        wrapping_remainder(a: i32 = i32::MIN, b: i32 = -1) -> i32 { a.wrapping_rem(b) }
        wrapping_quotient(a: i64 = i64::MIN, b: i64 = -1) -> i64 { a.wrapping_div(b) }
        euclidean_remainder(a: i32 = -7, b: i32 = 3) -> i32 { a.rem_euclid(b) }
        abs_stays_signed(a: i32 = -3) -> bool { a.abs() - 5 < 0 }
        abs_converted(a: i32 = -3) -> f32 { (a.abs() - 5) as f32 }
        abs_of_minimum(a: i32 = i32::MIN) -> i64 { a.wrapping_abs() as i64 }
        exact_power(a: i32 = 3) -> i32 { a.pow(19) }
        sign(a: i32 = -3) -> i32 { a.signum() }
        narrow_leading_zeros(a: u8 = 1, b: u8 = 2) -> u32 { (a | b).leading_zeros() }
        narrow_saturation(a: u8 = 200, b: u8 = 100) -> u8 { (a | 1).saturating_add(b | 1) }
        trailing_zeros(a: u32 = 8) -> u32 { a.trailing_zeros() }
        rotated_right(a: u32 = 1) -> u32 { a.rotate_right(1) }
        least_with_literal(a: u32 = 9) -> u32 { a.min(4) }
        bitwise_not(a: u32 = 5) -> u32 { !a }
        logical_not(a: u32 = 1) -> bool { !(a == 1) }
        and_binds_tighter(a: u32 = 6) -> bool { a & 1 == 0 }
        negated_twice(a: i32 = 5) -> i32 { - -a }
    }
}

#[test]
fn casts_and_literals() {
    rows! {
        above_i32(a: f32 = 3e9) -> i32 { a as i32 }
        nan_to_i32(a: f32 = f32::NAN) -> i32 { a as i32 }
        negative_to_u32(a: f32 = -1.0) -> u32 { a as u32 }
        above_u8(a: f32 = 300.0) -> u8 { a as u8 }
        infinity_to_i64(a: f64 = f64::INFINITY) -> i64 { a as i64 }
        nan_to_u64(a: f64 = f64::NAN) -> u64 { a as u64 }
        just_above_i32(a: f32 = 2147483648.0) -> i32 { a as i32 }
        integers_truncate(a: i32 = 300) -> u8 { a as u8 }
        float_bits(a: f32 = 1.0) -> u32 { a.to_bits() }
        narrow_sign_change(a: u8 = 1, b: u8 = 2) -> i8 { (a | b) as i8 }
        wide_char(a: u32 = 955) -> u32 { let c = char::from_u32(a).unwrap(); c as u32 }
        greatest_to_f32(a: u64 = u64::MAX) -> f32 { a as f32 }
        sign_extension(a: i8 = -1) -> u32 { a as u32 }

        leading_zero() -> i32 { 010 }
        separators_and_octal() -> i32 { 1_000 + 0o17 }
        binary() -> i32 { 0b101 }
        large_unsigned(a: u32 = u32::MAX) -> u32 { a.wrapping_add(3000000000) / 2 }
        least_i32(a: i32 = 1) -> i32 { a.max(-2147483648) }
        least_i64(a: i64 = 1) -> bool { a > -9223372036854775808 }
        inferred_product() -> i64 { let x: i64 = 100000 * 100000; x }
        inferred_later() -> u64 { let x = 3000000000; let y: u64 = x; y }
        single_compared(a: f32 = 0.1) -> bool { a == 0.1 }
        single_product(a: f32 = 9.0) -> f32 { a * 0.1 }
        double_product(a: f64 = 1.0) -> f64 { a * 0.1 }
        whole_floats() -> f32 { 1f32 / 2f32 }
        literal_argument(a: f32 = 1.0) -> f32 { a.max(0.5) }
        infinite_argument(a: f32 = 1.0) -> f32 { a.min(f32::INFINITY) }
        most_negative() -> f32 { f32::MIN }
        repeated() -> i32 { let a = [7i32; 4]; a[3] }
    }
}

#[test]
fn floats() {
    rows! {
        negative_remainder(a: f32 = -5.5, b: f32 = 2.0) -> f32 { a % b }
        positive_remainder(a: f32 = 5.5, b: f32 = 2.0) -> f32 { a % b }
        distant_remainder(a: f32 = 1e10, b: f32 = 3.0) -> f32 { a % b }
        greatest_with_nan(a: f32 = f32::NAN, b: f32 = 1.0) -> (f32, f32) { (a.max(b), b.max(a)) }
        least_with_nan(a: f32 = f32::NAN, b: f32 = 1.0) -> (f32, f32) { (a.min(b), b.min(a)) }
        clamped_nan(a: f32 = f32::NAN) -> f32 { a.clamp(0.0, 1.0) }
        crossed_limits(a: f32 = 0.5, l: f32 = 1.0, h: f32 = 0.0) -> f32 { a.clamp(l, h) }
        magnitude(a: f32 = -1.5) -> f32 { a.abs() }
        signs(a: f32 = 0.0, b: f32 = -0.0, c: f32 = f32::NAN) -> [f32; 3] { [a.signum(), b.signum(), c.signum()] }
        rounded(a: f32 = 2.5, b: f32 = 0.49999997) -> (f32, f32) { (a.round(), b.round()) }
        negative_fraction(a: f32 = -1.25) -> f32 { a.fract() }
        power_of_negative(a: f32 = -2.0, n: i32 = 3) -> f32 { a.powi(n) }
        root_of_negative(a: f32 = -4.0, b: f32 = 0.5) -> f32 { a.powf(b) }
        logarithm_to_base(a: f32 = 8.0) -> bool { (a.log(2.0) - 3.0).abs() < 3e-6 }
        not_fused(a: f32 = 1.000244140625, b: f32 = 1.00048828125) -> f32 { a * a - b }
        squares_cancel(a: f32 = 0.1, b: f32 = 0.1) -> f32 { a * a - b * b }
        fused(a: f32 = 1.000244140625, b: f32 = -1.00048828125) -> f32 { a.mul_add(a, b) }
        third(a: f32 = 1.0, b: f32 = 3.0) -> f32 { a / b }
        root(a: f32 = 2.0) -> f32 { a.sqrt() }
        subnormal(a: f32 = 1e-38) -> f32 { a * 0.01 }
        negative_zero(a: f32 = 0.0) -> f32 { -a }
        nan_is_unequal(a: f32 = f32::NAN) -> bool { a != a }
        sign_of_zero(a: f32 = -0.0) -> bool { a.is_sign_negative() }
        truth_as_number(a: f32 = 1.0, b: f32 = 2.0) -> i32 { (a < b) as i32 }

        complex_square(a: f32 = 1.0, b: f32 = 2.0) -> f32 { (Complex::new(a, b) * Complex::new(a, b)).re }
        complex_plus_real(a: f32 = 1.0, b: f32 = 2.0) -> f32 { (Complex::new(a, b) + 1.0).im }
        real_part(a: f32 = 1.0, b: f32 = 2.0) -> f32 { Complex::new(a, b).re }
        complex_equality(a: f32 = 1.0, b: f32 = 2.0) -> bool { Complex::new(a, b) == Complex::new(a, b) }
        large_norm(a: f32 = 3e20, b: f32 = 4e20) -> bool { (Complex::new(a, b).norm() / 5e20 - 1.0).abs() < 1e-6 }
        times_conjugate(a: f32 = 0.1, b: f32 = 0.7) -> f32 { (Complex::new(a, b) * Complex::new(a, b).conj()).im }
        textbook_division(a: f32 = 1e20) -> f32 { (Complex::new(a, a) / Complex::new(a, a)).re }
        branch_cut(a: f32 = -4.0, b: f32 = -0.0) -> f32 { Complex::new(a, b).sqrt().im }
        infinite_exponent(a: f32 = f32::INFINITY, b: f32 = 0.0) -> f32 { Complex::new(a, b).exp().im }
    }
}

/// An optimised host folds `powi` of constants with other rounding, so the values are given.
#[test]
fn powi_rounds_as_the_host_does_at_run_time() {
    cases!(|a: f32, n: i32| equal: bool [
        a.powi(n) == if n > 0 { 13780.647 } else { 0.0 },
    ] value: f32 [a.powi(n)])
    .agree([(1.1, 100), (10.0, -40)]);
    let queue = crate::support::queue();
    let mut powers = queue.zeroed::<[f32; 2]>(1).unwrap();
    queue.parallel_for(1, lambda!(|it| powers[it.global_id(0)] = [1.1f32.powi(100), 10f32.powi(-40)])).unwrap();
    assert_eq!(powers.to_vec().unwrap(), [[13780.647, 0.0]]);
}

#[device]
fn bump(n: &mut usize) -> usize {
    *n += 1;
    *n
}

#[device]
fn clobber(mut v: [i32; 2]) {
    v[0] = 9;
}

#[derive(Clone, Copy, DeviceType)]
struct Pair {
    x: usize,
    y: usize,
}

#[test]
fn scopes_order_and_control_flow() {
    rows! {
        shadowed(a: i32 = 5) -> i32 { let x = a; let x = x + 1; x }
        shadowed_in_block(a: i32 = 5) -> i32 { let x = a; { let x = x + 1; x } }
        left_operand_first(a: i32 = 1) -> i32 { let mut x = a; x + { x = 10; x } }
        assigned_value_first(n: usize = 0) -> [usize; 4] {
            let (mut n, mut v) = (n, [0; 4]);
            v[bump(&mut n)] = bump(&mut n);
            v
        }
        added_primitive_first(n: usize = 0) -> [usize; 4] {
            let (mut n, mut v) = (n, [0usize; 4]);
            v[bump(&mut n)] += bump(&mut n);
            v
        }
        overloaded_target_first(n: usize = 0) -> f32 {
            let (mut n, mut v) = (n, [Complex::new(0f32, 0.0); 4]);
            v[bump(&mut n)] += Complex::new(bump(&mut n) as f32, 0.0);
            v[1].re * 10.0 + v[2].re
        }
        fields_as_written(n: usize = 0) -> usize {
            let mut n = n;
            let p = Pair { y: bump(&mut n), x: bump(&mut n) };
            p.x * 10 + p.y
        }
        fields_exchanged(a: usize = 1, b: usize = 2) -> usize {
            let mut p = Pair { x: a, y: b };
            p = Pair { x: p.y, y: p.x };
            p.x * 10 + p.y
        }
        array_passed_by_value(a: i32 = 1) -> i32 { let v = [a, a]; clobber(v); v[0] }
        array_copied(a: i32 = 1) -> i32 { let mut v = [a, a]; let w = v; v[0] = 5; w[0] }
        bound_read_once(a: i32 = 6) -> i32 { let (mut n, mut c) = (a, 0); for _ in 0..n { n -= 1; c += 1 } c }
        counter_is_a_copy(a: i32 = 6) -> i32 { let mut c = 0; for mut i in 0..a { i += 1; c += i } c }
        up_to_the_maximum(a: u8 = 255) -> i32 { let mut c = 0; for _ in 0..=a { c += 1 } c }
        step_past_the_maximum(a: u8 = 250) -> i32 { let mut c = 0; for _ in (0..a).step_by(100) { c += 1 } c }
        down_to_zero(a: u32 = 3) -> i32 { let mut c = 0; for _ in (0..a).rev() { c += 1 } c }
        break_in_match(a: i32 = 2) -> i32 {
            let mut c = 0;
            for i in 0..5 { match i == a { true => break, _ => c += 1 } }
            c
        }
        past_the_end(a: u32 = 4) -> i32 { let v = [1, 2, 3, 4]; v[a as usize] }
    }
}

#[test]
#[allow(dead_code)]
fn sizes_and_offsets_are_the_hosts() {
    struct Reordered(u8, u32, u8);
    struct WideLast {
        a: u32,
        b: u64,
    }
    #[repr(C)]
    struct Weighted<T>(T, Complex<T>);
    enum Two {
        A,
        B,
    }
    struct Empty {}
    rows! {
        reordered() -> usize { size_of::<Reordered>() }
        offset() -> usize { offset_of!(WideLast, b) }
        three_floats() -> usize { size_of::<[f32; 3]>() }
        with_complex() -> (usize, usize) { (size_of::<Weighted<f32>>(), size_of::<Weighted<f64>>()) }
        small_enum() -> usize { size_of::<Two>() }
        boolean() -> usize { size_of::<bool>() }
        empty() -> usize { size_of::<Empty>() }
        pointer_sized() -> (usize, usize) { (size_of::<usize>(), align_of::<usize>()) }
    }
}
