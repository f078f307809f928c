//! Single values, for literals and for the inputs of launches.

use crate::number::{Number, with_type};
use crate::random::Random;
use std::fmt;

/// What the values of a parameter or a literal are like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Values {
    /// From 0 to about 12, and so fit to be an index or to count iterations.
    Small,
    /// Anything, and often next to a limit of some type.
    Wild,
    /// The greatest of the type. A search then lowers it until an assertion fails.
    Greatest,
    /// The least of the type.
    Least,
    Zero,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    /// Also a `bool`.
    Integer(Number, i128),
    Float(Number, f64),
}

impl Constant {
    /// The nearest value of the type.
    pub fn whole(ty: Number, value: i128) -> Self {
        if ty.is_float() { Self::float(ty, value as f64) } else { Self::Integer(ty, ty.clamp(value)) }
    }

    pub fn float(ty: Number, value: f64) -> Self {
        Self::Float(ty, if ty == Number::F32 { (value as f32).into() } else { value })
    }

    pub fn random(ty: Number, values: Values, random: &mut Random) -> Self {
        match values {
            _ if ty == Number::Bool => Self::whole(ty, random.between(0, 1)),
            Values::Small if ty.is_float() => Self::float(ty, random.below(33) as f64 / 4.0),
            Values::Small => Self::whole(ty, random.between(0, 12)),
            Values::Wild if ty.is_float() => Self::float(ty, wild_float(random)),
            Values::Wild => Self::whole(ty, wild_integer(ty, random)),
            Values::Greatest => Self::whole(ty, ty.greatest()),
            Values::Least => Self::whole(ty, ty.least()),
            Values::Zero => Self::whole(ty, 0),
        }
    }

    pub fn read(ty: Number, bytes: &[u8]) -> Self {
        use cl_runtime::DeviceType;
        match ty {
            Number::Bool => Self::Integer(ty, bytes[0].into()),
            Number::F32 => Self::Float(ty, f32::from_ne_bytes(std::array::from_fn(|at| bytes[at])).into()),
            Number::F64 => Self::Float(ty, f64::from_ne_bytes(std::array::from_fn(|at| bytes[at]))),
            _ => Self::Integer(ty, with_type!(integer T = ty => T::decode(&T::device_type(), bytes) as i128)),
        }
    }

    pub fn write(self, bytes: &mut [u8]) {
        let mut put = |source: &[u8]| bytes[..source.len()].copy_from_slice(source);
        match self {
            Self::Integer(Number::Bool, value) => put(&[value as u8]),
            Self::Integer(ty, value) => with_type!(integer T = ty => put(&(value as T).to_ne_bytes())),
            Self::Float(Number::F32, value) => put(&(value as f32).to_ne_bytes()),
            Self::Float(_, value) => put(&value.to_ne_bytes()),
        }
    }

    /// Without its fraction.
    pub fn truncated(self) -> i128 {
        match self {
            Self::Integer(_, value) => value,
            Self::Float(ty, value) => ty.clamp(value as i128),
        }
    }

    pub fn is_nan(self) -> bool {
        matches!(self, Self::Float(_, value) if value.is_nan())
    }
}

fn wild_integer(ty: Number, random: &mut Random) -> i128 {
    let limits = [7, 8, 15, 16, 30, 31, 32, 63].map(|bits| 1i128 << bits);
    let limit = random.pick(&limits).min(ty.greatest() + 1);
    let distance = random.pick(&[0, 1, 2, 3, 8, 20, 100]);
    let nearby = random.between(-distance, distance);
    match random.below(10) {
        0 | 1 => random.between(-12, 12),
        2 | 3 => ty.greatest() - nearby.abs(),
        4 => ty.least() + nearby.abs(),
        5 | 6 => limit + nearby,
        7 if ty.is_signed() => nearby - limit,
        7 => limit / random.between(2, 40),
        _ => random.between(ty.least(), ty.greatest()),
    }
}

fn wild_float(random: &mut Random) -> f64 {
    let special = [0.0, -0.0, f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e12, -3e9, 1e30, 2147483648.0, 255.5, 1e-20];
    if random.percent(25) { random.pick(&special) } else { random.between(-4000, 4000) as f64 / 10.0 }
}

/// As a Rust expression.
impl fmt::Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Integer(Number::Bool, value) => write!(f, "{}", value != 0),
            Self::Integer(ty, value) if value < 0 => write!(f, "({value}{ty})"),
            Self::Integer(ty, value) => write!(f, "{value}{ty}"),
            Self::Float(ty, value) if value.is_nan() => write!(f, "{ty}::NAN"),
            Self::Float(ty, f64::INFINITY) => write!(f, "{ty}::INFINITY"),
            Self::Float(ty, f64::NEG_INFINITY) => write!(f, "{ty}::NEG_INFINITY"),
            Self::Float(ty, value) if value.is_sign_negative() => write!(f, "({value:?}{ty})"),
            Self::Float(ty, value) => write!(f, "{value:?}{ty}"),
        }
    }
}
