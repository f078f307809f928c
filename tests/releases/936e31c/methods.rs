//! The methods of std, num-traits and num-complex that device code may call.

use cl_runtime::prelude::*;
use num_traits::{Float, FloatConst, FromPrimitive, Num, NumAssign, One, PrimInt, Signed, ToPrimitive, Zero};
use std::cmp::{self, Ordering};
use std::{array, convert, mem};

same_as_host! { integers(a: i32 = -2_000_000_011, b: i32 = 7, u: u32 = 4_000_000_009, v: u32 = 5) -> i64 {
    a.wrapping_add(a), a.wrapping_sub(-a), a.wrapping_mul(b), a.wrapping_div(b), a.wrapping_rem(b), a.wrapping_neg(),
    a.wrapping_abs(), a.wrapping_shl(u), a.wrapping_shr(u), a.wrapping_pow(v), u.wrapping_add_signed(a),
    a.overflowing_add(a).1, a.overflowing_sub(b).0, a.overflowing_mul(b).1, a.overflowing_div(b).0,
    a.overflowing_rem(b).0, a.overflowing_neg().0, a.overflowing_abs().0, a.overflowing_shl(u).1,
    a.overflowing_shr(v).0, a.overflowing_pow(v).1, u.overflowing_add_signed(a).0,
    a.checked_add(a).unwrap_or(1), a.checked_sub(b).unwrap_or(1), a.checked_mul(b).unwrap_or(1),
    a.checked_div(b).unwrap_or(1), a.checked_rem(b).unwrap_or(1), a.checked_neg().unwrap_or(1),
    a.checked_abs().unwrap_or(1), a.checked_shl(v).unwrap_or(1), a.checked_shr(u).unwrap_or(1),
    b.checked_pow(v).unwrap_or(1), u.checked_add_signed(a).unwrap_or(1),
    a.saturating_add(a), a.saturating_sub(-a), a.saturating_mul(b), a.saturating_div(b), a.saturating_neg(),
    a.saturating_abs(), a.saturating_pow(v), v.saturating_add_signed(a),
    a.div_euclid(b), a.rem_euclid(b), u.ilog2(), v.next_power_of_two(), a.checked_div_euclid(b).unwrap_or(1),
    a.checked_rem_euclid(b).unwrap_or(1), a.checked_ilog2().unwrap_or(1), u.checked_next_power_of_two().unwrap_or(1),
    a.wrapping_div_euclid(b), a.wrapping_rem_euclid(b), u.ilog10(), a.abs(), a.unsigned_abs(), a.abs_diff(b),
    a.signum(), a.is_negative(), a.is_positive(), u.cast_signed(), a.cast_unsigned(), b.pow(v), u.isqrt(),
    u.div_ceil(v), u.midpoint(v), u.next_multiple_of(v), u.is_multiple_of(v), v.is_power_of_two(),
    u.carrying_add(u, true).0, v.borrowing_sub(u, true).0, u.carrying_mul(u, v).1, a.count_ones(), a.count_zeros(),
    b.leading_zeros(), u.leading_ones(), u.trailing_zeros(), b.trailing_ones(), u.rotate_left(v), u.rotate_right(v),
    u.swap_bytes(), u.reverse_bits(), i32::min_value(), i32::max_value(),
    (a as i8), (a as i16), (a as isize), (u as u8), (u as u16), (u as u64 * 3), (u as usize),
    (a & b | !b ^ b << v >> 1),
}}

same_as_host! { floats(x: f32 = 0.625, y: f32 = -2.5) -> f32 {
    y.abs(), y.signum(), x.copysign(y), x.min(y), x.max(y), y.clamp(-1.0, x), y.floor(), y.ceil(), y.round(),
    y.round_ties_even(), y.trunc(), y.fract(), x.mul_add(y, x), y.recip(), x.midpoint(y), y.div_euclid(x),
    x.rem_euclid(y), x.sqrt(), y.cbrt(), x.hypot(y), y.powi(3), x.powf(y), y.exp(), y.exp2(), x.exp_m1(), x.ln(),
    x.ln_1p(), x.log(3.0), x.log2(), x.log10(), y.sin(), y.cos(), y.tan(), y.sin_cos().1, x.asin(), x.acos(), y.atan(),
    x.atan2(y), y.sinh(), y.cosh(), y.tanh(), y.asinh(), (-y).acosh(), x.atanh(), y.to_degrees(), y.to_radians(),
    (y.is_nan() as u8), (y.is_infinite() as u8), (y.is_finite() as u8), (y.is_normal() as u8),
    (y.is_subnormal() as u8), (y.is_sign_negative() as u8), (y.is_sign_positive() as u8),
    f32::from_bits(y.to_bits() + 0x10_0000), (x.total_cmp(&y) as i8), (y % x), (y as i32), (y as u8),
}}

#[device]
fn constants_of<T: Float + FloatConst>() -> T {
    let limits = [T::infinity(), T::neg_infinity(), T::nan(), T::max_value(), T::min_value(), T::neg_zero()];
    let finite = limits.iter().filter(|limit| limit.is_finite()).count();
    let small = T::epsilon() + T::min_positive_value();
    T::from(finite).unwrap() + small + T::PI() + T::E() + T::TAU() + T::SQRT_2() + T::LN_2() + T::FRAC_PI_2()
}

#[device]
fn is_trivial<T: Zero + One + PartialEq>(x: T) -> bool {
    x.is_zero() || x.is_one() || T::zero() == T::one()
}

#[device]
fn folded<T: Signed>(x: T) -> T {
    if x.is_negative() || !x.is_positive() { x.abs() } else { x.signum() }
}

#[device]
fn converted<T: ToPrimitive + Copy, U: num_traits::NumCast + FromPrimitive + Num>(x: T) -> U {
    <U as num_traits::NumCast>::from(x).unwrap() + U::from_i32(x.to_i32().unwrap()).unwrap()
}

#[device]
fn squared_bits<T: PrimInt + NumAssign>(mut x: T) -> u32 {
    x *= x;
    (x << 1).count_ones()
}

same_as_host! { generic_and_complex_numbers(z: Complex<f32> = Complex::new(0.5, -0.75), x: f32 = 1.25) -> f32 {
    constants_of::<f32>(), (is_trivial(x) as u8), folded(-x), folded(x), converted::<f32, u8>(x),
    squared_bits(x as u32 + 6),
    (Complex::new(x, x) * Complex::i() / z - z + x).im, z.norm(), z.norm_sqr(), z.l1_norm(), z.arg(), z.conj().im,
    z.scale(x).re, z.unscale(x).re, z.inv().im, z.finv().im, z.fdiv(z.conj()).im, z.to_polar().1,
    Complex::from_polar(x, x).im, Complex::cis(x).re, z.sqrt().im, z.cbrt().im, z.exp().im, z.exp2().im, z.expf(x).im,
    z.ln().im, z.log(x).im, z.log2().im, z.log10().im, z.powu(3).im, z.powi(-2).im, z.powf(x).im, z.powc(z).im,
    z.sin().im, z.cos().im, z.tan().im, z.asin().im, z.acos().im, z.atan().im, z.sinh().im, z.cosh().im, z.tanh().im,
    z.asinh().im, z.acosh().im, z.atanh().im, (z.is_nan() as u8), (z.is_infinite() as u8), (z.is_finite() as u8),
}}

same_as_host! { small_types(yes: bool = true, c: char = 'q', a: i32 = 300, b: i32 = -4) -> i64 {
    yes.then(|| a).unwrap(), (!yes).then_some(a).unwrap_or(b), char::from_u32(a as u32).unwrap(), c.is_ascii(),
    c.is_ascii_digit(), c.is_ascii_lowercase(), c.is_ascii_uppercase(), c.is_ascii_alphabetic(), c.to_ascii_lowercase(),
    c.to_ascii_uppercase(),
    a.eq(&b), a.ne(&b), a.lt(&b), a.le(&b), a.gt(&b), a.ge(&b), a.partial_cmp(&b).unwrap(), (a, b).cmp(&(a, a)),
    a.min(b), a.max(b), a.clamp(b, 9), a.cmp(&b).is_eq(), a.cmp(&b).is_ne(), a.cmp(&b).is_lt(), a.cmp(&b).is_gt(),
    a.cmp(&b).is_le(), a.cmp(&b).is_ge(), a.cmp(&b).reverse(), Ordering::Equal.then(b.cmp(&a)),
    Ordering::Equal.then_with(|| a.cmp(&b)),
    i64::from(b), { let wide: i64 = a.into(); wide }, a.clone(), u8::try_from(a).is_ok(),
    { let narrow: Result<i8, _> = b.try_into(); narrow.unwrap_or(0) }, <(i32, bool)>::default().0,
    (b..a).contains(&0), (a..b).is_empty(), *(b..=a).start(), *(b..=a).end(),
    { let mut pair = (a, b); mem::swap(&mut pair.0, &mut pair.1); pair.0 },
    { let mut x = a; mem::replace(&mut x, b) - x }, { let mut x = a; mem::take(&mut x) + x }, cmp::min(a, b),
    cmp::max(a, b), array::from_fn::<i32, 3, _>(|i| a * i as i32)[2], convert::identity(a), { drop(a..b); a },
}}

same_as_host! { options_and_results(
    some: Option<i32> = Some(5),
    none: Option<i32> = None,
    ok: Result<i32, u8> = Ok(6),
    err: Result<i32, u8> = Err(7),
) -> i64 {
    some.is_some(), some.is_none(), some.is_some_and(|x| x > 4), none.is_none_or(|x| x > 4), *some.as_ref().unwrap(),
    { let mut x = some; *x.as_mut().unwrap() += 1; x.expect("it is there") }, none.unwrap_or(2),
    none.unwrap_or_else(|| 3), none.unwrap_or_default(), some.map(|x| x + 1).unwrap(), none.map_or(8, |x| x),
    some.map_or_else(|| 8, |x| -x), none.ok_or(1u8).is_err(), some.ok_or_else(|| 1u8).is_ok(), some.and(none).is_some(),
    some.and_then(|x| x.checked_mul(2)).unwrap(), some.filter(|x| *x > 5).is_some(), none.or(some).unwrap(),
    none.or_else(|| some).unwrap(), some.xor(none).unwrap(), some.zip(some).unwrap().1,
    { let mut x = some; x.take().is_some() && x.is_none() }, { let mut x = some; x.replace(1).unwrap() + x.unwrap() },
    { let mut x = some; *x.insert(9) }, { let mut x = none; *x.get_or_insert(9) },
    { let mut x = some; *x.get_or_insert_with(|| 9) }, some.iter().count(), Some(some).flatten().unwrap(),
    some.as_ref().copied().unwrap(), some.as_ref().cloned().unwrap(),
    ok.is_ok(), ok.is_err(), ok.is_ok_and(|x| x == 6), err.is_err_and(|e| e == 6), ok.ok().unwrap(), err.err().unwrap(),
    *ok.as_ref().unwrap(), ok.map(|x| x + 1).unwrap(), err.map_or(1, |x| x), err.map_or_else(|e| e as i32, |x| x),
    err.map_err(|e| e + 1).unwrap_err(), ok.and(err).is_ok(), ok.and_then(|x| err.map(|y| x + y)).is_ok(),
    err.or(ok).expect("one is there"), err.or_else(|_| ok).unwrap(), err.unwrap_or(3), err.unwrap_or_else(|e| e as i32),
    err.unwrap_or_default(),
}}

same_as_host! { slices_and_arrays(v: [i32; 6] = [1, 3, 4, 8, 9, 12], i: usize = 2) -> i64 {
    v[i], v[i..][0], v[..i][1], v[1..=i].len(), v[i..i].is_empty(), *v.get(i).unwrap(), v.get(i..9).is_none(),
    *v.first().unwrap(), *v.last().unwrap(), v.split_at(i).1[0], v.iter().len(), v.chunks(4).last().unwrap()[0],
    v.chunks_exact(4).count(), *v.split_first().unwrap().0, v.split_last().unwrap().1.len(),
    v.windows(i).last().unwrap()[0], v.contains(&8), v.partition_point(|x| *x < 5), v.as_slice()[i], v.map(|x| -x)[i],
    v.into_iter().next().unwrap(), element_without_check(&v, i),
    {
        let mut w = v;
        *w.get_mut(i).unwrap() += 1;
        *w.first_mut().unwrap() += 2;
        *w.last_mut().unwrap() += 3;
        w.split_at_mut(i).1[1] += 4;
        w.iter_mut().for_each(|x| *x *= 2);
        w.chunks_mut(4).for_each(|chunk| chunk[0] += 5);
        w.chunks_exact_mut(4).for_each(|chunk| chunk[1] += 6);
        w.swap(0, i);
        w.as_mut_slice()[1..].reverse();
        w.iter().fold(0, |hash, x| 7 * hash + x)
    },
    { let mut w = v; w[..i].fill(7); w[4..].copy_from_slice(&v[..i]); 10 * w[1] + w[5] },
}}

#[device]
fn element_without_check(values: &[i32], i: usize) -> i32 {
    let mut copy = [0; 4];
    assert!(i < values.len() && i < copy.len());
    // SAFETY: the index has just been checked.
    unsafe { *copy.get_unchecked_mut(i) = *values.get_unchecked(i) };
    copy[i]
}

same_as_host! { iterators(v: [i32; 5] = [4, -1, 7, 2, 7], n: i32 = 6) -> i64 {
    (0..n).map(|x| x * x).filter(|x| x % 2 == 1).sum::<i32>(), (1..n).filter_map(|x| n.checked_div(x)).product::<i32>(),
    (0..n).flat_map(|x| 0..x).count(), [Some(n), None].into_iter().flatten().last().unwrap(),
    v.iter().copied().enumerate().fold(0, |sum, (i, x)| sum + i as i32 * x),
    v.iter().cloned().zip(0..n).map(|(x, y)| x * y).reduce(|x, y| x - y).unwrap(),
    (0..n).chain(v).rev().nth(2).unwrap(), (0..n).step_by(2).skip(1).take(1).next().unwrap(),
    v.iter().take_while(|x| **x < 7).count(), *v.iter().skip_while(|x| **x < 7).next().unwrap(),
    { let mut rest = 0..n; rest.by_ref().take(2).for_each(drop); rest.len() }, (0..n).next_back().unwrap(),
    (0..n).nth_back(1).unwrap(), (0..n).size_hint().0, *v.iter().find(|x| **x < 0).unwrap(),
    *v.iter().rfind(|x| **x < 7).unwrap(), v.iter().find_map(|x| (*x > 4).then(|| x + 1)).unwrap(),
    v.iter().position(|x| *x == 7).unwrap(), v.iter().rposition(|x| *x == 7).unwrap(), v.iter().any(|x| *x < 0),
    v.iter().all(|x| *x < 0), *v.iter().min().unwrap(), *v.iter().max().unwrap(),
    *v.iter().min_by(|x, y| y.cmp(x)).unwrap(), *v.iter().max_by(|x, y| y.cmp(x)).unwrap(),
    *v.iter().min_by_key(|x| (**x - 3).abs()).unwrap(), *v.iter().max_by_key(|x| **x % 7).unwrap(),
}}

same_as_host! { short_vectors(v: Vector<f32, 4> = Vector([1.0, 2.0, 3.0, 4.0]), x: f32 = 0.5) -> f32 {
    (v + v * v - v / Vector::splat(x))[3], ((v + x) * x / 2.0 - x)[2], (-v).dot(v), Vector::<f32, 4>::default().0[1],
    { let mut w = v; w += v; w -= x; w *= v; w /= x; w[0] = x; w[0] + w[1] },
}}
